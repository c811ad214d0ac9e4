/* Text in the world. An entity's Mesh is derived from its Text, so it is lit, casts shadows and is
 * hit by rays like any other. */
#include "core/text.h"
#include "api/feature.h"
#include "api/overlay.h"
#include "core/hash.h"
#include "core/sort.h"
#include "features/text/text_mesh.h"
#include "scene/components/editor_hints.h"
#include "script/scripts.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_TEXT = 2047, MOST_KEPT_RESULTS = 1 << 16, MOST_NEW_TRIANGLES = 2000000 };

typedef struct Text {
    OrrAssetId font;
    float size, depth;
    uint32_t align; /* OrrTextAlign */
    bool is_billboard;
    char text[LONGEST_TEXT + 1]; /* With zeros to its end. */
} Text;

typedef struct Cache {
    OrrChangeReader reader;
    uint64_t pool_revision;
    OrrGlyphMeshes glyphs;
    OrrMap results; /* The hash of the mesh that a text makes, by the text's. */
    OrrSortList due, spare;
    size_t new_triangles; /* In this call of `derive`. */
    bool has_seen_text;
} Cache;

static void get_text(OrrOwner owner, OrrValue *out) {
    *out = orr_string_value(((const Text *)owner.data)->text);
}

/* A scene file must be able to hold it, so bytes that are no UTF-8 become marks. */
static bool set_text(OrrOwner owner, const OrrValue *value, OrrError *err) {
    OrrText clean = {0};
    const char *at = value->string.text, *end = at + value->string.length;
    while (at < end && clean.length <= LONGEST_TEXT)
        orr_utf8_add(&clean, orr_utf8_next(&at, end));
    bool fits = clean.length <= LONGEST_TEXT;
    if (fits)
        memcpy(memset(((Text *)owner.data)->text, 0, LONGEST_TEXT + 1), orr_text_string(&clean),
               clean.length);
    orr_text_free(&clean);
    return fits || ORR_FAIL(err, ORR_ERROR_LIMIT,
                            "over the limit of %d bytes of text in one entity", LONGEST_TEXT);
}

static const OrrField fields[] = {
    ORR_FIELD("text", STRING, "In any language, up to 2,047 bytes. A newline starts a line.",
              .get = get_text, .set = set_text),
    ORR_MEMBER(Text, font, "font", ASSET, "A .ttf or .otf file. Nil: DejaVu Sans.",
               .asset_kind = ORR_ASSET_FONT, .flags = ORR_FIELD_NULLABLE),
    ORR_MEMBER(Text, size, "size", FLOAT, "The font's em. Lines are 1.25 times that apart.",
               ORR_RANGE(0, 1e6), .unit = "m"),
    ORR_MEMBER(Text, align, "align", ENUM, "How each line lies about the entity's origin.",
               .choices = &orr_text_align_enum),
    ORR_MEMBER(Text, depth, "depth", FLOAT, "Above 0, the letters are solid, and so thick.",
               ORR_RANGE(0, 1e6), .unit = "m"),
    ORR_MEMBER(Text, is_billboard, "billboard", BOOL,
               "It is drawn facing the view, whatever its rotation, and casts no shadow."),
};

static const OrrComponentType text_type = {
    .name = "Text",
    .doc = "Words in the world. They become the entity's Mesh, so its Material colours them.",
    .example = "local title = CreateText(\"Orrery\")\ntitle.Text.depth = 0.2\n"
               "title.Material.metallic = 1",
    .see = "CreateText DrawText",
    .size = sizeof(Text),
    .defaults = &(const Text){.size = 1, .align = ORR_ALIGN_CENTER, .text = "Text"},
    ORR_FIELDS(fields),
    .editor_hints = &(const OrrEditorHints){"text", .position = {0, 1, 0}},
};

static bool build(OrrSystemContext *context, const Text *text, OrrFace *face, OrrAssetId *out,
                  OrrError *err) {
    OrrTypesetter *setter = orr_assets_typesetter(context->assets);
    OrrLayoutDesc desc = {text->text, strlen(text->text), face, text->align,
                          .needs_outlines = true};
    OrrGeometry geometry;
    Cache *cache = context->cache;
    if (cache->new_triangles > MOST_NEW_TRIANGLES)
        return ORR_FAIL(err, ORR_ERROR_LIMIT,
                        "over the limit of %d new triangles of text in a frame",
                        MOST_NEW_TRIANGLES);
    orr_fonts_warn_of_missing(orr_typesetter_fonts(setter), face, desc.text, desc.length, true);
    if (!orr_text_mesh_build(&cache->glyphs, orr_typeset(setter, &desc), text->size, text->depth,
                             &geometry, err))
        return false;
    cache->new_triangles += geometry.index_count / 3;
    if (geometry.index_count)
        return orr_assets_add_mesh(context->assets, &geometry, out, err);
    orr_geometry_free(&geometry);
    return true;
}

/* `*source` is the mesh that it has, and stays if that is right. */
static bool find_mesh(OrrSystemContext *context, const Text *text, OrrAssetId *source,
                      OrrError *err) {
    Cache *cache = context->cache;
    OrrFace *face = orr_assets_face(context->assets, text->font, ORR_BUILTIN_SANS, err);
    const OrrAsset *mesh = orr_assets_get(context->assets, *source);
    const float shape[] = {text->size, text->depth, (float)text->align};
    uint64_t key = orr_hash_string(
        orr_hash_bytes(face ? orr_face_id(face) : 0, shape, sizeof shape), text->text);
    if (mesh && mesh->hash == orr_map_get(&cache->results, key))
        return true;
    *source = 0;
    if (!face || !build(context, text, face, source, err))
        return false;
    if (cache->results.count > MOST_KEPT_RESULTS)
        orr_map_clear(&cache->results);
    if (*source)
        *orr_map_at(&cache->results, key) = orr_assets_get(context->assets, *source)->hash;
    return true;
}

