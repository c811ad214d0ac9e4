/* What only shows over several pictures, or from C: the GPU's copies, and the overlay. */
#include "render/renderer.h"
#include "scene/components/components.h"
#include "window/surface.h"
#include "world/transform.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { SIDE = 96 };

typedef struct Stage {
    OrrRoots roots;
    OrrLog log;
    OrrAssets *assets;
    OrrWorld *world;
    OrrOverlay overlay;
    OrrSurface *surface;
    OrrRenderer *renderer;
    OrrRenderView *view;
    OrrImage image; /* The last picture. */
    OrrError err;
} Stage;

static int create(void **state) {
    Stage *stage = *state = orr_alloc(1, sizeof *stage);
    OrrError *err = &stage->err;
    assert_true(orr_roots_init(&stage->roots, NULL, err) && orr_overlay_init(&stage->overlay, err));
    stage->assets = orr_assets_create(&stage->roots, &stage->log, err);
    stage->world =
        orr_world_create(orr_components_module.components, ORR_BUILTIN_COMPONENT_COUNT, NULL, err);
    stage->surface = orr_surface_open_headless(err);
    if (!stage->surface)
        fail_msg("%s", err->message);
    OrrRendererDesc desc = {orr_surface_gl_loader(stage->surface), stage->roots.data.text, NULL,
                            &stage->log};
    stage->renderer = orr_renderer_create(&desc, err);
    stage->view = orr_render_view_create(stage->renderer, &stage->log);
    OrrEnvironment *settings =
        orr_component_edit(stage->world, ORR_ROOT, ORR_COMPONENT_ENVIRONMENT);
    if (settings)
        memset(settings->background, 0, 3 * sizeof(float));
    return !stage->renderer || !settings;
}

static int destroy(void **state) {
    Stage *stage = *state;
    orr_render_view_destroy(stage->view);
    orr_renderer_destroy(stage->renderer);
    orr_surface_close(stage->surface);
    orr_image_free(&stage->image);
    orr_overlay_free(&stage->overlay);
    orr_world_destroy(stage->world);
    orr_assets_destroy(stage->assets);
    orr_roots_free(&stage->roots);
    free(stage);
    return 0;
}

/* From 2 metres along +Z, where a pixel is 4 / SIDE metres at the origin. Empties the overlay. */
static void draw(Stage *stage) {
    OrrPicture picture = {.world = stage->world,
                          .assets = stage->assets,
                          .view = {.eye = orr_matrix_identity, .fov = 90, .near = 0.1F, .far = 10},
                          .overlays = {&stage->overlay},
                          .width = SIDE,
                          .height = SIDE};
    picture.view.eye.rows[2][3] = 2;
    orr_transforms_update(stage->world);
    orr_image_free(&stage->image);
    if (!orr_render_view_draw(stage->view, &picture, &stage->err) ||
        !orr_render_view_read(stage->view, &stage->image, &stage->err))
        fail_msg("%s", stage->err.message);
    orr_overlay_clear(&stage->overlay);
}

static int red_at(const Stage *stage, size_t x, size_t y) {
    return stage->image.pixels[(y * SIDE + x) * 4];
}

static OrrMaterial *add_cube(Stage *stage) {
    OrrEntity cube;
    assert_true(orr_entity_create(stage->world, NULL, &cube, &stage->err));
    OrrMesh *mesh = orr_component_add(stage->world, cube, ORR_COMPONENT_MESH, &stage->err);
    mesh->source = ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_CUBE);
    OrrMaterial *material =
        orr_component_add(stage->world, cube, ORR_COMPONENT_MATERIAL, &stage->err);
    material->unlit = true;
    return material;
}

static void add_text(Stage *stage, const char *text, float x, float y, float size) {
    OrrOverlayItem item = {ORR_OVERLAY_TEXT,      x, y, .size = size, .color = {1, 1, 1, 1},
                           .is_fixed_width = true};
    assert_true(orr_overlay_add(&stage->overlay, item, text, strlen(text), &stage->err));
}

