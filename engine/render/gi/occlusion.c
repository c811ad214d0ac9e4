#include "render/gi/occlusion.h"
#include "render/geometry/depth_view.h"
#include "render/gi/virtual_lights.h"
#include "render/resources/cache.h"
#include "render/resources/prefilter.h"
#include "render/shader/pass.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAP_SIDE = 384,
    MAP_COLUMNS = 8, /* The maps are tiles of one image. */
    MIN_SAMPLES = 16,
    TRIANGLE_BUDGET = 12000000, /* For all the maps together. */
    TRIANGLES_LIKE_A_DRAW = 500,
    PIXEL_BUDGET = 300000, /* Of the G-buffer. */
    LAYERS = 4,
};

/* A virtual light's map reaches this far sideways for each unit ahead, and starts so many texels
 * ahead. */
static const float vpl_slope = 6, vpl_near_texels = 0.5F;

typedef struct BlockVpl {
    float position[3], area, radiance[4], axes[3][4];
} BlockVpl;

/* The uniform block of shaders/gi/samples.glsl, in std140 layout. */
typedef struct Block {
    struct {
        OrrEnvironmentSample sample;
        float rows[3][4];
    } samples[ORR_MAX_ENVIRONMENT_SAMPLES];
    BlockVpl vpls[ORR_MAX_VIRTUAL_LIGHTS];
    int32_t count, vpl_count, stride, blur_stride;
    float texel, vpl_power;
    int32_t adds_later_bounces, padding;
} Block;

typedef struct Round {
    int samples_for_a_pixel;
    bool adds_later_bounces;
    int blur_strides[2]; /* 0 for none. */
} Round;

static int count_samples(const OrrBatches *casters) {
    uint64_t cost = 0;
    for (size_t i = 0; i < casters->list.count; i++) {
        const OrrBatch *batch = &casters->list.items[i];
        cost += (uint64_t)(batch->mesh->geometry.index_count / 3) * batch->count +
                TRIANGLES_LIKE_A_DRAW;
    }
    int count = ORR_MAX_ENVIRONMENT_SAMPLES;
    while (count > MIN_SAMPLES && cost * (uint64_t)count > TRIANGLE_BUDGET)
        count /= 2;
    return count;
}

static void cut_samples(OrrOcclusion *occlusion, const OrrFrame *frame, int count) {
    OrrAsset *map = frame->lighting.ENVIRONMENT
                        ? orr_assets_get(frame->picture->assets, frame->environment->map)
                        : NULL;
    uint64_t source = map ? map->hash | 1 : 0;
    if (occlusion->sample_count == count && occlusion->sample_source == source)
        return;
    size_t texels = (size_t)2 * ORR_PREFILTER_SIDE * ORR_PREFILTER_SIDE;
    float *radiance = map ? orr_alloc(texels, sizeof(float[3])) : NULL;
    if (map)
        orr_gpu_texture_read(frame->gpu, &orr_cache_environment(frame, map, false)->texture,
                             radiance);
    orr_environment_sample(radiance, ORR_PREFILTER_SIDE, occlusion->samples, count);
    free(radiance);
    occlusion->sample_count = count;
    occlusion->sample_source = source;
}

/* Turned and scaled as the environment is, with the ambient light added. */
static OrrEnvironmentSample place_sample(OrrEnvironmentSample sample, const OrrFrameBlock *block) {
    const float *turn = block->environment_turn;
    float x = sample.direction[0], z = sample.direction[2];
    sample.direction[0] = turn[0] * x + turn[1] * z;
    sample.direction[2] = turn[0] * z - turn[1] * x;
    for (int c = 0; c < 3; c++)
        sample.light[c] = sample.light[c] * block->environment_scale + sample.area * block->ambient;
    return sample;
}

static OrrBox measure_casters(const OrrBatches *casters, const OrrFrame *frame) {
    OrrBox all = orr_box_empty;
    for (size_t i = 0; i < casters->instances.count; i++) {
        OrrBox box = orr_batches_box(casters, frame, i);
        orr_box_add(&all, box.min);
        orr_box_add(&all, box.max);
    }
    if (orr_box_is_empty(&all))
        orr_box_add(&all, frame->frustum.eye);
    for (int i = 0; i < 3; i++) { /* What is beyond the camera's reach need not coarsen the maps. */
        float eye = frame->frustum.eye[i], reach = frame->frustum.far * 2;
        all.min[i] = ORR_CLAMP(all.min[i] - eye, -reach, reach);
        all.max[i] = ORR_CLAMP(all.max[i] - eye, -reach, reach);
    }
    return all;
}

static OrrDepthView view_around(OrrBox *box, const float direction[3]) {
    float axes[3][3], centre[3], size[3];
    glm_vec3_center(box->min, box->max, centre);
    glm_vec3_sub(box->max, box->min, size);
    orr_depth_view_axes(direction, axes);
    OrrDepthView view = {.is_parallel = true};
    for (int row = 0; row < 3; row++) {
        float radius = glm_vec3_norm(size) * 0.01F + 1e-12F;
        for (int i = 0; i < 3; i++)
            radius += fabsf(axes[row][i]) * size[i] / 2;
        glm_vec3_divs(axes[row], radius, view.rows[row]);
        view.rows[row][3] = -glm_vec3_dot(view.rows[row], centre);
    }
    return view;
}

