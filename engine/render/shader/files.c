#include "render/shader/files.h"
#include "asset/text/plain_text.h"
#include "core/hash.h"
#include "core/text.h"
#include "platform/files.h"

#include <stdlib.h>
#include <string.h>

typedef struct Reading {
    const char *folder;
    const char *subfolder; /* That is being listed, or NULL. */
    OrrShaderFiles files;
} Reading;

static void read_shader(void *user, const char *file) {
    Reading *reading = user;
    OrrPath path;
    if (!reading->subfolder && !strchr(file, '.') && orr_path_join(&path, reading->folder, file)) {
        reading->subfolder = file;
        orr_folder_list(path.text, read_shader, reading);
        reading->subfolder = NULL;
        return;
    }
    OrrPath within;
    const char *name =
        reading->subfolder && orr_path_join(&within, reading->subfolder, file) ? within.text : file;
    OrrBytes bytes;
    bool is_shader = orr_ends_with(name, ".glsl") || orr_ends_with(name, ".vert") ||
                     orr_ends_with(name, ".frag");
    if (!is_shader || !orr_path_join(&path, reading->folder, name) ||
        !orr_path_real(&path, path.text) ||
        !orr_file_read(path.text, ORR_MB, &bytes, &(OrrError){0}))
        return;
    OrrBytes text;
    if (orr_plain_text_read(bytes, &text, &(OrrError){0}))
        ORR_PUSH(reading->files.files,
                 (OrrShaderFile){orr_strdup(name), orr_strdup(path.text), text});
    reading->files.hash =
        orr_hash_bytes(orr_hash_string(reading->files.hash, name), bytes.data, bytes.size);
    orr_bytes_free(&bytes);
}

OrrShaderFiles orr_shader_files_read(const char *folder) {
    Reading reading = {.folder = folder};
    orr_folder_list(folder, read_shader, &reading);
    return reading.files;
}

const OrrShaderFile *orr_shader_files_find(const OrrShaderFiles *files, const char *name) {
    for (size_t i = 0; i < files->files.count; i++)
        if (strcmp(files->files.items[i].name, name) == 0)
            return &files->files.items[i];
    return NULL;
}

void orr_shader_files_free(OrrShaderFiles *files) {
    for (size_t i = 0; i < files->files.count; i++) {
        free(files->files.items[i].name);
        free(files->files.items[i].path);
        orr_bytes_free(&files->files.items[i].text);
    }
    free(files->files.items);
    *files = (OrrShaderFiles){0};
}
