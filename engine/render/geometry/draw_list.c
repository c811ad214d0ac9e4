#include "render/geometry/draw_list.h"
#include "render/material/user_shaders.h"
#include "render/resources/cache.h"
#include "render/shader/pass.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_STRIDE = 768,    /* Drivers align blocks to at most 256. */
    LIGHTING_TEXTURES = 7, /* The most that lighting reads. */
};
_Static_assert(sizeof(OrrMaterialBlock) <= BLOCK_STRIDE, "blocks must not overlap");

/* By OrrTextureSlot. */
static const struct {
    const char *name;
    bool is_srgb;
} maps[ORR_SLOT_COUNT] = {{"color_map", true},
                          {"normal_map"},
                          {"metallic_roughness_map"},
                          {"roughness_map"},
                          {"metallic_map"},
                          {"occlusion_map"},
                          {"emissive_map", true},
                          {"specular_map"},
                          {"specular_color_map", true},
                          {"clearcoat_map"},
                          {"clearcoat_roughness_map"},
                          {"clearcoat_normal_map"},
                          {"sheen_color_map", true},
                          {"sheen_roughness_map"},
                          {"transmission_map"},
                          {"thickness_map"},
                          {"anisotropy_map"},
                          {"iridescence_map"},
                          {"iridescence_thickness_map"}};

static void upload_blocks(OrrDrawList *list, OrrGpu *gpu) {
    const OrrBatches *batches = &list->batches;
    char *blocks = orr_gpu_buffer_map(gpu, &list->material_blocks,
                                      (size_t)batches->block_count * BLOCK_STRIDE);
    if (!blocks)
        return;
    for (size_t i = 0; i < batches->list.count; i++) {
        const OrrBatch *batch = &batches->list.items[i];
        if (!batch->block)
            continue;
        OrrMaterialBlock block = orr_material_block(batch->layers, batch->mappings);
        memcpy(blocks + (size_t)(batch->block - 1) * BLOCK_STRIDE, &block, sizeof block);
    }
    orr_gpu_buffer_unmap(gpu, &list->material_blocks);
}

static void upload_instances(OrrDrawList *list, const OrrFrame *frame) {
    size_t count = list->batches.instances.count;
    OrrInstanceData *instances =
        orr_gpu_buffer_map(frame->gpu, &list->instances, count * sizeof *instances);
    if (!instances)
        return;
    orr_batches_write(&list->batches, frame, 0, count, instances);
    orr_gpu_buffer_unmap(frame->gpu, &list->instances);
}

static void renew_instances(OrrDrawList *list, const OrrFrame *frame) {
    for (size_t i = 0; i < list->batches.renewed.count; i++) {
        OrrInstanceData instance;
        size_t place = list->batches.renewed.items[i];
        orr_batches_write(&list->batches, frame, place, 1, &instance);
        orr_gpu_buffer_patch(frame->gpu, &list->instances, place * sizeof instance, &instance,
                             sizeof instance);
    }
}

void orr_draw_list_gather(OrrDrawList *list, const OrrFrame *frame) {
    /* One write to part of a buffer costs a driver about as much as copying this many instances. */
    const size_t write_cost = 256;
    OrrBatches *batches = &list->batches;
    orr_batches_build(batches, frame);
    list->blocks = &list->material_blocks;
    if (batches->block_count)
        upload_blocks(list, frame->gpu);
    if (batches->is_kept && batches->renewed.count * write_cost <= batches->instances.count)
        renew_instances(list, frame);
    else
        upload_instances(list, frame);
}

void orr_draw_list_upload_part(OrrDrawList *list, const OrrDrawList *whole, const OrrFrame *frame) {
    list->blocks = whole->blocks;
    upload_instances(list, frame);
}

/* A driver may let a shader read as few as 16 textures, the lighting's included. Returns whether
 * there is room for one more. */
