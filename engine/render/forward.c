#include "render/forward.h"
#include "render/lighting/environment.h"
#include "render/resources/cache.h"
#include "render/shader/pass.h"

static uint32_t sort_key_of(const OrrBatches *batches, size_t index, const OrrFrame *frame) {
    const OrrProxy *proxy =
        &frame->proxies->list.items[batches->instances.items[batches->list.items[index].first]];
    float at[3];
    orr_frustum_locate(&frame->frustum, proxy->sphere.centre, at);
    return proxy->catches_shadows ? 0 : orr_sort_key(-at[2]);
}

/* Blended meshes and lists of sprites, from back to front. */
static void draw_blended(OrrForwardPass *pass, OrrDrawList *meshes, const OrrFrame *frame,
                         OrrGpuPassDesc desc) {
    const OrrBatches *batches = &meshes->batches;
    const OrrSortList *sprites = &pass->sprites.seen;
    bool is_begun = false;
    for (size_t batch = batches->opaque_count, list = 0;
         batch < batches->list.count || list < sprites->count;) {
        if (list < sprites->count &&
            (batch == batches->list.count ||
             sprites->items[list].key < sort_key_of(batches, batch, frame))) {
            orr_sprite_pass_draw(&pass->sprites, frame, list++, desc);
            is_begun = false;
            continue;
        }
        if (!is_begun)
            orr_pass_begin(frame, desc);
        is_begun = true;
        orr_draw_list_draw_blended(meshes, frame, &batches->list.items[batch++]);
    }
}

static void draw_depth(OrrDrawList *meshes, const OrrFrame *frame, OrrBatch batch) {
    batch.shader = batch.defines.USER_VERTEX ? batch.shader : NULL;
    batch.defines = (OrrDefines){.UNLIT = true,
                                 .SKINNED = batch.defines.SKINNED,
                                 .MORPHED = batch.defines.MORPHED,
                                 .DOUBLE_SIDED = batch.defines.DOUBLE_SIDED};
    orr_draw_list_draw(meshes, frame, &batch, (OrrGpuState){.depth = ORR_GPU_DEPTH_WRITE});
}

/* Whether it hides enough for each of its triangles, and has no shader that may cut it or move it.
 */
static bool is_for_prepass(const OrrBatches *batches, const OrrFrame *frame,
                           const OrrBatch *batch) {
    const float least_pixels = 100;
    const OrrFrustum *frustum = &frame->frustum;
    const OrrDefines *defines = &batch->defines;
    if (batch->backdrop_radius > 0 || defines->ALPHA_MASK || defines->TRANSMISSION ||
        !orr_batch_is_plain(batch, frame))
        return false;
    float area = 0, unit = (float)frame->picture->height / frustum->slopes[1];
    for (uint32_t i = batch->first; i < batch->first + batch->count; i++) {
        const OrrSphere *sphere = &frame->proxies->list.items[batches->instances.items[i]].sphere;
        float at[3];
        orr_frustum_locate(frustum, sphere->centre, at);
        float side =
            unit * sphere->radius / (frustum->is_parallel ? 1 : fmaxf(at[2], sphere->radius));
        area += side * side;
    }
    return area * 3 > least_pixels * (float)batch->mesh->geometry.index_count * (float)batch->count;
}

/* A depth prepass, so that what is hidden walks no long list of lights. */
static void draw_prepass(OrrDrawList *meshes, const OrrFrame *frame, OrrGpuOutput depth) {
    const OrrBatches *batches = &meshes->batches;
    OrrFrame bare = *frame;
    OrrRenderStats uncounted = {0};
    bare.stats = &uncounted;
    bare.effects = (OrrDefines){.DEPTH_ONLY = true};
    orr_pass_begin(
        &bare, (OrrGpuPassDesc){"the depth prepass", .depth = depth, .scissor = frame->scissor});
    for (size_t i = 0; i < batches->opaque_count; i++)
        if (is_for_prepass(batches, frame, &batches->list.items[i]))
            draw_depth(meshes, &bare, batches->list.items[i]);
}

