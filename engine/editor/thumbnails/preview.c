#include "editor/thumbnails/preview.h"
#include "render/resources/radiance.h"
#include "scene/model/instantiate.h"
#include "world/transform.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = ORR_THUMBNAIL_SIDE, SAMPLES = 3 /* Each way, in a pixel. */ };

/* Gives the linear colour at a point, from -1 to 1 rightwards and downwards; false for none. */
typedef bool Painter(const OrrImage *source, float x, float y, float rgb[3]);

static void paint_pixel(Painter *painter, const OrrImage *source, int x, int y, uint8_t pixel[4]) {
    float sum[3] = {0}, rgb[3], covered = 0;
    for (int row = y * SAMPLES; row < (y + 1) * SAMPLES; row++) {
        for (int column = x * SAMPLES; column < (x + 1) * SAMPLES; column++) {
            if (!painter(source, (float)(2 * column + 1) / (SIDE * SAMPLES) - 1,
                         (float)(2 * row + 1) / (SIDE * SAMPLES) - 1, rgb))
                continue;
            covered++;
            for (int i = 0; i < 3; i++)
                sum[i] += rgb[i];
        }
    }
    for (int i = 0; i < 3; i++)
        pixel[i] = (uint8_t)lroundf(255 * orr_linear_to_srgb(sum[i] / fmaxf(covered, 1)));
    pixel[3] = (uint8_t)lroundf(255 * covered / (SAMPLES * SAMPLES));
}

static OrrImage paint(Painter *painter, const OrrImage *source) {
    OrrImage image = {SIDE, SIDE, orr_alloc((size_t)SIDE * SIDE, 4), NULL};
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            paint_pixel(painter, source, x, y, image.pixels + (size_t)(y * SIDE + x) * 4);
    return image;
}

/* The whole of it, over a chequerboard. */
static bool paint_texture(const OrrImage *source, float x, float y, float rgb[3]) {
    float width = (float)source->width, height = (float)source->height;
    float column = (x * fmaxf(width, height) + width) / 2;
    float row = (y * fmaxf(width, height) + height) / 2;
    if (column < 0 || column >= width || row < 0 || row >= height)
        return false;
    const uint8_t *texel = source->pixels + ((size_t)row * source->width + (size_t)column) * 4;
    float alpha = (float)texel[3] / 255,
          behind = ((int)(x * 4 + 4) + (int)(y * 4 + 4)) % 2 ? 0.1F : 0.2F;
    for (int i = 0; i < 3; i++)
        rgb[i] = orr_srgb_to_linear((float)texel[i] / 255) * alpha + behind * (1 - alpha);
    return true;
}

/* A mirror ball. */
static bool paint_environment(const OrrImage *source, float x, float y, float rgb[3]) {
    x /= 0.94F;
    y /= 0.94F;
    if (x * x + y * y >= 1)
        return false;
    float z = sqrtf(1 - x * x - y * y);
    orr_radiance_sample(source, (float[]){2 * z * x, -2 * z * y, 2 * z * z - 1}, rgb);
    for (int i = 0; i < 3; i++)
        rgb[i] = 1 - expf(-1.2F * rgb[i]);
    return true;
}

/* A grey ring with a stroke through it. */
static bool paint_placeholder(ORR_UNUSED const OrrImage *source, float x, float y, float rgb[3]) {
    float radius = hypotf(x, y);
    rgb[0] = rgb[1] = rgb[2] = 0.2F;
    return radius < 0.5F && (radius > 0.41F || fabsf(x + y) < 0.064F);
}

static bool open_store(OrrPreviewRenderer *preview, OrrError *err) {
    preview->roots = preview->engine->simulation->roots; /* Its list of folders is borrowed. */
    preview->roots.on_look = preview->on_look;
    preview->roots.user = preview->user;
    if (!preview->assets)
        preview->assets = orr_assets_create(&preview->roots, &orr_log_silent, err);
    return preview->assets;
}

static bool open_stage(OrrPreviewRenderer *preview, OrrError *err) {
    const OrrSimulation *simulation = preview->engine->simulation;
    if (!preview->view)
        preview->view = orr_render_view_create(preview->engine->renderer, &orr_log_silent);
    if (!preview->world)
        preview->world = orr_world_create(simulation->registry.components.items,
                                          simulation->registry.components.count, NULL, err);
    return preview->world && orr_world_reset(preview->world, err);
}

static bool create_entity(void *world, const char *name, OrrEntity *out, OrrError *err) {
    return orr_entity_create(world, name, out, err);
}

static bool place(OrrPreviewRenderer *preview, OrrAssetId id, OrrError *err) {
    const OrrAsset *asset = orr_assets_get(preview->assets, id);
    OrrModelCopy copy = {.world = preview->world,
                         .assets = preview->assets,
                         .model = id,
                         .create = create_entity,
                         .user = preview->world};
    if (!asset || !orr_entity_create(preview->world, NULL, &copy.root, err))
        return false;
    if (!asset->model)
        return orr_field_set(preview->world, copy.root, ORR_COMPONENT_MESH, orr_mesh_source_field,
                             &(OrrValue){.type = ORR_TYPE_MESH, .asset = id}, err);
    copy.nodes = orr_alloc(asset->model->scene_node_count + 1, sizeof *copy.nodes);
    bool ok = orr_model_make_entities(&copy, err);
    free(copy.nodes);
    return ok;
}