static bool fit_maps(OrrDrawList *list, const OrrFrame *frame, const OrrBatch *batch,
                     OrrDefines *defines) {
    bool is_behind_glass =
        (defines->ALPHA_BLEND && frame->effects.RADIANCE) || frame->effects.BEHIND_GLASS;
    int room = orr_gpu_info(frame->gpu)->max_shader_textures - LIGHTING_TEXTURES -
               (defines->TRANSMISSION || is_behind_glass);
    for (size_t i = 0; batch->shader && i < ORR_MAX_UNIFORMS; i++)
        room -= room > 0 && batch->shader->uniforms[i].texture;
    int count = 0;
    for (int slot = 0; slot < ORR_SLOT_COUNT; slot++) {
        if (!defines->values[slot] || ++count <= room)
            continue;
        if (!list->has_warned_of_maps)
            orr_log(frame->log, ORR_LOG_WARNING,
                    "a material has more maps than the %d that the graphics driver has room for; "
                    "the last are left out",
                    room);
        list->has_warned_of_maps = true;
        defines->values[slot] = 0;
    }
    return count < room;
}

static OrrVariant variant_of(OrrDrawList *list, const OrrFrame *frame, const OrrBatch *batch) {
    OrrVariant variant = {"mesh/mesh", batch->defines};
    OrrDefines *defines = &variant.defines;
    bool has_room = fit_maps(list, frame, batch, defines);
    orr_defines_add(defines, &frame->effects);
    if (!defines->UNLIT) {
        orr_defines_add(defines, &frame->lighting);
        orr_defines_add(defines, &frame->display);
    }
    defines->USER_VERTEX = false; /* The shader's own text decides that. */
    defines->LATE_DEPTH &= !defines->DENSE_LIGHTS;
    defines->SHADOWS &= !defines->UNSHADOWED;
    defines->MIRRORS &= batch->is_smooth && has_room;
    defines->RELAY = orr_gpu_info(frame->gpu)->is_software && !defines->POINTS;
    defines->MANUAL_ANISOTROPY =
        (defines->TEXTURED || batch->shader) && orr_gpu_info(frame->gpu)->anisotropy == 0;
    return variant;
}

static OrrGpuSampler sampler_of(OrrSampler sampler) {
    static const uint8_t wraps[] = {[ORR_WRAP_REPEAT] = ORR_GPU_REPEAT,
                                    [ORR_WRAP_CLAMP] = ORR_GPU_CLAMP,
                                    [ORR_WRAP_MIRROR] = ORR_GPU_MIRROR};
    bool is_blocky = sampler.filter & ORR_FILTER_NEAREST_MAGNIFIED;
    return (OrrGpuSampler){
        .wrap_u = wraps[sampler.wrap_u % ORR_COUNT(wraps)],
        .wrap_v = wraps[sampler.wrap_v % ORR_COUNT(wraps)],
        .magnified = is_blocky ? ORR_GPU_NEAREST : ORR_GPU_LINEAR,
        .minified = sampler.filter & ORR_FILTER_NEAREST_MINIFIED ? ORR_GPU_NEAREST : ORR_GPU_LINEAR,
        .mipmaps = sampler.filter & ORR_FILTER_NO_MIPMAPS      ? ORR_GPU_FIRST_LEVEL
                   : sampler.filter & ORR_FILTER_NEAREST_LEVEL ? ORR_GPU_NEAREST
                                                               : ORR_GPU_LINEAR,
        .is_anisotropic = !is_blocky}; /* With it, some drivers smooth whatever is asked. */
}

/* Returns how many there are. */
static size_t list_material_inputs(const OrrDrawList *list, const OrrFrame *frame,
                                   const OrrBatch *batch, OrrGpuInput *out) {
    size_t count = 0;
    const float *solid_alpha = NULL;
    const OrrSampler clamped = {.wrap_u = ORR_WRAP_CLAMP, .wrap_v = ORR_WRAP_CLAMP};
    for (int slot = 0; slot < ORR_SLOT_COUNT; slot++)
        if (batch->maps[slot])
            out[count++] = (OrrGpuInput){
                maps[slot].name,
                slot == ORR_SLOT_COLOR && batch->defines.PREMULTIPLIED
                    ? orr_cache_premultiplied(frame, batch->maps[slot], &solid_alpha)
                    : orr_cache_texture(frame, batch->maps[slot], maps[slot].is_srgb),
                sampler_of(batch->mappings ? batch->mappings->slots[slot].sampler
                           : orr_cache_shows_view(frame, batch->maps[slot]) ? clamped
                                                                            : (OrrSampler){0})};
    if (solid_alpha)
        out[count++] = (OrrGpuInput){"solid_alpha", .numbers = solid_alpha};
    if (batch->block)
        out[count++] = (OrrGpuInput){"Material", .block = list->blocks,
                                     .offset = (size_t)(batch->block - 1) * BLOCK_STRIDE,
                                     .size = BLOCK_STRIDE};
    return count;
}

