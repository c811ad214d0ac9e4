#include "render/occlusion.h"
#include "render/depth_view.h"
#include "render/lamps.h"
#include "render/prefilter.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAP_SIDE = 384,
    MAP_COLUMNS = 8, /* The maps are tiles of one image. */
    MIN_BEAMS = 16,
    TRIANGLE_BUDGET = 12000000, /* For all the maps together. */
    TRIANGLES_LIKE_A_DRAW = 500,
    PIXEL_BUDGET = 300000, /* Of the survey. */
    LAYERS = 4,
};

/* A lamp's map reaches this far sideways for each unit ahead, and starts so many texels ahead. */
static const float lamp_slope = 6, lamp_near_texels = 0.5F;

typedef struct BlockLamp {
    float position[3], area, radiance[4], axes[3][4];
} BlockLamp;

/* The uniform block of shaders/beams.glsl, in std140 layout. */
typedef struct Block {
    struct {
        OrrBeam beam;
        float rows[3][4];
    } beams[ORR_MAX_BEAMS];
    BlockLamp lamps[ORR_MAX_LAMPS];
    int32_t count, lamp_count, stride, blur_stride;
    float texel, lamp_power;
    int32_t adds_later_bounces, padding;
} Block;

typedef struct Round {
    int beams_for_a_pixel;
    bool adds_later_bounces;
    int blur_strides[2]; /* 0 for none. */
} Round;

static int count_beams(const OrrBatches *casters) {
    uint64_t cost = 0;
    for (size_t i = 0; i < casters->list.count; i++) {
        const OrrBatch *batch = &casters->list.items[i];
        cost += (uint64_t)(batch->mesh->geometry.index_count / 3) * batch->count +
                TRIANGLES_LIKE_A_DRAW;
    }
    int count = ORR_MAX_BEAMS;
    while (count > MIN_BEAMS && cost * (uint64_t)count > TRIANGLE_BUDGET)
        count /= 2;
    return count;
}

static void cut_beams(OrrOcclusion *occlusion, const OrrFrame *frame, int count) {
    const GladGLContext *gl = &frame->device->gl;
    const OrrAsset *map = frame->lighting & ORR_FEATURE(ENVIRONMENT)
                              ? orr_assets_get(frame->picture->assets, frame->environment->map)
                              : NULL;
    uint64_t source = map ? map->hash | 1 : 0;
    if (occlusion->beam_count == count && occlusion->beam_source == source)
        return;
    int side = ORR_PREFILTER_SIDE;
    size_t face_floats = (size_t)side * (size_t)side * 3;
    float *radiance = map ? orr_alloc(6 * face_floats, sizeof *radiance) : NULL;
    gl->ActiveTexture(GL_TEXTURE0 + ORR_UNIT_ENVIRONMENT);
    for (GLenum face = 0; radiance && face < 6; face++)
        gl->GetTexImage(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGB, GL_FLOAT,
                        radiance + face * face_floats);
    orr_beams_cut(radiance, side, occlusion->beams, count);
    free(radiance);
    occlusion->beam_count = count;
    occlusion->beam_source = source;
}

