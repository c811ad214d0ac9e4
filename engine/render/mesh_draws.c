#include "render/mesh_draws.h"
#include "render/own_shaders.h"

#include <string.h>

enum { BLOCK_STRIDE = 768 }; /* Drivers align blocks to at most 256. */
_Static_assert(sizeof(OrrMaterialBlock) <= BLOCK_STRIDE, "blocks must not overlap");

/* llvmpipe holds every triangle, and colours none, until it is flushed. Given a large batch in
 * slices, it needs less memory, and colours one while it transforms the next. */
enum { SLICE_INSTANCES = 1024 };

#define SLOT(NAME) ((OrrFeatures)1 << ORR_SLOT_##NAME)
#define ALL_MAPS (((OrrFeatures)1 << ORR_SLOT_COUNT) - 1)
#define SRGB_MAPS (SLOT(COLOR) | SLOT(EMISSIVE) | SLOT(SPECULAR_COLOR) | SLOT(SHEEN_COLOR))

static bool upload_blocks(OrrMeshDraws *draws, const OrrBatches *batches, OrrDevice *device) {
    char *blocks = orr_stream_map(device, &draws->material_blocks, GL_UNIFORM_BUFFER,
                                  (size_t)batches->block_count * BLOCK_STRIDE);
    if (!blocks)
        return false;
    for (size_t i = 0; i < batches->list.count; i++) {
        const OrrBatch *batch = &batches->list.items[i];
        if (!batch->block)
            continue;
        OrrMaterialBlock block = orr_material_block(batch->layers, batch->mappings);
        memcpy(blocks + (size_t)(batch->block - 1) * BLOCK_STRIDE, &block, sizeof block);
    }
    device->gl.UnmapBuffer(GL_UNIFORM_BUFFER);
    return true;
}

static bool upload_instances(OrrMeshDraws *draws, const OrrBatches *batches,
                             const OrrFrame *frame) {
    size_t count = batches->instances.count;
    OrrInstance *instances = orr_stream_map(frame->device, &draws->instances, GL_ARRAY_BUFFER,
                                            count * sizeof *instances);
    if (!instances)
        return false;
    orr_batches_write(batches, frame, 0, count, instances);
    frame->device->gl.UnmapBuffer(GL_ARRAY_BUFFER);
    return true;
}

static void renew_instances(OrrMeshDraws *draws, const OrrBatches *batches, const OrrFrame *frame) {
    const GladGLContext *gl = &frame->device->gl;
    gl->BindBuffer(GL_ARRAY_BUFFER, draws->instances.buffer);
    for (size_t i = 0; i < batches->renewed.count; i++) {
        OrrInstance instance;
        size_t place = batches->renewed.items[i];
        orr_batches_write(batches, frame, place, 1, &instance);
        gl->BufferSubData(GL_ARRAY_BUFFER, (GLintptr)(place * sizeof instance), sizeof instance,
                          &instance);
    }
}

bool orr_mesh_draws_upload(OrrMeshDraws *draws, const OrrBatches *batches, const OrrFrame *frame,
                           OrrError *err) {
    /* One write to part of a buffer costs a driver about as much as copying this many instances. */
    const size_t write_cost = 256;
    size_t count = batches->instances.count;
    bool ok = !batches->block_count || upload_blocks(draws, batches, frame->device);
    if (ok && draws->is_whole && batches->is_kept && batches->renewed.count * write_cost <= count)
        renew_instances(draws, batches, frame);
    else
        ok = ok && upload_instances(draws, batches, frame);
    draws->is_whole = ok;
    return ok ||
           ORR_FAIL(err, ORR_ERROR_LIMIT, "the graphics driver has no room for %zu meshes", count);
}

/* A driver may let a shader read as few as 16 textures, the lighting's included. */
static OrrFeatures fit_maps(OrrMeshDraws *draws, const OrrFrame *frame, const OrrBatch *batch) {
    const OrrDevice *device = frame->device;
    OrrFeatures features = batch->features;
    bool is_behind_glass =
        features & ORR_FEATURE(ALPHA_BLEND) && frame->effects & ORR_FEATURE(RADIANCE);
    int room = device->max_shader_textures - (ORR_UNIT_IMAGE - ORR_UNIT_ENVIRONMENT) -
               (features & ORR_FEATURE(TRANSMISSION) || is_behind_glass);
    for (size_t i = 0; batch->shader && i < ORR_MAX_UNIFORMS; i++)
        room -= room > 0 && batch->shader->uniforms[i].texture;
    for (int slot = ORR_SLOT_COUNT - 1; __builtin_popcountll(features & ALL_MAPS) > room; slot--) {
        if (!draws->has_warned_of_maps)
            orr_log(device->log, ORR_LOG_WARNING,
                    "a material has more maps than the %d that the graphics driver has room for; "
                    "the last are left out",
                    room);
        draws->has_warned_of_maps = true;
        features &= ~((OrrFeatures)1 << slot);
    }
    return features;
}