static bool is_the_color_map(void *material, OrrAssetId id) {
    return id == ((OrrMaterial *)material)->maps[ORR_SLOT_COLOR];
}

static void replaced_textures_show_at_once_and_leave_no_gl_object(void **state) {
    Stage *stage = *state;
    OrrMaterial *material = add_cube(stage);
    uint32_t objects = 0;
    for (int i = 0; i < 50; i++) {
        OrrImage image = {1, 1, orr_alloc(4, 1), NULL};
        memset(image.pixels, 100 + i, 4);
        assert_true(orr_assets_add_texture(stage->assets, &image, material->maps, &stage->err));
        orr_changes_note(stage->world, 1);
        orr_assets_sweep(stage->assets, is_the_color_map, material);
        draw(stage);
        assert_int_equal(red_at(stage, SIDE / 2, SIDE / 2), 100 + i);
        objects = i ? objects : orr_render_view_stats(stage->view)->gl_objects;
        assert_int_equal(orr_render_view_stats(stage->view)->gl_objects, objects);
    }
}

static void a_texture_over_the_drivers_limit_is_reduced(void **state) {
    Stage *stage = *state;
    OrrImage image = {70000, 1, orr_alloc(70000, 4), NULL};
    memset(image.pixels, 200, orr_image_size(&image) / 2);
    assert_true(orr_assets_add_texture(stage->assets, &image, add_cube(stage)->maps, &stage->err));
    draw(stage);
    assert_int_equal(red_at(stage, SIDE / 2 - 8, SIDE / 2), 200);
    assert_int_equal(red_at(stage, SIDE / 2 + 8, SIDE / 2), 0);
}

static void lines_are_hidden_behind_meshes_and_show_on_them(void **state) {
    Stage *stage = *state;
    add_cube(stage)->color[0] = 0;
    OrrOverlayLine behind = {{-2, -0.02F, 0}, {2, -0.02F, 0}, {1, 0, 0, 1}};
    OrrOverlayLine on_face = {{0.015F, -2, 0.5F}, {0.015F, 2, 0.5F}, {0.6F, 0, 0, 1}};
    assert_true(orr_overlay_add_line(&stage->overlay, &behind, &stage->err));
    assert_true(orr_overlay_add_line(&stage->overlay, &on_face, &stage->err));
    draw(stage);
    assert_int_equal(red_at(stage, 10, SIDE / 2), 255);
    assert_int_equal(red_at(stage, SIDE / 2 - 8, SIDE / 2), 0);
    assert_int_equal(red_at(stage, SIDE / 2, SIDE / 2 - 8), 153);
}

static void a_panel_covers_its_rounded_rectangle(void **state) {
    Stage *stage = *state;
    OrrOverlayItem panel = {ORR_OVERLAY_PANEL, 10, 20, 60, 30, 8, .color = {1, 1, 1, 0.4F}};
    assert_true(orr_overlay_add(&stage->overlay, panel, NULL, 0, &stage->err));
    draw(stage);
    double area = 0;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
        area += red_at(stage, i % SIDE, i / SIDE) / 102.0;
    assert_float_equal(area, 60 * 30 - (4 - M_PI) * 8 * 8, 2);
    assert_int_equal(red_at(stage, 10, 35), 102);
    assert_int_equal(red_at(stage, 40, 20), 102);
    assert_int_equal(red_at(stage, 10, 20), 0);
}

static void fixed_width_text_lands_on_its_grid(void **state) {
    Stage *stage = *state;
    const float size = 20, width = size * ORR_OVERLAY_MONO_WIDTH;
    const float height = size * ORR_LINE_HEIGHT;
    add_text(stage, "\u2588 \u2588\r\n \u2588\t\u2588", 5, 10, size);
    draw(stage);
    const char *rows[] = {"# #   ", " #  # ", "      "};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 6; column++)
            assert_int_equal(red_at(stage, 5 + (column + 0.5F) * width, 10 + (row + 0.5F) * height),
                             rows[row][column] == '#' ? 255 : 0);
}