static OrrDrawList *cull(OrrForwardPass *pass, const OrrFrame *frame) {
    orr_occluders_cull(&pass->occluders, frame, &pass->meshes.batches, &pass->unhidden.batches);
    if (pass->unhidden.batches.instances.count == pass->meshes.batches.instances.count)
        return &pass->meshes;
    orr_draw_list_upload_part(&pass->unhidden, &pass->meshes, frame);
    return &pass->unhidden;
}

/* Returns the meshes that it has drawn from, or NULL if it must be done again with no `may_cull`,
 * since one that was to hide others lacks its shader. */
static OrrDrawList *draw_opaque(OrrForwardPass *pass, const OrrFrame *frame, OrrGpuPassDesc desc,
                                bool may_cull) {
    OrrFrame opaque = *frame;
    uint64_t missed = frame->background ? frame->background->missed : 0;
    bool is_culled =
        may_cull && orr_occluders_draw(&pass->occluders, &pass->meshes.batches, frame, pass->sky);
    OrrDrawList *meshes = is_culled ? cull(pass, frame) : &pass->meshes;
    OrrGpuRect gap = is_culled ? orr_occluders_gap(&pass->occluders) : (OrrGpuRect){0};
    bool is_filled = is_culled && !gap.width;
    if (is_filled || (is_culled && pass->sky))
        desc.colors[0].clears = desc.colors[1].clears = false;
    if (frame->lighting.DENSE_LIGHTS && !frame->effects.RADIANCE) {
        draw_prepass(meshes, frame, desc.depth);
        desc.depth.clears = false;
    }
    desc.is_encoded = !frame->effects.RADIANCE;
    opaque.effects.ENCODED = desc.is_encoded;
    orr_pass_begin(&opaque, desc);
    orr_draw_list_draw_opaque(meshes, &opaque, (OrrGpuState){0});
    if (pass->sky && !is_filled)
        orr_environment_draw_sky(&opaque, pass->sky, gap);
    return is_culled && frame->background && frame->background->missed != missed ? NULL : meshes;
}

static void draw_all(OrrForwardPass *pass, const OrrFrame *frame, OrrGpuPassDesc desc) {
    bool may_cull = orr_gpu_info(frame->gpu)->is_software && !frame->effects.RADIANCE &&
                    (!frame->background || orr_background_is_idle(frame->background));
    OrrDrawList *meshes = draw_opaque(pass, frame, desc, may_cull);
    desc.depth.clears = true;
    meshes = meshes ? meshes : draw_opaque(pass, frame, desc, false);
    desc.depth.clears = desc.colors[0].clears = desc.colors[1].clears = false;
    draw_blended(pass, meshes, frame, desc);
}

/* It tells what is behind glass from what is in front. */
static void draw_glass_depth(OrrForwardPass *pass, const OrrFrame *frame) {
    const OrrBatches *batches = &pass->meshes.batches;
    OrrFrame bare = *frame;
    bare.effects = (OrrDefines){.DEPTH_ONLY = true};
    orr_gpu_texture_fit(frame->gpu, &pass->glass_depth, pass->transmission_depth.desc);
    orr_pass_begin(&bare, (OrrGpuPassDesc){"glass", .depth = {&pass->glass_depth, .clears = true}});
    for (size_t i = 0; i < batches->list.count; i++)
        if (batches->list.items[i].defines.TRANSMISSION)
            draw_depth(&pass->meshes, &bare, batches->list.items[i]);
}

static float roughest_of(const OrrBatches *batches, const OrrFrame *frame, const OrrBatch *batch) {
    float roughness = 0;
    for (uint32_t at = batch->first; at < batch->first + batch->count; at++) {
        const OrrMaterial *material =
            orr_material_parts(frame->picture->world, batches->instances.items[at]).base;
        roughness = fmaxf(roughness, batch->shader ? 1 : material->roughness);
    }
    return roughness;
}