/* Turned and scaled as the environment is, with the ambient light added. */
static OrrBeam place_beam(OrrBeam beam, const OrrFrameBlock *block) {
    const float *turn = block->environment_turn;
    float x = beam.direction[0], z = beam.direction[2];
    beam.direction[0] = turn[0] * x + turn[1] * z;
    beam.direction[2] = turn[0] * z - turn[1] * x;
    for (int c = 0; c < 3; c++)
        beam.light[c] = beam.light[c] * block->environment_scale + beam.area * block->ambient;
    return beam;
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
static OrrDepthView place_lamp(const OrrLamp *lamp, int index, float near, BlockLamp *out) {
    float axes[3][3];
    orr_depth_view_axes(lamp->normal, axes);
    glm_vec3_rotate(axes[0], (float)index * 2.4F, axes[2]);
    glm_vec3_cross(axes[2], axes[0], axes[1]);
    *out = (BlockLamp){.area = lamp->area};
    memcpy(out->position, lamp->position, sizeof lamp->position);
    memcpy(out->radiance, lamp->radiance, sizeof lamp->radiance);
    OrrDepthView view = {0};
    for (int row = 0; row < 3; row++) {
        glm_vec3_copy(axes[row], out->axes[row]);
        glm_vec3_divs(axes[row], row < 2 ? near * lamp_slope : near, view.rows[row]);
        view.rows[row][3] = -glm_vec3_dot(view.rows[row], out->position);
    }
    return view;
}

static bool draw_map(int index, const OrrDepthView *view, OrrScenePass *casters,
                     const OrrFrame *frame, OrrError *err) {
    frame->device->gl.Viewport(index % MAP_COLUMNS * MAP_SIDE, index / MAP_COLUMNS * MAP_SIDE,
                               MAP_SIDE, MAP_SIDE);
    return orr_depth_view_draw(view, casters, frame, err);
}

static bool draw_maps(OrrOcclusion *occlusion, OrrScenePass *casters, const OrrFrame *frame,
                      Block *block, OrrError *err) {
    OrrDevice *device = frame->device;
    OrrVolume everywhere = {0};
    OrrFrame seen = orr_depth_view_frame(frame, &everywhere, 0);
    if (!orr_scene_pass_gather(casters, &seen, err))
        return false;
    block->count = count_beams(&casters->batches);
    cut_beams(occlusion, frame, block->count);
    OrrLamp lamps[ORR_MAX_LAMPS];
    int lamp_count = block->count * ORR_MAX_LAMPS / ORR_MAX_BEAMS;
    block->lamp_power = orr_lamps_cut(&casters->batches, &seen, lamps, lamp_count);
    block->lamp_count = block->lamp_power > 0 ? lamp_count : 0;
    OrrCanvasDesc desc = {GL_DEPTH_COMPONENT16, MAP_SIDE * MAP_COLUMNS,
                          MAP_SIDE * (block->count + block->lamp_count) / MAP_COLUMNS, 1};
    if (!orr_canvas_fit(device, &occlusion->maps, desc, err))
        return false;

    OrrBox box = measure_casters(&casters->batches, &seen);
    block->texel = glm_vec3_distance(box.min, box.max) / MAP_SIDE;
    orr_canvas_begin_depth(device, &occlusion->maps, 0);
    for (int i = 0; i < block->count; i++) {
        block->beams[i].beam = place_beam(occlusion->beams[i], &frame->block);
        OrrDepthView view = view_around(&box, block->beams[i].beam.direction);
        /* The beams of a sun are nearly parallel: staggering their texels smooths its shadows. */
        view.rows[0][3] += fmodf((float)i * 0.7549F, 1) * 2 / MAP_SIDE;
        view.rows[1][3] += fmodf((float)i * 0.5698F, 1) * 2 / MAP_SIDE;
        memcpy(block->beams[i].rows, view.rows, sizeof view.rows);
        if (!draw_map(i, &view, casters, &seen, err))
            return false;
    }
    for (int i = 0; i < block->lamp_count; i++) {
        OrrDepthView view =
            place_lamp(&lamps[i], i, lamp_near_texels * block->texel, &block->lamps[i]);
        if (!draw_map(block->count + i, &view, casters, &seen, err))
            return false;
    }
    orr_gl_bind_texture(device, ORR_UNIT_BEAM_MAPS, GL_TEXTURE_2D_ARRAY, occlusion->maps.texture);
    return true;
}

/* Fits the canvases to a survey of the picture, and makes `frame` that survey's. */
static bool shrink(OrrOcclusion *occlusion, OrrFrame *frame, OrrError *err) {
    OrrDevice *device = frame->device;
    int width = frame->picture->width, height = frame->picture->height;
    int step = (int)ceil(sqrt((double)width * height / PIXEL_BUDGET));
    OrrCanvasDesc desc = {GL_RGBA32F, (width + step - 1) / step, (height + step - 1) / step,
                          LAYERS};
    frame->block.picture_size[0] = (float)desc.width;
    frame->block.picture_size[1] = (float)desc.height;
    frame->block.tiles_per_pixel *= (float)step;
    frame->display = ORR_FEATURE(RADIANCE);
    frame->effects = ORR_FEATURE(SURVEY);
    return orr_canvas_fit(device, &occlusion->survey, desc, err) &&
           orr_canvas_fit(device, &occlusion->result, desc, err) &&
           orr_canvas_fit(device, &occlusion->spare, desc, err) &&
           orr_canvas_fit(device, &occlusion->survey_depth,
                          (OrrCanvasDesc){GL_DEPTH_COMPONENT32F, desc.width, desc.height, 1}, err);
}

static void clear(OrrDevice *device, const OrrCanvas *canvas) {
    orr_canvas_begin(device, canvas);
    device->gl.DepthMask(GL_TRUE);
    device->gl.ClearColor(0, 0, 0, 0);
    device->gl.ClearDepth(0);
    device->gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void bind_block(OrrOcclusion *occlusion, OrrDevice *device, const Block *block) {
    orr_stream_write(device, &occlusion->block, GL_UNIFORM_BUFFER, block, sizeof *block);
    device->gl.BindBufferBase(GL_UNIFORM_BUFFER, ORR_BEAMS_BINDING, occlusion->block.buffer);
}

/* Replaces the result with what a shader makes of it and of `source`. */
static bool apply(OrrOcclusion *occlusion, const OrrCanvas *source, const OrrFrame *frame,
                  OrrShader shader, OrrFeatures features, OrrError *err) {
    OrrCanvas drawn = occlusion->spare;
    orr_gl_bind_texture(frame->device, ORR_UNIT_OCCLUSION, GL_TEXTURE_2D_ARRAY,
                        occlusion->result.texture);
    orr_canvas_begin(frame->device, &drawn);
    bool ok = orr_canvas_spread(source, frame, ORR_UNIT_IMAGE, shader, features, err);
    occlusion->spare = occlusion->result;
    occlusion->result = drawn;
    return ok;
}

static bool blur(OrrOcclusion *occlusion, const OrrFrame *frame, OrrShader shader,
                 OrrFeatures features, OrrError *err) {
    return apply(occlusion, &occlusion->result, frame, shader, features, err) &&
           apply(occlusion, &occlusion->result, frame, shader, features | ORR_FEATURE(LAST_STEP),
                 err);
}

/* Binds the result with the lamps' light added. That is kept out of the result itself, where it
 * would be blurred, and taken for a bounce. */
static bool bind_light(OrrOcclusion *occlusion, const OrrFrame *frame, const Block *block,
                       OrrError *err) {
    OrrDevice *device = frame->device;
    orr_gl_bind_texture(device, ORR_UNIT_OCCLUSION, GL_TEXTURE_2D_ARRAY, occlusion->result.texture);
    if (!block->lamp_count)
        return true;
    orr_canvas_begin(device, &occlusion->spare);
    bool ok =
        orr_canvas_spread(&occlusion->survey, frame, ORR_UNIT_IMAGE, ORR_SHADER_LAMPS, 0, err);
    orr_gl_bind_texture(device, ORR_UNIT_OCCLUSION, GL_TEXTURE_2D_ARRAY, occlusion->spare.texture);
    return ok;
}

/* Surveys the view by the light that is bound, and binds a better estimate. */
static bool improve(OrrOcclusion *occlusion, OrrScenePass *scene, const OrrFrame *frame,
                    Block *block, const Round *round, OrrError *err) {
    OrrDevice *device = frame->device;
    OrrFeatures environment = frame->lighting & ORR_FEATURE(ENVIRONMENT);
    block->stride = ORR_MAX(block->count / round->beams_for_a_pixel, 1);
    block->adds_later_bounces = round->adds_later_bounces;
    bind_block(occlusion, device, block);
    clear(device, &occlusion->survey);
    bool ok = orr_scene_pass_draw_opaque(scene, frame, err) &&
              apply(occlusion, &occlusion->survey, frame, ORR_SHADER_TRACE, environment, err) &&
              blur(occlusion, frame, ORR_SHADER_SMOOTH, 0, err);
    for (size_t i = 0; ok && i < ORR_COUNT(round->blur_strides) && round->blur_strides[i]; i++) {
        block->blur_stride = round->blur_strides[i];
        bind_block(occlusion, device, block);
        ok = blur(occlusion, frame, ORR_SHADER_SOFTEN, environment, err);
    }
    return ok && bind_light(occlusion, frame, block, err);
}

bool orr_occlusion_draw(OrrOcclusion *occlusion, OrrScenePass *scene, OrrScenePass *casters,
                        const OrrFrame *frame, OrrError *err) {
    static const Round rounds[] = {{8, false, {0}}, {8, true, {3}}, {32, false, {2, 5}}};
    OrrDevice *device = frame->device;
    OrrFrame survey = *frame;
    Block block = {0};
    if (!draw_maps(occlusion, casters, frame, &block, err) || !shrink(occlusion, &survey, err))
        return false;
    orr_frame_bind(&survey);
    orr_canvas_begin(device, &occlusion->survey);
    device->gl.FramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                                       occlusion->survey_depth.texture, 0, 0);
    clear(device, &occlusion->result);
    orr_gl_bind_texture(device, ORR_UNIT_OCCLUSION, GL_TEXTURE_2D_ARRAY, occlusion->result.texture);
    for (size_t i = 0; i < ORR_COUNT(rounds); i++)
        if (!improve(occlusion, scene, &survey, &block, &rounds[i], err))
            return false;
    return true;
}

void orr_occlusion_free(OrrDevice *device, OrrOcclusion *occlusion) {
    OrrCanvas *canvases[] = {&occlusion->maps, &occlusion->survey, &occlusion->survey_depth,
                             &occlusion->result, &occlusion->spare};
    for (size_t i = 0; i < ORR_COUNT(canvases); i++)
        orr_canvas_free(device, canvases[i]);
    orr_stream_free(device, &occlusion->block);
}
