#include "asset/convert/assimp.h"
#include "asset/limits.h"
#include "core/text.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Those whose files name no other file but images, which we read ourselves. */
static const char *ending_of(const char *path) {
    static const char *const endings[] = {
        ".3ds",  ".3mf", ".ac",  ".amf", ".ase", ".b3d", ".blend", ".cob",  ".dae",
        ".dxf",  ".fbx", ".ifc", ".iqm", ".lwo", ".lxo", ".md2",   ".ms3d", ".off",
        ".ogex", ".pmx", ".sib", ".x",   ".xgl", ".zae", ".zgl"};
    for (size_t i = 0; i < ORR_COUNT(endings); i++)
        if (orr_ends_with_any_case(path, endings[i]))
            return endings[i];
    return NULL;
}

bool orr_assimp_reads(const char *path) {
    return ending_of(path);
}

#define HOLDS(file, literal) orr_find_bytes((file).data, (file).size, literal, sizeof(literal) - 1)

/* Its glTF writer fails on an animation with a node's name, which is how Blender writes Collada. */
static bool unname_animations(OrrBytes collada) {
    bool has_any = false;
    for (char *at = (char *)collada.data; (at = strstr(at, "<animation "));) {
        size_t length = strcspn(at, ">");
        char *name = (char *)orr_find_bytes(at, length, " name=", strlen(" name="));
        if (name)
            name[1] = '_';
        has_any |= name != NULL;
        at += length;
    }
    return has_any;
}

static bool is_z_up(OrrBytes fbx) {
    return HOLDS(fbx, "\0UpAxisS\3\0\0\0intS\7\0\0\0IntegerS\0\0\0\0I\2") ||
           HOLDS(fbx, "\"UpAxis\", \"int\", \"Integer\", \"\",2");
}

/* Newer versions of assimp have turned the root already. */
static void stand_upright(OrrBytes *glb) {
    enum { SIZE_AT = 8, JSON_SIZE_AT = 12, JSON_AT = 20 };
    uint32_t size = 0;
    if (glb->size >= JSON_AT)
        memcpy(&size, glb->data + JSON_SIZE_AT, sizeof size);
    json_t *root = size && size <= glb->size - JSON_AT
                       ? json_loadb((char *)glb->data + JSON_AT, size, 0, NULL)
                       : NULL;
    json_t *node = json_array_get(json_object_get(root, "nodes"), 0);
    if (node && !json_object_get(node, "matrix") && !json_object_get(node, "rotation")) {
        json_object_set_new(node, "rotation", json_pack("[ffff]", -sqrt(0.5), 0.0, 0.0, sqrt(0.5)));
        char *json = json_dumps(root, JSON_COMPACT);
        OrrText out = {0};
        orr_text_add(&out, (char *)glb->data, JSON_AT);
        orr_text_printf(&out, "%s%*s", json, (int)(-strlen(json) % 4), "");
        memcpy(out.data + JSON_SIZE_AT, &(uint32_t){(uint32_t)(out.length - JSON_AT)}, sizeof size);
        orr_text_add(&out, (char *)glb->data + JSON_AT + size, glb->size - JSON_AT - size);
        memcpy(out.data + SIZE_AT, &(uint32_t){(uint32_t)out.length}, sizeof size);
        orr_bytes_free(glb);
        *glb = (OrrBytes){(uint8_t *)out.data, out.length};
        free(json);
    }
    json_decref(root);
}

bool orr_assimp_convert(const char *path, OrrBytes *file, size_t room, OrrError *err) {
    const char *ending = ending_of(path);
    OrrBytes gltf;
    if (!ending || (file->size >= 4 && memcmp(file->data, "glTF", 4) == 0))
        return true;
    if (file->size == 0)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "the file is empty");
    /* It joins a mesh's vertices, and not those of its morph targets. */
    bool has_morphs = HOLDS(*file, "BlendShapeChannel") || HOLDS(*file, "<morph ");
    const char *const options[] = {"-fglb2",
                                   "--triangulate",
                                   "--global-scale",
                                   "--sort-by-ptype",
                                   "--gen-uvcoords",
                                   has_morphs ? NULL : "--join-identical-vertices",
                                   NULL};
    const OrrConverter assimp = {"assimp", "assimp-utils", "export", options, .cache_version = 2};
    size_t most = ORR_MIN(64 * ORR_MB + 256 * file->size, ORR_MIN(room, ORR_MAX_ASSET_FILE));
    if (!orr_convert(&assimp, *file, ending, most, &gltf, err) &&
        !(strcmp(ending, ".dae") == 0 && unname_animations(*file) &&
          orr_convert(&assimp, *file, ending, most, &gltf, err))) {
        orr_error_append(err, "; or export the model as glTF");
        return false;
    }
    if (strcmp(ending, ".fbx") == 0 && is_z_up(*file))
        stand_upright(&gltf);
    orr_bytes_free(file);
    *file = gltf;
    return true;
}
