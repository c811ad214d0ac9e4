/* OpenGL 4.1 promises a shader only 16 textures. A driver that has more is made to report 16 here,
 * and every program that it links is counted. */
#include "check.h"
#include "render/renderer.h"
#include "scene/components/components.h"
#include "window/surface.h"
#include "world/transform.h"

#include <glad/gl.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 32, FEWEST_TEXTURES = 16 };

/* OpenGL's functions take no pointer of ours. */
static struct {
    OrrGlFunction (*load)(const char *name);
    GladGLContext gl;
    int most_textures;
} driver; /* NOLINT(*-avoid-non-const-global-variables) */

static void GLAD_API_PTR get_integer(GLenum name, GLint *value) {
    driver.gl.GetIntegerv(name, value);
    if (name == GL_MAX_TEXTURE_IMAGE_UNITS)
        *value = FEWEST_TEXTURES;
}

/* With nothing posed, only fragment shaders come near the limit. */
static void GLAD_API_PTR link_program(GLuint program) {
    GLint uniforms = 0, textures = 0;
    driver.gl.LinkProgram(program);
    driver.gl.GetProgramiv(program, GL_ACTIVE_UNIFORMS, &uniforms);
    for (GLuint i = 0; i < (GLuint)uniforms; i++) {
        GLint block = 0; /* Samplers are the engine's only uniforms outside a block. */
        driver.gl.GetActiveUniformsiv(program, 1, &i, GL_UNIFORM_BLOCK_INDEX, &block);
        textures += block < 0;
    }
    driver.most_textures = ORR_MAX(driver.most_textures, textures);
}

static OrrGlFunction load_limited(const char *name) {
    if (strcmp(name, "glGetIntegerv") == 0)
        return (OrrGlFunction)get_integer;
    return strcmp(name, "glLinkProgram") == 0 ? (OrrGlFunction)link_program : driver.load(name);
}

typedef struct Stage {
    OrrRoots roots;
    OrrLog log;
    OrrAssets *assets;
    OrrWorld *world;
    OrrSurface *surface;
    int warnings;
    OrrError err;
} Stage;

static void count_warning(void *user, OrrLogKind kind, const char *message) {
    assert_int_equal(kind, ORR_LOG_WARNING);
    assert_non_null(strstr(message, "a material has more maps than the 8"));
    ((Stage *)user)->warnings++;
}

static int create(void **state) {
    Stage *stage = *state = orr_alloc(1, sizeof *stage);
    OrrError *err = &stage->err;
    stage->log = (OrrLog){count_warning, stage};
    assert_true(orr_roots_init(&stage->roots, NULL, err));
    stage->assets = orr_assets_create(&stage->roots, &stage->log, err);
    stage->world =
        orr_world_create(orr_components_module.components, ORR_BUILTIN_COMPONENT_COUNT, NULL, err);
    stage->surface = orr_surface_open_headless(err);
    if (!stage->surface)
        fail_msg("%s", err->message);
    driver.load = orr_surface_gl_loader(stage->surface);
    return !gladLoadGLContext(&driver.gl, driver.load);
}

static int destroy(void **state) {
    Stage *stage = *state;
    orr_surface_close(stage->surface);
    orr_world_destroy(stage->world);
    orr_assets_destroy(stage->assets);
    orr_roots_free(&stage->roots);
    free(stage);
    return 0;
}

static OrrEntity add_entity(Stage *stage, float z) {
    OrrEntity entity;
    assert_true(orr_entity_create(stage->world, NULL, &entity, &stage->err));
    assert_true(
        orr_entity_set_world_position(stage->world, entity, (float[3]){0, 0, z}, &stage->err));
    return entity;
}

/* With a range and shadows, it needs every texture that lights can. */
static void add_light(Stage *stage, bool has_shadows) {
    OrrLight *light =
        orr_component_add(stage->world, add_entity(stage, 2), ORR_COMPONENT_LIGHT, &stage->err);
    light->type = ORR_LIGHT_POINT;
    light->intensity = 0.5F;
    light->range = 5;
    light->shadows = has_shadows;
}

