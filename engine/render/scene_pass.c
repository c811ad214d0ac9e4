#include "render/scene_pass.h"
#include "render/brdf_table.h"

static bool has_lit_mesh(const OrrBatches *batches) {
    for (size_t i = 0; i < batches->list.count; i++)
        if (!(batches->list.items[i].features & ORR_FEATURE(UNLIT)))
            return true;
    return false;
}

static void bind_brdf_table(OrrScenePass *pass, OrrDevice *device) {
    bool needs_sheen = pass->batches.features & ORR_FEATURE(SHEEN);
    if (!pass->brdf_table || (needs_sheen && !pass->table_has_sheen)) {
        OrrBrdfTable table = {0};
        orr_brdf_table_fill(table);
        if ((pass->table_has_sheen = needs_sheen))
            orr_brdf_table_fill_sheen(table);
        orr_gl_delete(device, ORR_GL_TEXTURE, &pass->brdf_table);
        pass->brdf_table = orr_gl_create_texture(device, GL_TEXTURE_2D, 1, GL_CLAMP_TO_EDGE);
        device->gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGB16, ORR_BRDF_TABLE_SIZE, ORR_BRDF_TABLE_SIZE,
                              0, GL_RGB, GL_UNSIGNED_SHORT, table);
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

    float turn = fmodf(settings->rotation, 360) * (float)ORR_PI / 180;
    frame->block.environment_turn[0] = cosf(turn);
    frame->block.environment_turn[1] = sinf(turn);
    frame->block.environment_scale = light.scale * settings->intensity;
    frame->block.sky_scale = sky.scale * settings->intensity;
    frame->block.ambient = settings->ambient;
    frame->block.backdrop_gap = sky.texture ? 0 : 1 - settings->background[3];
    pass->sky = sky.texture;
    if (light.texture)
        orr_gl_bind_texture(device, ORR_UNIT_ENVIRONMENT, GL_TEXTURE_CUBE_MAP, light.texture);
    if (light.texture ||
        (is_lit && (settings->ambient > 0 || frame->lighting & ORR_FEATURE(OCCLUSION)))) {
        frame->lighting |= light.texture ? ORR_FEATURE(ENVIRONMENT) : ORR_FEATURE(AMBIENT);
        bind_brdf_table(pass, device);
    }
}

static void prepare_fog(OrrFrame *frame) {
    frame->block.fog_start = frame->picture->view.setback;
    frame->block.fog_density = frame->environment->fog_density;
    for (int i = 0; i < 3; i++)
        frame->block.fog_color[i] = orr_srgb_decode(frame->srgb, frame->environment->fog_color[i]);
    frame->effects |= frame->block.fog_density > 0 ? ORR_FEATURE(FOG) : 0;
}

bool orr_scene_pass_gather(OrrScenePass *pass, const OrrFrame *frame, OrrError *err) {
    orr_batches_build(&pass->batches, frame);
    return orr_mesh_draws_upload(&pass->draws, &pass->batches, frame, err);
}

bool orr_scene_pass_prepare(OrrScenePass *pass, OrrFrame *frame, OrrError *err) {
    if (!orr_scene_pass_gather(pass, frame, err))
        return false;
    bool is_lit = has_lit_mesh(&pass->batches);
    if (!is_lit)
        frame->lighting = 0;
    orr_shadows_begin(&pass->lights.shadows, &pass->batches);
    prepare_environment(pass, frame, is_lit);
    prepare_fog(frame);
    if (pass->batches.features & ORR_FEATURE(LAYERS))
        bind_brdf_table(pass, frame->device);
    if (is_lit)
        orr_lights_prepare(&pass->lights, frame);
    return true;
}

