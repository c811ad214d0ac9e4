#include "editor/thumbnails/thumbnails.h"
#include "platform/clock.h"
#include "scratch_folder.h"

enum { SIDE = ORR_THUMBNAIL_SIDE };

typedef struct Picker {
    OrrEngine *engine;
    OrrThumbnails *thumbnails;
    uint8_t pixels[SIDE][SIDE][4];
} Picker;

static void refuse_words(ORR_UNUSED void *user, ORR_UNUSED OrrLogKind kind, const char *message) {
    fail_msg("the scene was told: %s", message);
}

static void open_picker(Picker *picker) {
    OrrError err;
    put_file("main.lua", "");
    picker->engine =
        orr_engine_create(&(OrrEngineDesc){.render = true, .log.write = refuse_words}, &err);
    assert_true(picker->engine && orr_engine_load(picker->engine, "main.lua", &err));
    orr_surface_make_current(picker->engine->surface);
    picker->thumbnails = orr_thumbnails_create(picker->engine);
}

static void close_picker(Picker *picker) {
    orr_thumbnails_destroy(picker->thumbnails);
    orr_engine_destroy(picker->engine);
}

/* Draws it at its own size, over nothing. Returns the pixel in the middle. */
static const uint8_t *look(Picker *picker, OrrAssetCategory category, const char *name) {
    orr_thumbnails_get(picker->thumbnails, category, name);
    orr_thumbnails_update(picker->thumbnails);
    OrrScreenRun run = {
        orr_thumbnails_get(picker->thumbnails, category, name), 0, 0, SIDE, SIDE, 0, 3};
    assert_true(run.image);
    OrrScreenVertex corners[] = {{{0, 0}, {0, 0}, {255, 255, 255, 255}},
                                 {{2 * SIDE, 0}, {2, 0}, {255, 255, 255, 255}},
                                 {{0, 2 * SIDE}, {0, 2}, {255, 255, 255, 255}}};
    OrrScreenDesc screen = {SIDE, SIDE, .vertices = corners, (uint16_t[]){0, 1, 2}, &run, 3, 3, 1};
    OrrImage image = {0};
    OrrError err;
    assert_true(orr_renderer_draw_screen(picker->engine->renderer, &screen, &err));
    assert_true(orr_renderer_read_screen(picker->engine->renderer, &image, &err));
    memcpy(picker->pixels, image.pixels, sizeof picker->pixels);
    orr_image_free(&image);
    return picker->pixels[SIDE / 2][SIDE / 2];
}

static void put_image(const char *path, uint8_t red) {
    OrrImage image = {2, 1, (uint8_t[]){red, 0, 0, 255, red, 0, 0, 255}, NULL};
    assert_true(orr_image_write_png(&image, path, &(OrrError){0}));
}

static void candidates_are_built_in_names_then_files_of_the_kind(ORR_UNUSED void **state) {
    put_file("art/Café wall.PNG", "");
    put_file("ship.obj", "");
    put_file("notes.txt", "");
    put_file("maths.lua", "local maths = {}\nreturn maths");
    put_file("spin.lua", "");
    assert_int_equal(symlink(".", "circle"), 0);
    Picker picker;
    open_picker(&picker);
    OrrCandidates textures = orr_thumbnails_candidates(picker.thumbnails, ORR_CATEGORY_TEXTURES);
    OrrCandidates meshes = orr_thumbnails_candidates(picker.thumbnails, ORR_CATEGORY_MESHES);
    assert_string_equal(textures.names[0], "art/Café wall.PNG");
    assert_string_equal(meshes.names[0], "cube");
    assert_string_equal(meshes.names[ORR_PRIMITIVE_COUNT], "ship.obj");
    assert_string_equal(meshes.names[ORR_PRIMITIVE_COUNT + 1], "models/arm.gltf");
    assert_string_equal(orr_thumbnails_candidates(picker.thumbnails, ORR_CATEGORY_SCRIPTS).names[0],
                        "spin.lua");
    assert_false(meshes.is_cut_short);
    close_picker(&picker);

    put_file("1/2/3/4/5/6/7/8/9/deep.png", "");
    open_picker(&picker);
    assert_true(orr_thumbnails_candidates(picker.thumbnails, ORR_CATEGORY_TEXTURES).is_cut_short);
    close_picker(&picker);
}

static void pictures_leave_the_simulation_as_it_was(ORR_UNUSED void **state) {
    put_file("bad.gltf", "{");
    Picker picker;
    open_picker(&picker);
    OrrAssetId end = orr_assets_end(picker.engine->simulation->assets);
    assert_int_equal(look(&picker, ORR_CATEGORY_MESHES, "cube")[3], 255);
    assert_int_equal(picker.pixels[0][0][3], 0);
    assert_int_equal(look(&picker, ORR_CATEGORY_MODELS, "models/arm.gltf")[3], 255);
    assert_int_equal(look(&picker, ORR_CATEGORY_ENVIRONMENTS, "environments/sunset.hdr")[3], 255);
    assert_int_equal(look(&picker, ORR_CATEGORY_MODELS, "bad.gltf")[0], 124); /* The placeholder. */
    assert_int_equal(orr_assets_end(picker.engine->simulation->assets), end);
    assert_false(picker.engine->has_failed);
    close_picker(&picker);
}

static void a_picture_follows_its_file(ORR_UNUSED void **state) {
    Picker picker;
    open_picker(&picker);
    assert_int_equal(look(&picker, ORR_CATEGORY_TEXTURES, "wall.png")[0], 124);
    for (uint8_t red = 200; red <= 220; red += 20) {
        put_image("wall.png", red);
        for (int tries = 0; look(&picker, ORR_CATEGORY_TEXTURES, "wall.png")[0] != red; tries++) {
            assert_true(tries < 3000);
            orr_clock_sleep(0.01);
        }
    }
    assert_int_equal(picker.pixels[SIDE / 4 - 1][0][3], 0); /* It keeps its shape. */
    assert_int_equal(picker.pixels[SIDE / 4][0][3], 255);
    close_picker(&picker);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH_FOLDER(candidates_are_built_in_names_then_files_of_the_kind),
        IN_SCRATCH_FOLDER(pictures_leave_the_simulation_as_it_was),
        IN_SCRATCH_FOLDER(a_picture_follows_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