static void no_text_can_spoil_what_is_drawn_after_it(void **state) {
    Stage *stage = *state;
    add_text(stage, "Hello \xFF\xC3", 3.3F, 30, 17);
    draw(stage);
    OrrImage first = stage->image;
    stage->image = (OrrImage){0};

    const float awkward[] = {0, -1, 1e-30F, 5000, 1e30F, -1e30F, INFINITY, NAN};
    for (size_t i = 0; i < ORR_COUNT(awkward) * ORR_COUNT(awkward); i++) {
        float place = awkward[i % ORR_COUNT(awkward)];
        add_text(stage, "a\t\x1B\xF4\x8F\xBF\xBF\n\xE2\x82", place, i % 3 ? 0 : place,
                 awkward[i / ORR_COUNT(awkward)]);
    }
    for (int size = 100; size < 256; size++) /* Several atlases' worth. */
        add_text(stage, "W@", 0, 0, (float)size);
    OrrOverlayItem cover = {ORR_OVERLAY_PANEL, -1e30F, 0, INFINITY, 1e30F, .color = {0, 0, 0, 1}};
    assert_true(orr_overlay_add(&stage->overlay, cover, NULL, 0, &stage->err));
    add_text(stage, "Hello \xFF\xC3", 3.3F, 30, 17);
    draw(stage);
    assert_true(orr_render_view_stats(stage->view)->draw_calls > 1);
    assert_memory_equal(stage->image.pixels, first.pixels, orr_image_size(&first));
    orr_image_free(&first);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, create, destroy)

/* With shadows, which each view keeps for itself. */
static void views_share_resources_and_leave_each_other_alone(void **state) {
    Stage *stage = *state;
    add_cube(stage)->unlit = false;
    OrrEntity sun;
    assert_true(orr_entity_create(stage->world, NULL, &sun, &stage->err));
    OrrLight *light = orr_component_add(stage->world, sun, ORR_COMPONENT_LIGHT, &stage->err);
    light->type = ORR_LIGHT_DIRECTIONAL;
    light->shadows = true;
    draw(stage);
    OrrPicture far = {stage->world, stage->assets, {orr_matrix_identity, 30, 1, 90},
                      .width = 40,  .height = 20,  .msaa = 4};
    far.view.eye.rows[2][3] = 4;
    OrrRenderView *other = orr_render_view_create(stage->renderer, &stage->log);
    assert_true(orr_render_view_draw(other, &far, &stage->err)); /* Its programs are for good. */
    orr_render_view_destroy(other);
    uint32_t objects = orr_render_view_stats(stage->view)->gl_objects;

    other = orr_render_view_create(stage->renderer, &stage->log);
    OrrImage first = {0}, second = {0};
    assert_true(orr_render_view_draw(other, &far, &stage->err));
    assert_true(orr_render_view_read(stage->view, &first, &stage->err));
    assert_true(orr_render_view_read(other, &second, &stage->err));
    assert_int_equal(second.width, 40);
    assert_true(second.pixels[(size_t)(10 * 40 + 20) * 4] > 50 && second.pixels[0] == 0);
    assert_memory_equal(first.pixels, stage->image.pixels, orr_image_size(&first));
    draw(stage);
    assert_memory_equal(first.pixels, stage->image.pixels, orr_image_size(&first));
    assert_int_equal(orr_render_view_stats(stage->view)->draw_calls, 1);
    orr_render_view_destroy(other);
    assert_int_equal(orr_render_view_stats(stage->view)->gl_objects, objects);
    orr_image_free(&first);
    orr_image_free(&second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(views_share_resources_and_leave_each_other_alone, create,
                                        destroy),
        TEST(replaced_textures_show_at_once_and_leave_no_gl_object),
        TEST(a_texture_over_the_drivers_limit_is_reduced),
        TEST(lines_are_hidden_behind_meshes_and_show_on_them),
        TEST(a_panel_covers_its_rounded_rectangle),
        TEST(fixed_width_text_lands_on_its_grid),
        TEST(no_text_can_spoil_what_is_drawn_after_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