static bool draw_batches(OrrScenePass *pass, const OrrFrame *frame, size_t begin, size_t end,
                         OrrError *err) {
    OrrFeatures left_out = frame->display & ORR_FEATURE(RADIANCE) ? ORR_FEATURE(TRANSMISSION) : 0;
    for (size_t i = begin; i < end; i++) {
        const OrrBatch *batch = &pass->batches.list.items[i];
        if (!(batch->features & left_out) && !orr_mesh_draws_draw(&pass->draws, frame, batch, err))
            return false;
    }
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

/* The sky, and then blended meshes. */
static bool draw_rest(OrrScenePass *pass, const OrrFrame *frame, OrrError *err) {
    const GladGLContext *gl = &frame->device->gl;
    gl->DepthMask(GL_FALSE);
    if (pass->sky && !draw_sky(pass, frame, err))
        return false;
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    return draw_batches(pass, frame, pass->batches.opaque_count, pass->batches.list.count, err);
}

/* It tells the blended meshes that are behind glass from those in front. */
static bool draw_glass_depth(OrrScenePass *pass, const OrrFrame *frame, OrrError *err) {
    OrrDevice *device = frame->device;
    OrrCanvasDesc desc = {GL_DEPTH_COMPONENT32F, frame->picture->width, frame->picture->height, 1};
    if (!orr_canvas_fit(device, &pass->glass_depth, desc, err))
        return false;
    orr_canvas_begin_depth(device, &pass->glass_depth, 0);
    device->gl.Enable(GL_DEPTH_TEST);
    device->gl.DepthFunc(GL_GEQUAL);
    OrrFrame bare = *frame;
    bare.effects = 0;
    for (size_t i = 0; i < pass->batches.list.count; i++) {
        OrrBatch shape = pass->batches.list.items[i];
        if (!(shape.features & ORR_FEATURE(TRANSMISSION)))
            continue;
        shape.features &= ORR_FEATURE(SKINNED) | ORR_FEATURE(MORPHED) | ORR_FEATURE(DOUBLE_SIDED);
        shape.features |= ORR_FEATURE(UNLIT);
        shape.shader = NULL;
        if (!orr_mesh_draws_draw(&pass->draws, &bare, &shape, err))
            return false;
    }
    orr_gl_bind_texture(device, ORR_UNIT_IMAGE, GL_TEXTURE_2D_ARRAY, pass->glass_depth.texture);
    return true;
}

static bool draw_backdrop(OrrScenePass *pass, const OrrFrame *frame, OrrError *err) {
    OrrDevice *device = frame->device;
    GLint interrupted = 0;
    device->gl.GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &interrupted);
    if (pass->batches.features & ORR_FEATURE(ALPHA_BLEND) && !draw_glass_depth(pass, frame, err))
        return false;

    OrrFrame plain = *frame;
    plain.display = ORR_FEATURE(RADIANCE);
    plain.effects = (frame->effects & ~ORR_FEATURE(BLOOM)) | ORR_FEATURE(RADIANCE);
    /* Glass shows the background as far as that is opaque, and the environment for the rest. */
    const float *background = frame->environment->background;
    float radiance[4] = {0};
    for (int i = 0; i < 3; i++)
        radiance[i] = orr_srgb_decode(frame->srgb, background[i]) * background[3] /
                      ORR_MAX(frame->block.exposure, 1e-4F);
    orr_backdrop_begin(device, &pass->backdrop, frame->picture->width, frame->picture->height,
                       radiance);
    bool ok = orr_scene_pass_draw_opaque(pass, &plain, err) && draw_rest(pass, &plain, err);
    device->gl.DepthMask(GL_TRUE);
    device->gl.BindFramebuffer(GL_FRAMEBUFFER, (GLuint)interrupted);
    orr_backdrop_end(device, &pass->backdrop);
    return ok;
}

bool orr_scene_pass_draw(OrrScenePass *pass, const OrrFrame *frame, OrrError *err) {
    bool has_glass = pass->batches.features & ORR_FEATURE(TRANSMISSION);
    bool ok = (!has_glass || draw_backdrop(pass, frame, err)) &&
              orr_scene_pass_draw_opaque(pass, frame, err) && draw_rest(pass, frame, err);
    /* No pass of the next picture may see this one. */
    orr_gl_bind_texture(frame->device, ORR_UNIT_BACKDROP, GL_TEXTURE_2D, 0);
    return ok;
}

void orr_scene_pass_free(OrrDevice *device, OrrScenePass *pass) {
    orr_batches_free(&pass->batches);
    orr_lights_free(device, &pass->lights);
    orr_mesh_draws_free(device, &pass->draws);
    orr_backdrop_free(device, &pass->backdrop);
    orr_canvas_free(device, &pass->glass_depth);
    orr_gl_delete(device, ORR_GL_TEXTURE, &pass->brdf_table);
    orr_gl_delete(device, ORR_GL_VERTEX_ARRAY, &pass->empty_vertex_array);
}
