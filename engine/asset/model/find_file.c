/* Finds the files that a model names loosely. */
#include "asset/model/model.h"
#include "core/text.h"
#include "platform/files.h"

#include <string.h>

/* The last `count` names of a path, or all of it. */
static const char *tail_of(const char *path, int count) {
    const char *at = path + strlen(path);
    while (at > path && (at[-1] != '/' || --count > 0))
        at--;
    return at;
}

bool orr_model_find_file(OrrModelSource *source, const char *from, const char *name, OrrBytes *out,
                         char **found, OrrError *err) {
    OrrText plain = {0}, path = {0};
    orr_text_add(&plain, "", 0);
    for (const char *at = name; *at; at++) /* Some exporters double their backslashes. */
        if (at[0] != '\\' || at[1] != '\\')
            orr_text_add(&plain, *at == '\\' ? "/" : at, 1);
    int folder = (int)(tail_of(from, 1) - from);
    const struct {
        int folder_length;
        const char *middle, *name;
    } places[] = {
        {orr_path_root_length(plain.data) ? 0 : folder, "", plain.data},
        {folder, "", tail_of(plain.data, 2) + (*tail_of(plain.data, 2) == '/')},
        {folder, "", tail_of(plain.data, 1)},
        {folder, "textures/", tail_of(plain.data, 1)},
        {0, "", plain.data},
        {folder, "../", tail_of(plain.data, 2) + (*tail_of(plain.data, 2) == '/')},
        {folder, "../textures/", tail_of(plain.data, 1)},
    };
    bool ok = false;
    for (size_t i = 0; !ok && i < ORR_COUNT(places); i++) {
        OrrError later;
        orr_text_clear(&path);
        orr_text_printf(&path, "%.*s%s%s", places[i].folder_length, from, places[i].middle,
                        places[i].name);
        ok = orr_model_read_beside(source, path.data, out, i == 0 ? err : &later);
    }
    /* Paying for the file bounds the work of a model that names it in a thousand ways. */
    if (ok && !(ok = orr_model_spend(source, 1, out->size, err)))
        orr_bytes_free(out);
    if (found)
        *found = ok ? orr_strdup(path.data) : NULL;
    orr_text_free(&plain);
    orr_text_free(&path);
    return ok;
}

bool orr_model_find_image(OrrModelSource *source, const char *from, const char *name, OrrImage *out,
                          OrrError *err) {
    OrrBytes file = {0};
    uint32_t width, height;
    bool ok = orr_model_find_file(source, from, name, &file, NULL, err) &&
              orr_image_measure(file, &width, &height, err) &&
              orr_model_spend(source, (size_t)width * height, 4, err) &&
              orr_image_decode(file, out, err);
    orr_bytes_free(&file);
    return ok;
}