/* With every layer, and `map` in every slot. */
static OrrEntity add_cube(Stage *stage, float z, OrrAssetId map, bool is_glass) {
    OrrEntity cube = add_entity(stage, z);
    OrrMesh *mesh = orr_component_add(stage->world, cube, ORR_COMPONENT_MESH, &stage->err);
    mesh->source = ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_CUBE);
    OrrMaterial *base = orr_component_add(stage->world, cube, ORR_COMPONENT_MATERIAL, &stage->err);
    OrrMaterialLayers *layers =
        orr_component_add(stage->world, cube, ORR_COMPONENT_MATERIAL_LAYERS, &stage->err);
    base->alpha_mode = is_glass ? ORR_ALPHA_OPAQUE : ORR_ALPHA_BLEND;
    base->emissive[0] = base->metallic = 0.2F;
    layers->clearcoat = layers->clearcoat_roughness = layers->sheen_roughness = 0.5F;
    layers->sheen_color[1] = layers->thickness = 0.5F;
    layers->transmission = is_glass ? 0.8F : 0;
    for (size_t i = 0; i < ORR_COUNT(base->maps); i++)
        base->maps[i] = map;
    for (size_t i = 0; i < ORR_COUNT(layers->maps); i++)
        layers->maps[i] = map;
    return cube;
}

static OrrImage draw(Stage *stage, OrrGlFunction (*load)(const char *name)) {
    OrrRendererDesc desc = {load, stage->roots.data.text, NULL, &stage->log};
    OrrRenderer *renderer = orr_renderer_create(&desc, &stage->err);
    OrrPicture picture = {.world = stage->world,
                          .assets = stage->assets,
                          .view = {.eye = orr_matrix_identity, .fov = 60, .near = 0.1F, .far = 10},
                          .width = SIDE,
                          .height = SIDE};
    picture.view.eye.rows[2][3] = 2;
    orr_transforms_update(stage->world);
    OrrImage image = {0};
    OrrRenderView *view = orr_render_view_create(renderer, &stage->log);
    if (!renderer || !orr_render_view_draw(view, &picture, &stage->err) ||
        !orr_render_view_read(view, &image, &stage->err))
        fail_msg("%s", stage->err.message);
    orr_render_view_destroy(view);
    orr_renderer_destroy(renderer);
    return image;
}

static void the_fullest_materials_fit_16_textures_and_lose_only_their_last_maps(void **state) {
    Stage *stage = *state;
    OrrImage texel = {1, 1, orr_alloc(4, 1), NULL};
    memcpy(texel.pixels, (uint8_t[]){140, 150, 230, 200}, 4);
    OrrAssetId map = 0;
    assert_true(orr_assets_add_texture(stage->assets, &texel, &map, &stage->err));
    OrrEntity cubes[] = {add_cube(stage, 0, map, true), add_cube(stage, -1.2F, map, false)};
    for (int i = 0; i < 12; i++) /* So many that the shader reads some from clusters. */
        add_light(stage, i == 0);
    OrrRenderSettings *settings = orr_component_edit(stage->world, ORR_ROOT, ORR_COMPONENT_RENDER);
    OrrEnvironment *sky = orr_component_edit(stage->world, ORR_ROOT, ORR_COMPONENT_ENVIRONMENT);
    settings->occlusion = true;
    assert_int_not_equal(sky->map, 0);

    OrrImage limited = draw(stage, load_limited);
    assert_int_equal(driver.most_textures, FEWEST_TEXTURES);
    assert_int_equal(stage->warnings, 1);

    /* The glass, and what is seen through it, each keep 8 maps. */
    for (size_t i = 0; i < ORR_COUNT(cubes); i++) {
        OrrMaterialLayers *layers =
            orr_component_edit(stage->world, cubes[i], ORR_COMPONENT_MATERIAL_LAYERS);
        for (size_t slot = 8; slot < ORR_SLOT_COUNT; slot++)
            layers->maps[slot - ORR_BASIC_SLOT_COUNT] = 0;
    }
    OrrImage expected = draw(stage, driver.load);
    assert_memory_equal(limited.pixels, expected.pixels, orr_image_size(&expected));
    assert_memory_not_equal(&limited.pixels[(size_t)(SIDE + 1) * SIDE * 2], limited.pixels, 3);
    orr_image_free(&limited);
    orr_image_free(&expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test_setup_teardown(
        the_fullest_materials_fit_16_textures_and_lose_only_their_last_maps, create, destroy)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
