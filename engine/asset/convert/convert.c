#include "asset/convert/convert.h"
#include "core/hash.h"
#include "platform/cache.h"
#include "platform/names.h"
#include "platform/process.h"

#include <inttypes.h>
#include <string.h>

#define CACHE "converted"
#define CACHE_BYTES (1024 * ORR_MB)

enum { LEAST_SECONDS = 20, BYTES_A_SECOND = 500000, MOST_ARGUMENTS = 16 };

static bool find_program(const OrrConverter *converter, OrrPath *out, OrrError *err) {
    OrrPath folder;
    char name[64];
    snprintf(name, sizeof name, "%s" ORR_PROGRAM_SUFFIX, converter->program);
    if (!converter->package)
        return orr_path_engine_plugins(&folder, err) && orr_path_join(out, folder.text, name);
    return orr_program_find(converter->program, out) ||
           ORR_FAIL(err, ORR_ERROR_SYSTEM,
                    "this format needs the program '%s': install it (on Debian, the package %s)",
                    converter->program, converter->package);
}

/* Of what it printed, the last line that is marked as an error. */
static void explain(const OrrConverter *converter, const OrrPath *folder, OrrError *err) {
    static const char mark[] = "ERROR: ";
    OrrPath path;
    OrrBytes log = {0};
    const char *cause = NULL;
    if (orr_path_join(&path, folder->text, "log"))
        orr_file_read(path.text, ORR_MB, &log, &(OrrError){0});
    for (const char *at = (char *)log.data; at && (at = strstr(at, mark));)
        cause = (uint8_t) * (at += strlen(mark)) > ' ' ? at : cause;
    if (err->code == ORR_ERROR_TIMEOUT) {
        err->code = ORR_ERROR_FORMAT;
    } else if (strncmp(err->message, "cannot start", strlen("cannot start")) != 0) {
        orr_error_set(err, ORR_ERROR_FORMAT, "%s cannot read it: ", converter->program);
        for (int length = 0; cause && *cause && !strchr("\r\n", *cause) && length < 300; length++) {
            bool is_folder = strncmp(cause, folder->text, strlen(folder->text)) == 0;
            cause += is_folder ? strlen(folder->text) : 0;
            if (!is_folder)
                orr_error_append(err, "%c", (uint8_t)*cause < ' ' ? '?' : *cause);
            cause += *cause != 0;
        }
        orr_error_append(err, "%s", cause ? "" : "it is damaged, or too large");
    }
    orr_bytes_free(&log);
}

static bool run(const OrrConverter *converter, const OrrPath *folder, OrrBytes input,
                const char *suffix, size_t most, OrrBytes *out, OrrError *err) {
    OrrPath program, from, to;
    char name[64];
    snprintf(name, sizeof name, "input%s", suffix);
    if (!find_program(converter, &program, err) || !orr_path_join(&from, folder->text, name) ||
        !orr_path_join(&to, folder->text, "output") ||
        !orr_file_write(from.text, input.data, input.size, err))
        return false;
    const char *argv[MOST_ARGUMENTS] = {program.text, converter->before};
    size_t count = converter->before ? 2 : 1;
    argv[count++] = from.text;
    argv[count++] = to.text;
    for (const char *const *word = converter->after; word && *word; word++)
        argv[count++] = *word;
    OrrConfinement limits = {folder->text, LEAST_SECONDS + (double)input.size / BYTES_A_SECOND,
                             256 * ORR_MB + 8 * most, most};
    if (orr_program_run_confined(argv, &limits, err) && orr_file_read(to.text, most, out, err))
        return true;
    explain(converter, folder, err);
    return false;
}

/* An entry ends with its hash, so that a damaged one is made again. */
static bool read_cached(const OrrPath *path, size_t most, OrrBytes *out) {
    uint64_t hash;
    if (orr_cache_read(path, most + sizeof hash, out) && out->size >= sizeof hash) {
        out->size -= sizeof hash;
        memcpy(&hash, out->data + out->size, sizeof hash);
        out->data[out->size] = 0;
        if (hash == orr_hash_bytes(0, out->data, out->size))
            return true;
    }
    orr_bytes_free(out);
    return false;
}

static void write_cached(const OrrPath *path, OrrBytes bytes) {
    uint64_t hash = orr_hash_bytes(0, bytes.data, bytes.size);
    OrrError ignored; /* A cache that cannot be written costs only time. */
    if (orr_file_write(path->text, bytes.data, bytes.size, &ignored))
        orr_file_append(path->text, &hash, sizeof hash, &ignored);
    orr_cache_trim(CACHE, CACHE_BYTES);
}

bool orr_convert(const OrrConverter *converter, OrrBytes input, const char *suffix, size_t most,
                 OrrBytes *out, OrrError *err) {
    OrrPath cached, folder;
    char name[128];
    *out = (OrrBytes){0};
    snprintf(name, sizeof name, "%s-%d-%zu-%016" PRIx64 "%s", converter->program,
             converter->cache_version, input.size, orr_hash_bytes(0, input.data, input.size),
             suffix);
    bool has_cache = converter->cache_version && orr_cache_path(CACHE, name, &cached);
    if (has_cache && read_cached(&cached, most, out))
        return true;
    if (!orr_temporary_folder_create(&folder, err))
        return false;
    bool ok = run(converter, &folder, input, suffix, most, out, err);
    orr_temporary_folder_remove(&folder);
    if (ok && has_cache)
        write_cached(&cached, *out);
    return ok;
}