/* All that glass may show, once it has bent and blurred it: see shaders/mesh/transmission.glsl. */
static void add_behind(const OrrBatches *batches, const OrrFrame *frame, const OrrBatch *batch,
                       OrrBox *all) {
    const OrrPicture *picture = frame->picture;
    const OrrMaterialLayers *layers = batch->layers;
    bool is_posed = batch->defines.SKINNED || batch->defines.MORPHED || batch->defines.USER_VERTEX;
    float ior = layers->ior + (layers->ior - 1) * 0.025F * layers->dispersion;
    float roughness = roughest_of(batches, frame, batch);
    float widest_turn = ior >= 1 ? sqrtf(1 - 1 / (ior * ior)) : 1; /* Its sine. */
    OrrBox extent = orr_box_empty;
    orr_batches_add_extent(batches, frame, batch,
                           is_posed ? INFINITY : layers->thickness * widest_turn, &extent);
    float blur = 0.06F * roughness * roughness * (float)picture->height /
                 (frame->frustum.is_parallel ? 0.5F : frame->frustum.slopes[1]);
    float x = 7 * (1 + blur) / (float)picture->width, y = 7 * (1 + blur) / (float)picture->height;
    orr_box_add(all, (float[3]){extent.min[0] - x, extent.min[1] - y});
    orr_box_add(all, (float[3]){extent.max[0] + x, extent.max[1] + y});
}

static OrrGpuRect find_behind_glass(const OrrBatches *batches, const OrrFrame *frame) {
    OrrBox all = orr_box_empty;
    for (size_t i = 0; i < batches->list.count; i++)
        if (batches->list.items[i].defines.TRANSMISSION)
            add_behind(batches, frame, &batches->list.items[i], &all);
    return orr_extent_rect(&all, frame->picture->width, frame->picture->height, 1);
}

static bool has_rough_glass(const OrrBatches *batches, const OrrFrame *frame) {
    for (size_t i = 0; i < batches->list.count; i++)
        if (batches->list.items[i].defines.TRANSMISSION &&
            roughest_of(batches, frame, &batches->list.items[i]) > 0.15F)
            return true;
    return false;
}

/* Whether glass may be in front of glass. Of a great many meshes, it is taken for granted. */
static bool has_overlapping_glass(const OrrBatches *batches, const OrrFrame *frame) {
    OrrBox extents[64];
    size_t count = 0;
    for (size_t i = 0; i < batches->list.count; i++) {
        OrrBatch one = batches->list.items[i];
        uint32_t end = one.defines.TRANSMISSION ? one.first + one.count : 0;
        for (one.count = 1; one.first < end; one.first++) {
            if (count == ORR_COUNT(extents) ||
                frame->proxies->list.items[batches->instances.items[one.first]].is_concave)
                return true;
            OrrBox *own = &extents[count++];
            *own = orr_box_empty;
            orr_batches_add_extent(batches, frame, &one, 0, own);
            for (const OrrBox *other = extents; other < own; other++)
                if (own->min[0] < other->max[0] && other->min[0] < own->max[0] &&
                    own->min[1] < other->max[1] && other->min[1] < own->max[1])
                    return true;
        }
    }
    return false;
}

/* Glass that is behind the nearest tints the scene, and then adds its own light. It bends none, and
 * the far side of a solid is left out, as it is of the nearest. */