/* Flat text shows from behind too. */
static bool add_material(OrrWorld *world, OrrEntity entity, OrrError *err) {
    if (orr_component_has(world, entity, ORR_COMPONENT_MATERIAL))
        return true;
    OrrMaterial *material = orr_component_add(world, entity, ORR_COMPONENT_MATERIAL, err);
    if (material)
        material->double_sided = true;
    return material;
}

static bool derive_mesh(OrrSystemContext *context, OrrWorld *world, OrrEntity entity,
                        const Text *text, OrrError *err) {
    const OrrMesh *had = orr_component_get(world, entity, ORR_COMPONENT_MESH);
    OrrMesh mesh = *(const OrrMesh *)orr_component_or_defaults(world, entity, ORR_COMPONENT_MESH);
    bool is_ghost = orr_entity_is_ghost(world, entity);
    bool ok = is_ghost || find_mesh(context, text, &mesh.source, err);
    mesh.is_derived = !is_ghost; /* The server sends its mesh, made with its fonts. */
    mesh.is_billboard = text->is_billboard;
    if (had ? had->source == mesh.source && had->is_derived == mesh.is_derived &&
                  had->is_billboard == mesh.is_billboard
            : is_ghost)
        return ok;
    return orr_component_assign(world, entity, ORR_COMPONENT_MESH, &mesh, err) &&
           (is_ghost || add_material(world, entity, err)) && ok;
}

static void remove_orphans(OrrWorld *world, OrrComponentId id) {
    OrrComponentList meshes = orr_component_list(world, ORR_COMPONENT_MESH);
    for (size_t i = meshes.count; i-- > 0;) {
        OrrEntity entity = orr_entity_at(world, meshes.owners[i]);
        if (((const OrrMesh *)meshes.items)[i].is_derived && !orr_component_has(world, entity, id))
            orr_component_remove(world, entity, ORR_COMPONENT_MESH);
    }
}

static void derive_one(OrrSystemContext *context, OrrWorld *world, uint32_t index) {
    OrrEntity entity = orr_entity_at(world, index);
    const Text *text = orr_component_get(world, entity, context->component);
    OrrError err;
    if (!text || derive_mesh(context, world, entity, text, &err))
        return;
    orr_error_prefix(&err, "orrery: a Text cannot be shown");
    orr_scripts_report(context->scripts, &err);
}

/* Meshes get their ids in the order of the pool, so that no list of changes has a say in them. */
static void derive(OrrSystemContext *context, OrrWorld *world) {
    Cache *cache = context->cache;
    OrrComponentList texts = orr_component_list(world, context->component);
    uint64_t revision = world->pools[context->component].revision;
    if (!(cache->has_seen_text |= texts.count > 0))
        return;
    const OrrIndexList *changes =
        orr_changes_read(world, &cache->reader, orr_assets_revision(context->assets));
    if (!changes || revision != cache->pool_revision)
        remove_orphans(world, context->component);
    cache->pool_revision = revision;
    bool takes_all = !changes || changes->count >= texts.count;
    cache->due.count = cache->new_triangles = 0;
    for (size_t i = 0; !takes_all && i < changes->count; i++) {
        const Text *text =
            orr_component_get(world, (OrrEntity){changes->items[i], 0}, context->component);
        if (text)
            ORR_PUSH(cache->due, (OrrSortItem){(uint64_t)(text - (const Text *)texts.items),
                                               changes->items[i]});
    }
    orr_sort(&cache->due, &cache->spare);
    for (size_t i = 0; i < (takes_all ? texts.count : cache->due.count); i++)
        derive_one(context, world, takes_all ? texts.owners[i] : cache->due.items[i].value);
    orr_changes_clear(world, &cache->reader);
}

static void free_cache(OrrSystemContext *context) {
    Cache *cache = context->cache;
    orr_glyph_meshes_free(&cache->glyphs);
    orr_map_free(&cache->results);
    free(cache->due.items);
    free(cache->spare.items);
}

ORR_BINDING(create_text) {
    OrrEntity *entity = &call->results[0].entity;
    if (!orr_api_create_shape(call, 0, &args[1], err))
        return false;
    ((OrrMaterial *)orr_component_edit(call->world, *entity, ORR_COMPONENT_MATERIAL))
        ->double_sided = true;
    if (orr_field_set(call->world, *entity, orr_call_component_id(call), &fields[0], &args[0], err))
        return true;
    orr_entity_destroy(call->world, *entity);
    return false;
}

static const OrrFunction create = {
    .name = "CreateText",
    .call = create_text,
    .doc = "Makes text in the world, centred and facing +Z. It is a mesh, so it is lit, and sharp "
           "from any distance.",
    .example = "CreateText(\"Hello\"):SetColor(\"gold\")",
    .see = "Text DrawText",
    .params = {ORR_FIELD("text", STRING, "As `Text.text`."), ORR_NAME_PARAM},
    .results = {ORR_NEW_ENTITY},
};

const OrrFeature orr_text_feature = {
    .module =
        &(const OrrModule){.group = "Text in the world",
                           .doc = "Signs, titles and labels. DrawText writes over the picture.",
                           .functions = ORR_LIST_OF(OrrFunction, &create),
                           .components = ORR_LIST_OF(OrrComponentType, &text_type)},
    .system = &(const OrrSystem){.component = &text_type,
                                 .derive = derive,
                                 .cache_size = sizeof(Cache),
                                 .free_cache = free_cache},
};