static void describe_geometry(const OrrDrawList *list, const OrrBatch *batch,
                              const OrrGpuMesh *mesh, OrrGpuDraw *draw) {
    static const OrrGpuPrimitive primitives[] = {[ORR_DRAW_TRIANGLES] = ORR_GPU_TRIANGLES,
                                                 [ORR_DRAW_LINES] = ORR_GPU_LINES,
                                                 [ORR_DRAW_POINTS] = ORR_GPU_POINTS};
    uint8_t repeats = batch->defines.BACK_THEN_FRONT ? 2 : 1;
    memcpy(draw->attributes, mesh->attributes, sizeof mesh->attributes);
    for (size_t i = 0; i < sizeof(OrrInstanceData) / sizeof(float[4]); i++)
        draw->attributes[ORR_ATTRIBUTE_INSTANCE + i] = (OrrGpuAttribute){
            &list->instances, batch->first * sizeof(OrrInstanceData) + i * sizeof(float[4]),
            sizeof(OrrInstanceData), 4, repeats};
    draw->state.cull = batch->defines.DOUBLE_SIDED ? ORR_GPU_CULL_NONE : ORR_GPU_CULL_BACK;
    draw->state.is_clockwise = batch->is_mirrored;
    bool is_ribbon = batch->defines.STROKED && !batch->defines.POINTS;
    draw->primitive = is_ribbon ? ORR_GPU_TRIANGLES : primitives[batch->mesh->geometry.mode];
    draw->sizes_points = batch->defines.POINTS;
    draw->indices = batch->defines.POINTS ? NULL : &mesh->indices;
    draw->count = mesh->index_count;
    draw->instances = batch->count * repeats;
}

static bool is_cut_away(const OrrDrawList *list, const OrrFrame *frame, const OrrBatch *batch) {
    OrrGpuRect kept = frame->scissor;
    if (!kept.width || batch->mesh->geometry.thickness > 0)
        return false;
    OrrBox extent = orr_box_empty;
    orr_batches_add_extent(&list->batches, frame, batch, 0, &extent);
    OrrGpuRect own = orr_extent_rect(&extent, frame->picture->width, frame->picture->height, 1);
    return !orr_rect_meet(own, kept).width;
}

/* A twin of the variant that is ready for the draw, or NULL. It is among its own twins. */
static const OrrGpuProgram *find_twin(const OrrFrame *frame, OrrVariant variant,
                                      const OrrGpuDraw *draw) {
    for (int i = 0; i < ORR_TWIN_COUNT; i++) {
        OrrVariant twin = {variant.name, orr_defines_twin(variant.defines, i)};
        if (orr_background_has_shader(frame->background, frame->programs, &twin, NULL, draw,
                                      ORR_ONLY_LOOKS))
            return orr_pass_program(frame, &twin, draw);
    }
    return NULL;
}

/* While a variant is being compiled, a plainer one stands in, if that has been. */
static const OrrGpuProgram *program_of(const OrrFrame *frame, OrrVariant variant,
                                       OrrGpuDraw *draw) {
    if (orr_pass_has_shader(frame, &variant, NULL, draw))
        return orr_pass_program(frame, &variant, draw);
    OrrGpuDraw other = *draw; /* It may just have become a backdrop, or ceased to be one. */
    other.state.depth = ORR_GPU_DEPTH_WRITE + ORR_GPU_DEPTH_WRITE_NEARER - draw->state.depth;
    if (draw->state.depth >= ORR_GPU_DEPTH_WRITE &&
        orr_background_has_shader(frame->background, frame->programs, &variant, NULL, &other,
                                  ORR_ONLY_LOOKS)) {
        *draw = other;
        return orr_pass_program(frame, &variant, draw);
    }
    const OrrGpuProgram *twin = find_twin(frame, variant, draw);
    if (twin)
        return twin;
    OrrDefines *defines = &variant.defines;
    memset(defines->values, 0, offsetof(OrrDefines, SKINNED));
    defines->EMISSIVE = defines->VERTEX_COLORS = defines->DOUBLE_SIDED = false;
    OrrGpuDraw plain = *draw;
    plain.inputs.count = 0;
    return find_twin(frame, variant, &plain);
}

