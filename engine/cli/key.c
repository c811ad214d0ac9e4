/* The key that admits clients: from --key, --key-file or ORRERY_KEY. */
#include "asset/text/plain_text.h"
#include "cli/options.h"
#include "platform/process.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEY_VARIABLE "ORRERY_KEY"

enum { MAX_KEY_FILE = 4096 };

/* It may be a pipe, as from a password manager. */
static bool read_key_file(const char *path, char **key, OrrError *err) {
    uint8_t data[MAX_KEY_FILE + 1];
    FILE *file = orr_file_open_to_read(path);
    size_t size = file ? fread(data, 1, sizeof data, file) : 0;
    bool ok = (file && !ferror(file)) || ORR_FAIL(err, ORR_ERROR_SYSTEM, "%s", strerror(errno));
    if (file)
        fclose(file);
    if (!ok)
        return false;
    if (size > MAX_KEY_FILE)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "it is over the limit of %d bytes", MAX_KEY_FILE);
    OrrBytes text;
    if (!orr_plain_text_read((OrrBytes){data, size}, &text, err))
        return false;
    *key = (char *)text.data;
    while (text.size && (*key)[text.size - 1] == '\n')
        (*key)[--text.size] = '\0';
    if (strlen(*key) != text.size)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "it is not text");
    if (orr_plain_text_find_invalid(*key, text.size))
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "it is not UTF-8; save it as that");
    return text.size || ORR_FAIL(err, ORR_ERROR_FORMAT, "it is empty");
}

bool orr_key_take(OrrOptions *options, OrrError *err) {
    const char *variable = getenv(KEY_VARIABLE);
    if (options->key && options->key_file)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "give --key or --key-file, not both");
    if (options->key_file && !read_key_file(options->key_file, &options->key, err))
        return ORR_FAIL_IN(err, "cannot use the key file '%.900s'", options->key_file);
    if (!options->key && !options->open && variable && variable[0])
        options->key = orr_strdup(variable);
    orr_environment_remove(KEY_VARIABLE);
    return true;
}