static bool photograph(OrrPreviewRenderer *preview, OrrAssetId id, OrrImage *out, OrrError *err) {
    if (!open_stage(preview, err) || !place(preview, id, err))
        return false;
    OrrEnvironment *environment =
        orr_component_edit(preview->world, ORR_ROOT, ORR_COMPONENT_ENVIRONMENT);
    environment->skybox = false;
    memcpy(environment->background, (float[]){0.3F, 0.3F, 0.3F, 0}, sizeof(float[4]));
    orr_transforms_update(preview->world);
    OrrFraming framing = orr_framing_measure(preview->world, preview->assets);
    OrrPicture picture = {.world = preview->world,
                          .assets = preview->assets,
                          .view = orr_orbit_view(&(OrrOrbit){0}, &framing, 1),
                          .width = SIDE,
                          .height = SIDE,
                          .msaa = 4};
    return framing.radius > 0 && orr_render_view_draw(preview->view, &picture, err) &&
           orr_render_view_read(preview->view, out, err);
}

/* One that a script made, or that is part of a model, has no file of its own. */
static const OrrAsset *find_fileless(OrrAssets *assets, const OrrAssetKind *kind,
                                     const char *name) {
    for (OrrAssetCursor at = {0}; orr_assets_next(assets, &at);)
        if (at.asset->kind == kind && !at.asset->path && strcmp(at.asset->name, name) == 0)
            return at.asset;
    return NULL;
}

static void *copy_of(const void *items, size_t count, size_t size) {
    return items ? memcpy(orr_alloc(count + 1, size), items, count * size) : NULL;
}

/* An asset can be in one renderer alone, so the preview renderer takes a copy of the shape. */
static bool add_shape(OrrPreviewRenderer *preview, const OrrGeometry *from, OrrAssetId *out,
                      OrrError *err) {
    OrrGeometry shape = {.mode = from->mode,
                         .thickness = from->thickness,
                         .vertex_count = from->vertex_count,
                         .index_count = from->index_count,
                         .positions =
                             copy_of(from->positions, from->vertex_count, sizeof(float[3])),
                         .normals = copy_of(from->normals, from->vertex_count, sizeof(float[3])),
                         .indices = copy_of(from->indices, from->index_count, sizeof(uint32_t))};
    orr_geometry_finish(&shape);
    return orr_assets_add_mesh(preview->assets, &shape, out, err);
}

static bool picture_of(OrrPreviewRenderer *preview, const OrrAssetKind *kind, const char *name,
                       OrrImage *out, OrrError *err) {
    const OrrAsset *asset = find_fileless(preview->engine->simulation->assets, kind, name);
    OrrAssetId id = 0;
    if (!open_store(preview, err) ||
        (!asset && !orr_assets_load(preview->assets, kind, NULL, name, &id, err)))
        return false;
    if (kind == ORR_ASSET_MESH || kind == ORR_ASSET_MODEL)
        return (!asset || add_shape(preview, &asset->geometry, &id, err)) &&
               photograph(preview, id, out, err);
    if (!asset && !(asset = orr_assets_get(preview->assets, id)))
        return false;
    OrrImage sky = {0};
    if (kind == ORR_ASSET_TEXTURE)
        *out = paint(paint_texture, &asset->image);
    else if (orr_image_decode_hdr(asset->bytes, &sky, err))
        *out = paint(paint_environment, &sky);
    orr_image_free(&sky);
    return out->pixels;
}

static bool is_never_used(ORR_UNUSED void *user, ORR_UNUSED OrrAssetId id) {
    return false;
}

OrrImage orr_preview_picture(OrrPreviewRenderer *preview, OrrAssetCategory category,
                             const char *name) {
    static const OrrAssetKind *const kinds[] = {[ORR_CATEGORY_TEXTURES] = ORR_ASSET_TEXTURE,
                                                [ORR_CATEGORY_MESHES] = ORR_ASSET_MESH,
                                                [ORR_CATEGORY_MODELS] = ORR_ASSET_MODEL,
                                                [ORR_CATEGORY_ENVIRONMENTS] =
                                                    ORR_ASSET_ENVIRONMENT};
    OrrImage image = {0};
    bool ok = picture_of(preview, kinds[category], name, &image, &(OrrError){0});
    if (preview->assets)
        orr_assets_sweep(preview->assets, is_never_used, NULL);
    return ok ? image : paint(paint_placeholder, NULL);
}

void orr_preview_free(OrrPreviewRenderer *preview) {
    orr_render_view_destroy(preview->view);
    orr_world_destroy(preview->world);
    orr_assets_destroy(preview->assets);
}