void orr_draw_list_draw(OrrDrawList *list, const OrrFrame *frame, const OrrBatch *batch,
                        OrrGpuState state) {
    if ((batch->defines.TRANSMISSION && frame->display.RADIANCE && !batch->defines.FARTHER_GLASS) ||
        is_cut_away(list, frame, batch))
        return;
    OrrVariant variant = variant_of(list, frame, batch);
    const OrrGpuMesh *mesh = orr_cache_mesh(frame, batch->mesh);
    OrrGpuInput inputs[ORR_SLOT_COUNT + ORR_MAX_UNIFORMS + 4];
    size_t count = list_material_inputs(list, frame, batch, inputs);
    inputs[count++] = (OrrGpuInput){"morph_targets", &mesh->morph_targets};
    float thickness = fmaxf(batch->mesh->geometry.thickness * frame->scale, 1);
    inputs[count++] = (OrrGpuInput){"stroke_thickness", .numbers = &thickness};
    OrrGpuDraw draw = {.state = state, .inputs = {inputs, count}};
    describe_geometry(list, batch, mesh, &draw);
    if (batch->order)
        draw.indices = orr_cache_sorted_indices(frame, batch->mesh, batch->order);
    if (!(batch->shader &&
          orr_user_shaders_bind(frame, batch->shader, variant, &draw, &inputs[count])))
        draw.program = program_of(frame, variant, &draw);
    orr_gpu_draw(frame->gpu, &draw);
    if (batch->mesh->geometry.mode == ORR_DRAW_TRIANGLES && !batch->defines.SOLID_PARTS)
        frame->stats->triangles += (uint64_t)(draw.count / 3) * batch->count;
}

void orr_draw_list_draw_opaque(OrrDrawList *list, const OrrFrame *frame, OrrGpuState state) {
    const OrrBatch *batches = list->batches.list.items;
    state.depth = ORR_GPU_DEPTH_WRITE;
    list->backdrops.count = 0;
    for (uint32_t i = 0; i < list->batches.opaque_count; i++) {
        if (batches[i].backdrop_radius > 0)
            ORR_PUSH(list->backdrops, (OrrSortItem){orr_sort_key(batches[i].backdrop_radius), i});
        else
            orr_draw_list_draw(list, frame, &batches[i], state);
    }
    /* These come last, so that what hides them spares their pixels, and lose ties as if first. */
    state.depth = ORR_GPU_DEPTH_WRITE_NEARER;
    orr_sort(&list->backdrops, &list->spare);
    for (size_t i = 0; i < list->backdrops.count; i++)
        orr_draw_list_draw(list, frame, &batches[list->backdrops.items[i].value], state);
}

/* No order of triangles is right from everywhere, so what is wholly opaque gets its depth first. */
static void draw_solid_parts(OrrDrawList *list, const OrrFrame *frame, OrrBatch batch) {
    bool has_any = false;
    for (uint32_t i = batch.first; i < batch.first + batch.count; i++)
        has_any |= orr_material_parts(frame->picture->world, list->batches.instances.items[i])
                       .base->color[3] >= 1;
    batch.defines.SOLID_PARTS = true;
    if (has_any && !batch.defines.TRANSMISSION)
        orr_draw_list_draw(list, frame, &batch,
                           (OrrGpuState){.depth = ORR_GPU_DEPTH_WRITE, .blend = ORR_GPU_OVER});
}

void orr_draw_list_draw_blended(OrrDrawList *list, const OrrFrame *frame, const OrrBatch *batch) {
    if (batch->order)
        draw_solid_parts(list, frame, *batch);
    orr_draw_list_draw(
        list, frame, batch,
        (OrrGpuState){.depth =
                          batch->defines.SHADOW_CATCHER ? ORR_GPU_DEPTH_WRITE : ORR_GPU_DEPTH_TEST,
                      .blend = batch->defines.ADDITIVE ? ORR_GPU_ADD : ORR_GPU_OVER});
}

void orr_draw_list_free(OrrGpu *gpu, OrrDrawList *list) {
    orr_batches_free(&list->batches);
    free(list->backdrops.items);
    free(list->spare.items);
    orr_gpu_buffer_free(gpu, &list->instances);
    orr_gpu_buffer_free(gpu, &list->material_blocks);
}
