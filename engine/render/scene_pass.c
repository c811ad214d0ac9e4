#include "render/scene_pass.h"
#include "render/brdf_table.h"

static bool has_lit_mesh(const OrrBatches *batches) {
    for (size_t i = 0; i < batches->list.count; i++)
        if (!(batches->list.items[i].features & ORR_FEATURE(UNLIT)))
            return true;
    return false;
}

static void bind_brdf_table(OrrScenePass *pass, OrrDevice *device) {
    if (!pass->brdf_table) {
        uint16_t table[ORR_BRDF_TABLE_SIZE][ORR_BRDF_TABLE_SIZE][2];
        orr_brdf_table_fill(table);
        pass->brdf_table = orr_gl_create_texture(device, GL_TEXTURE_2D, 1, GL_CLAMP_TO_EDGE);
        device->gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RG16, ORR_BRDF_TABLE_SIZE, ORR_BRDF_TABLE_SIZE,
                              0, GL_RG, GL_UNSIGNED_SHORT, table);
    }
    orr_gl_bind_texture(device, ORR_UNIT_BRDF_TABLE, GL_TEXTURE_2D, pass->brdf_table);
}

static void prepare_environment(OrrScenePass *pass, OrrFrame *frame, bool is_lit) {
    const OrrEnvironment *settings = frame->environment;
    OrrDevice *device = frame->device;
    bool needs_light = is_lit && settings->intensity > 0;
    OrrAsset *map = needs_light || settings->skybox
                        ? orr_assets_get(frame->picture->assets, settings->map)
                        : NULL;
    OrrRadianceTexture light = {0}, sky = {0};
    if (map && needs_light)
        light = orr_copies_environment(device, frame->copies, map, false);
    if (map && settings->skybox)
        sky = orr_copies_environment(device, frame->copies, map, true);

    float turn = fmodf(settings->rotation, 360) * (float)M_PI / 180;
    frame->block.environment_turn[0] = cosf(turn);
    frame->block.environment_turn[1] = sinf(turn);
    frame->block.environment_scale = light.scale * settings->intensity;
    frame->block.sky_scale = sky.scale * settings->intensity;
    frame->block.ambient = settings->ambient;
    pass->sky = sky.texture;
    if (light.texture)
        orr_gl_bind_texture(device, ORR_UNIT_ENVIRONMENT, GL_TEXTURE_CUBE_MAP, light.texture);
    if (light.texture || (is_lit && settings->ambient > 0)) {
        frame->lighting |= light.texture ? ORR_FEATURE(ENVIRONMENT) : ORR_FEATURE(AMBIENT);
        bind_brdf_table(pass, device);
    }
}

bool orr_scene_pass_gather(OrrScenePass *pass, const OrrFrame *frame, OrrError *err) {
    orr_batches_build(&pass->batches, frame);
    size_t count = pass->batches.instances.count;
    OrrInstance *instances =
        orr_stream_map(frame->device, &pass->instances, GL_ARRAY_BUFFER, count * sizeof *instances);
    if (!instances)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the graphics driver has no room for %zu meshes",
                        count);
    orr_batches_write(&pass->batches, frame, instances);
    frame->device->gl.UnmapBuffer(GL_ARRAY_BUFFER);
    return true;
}

bool orr_scene_pass_prepare(OrrScenePass *pass, OrrFrame *frame, OrrError *err) {
    if (!orr_scene_pass_gather(pass, frame, err))
        return false;
    bool is_lit = has_lit_mesh(&pass->batches);
    prepare_environment(pass, frame, is_lit);
    if (is_lit)
        orr_lights_prepare(&pass->lights, frame);
    return true;
}

static void bind_maps(const OrrFrame *frame, const OrrBatch *batch) {
    for (int slot = 0; slot < ORR_BASIC_SLOT_COUNT; slot++) {
        if (!batch->maps[slot])
            continue;
        bool is_color = slot == ORR_SLOT_COLOR || slot == ORR_SLOT_EMISSIVE;
        GLuint texture = orr_copies_texture(frame->device, frame->copies, batch->maps[slot],
                                            is_color ? frame->srgb : NULL);
        orr_gl_bind_texture(frame->device, slot, GL_TEXTURE_2D, texture);
    }
}