static void draw_farther_glass(OrrForwardPass *pass, const OrrFrame *frame, OrrGpuPassDesc desc) {
    const OrrBatches *batches = &pass->meshes.batches;
    desc.depth.clears = false;
    orr_pass_begin(frame, desc);
    for (uint8_t part = 1; part <= 2; part++) {
        OrrGpuState state = {.depth = ORR_GPU_DEPTH_TEST,
                             .blend = part == 1 ? ORR_GPU_MULTIPLY : ORR_GPU_ADD};
        for (size_t i = 0; i < batches->list.count; i++) {
            OrrBatch batch = batches->list.items[i];
            if (!batch.defines.TRANSMISSION)
                continue;
            batch.defines.FARTHER_GLASS = part;
            batch.defines.DOUBLE_SIDED &= !orr_cache_mesh(frame, batch.mesh)->is_solid;
            batch.defines.BACK_THEN_FRONT = false;
            orr_draw_list_draw(&pass->meshes, frame, &batch, state);
        }
    }
}

static void draw_transmission(OrrForwardPass *pass, const OrrFrame *frame) {
    OrrGpuTextureDesc desc = {"what is behind glass", ORR_GPU_2D, ORR_GPU_DEPTH32F,
                              frame->picture->width, frame->picture->height};
    orr_gpu_texture_fit(frame->gpu, &pass->transmission_depth, desc);
    desc.format = ORR_GPU_RGBA16F;
    for (int side = ORR_MAX(desc.width, desc.height); side; side /= 2)
        desc.levels++;
    orr_gpu_texture_fit(frame->gpu, &pass->transmission, desc);
    OrrFrame plain = *frame;
    plain.effects.BEHIND_GLASS = has_rough_glass(&pass->meshes.batches, frame);
    bool is_layered = has_overlapping_glass(&pass->meshes.batches, frame);
    if (pass->meshes.batches.defines.ALPHA_BLEND || plain.effects.BEHIND_GLASS || is_layered)
        draw_glass_depth(pass, frame);

    plain.scissor = find_behind_glass(&pass->meshes.batches, frame);
    plain.display = (OrrDefines){.RADIANCE = true};
    plain.effects.RADIANCE = true;
    plain.effects.BLOOM = plain.effects.LINEAR_LIGHT = plain.effects.LATE_DEPTH = false;
    /* Glass shows the background as far as that is opaque, and the environment for the rest. */
    const float *background = frame->environment->background;
    OrrGpuOutput color = {&pass->transmission, .clears = true};
    for (int i = 0; i < 3; i++)
        color.clear[i] = orr_srgb_decode(frame->srgb, background[i]) * background[3] /
                         ORR_MAX(frame->block.exposure, 1e-4F);
    orr_pass_begin(&plain, (OrrGpuPassDesc){desc.label, {color}});
    OrrGpuPassDesc behind = {desc.label,
                             {{color.texture}},
                             {&pass->transmission_depth, .clears = true},
                             .inputs = {{"glass_depths", &pass->glass_depth}},
                             .scissor = plain.scissor};
    draw_all(pass, &plain, behind);
    if (is_layered)
        draw_farther_glass(pass, &plain, behind);
    orr_gpu_texture_make_mipmaps(frame->gpu, &pass->transmission);
}

static void free_transmission(OrrGpu *gpu, OrrForwardPass *pass) {
    orr_gpu_texture_free(gpu, &pass->transmission);
    orr_gpu_texture_free(gpu, &pass->transmission_depth);
    orr_gpu_texture_free(gpu, &pass->glass_depth);
}

void orr_forward_draw(OrrForwardPass *pass, const OrrFrame *frame, OrrGpuPassDesc outputs) {
    if (pass->meshes.batches.defines.TRANSMISSION)
        draw_transmission(pass, frame);
    else
        free_transmission(frame->gpu, pass);
    outputs.inputs[0] = (OrrGpuInput){"transmission_buffer", &pass->transmission};
    draw_all(pass, frame, outputs);
}

void orr_forward_free(OrrGpu *gpu, OrrForwardPass *pass) {
    orr_draw_list_free(gpu, &pass->meshes);
    orr_draw_list_free(gpu, &pass->unhidden);
    orr_occluders_free(&pass->occluders);
    orr_sprite_pass_free(gpu, &pass->sprites);
    free_transmission(gpu, pass);
}
