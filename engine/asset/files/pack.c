#include "asset/files/pack.h"
#include "core/hash.h"

#include <stdlib.h>
#include <string.h>

#define SLASHES "/\\"

static bool add_step(OrrPath *path, const char *step, size_t length) {
    size_t used = strlen(path->text), root = path->text[0] == '/';
    size_t last = (size_t)(orr_path_name(path->text) - path->text);
    if (length == 2 && strncmp(step, "..", 2) == 0 && used > root &&
        strcmp(path->text + last, "..") != 0) {
        path->text[last > root ? last - 1 : root] = '\0';
        return true;
    }
    if (used + length + 2 > sizeof path->text)
        return false;
    if (used > root)
        path->text[used++] = '/';
    memcpy(path->text + used, step, length);
    path->text[used + length] = '\0';
    return true;
}

static bool add_steps(OrrPath *path, const char *steps, const char *end) {
    for (size_t length; steps < end; steps += length + 1) {
        length = strcspn(steps, SLASHES);
        if ((length > 1 || (length && *steps != '.')) && !add_step(path, steps, length))
            return false;
    }
    return true;
}

bool orr_pack_join(OrrPath *out, const char *from, const char *name) {
    out->text[0] = name[0] == '/' || from[0] == '/' ? '/' : '\0';
    out->text[1] = '\0';
    return (name[0] == '/' || add_steps(out, from, orr_path_name(from))) &&
           add_steps(out, name, name + strlen(name)) && out->text[0];
}

/* NULL if that is no name. */
static OrrPackedFile *file_to_fill(OrrPack *pack, const char *name) {
    OrrPath path;
    if (!orr_pack_join(&path, "", name))
        return NULL;
    uint64_t *place = orr_map_at(&pack->places, orr_hash_string(0, path.text));
    if (!*place) {
        ORR_PUSH(pack->files, (OrrPackedFile){.path = orr_strdup(path.text)});
        pack->bytes += strlen(path.text) + sizeof(OrrPackedFile);
        *place = pack->files.count;
    }
    return &pack->files.items[*place - 1];
}

void orr_pack_put(OrrPack *pack, const char *name, OrrBytes *bytes) {
    OrrPackedFile *file = file_to_fill(pack, name);
    if (!file)
        return;
    pack->bytes += bytes->size - file->bytes.size;
    orr_bytes_free(&file->bytes);
    file->bytes = *bytes;
    file->is_alias = false;
    *bytes = (OrrBytes){0};
}

void orr_pack_alias(OrrPack *pack, const char *alias, const char *name) {
    OrrPackedFile *file = file_to_fill(pack, alias);
    if (!file)
        return;
    orr_pack_put(pack, alias, &(OrrBytes){(uint8_t *)orr_strdup(name), strlen(name)});
    file->is_alias = true;
}

static const OrrPackedFile *file_named(const OrrPack *pack, const char *name) {
    OrrPath path;
    uint64_t place = orr_pack_join(&path, "", name)
                         ? orr_map_get(&pack->places, orr_hash_string(0, path.text))
                         : 0;
    return place ? &pack->files.items[place - 1] : NULL;
}

const OrrPackedFile *orr_pack_get(const OrrPack *pack, const char *name) {
    const OrrPackedFile *file = file_named(pack, name);
    if (file && file->is_alias)
        file = file_named(pack, (const char *)file->bytes.data);
    return file && !file->is_alias ? file : NULL;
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