static bool draw_batch(const OrrScenePass *pass, const OrrFrame *frame, const OrrBatch *batch,
                       OrrError *err) {
    OrrDevice *device = frame->device;
    const GladGLContext *gl = &device->gl;
    OrrFeatures features = batch->features | frame->effects;
    if (!(features & ORR_FEATURE(UNLIT)))
        features |= frame->lighting | frame->display;
    if (features & ORR_FEATURE(TEXTURED) && device->anisotropy == 0)
        features |= ORR_FEATURE(OWN_ANISOTROPY);
    if (!orr_programs_use(device, frame->programs, ORR_SHADER_MESH, features, err))
        return false;
    bind_maps(frame, batch);
    (features & ORR_FEATURE(DOUBLE_SIDED) ? gl->Disable : gl->Enable)(GL_CULL_FACE);
    gl->FrontFace(batch->is_mirrored ? GL_CW : GL_CCW);

    /* OpenGL 4.1 cannot start a draw at a given instance, so the attributes start there. */
    GLuint repeats = features & ORR_FEATURE(BACK_THEN_FRONT) ? 2 : 1;
    orr_copies_bind_mesh(device, frame->copies, batch->mesh);
    gl->BindBuffer(GL_ARRAY_BUFFER, pass->instances.buffer);
    for (GLuint i = 0; i < sizeof(OrrInstance) / sizeof(float[4]); i++)
        orr_gl_attribute(device, ORR_ATTRIBUTE_INSTANCE + i, 4, sizeof(OrrInstance),
                         batch->first * sizeof(OrrInstance) + i * sizeof(float[4]), repeats);
    uint32_t indices = batch->mesh->geometry.index_count;
    gl->DrawElementsInstanced(GL_TRIANGLES, (GLsizei)indices, GL_UNSIGNED_INT, NULL,
                              (GLsizei)(batch->count * repeats));
    device->stats.draw_calls++;
    device->stats.triangles += (uint64_t)(indices / 3) * batch->count;
    return true;
}

static bool draw_batches(const OrrScenePass *pass, const OrrFrame *frame, size_t begin, size_t end,
                         OrrError *err) {
    for (size_t i = begin; i < end; i++)
        if (!draw_batch(pass, frame, &pass->batches.list.items[i], err))
            return false;
    return true;
}

static bool draw_sky(OrrScenePass *pass, const OrrFrame *frame, OrrError *err) {
    OrrDevice *device = frame->device;
    if (!orr_programs_use(device, frame->programs, ORR_SHADER_SKY, frame->display | frame->effects,
                          err))
        return false;
    if (!pass->empty_vertex_array)
        pass->empty_vertex_array = orr_gl_create(device, ORR_GL_VERTEX_ARRAY);
    device->gl.BindVertexArray(pass->empty_vertex_array);
    device->gl.Disable(GL_CULL_FACE);
    orr_gl_bind_texture(device, ORR_UNIT_IMAGE, GL_TEXTURE_2D, pass->sky);
    orr_gl_draw(device, GL_TRIANGLES, 3, 1);
    return true;
}

bool orr_scene_pass_draw_opaque(OrrScenePass *pass, const OrrFrame *frame, OrrError *err) {
    const GladGLContext *gl = &frame->device->gl;
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_GEQUAL);
    gl->Disable(GL_BLEND);
    return draw_batches(pass, frame, 0, pass->batches.opaque_count, err);
}

bool orr_scene_pass_draw(OrrScenePass *pass, const OrrFrame *frame, OrrError *err) {
    const GladGLContext *gl = &frame->device->gl;
    const OrrBatches *batches = &pass->batches;
    if (!orr_scene_pass_draw_opaque(pass, frame, err))
        return false;
    gl->DepthMask(GL_FALSE);
    if (pass->sky && !draw_sky(pass, frame, err))
        return false;
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    return draw_batches(pass, frame, batches->opaque_count, batches->list.count, err);
}

void orr_scene_pass_free(OrrDevice *device, OrrScenePass *pass) {
    orr_batches_free(&pass->batches);
    orr_lights_free(device, &pass->lights);
    orr_stream_free(device, &pass->instances);
    orr_gl_delete(device, ORR_GL_TEXTURE, &pass->brdf_table);
    orr_gl_delete(device, ORR_GL_VERTEX_ARRAY, &pass->empty_vertex_array);
}