/* Each map is turned differently, so that their texels do not add up to steps. */
static OrrDepthView place_vpl(const OrrVirtualLight *vpl, int index, float near, BlockVpl *out) {
    float axes[3][3];
    orr_depth_view_axes(vpl->normal, axes);
    glm_vec3_rotate(axes[0], (float)index * 2.4F, axes[2]);
    glm_vec3_cross(axes[2], axes[0], axes[1]);
    *out = (BlockVpl){.area = vpl->area};
    memcpy(out->position, vpl->position, sizeof vpl->position);
    memcpy(out->radiance, vpl->radiance, sizeof vpl->radiance);
    OrrDepthView view = {0};
    for (int row = 0; row < 3; row++) {
        glm_vec3_copy(axes[row], out->axes[row]);
        glm_vec3_divs(axes[row], row < 2 ? near * vpl_slope : near, view.rows[row]);
        view.rows[row][3] = -glm_vec3_dot(view.rows[row], out->position);
    }
    return view;
}

static void draw_map(OrrOcclusion *occlusion, int index, const OrrDepthView *view,
                     OrrDrawList *casters, const OrrFrame *frame) {
    OrrGpuRect tile = {index % MAP_COLUMNS * MAP_SIDE, index / MAP_COLUMNS * MAP_SIDE, MAP_SIDE,
                       MAP_SIDE};
    orr_depth_view_draw(view, casters, frame,
                        (OrrGpuPassDesc){"occlusion", .depth = {&occlusion->maps, 0, index == 0},
                                         .viewport = tile});
}

static void draw_maps(OrrOcclusion *occlusion, OrrDrawList *casters, const OrrFrame *frame,
                      Block *block) {
    OrrVolume everywhere = {0};
    OrrFrame seen = orr_depth_view_frame(frame, &everywhere, 0);
    orr_draw_list_gather(casters, &seen);
    block->count = count_samples(&casters->batches);
    cut_samples(occlusion, frame, block->count);
    OrrVirtualLight vpls[ORR_MAX_VIRTUAL_LIGHTS];
    int vpl_count = block->count * ORR_MAX_VIRTUAL_LIGHTS / ORR_MAX_ENVIRONMENT_SAMPLES;
    block->vpl_power = orr_virtual_lights_place(&casters->batches, &seen, vpls, vpl_count);
    block->vpl_count = block->vpl_power > 0 ? vpl_count : 0;
    orr_gpu_texture_fit(
        frame->gpu, &occlusion->maps,
        (OrrGpuTextureDesc){"occlusion's maps", ORR_GPU_2D, ORR_GPU_DEPTH16, MAP_SIDE * MAP_COLUMNS,
                            MAP_SIDE * (block->count + block->vpl_count) / MAP_COLUMNS});

    OrrBox box = measure_casters(&casters->batches, &seen);
    block->texel = glm_vec3_distance(box.min, box.max) / MAP_SIDE;
    for (int i = 0; i < block->count; i++) {
        block->samples[i].sample = place_sample(occlusion->samples[i], &frame->block);
        OrrDepthView view = view_around(&box, block->samples[i].sample.direction);
        /* The samples of a sun are nearly parallel: staggering their texels smooths its shadows. */
        view.rows[0][3] += fmodf((float)i * 0.7549F, 1) * 2 / MAP_SIDE;
        view.rows[1][3] += fmodf((float)i * 0.5698F, 1) * 2 / MAP_SIDE;
        memcpy(block->samples[i].rows, view.rows, sizeof view.rows);
        draw_map(occlusion, i, &view, casters, &seen);
    }
    for (int i = 0; i < block->vpl_count; i++) {
        OrrDepthView view = place_vpl(&vpls[i], i, vpl_near_texels * block->texel, &block->vpls[i]);
        draw_map(occlusion, block->count + i, &view, casters, &seen);
    }
}

/* Sizes the G-buffer, and points `frame` at it. */
static void shrink(OrrOcclusion *occlusion, OrrFrame *frame) {
    int width = frame->picture->width, height = frame->picture->height;
    int step = (int)ceil(sqrt((double)width * height / PIXEL_BUDGET));
    OrrGpuTextureDesc desc = {"occlusion",
                              ORR_GPU_ARRAY,
                              ORR_GPU_RGBA32F,
                              (width + step - 1) / step,
                              (height + step - 1) / step,
                              LAYERS};
    frame->block.picture_size[0] = (float)desc.width;
    frame->block.picture_size[1] = (float)desc.height;
    frame->block.tiles_per_pixel *= (float)step;
    frame->display = (OrrDefines){.RADIANCE = true};
    frame->effects = (OrrDefines){.GBUFFER = true};
    orr_gpu_texture_fit(frame->gpu, &occlusion->gbuffer, desc);
    orr_gpu_texture_fit(frame->gpu, &occlusion->result, desc);
    orr_gpu_texture_fit(frame->gpu, &occlusion->spare, desc);
    orr_gpu_texture_fit(
        frame->gpu, &occlusion->gbuffer_depth,
        (OrrGpuTextureDesc){desc.label, ORR_GPU_2D, ORR_GPU_DEPTH32F, desc.width, desc.height});
}

