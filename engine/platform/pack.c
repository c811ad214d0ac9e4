#include "platform/pack.h"
#include "core/hash.h"

#include <stdlib.h>
#include <string.h>

#define SLASHES "/\\"

static bool add_steps(OrrPath *path, const char *steps, const char *end) {
    size_t used = strlen(path->text);
    for (size_t length; steps < end; steps += length + 1) {
        length = strcspn(steps, SLASHES);
        if (length == 2 && strncmp(steps, "..", 2) == 0) {
            while (used && path->text[--used] != '/')
                continue;
        } else if (length > 1 || (length && *steps != '.')) {
            if (used + length + 2 > sizeof path->text)
                return false;
            path->text[used++] = '/';
            memcpy(path->text + used, steps, length);
            used += length;
        }
    }
    path->text[used] = '\0';
    return true;
}

bool orr_pack_join(OrrPath *out, const char *from, const char *name) {
    out->text[0] = '\0';
    return (name[0] == '/' || add_steps(out, from, orr_path_name(from))) &&
           add_steps(out, name, name + strlen(name)) && out->text[0];
}

void orr_pack_put(OrrPack *pack, const char *name, OrrBytes *bytes) {
    OrrPath path;
    if (!orr_pack_join(&path, "", name))
        return;
    uint64_t *place = orr_map_at(&pack->places, orr_hash_string(0, path.text));
    if (!*place) {
        ORR_PUSH(pack->files, (OrrPackedFile){.path = orr_strdup(path.text)});
        pack->bytes += strlen(path.text) + sizeof(OrrPackedFile);
        *place = pack->files.count;
    }
    OrrPackedFile *file = &pack->files.items[*place - 1];
    pack->bytes += bytes->size - file->bytes.size;
    orr_bytes_free(&file->bytes);
    file->bytes = *bytes;
    *bytes = (OrrBytes){0};
}

const OrrBytes *orr_pack_get(const OrrPack *pack, const char *name) {
    OrrPath path;
    uint64_t place = orr_pack_join(&path, "", name)
                         ? orr_map_get(&pack->places, orr_hash_string(0, path.text))
                         : 0;
    return place ? &pack->files.items[place - 1].bytes : NULL;
}

void orr_pack_free(OrrPack *pack) {
    for (size_t i = 0; i < pack->files.count; i++) {
        free(pack->files.items[i].path);
        orr_bytes_free(&pack->files.items[i].bytes);
    }
    free(pack->files.items);
    orr_map_free(&pack->places);
    *pack = (OrrPack){0};
}