static void bind_material(OrrMeshDraws *draws, const OrrFrame *frame, const OrrBatch *batch) {
    OrrDevice *device = frame->device;
    for (int slot = 0; slot < ORR_SLOT_COUNT; slot++) {
        if (!batch->maps[slot])
            continue;
        GLuint texture = orr_copies_texture(device, frame->copies, batch->maps[slot],
                                            SRGB_MAPS >> slot & 1 ? frame->srgb : NULL);
        orr_gl_bind_texture(device, slot, GL_TEXTURE_2D, texture);
        orr_samplers_bind(device, &draws->samplers, slot,
                          batch->mappings ? batch->mappings->slots[slot].sampler : (OrrSampler){0});
    }
    if (batch->block)
        device->gl.BindBufferRange(GL_UNIFORM_BUFFER, ORR_MATERIAL_BINDING,
                                   draws->material_blocks.buffer,
                                   (GLintptr)(batch->block - 1) * BLOCK_STRIDE, BLOCK_STRIDE);
}

static void draw_instances(const OrrMeshDraws *draws, const OrrFrame *frame,
                           const OrrBatch *batch) {
    static const GLenum modes[] = {[ORR_DRAW_TRIANGLES] = GL_TRIANGLES,
                                   [ORR_DRAW_LINES] = GL_LINES,
                                   [ORR_DRAW_POINTS] = GL_POINTS};
    OrrDevice *device = frame->device;
    const GladGLContext *gl = &device->gl;
    const OrrGeometry *geometry = &batch->mesh->geometry;
    (batch->features & ORR_FEATURE(DOUBLE_SIDED) ? gl->Disable : gl->Enable)(GL_CULL_FACE);
    gl->FrontFace(batch->is_mirrored ? GL_CW : GL_CCW);

    /* OpenGL 4.1 cannot start a draw at a given instance, so the attributes start there. */
    GLuint repeats = batch->features & ORR_FEATURE(BACK_THEN_FRONT) ? 2 : 1;
    orr_copies_bind_mesh(device, frame->copies, batch->mesh);
    gl->BindBuffer(GL_ARRAY_BUFFER, draws->instances.buffer);
    uint32_t indices = geometry->index_count;
    uint32_t slice = device->is_llvmpipe ? SLICE_INSTANCES : batch->count;
    for (uint32_t done = 0; done < batch->count; done += slice) {
        if (done)
            gl->Flush();
        for (GLuint i = 0; i < sizeof(OrrInstance) / sizeof(float[4]); i++)
            orr_gl_attribute(device, ORR_ATTRIBUTE_INSTANCE + i, 4, sizeof(OrrInstance),
                             (batch->first + done) * sizeof(OrrInstance) + i * sizeof(float[4]),
                             repeats);
        gl->DrawElementsInstanced(modes[geometry->mode], (GLsizei)indices, GL_UNSIGNED_INT, NULL,
                                  (GLsizei)(ORR_MIN(slice, batch->count - done) * repeats));
    }
    device->stats.draw_calls++;
    if (geometry->mode == ORR_DRAW_TRIANGLES)
        device->stats.triangles += (uint64_t)(indices / 3) * batch->count;
}

bool orr_mesh_draws_draw(OrrMeshDraws *draws, const OrrFrame *frame, const OrrBatch *batch,
                         OrrError *err) {
    OrrDevice *device = frame->device;
    OrrFeatures features = fit_maps(draws, frame, batch) | frame->effects;
    if (!(features & ORR_FEATURE(UNLIT)))
        features |= frame->lighting | frame->display;
    if ((features & ORR_FEATURE(TEXTURED) || batch->shader) && device->anisotropy == 0)
        features |= ORR_FEATURE(OWN_ANISOTROPY);
    OrrFeatures own = features | ORR_FEATURE(OWN_SURFACE) | ORR_FEATURE(TEXTURED);
    if (!(batch->shader && orr_own_shaders_use(frame->own_shaders, frame, batch->shader, own)) &&
        !orr_programs_use(device, frame->programs, ORR_SHADER_MESH, features, err))
        return false;
    bind_material(draws, frame, batch);
    draw_instances(draws, frame, batch);
    return true;
}

void orr_mesh_draws_free(OrrDevice *device, OrrMeshDraws *draws) {
    orr_stream_free(device, &draws->instances);
    orr_stream_free(device, &draws->material_blocks);
    orr_samplers_free(device, &draws->samplers);
}