static OrrGpuPassDesc pass_to(const OrrGpuTexture *texture, bool clears) {
    OrrGpuPassDesc pass = {.label = "occlusion"};
    for (int layer = 0; layer < LAYERS; layer++)
        pass.colors[layer] = (OrrGpuOutput){texture, layer, clears};
    return pass;
}

/* Fills the spare with what a shader makes of `source` and of the result. */
static void fill_spare(OrrOcclusion *occlusion, const OrrGpuTexture *source, const OrrFrame *frame,
                       OrrVariant shader) {
    OrrGpuPassDesc pass = pass_to(&occlusion->spare, false);
    pass.inputs[0] = (OrrGpuInput){"source", source};
    pass.inputs[1] = (OrrGpuInput){"occlusion", &occlusion->result};
    pass.inputs[2] = (OrrGpuInput){"sample_maps", &occlusion->maps};
    pass.inputs[3] = (OrrGpuInput){"Samples", .block = &occlusion->block};
    orr_pass_begin(frame, pass);
    orr_pass_draw_full_screen(frame, shader, (OrrGpuState){0});
}

/* The same, but it replaces the result. */
static void apply(OrrOcclusion *occlusion, const OrrGpuTexture *source, const OrrFrame *frame,
                  OrrVariant shader) {
    fill_spare(occlusion, source, frame, shader);
    OrrGpuTexture drawn = occlusion->spare;
    occlusion->spare = occlusion->result;
    occlusion->result = drawn;
}

static void blur(OrrOcclusion *occlusion, const OrrFrame *frame, OrrVariant shader) {
    apply(occlusion, &occlusion->result, frame, shader);
    shader.defines.LAST_STEP = true;
    apply(occlusion, &occlusion->result, frame, shader);
}

/* Draws the G-buffer by the light of `estimate`, and returns a better one. */
static const OrrGpuTexture *improve(OrrOcclusion *occlusion, OrrDrawList *seen,
                                    const OrrFrame *frame, Block *block, const Round *round,
                                    const OrrGpuTexture *estimate) {
    OrrDefines environment = {.ENVIRONMENT = frame->lighting.ENVIRONMENT};
    block->stride = ORR_MAX(block->count / round->samples_for_a_pixel, 1);
    block->adds_later_bounces = round->adds_later_bounces;
    orr_gpu_buffer_stream(frame->gpu, &occlusion->block, block, sizeof *block);
    OrrGpuPassDesc pass = pass_to(&occlusion->gbuffer, true);
    pass.depth = (OrrGpuOutput){&occlusion->gbuffer_depth, .clears = true};
    pass.inputs[0] = (OrrGpuInput){"occlusion", estimate};
    orr_pass_begin(frame, pass);
    orr_draw_list_draw_opaque(seen, frame, (OrrGpuState){0});
    apply(occlusion, &occlusion->gbuffer, frame, (OrrVariant){"gi/trace", environment});
    blur(occlusion, frame, (OrrVariant){.name = "gi/smooth"});
    for (size_t i = 0; i < ORR_COUNT(round->blur_strides) && round->blur_strides[i]; i++) {
        block->blur_stride = round->blur_strides[i];
        orr_gpu_buffer_stream(frame->gpu, &occlusion->block, block, sizeof *block);
        blur(occlusion, frame, (OrrVariant){"gi/soften", environment});
    }
    if (!block->vpl_count)
        return &occlusion->result;
    /* Their light is kept out of the result, where it would be blurred, and taken for a bounce. */
    fill_spare(occlusion, &occlusion->gbuffer, frame, (OrrVariant){.name = "gi/virtual_lights"});
    return &occlusion->spare;
}

void orr_occlusion_draw(OrrOcclusion *occlusion, OrrDrawList *seen, OrrDrawList *casters,
                        OrrFrame *frame) {
    static const Round rounds[] = {{8, false, {0}}, {8, true, {3}}, {32, false, {2, 5}}};
    OrrFrame reduced = *frame;
    Block block = {0};
    draw_maps(occlusion, casters, frame, &block);
    shrink(occlusion, &reduced);
    const OrrGpuTexture *estimate = &occlusion->result;
    orr_pass_begin(&reduced, pass_to(estimate, true));
    for (size_t i = 0; i < ORR_COUNT(rounds); i++)
        estimate = improve(occlusion, seen, &reduced, &block, &rounds[i], estimate);
    orr_frame_share(frame, "occlusion", estimate);
}

void orr_occlusion_free(OrrGpu *gpu, OrrOcclusion *occlusion) {
    OrrGpuTexture *textures[] = {&occlusion->maps, &occlusion->gbuffer, &occlusion->gbuffer_depth,
                                 &occlusion->result, &occlusion->spare};
    for (size_t i = 0; i < ORR_COUNT(textures); i++)
        orr_gpu_texture_free(gpu, textures[i]);
    orr_gpu_buffer_free(gpu, &occlusion->block);
}
