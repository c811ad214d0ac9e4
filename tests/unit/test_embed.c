/* An engine as a host program sees it: through orrery.h alone. */
#include "host_fixture.h"

#include <pthread.h>

enum { SIDE = 8 };

static void a_scene_loads_and_steps(void **state) {
    Host *host = start(state, (OrrEngineDesc){0});
    load(host, "print('set up')\nfunction Update(dt) print(GetFrame(), dt, GetTime()) end");
    step(host, 0.5);
    step(host, 0.25);
    assert_printed(host, "set up\n1\t0.5\t0.5\n2\t0.25\t0.75\n");
}

static void an_engine_needs_no_desc_and_no_scene(ORR_UNUSED void **state) {
    OrrError err;
    OrrValue value;
    OrrEngine *engine = orr_engine_create(NULL, &err);
    assert_non_null(engine);
    assert_true(orr_engine_step(engine, 0.1, &err));
    assert_false(orr_engine_get(engine, "x", ORR_TYPE_INT, &value, &err));
    assert_string_equal(err.message, "no scene has been loaded");
    assert_false(orr_engine_reload(engine, &err));
    assert_false(orr_engine_read_pixels(engine, NULL, &err));
    orr_engine_destroy(engine);
    orr_engine_destroy(NULL);
}

static void wrong_settings_are_refused(void **state) {
    Host *host = *state;
    assert_refused(host, orr_engine_create(&(OrrEngineDesc){.width = -1}, &host->err), "negative");
    OrrEngineDesc desc = {.allow_read = (const char *const[]){"absent", NULL}};
    assert_refused(host, orr_engine_create(&desc, &host->err), "absent");
    start(state, (OrrEngineDesc){0});
    assert_refused(host, orr_engine_step(host->engine, NAN, &host->err), "expected a dt");
    assert_refused(host, orr_engine_step(host->engine, -1, &host->err), "expected a dt");
}

static void a_scene_that_cannot_load_leaves_the_running_one(void **state) {
    Host *host = start(state, (OrrEngineDesc){0});
    load(host, "n = 0\nfunction Update() n = n + 1 end");
    step(host, 0.1);
    write_file("bad.lua", "CreateCube()\nerror('no')");
    assert_refused(host, orr_engine_load(host->engine, "bad.lua", &host->err), "bad.lua:2: no");
    assert_refused(host, orr_engine_load(host->engine, "gone.lua", &host->err), "no such file");
    step(host, 0.1);
    assert_int_equal(get(host, "n", ORR_TYPE_INT).integer, 2);
}

static void reloading_takes_a_good_edit_and_refuses_a_bad_one(void **state) {
    Host *host = start(state, (OrrEngineDesc){0});
    load(host, "speed = 1");
    write_file("main.lua", "speed = 22");
    assert_done(host, orr_engine_reload(host->engine, &host->err));
    assert_int_equal(get(host, "speed", ORR_TYPE_INT).integer, 22);
    write_file("main.lua", "speed = = 3");
    assert_refused(host, orr_engine_reload(host->engine, &host->err), "main.lua:1:");
    assert_int_equal(get(host, "speed", ORR_TYPE_INT).integer, 22);
}

static void every_plain_type_passes_both_ways(void **state) {
    Host *host = start(state, (OrrEngineDesc){0});
    load(host, "box = CreateCube()\nfunction Echo(x) return x end");
    const OrrValue values[] = {{.type = ORR_TYPE_BOOL, .boolean = true},
                               {.type = ORR_TYPE_INT, .integer = INT64_MIN},
                               {.type = ORR_TYPE_FLOAT, .f32 = 0.1F},
                               {.type = ORR_TYPE_DOUBLE, .f64 = 1e300},
                               {.type = ORR_TYPE_VEC3, .vec = {1, 2, 3}},
                               {.type = ORR_TYPE_QUAT, .vec = {0, 1, 0, 0}},
                               {.type = ORR_TYPE_COLOR, .vec = {1, 0.5F, 0, 0.25F}},
                               get(host, "box", ORR_TYPE_ENTITY)};
    const size_t sizes[] = {1, 8, 4, 8, 12, 16, 16, 8};
    for (size_t i = 0; i < ORR_COUNT(values); i++) {
        OrrValue back;
        assert_done(host, orr_engine_call(host->engine, "Echo", &values[i], 1, values[i].type,
                                          &back, &host->err));
        assert_memory_equal(&back, &values[i], sizes[i]);
        assert_done(host, orr_engine_set(host->engine, "kept", values[i], &host->err));
        back = get(host, "kept", values[i].type);
        assert_memory_equal(&back, &values[i], sizes[i]);
    }
    OrrValue bytes = {.type = ORR_TYPE_STRING, .string = {"a\0b", 3}};
    assert_done(host, orr_engine_set(host->engine, "kept", bytes, &host->err));
    bytes = get(host, "kept", ORR_TYPE_STRING);
    assert_int_equal(bytes.string.length, 3);
    assert_memory_equal(bytes.string.text, "a\0b", 4);
}

static void a_failed_call_says_why_and_pauses_nothing(void **state) {
    Host *host = start(state, (OrrEngineDesc){.time_limit_ms = 20});
    load(host, "word = 'text'\nfunction Fail() error('no') end\n"
               "function Spin() while true do end end\nfunction Update() print('on') end");
    OrrEngine *engine = host->engine;
    OrrError *err = &host->err;
    OrrValue out, list = {.type = ORR_TYPE_LIST};
    assert_refused(host, orr_engine_call(engine, "Fail", NULL, 0, 0, NULL, err), "main.lua:2: no");
    assert_int_equal(err->code, ORR_ERROR_SCRIPT);
    assert_refused(host, orr_engine_call(engine, "Spin", NULL, 0, 0, NULL, err), "time limit");
    assert_refused(host, orr_engine_call(engine, "word", NULL, 0, 0, NULL, err), "no function");
    assert_int_equal(err->code, ORR_ERROR_NOT_FOUND);
    assert_refused(host, orr_engine_get(engine, "word", ORR_TYPE_INT, &out, err),
                   "'word': expected an integer, got a string");
    assert_refused(host, orr_engine_get(engine, "unset", ORR_TYPE_INT, &out, err), "got nil");
    assert_refused(host, orr_engine_set(engine, "word", list, err), "cannot pass");
    step(host, 0.1);
    assert_printed(host, "on\n");
}

static void fields_are_read_and_written_by_name(void **state) {
    Host *host = start(state, (OrrEngineDesc){0});
    load(host, "box = CreateCube()\n"
               "function Update() print(box:GetPosition(), Render.exposure) Destroy(box) end");
    OrrWorld *world = orr_engine_world(host->engine);
    OrrEntity box = get(host, "box", ORR_TYPE_ENTITY).entity;
    OrrValue at = orr_vec3_value((float[]){1, 2, 3}), two = {.type = ORR_TYPE_FLOAT, .f32 = 2}, out;
    OrrError *err = &host->err;
    assert_done(host, orr_world_set(world, box, "Transform.position", at, err));
    assert_done(host, orr_world_set(world, (OrrEntity){0}, "Render.exposure", two, err));
    assert_done(host, orr_world_get(world, box, "Material.roughness", &out, err));
    assert_near(out.f32, 0.5, 0);
    assert_refused(host, orr_world_set(world, box, "Material.roughness", two, err), "from 0 to 1");
    assert_refused(host, orr_world_set(world, box, "Material.roughness", at, err), "`type`");
    assert_refused(host, orr_world_get(world, box, "Light.range", &out, err), "has no Light");
    assert_refused(host, orr_world_get(world, box, "Material.roughnes", &out, err),
                   "did you mean 'Material.roughness'");
    step(host, 0.1);
    assert_printed(host, "Vec3(1, 2, 3)\t2.0\n");
    assert_refused(host, orr_world_set(world, box, "Transform.position", at, err), "destroyed");
}

static void a_host_hears_of_quit_and_the_scene_of_its_end(void **state) {
    Host *host = start(state, (OrrEngineDesc){0});
    int status = 0;
    load(host, "function Update() Quit(3) end\nfunction OnDestroy() print('bye') end");
    assert_false(orr_engine_wants_quit(host->engine, NULL));
    step(host, 0.1);
    assert_true(orr_engine_wants_quit(host->engine, &status));
    assert_int_equal(status, 3);
    orr_engine_destroy(host->engine);
    host->engine = NULL;
    assert_printed(host, "bye\n");
}

typedef struct Painter {
    OrrEngine *engine;
    uint8_t pixels[SIDE][SIDE][4];
    OrrError err;
    bool ok;
} Painter;

static void *paint(void *user) {
    Painter *painter = user;
    painter->ok = true;
    for (int frame = 0; frame < 3; frame++)
        painter->ok = painter->ok && orr_engine_step(painter->engine, 0.1, &painter->err) &&
                      orr_engine_read_pixels(painter->engine, painter->pixels[0][0], &painter->err);
    return NULL;
}

/* The top half shows a cube whose given part is a fifth of the frame's number, on clear black. */
static void start_painter(Painter *painter, int part) {
    OrrEngineDesc desc = {.render = true, .width = SIDE, .height = SIDE};
    assert_non_null(painter->engine = orr_engine_create(&desc, &painter->err));
    write_file("main.lua", "Environment.skybox, Environment.background = false, '#00000000'\n"
                           "Render.toneMap = 'none'\n"
                           "CreateCamera():SetPosition(0, 0, 20)\n"
                           "local cube = CreateCube()\n"
                           "cube:SetTransform({0, 50, 0}, nil, {100, 100, 0.1})\n"
                           "cube.Material.unlit = true\n"
                           "function Update()\n"
                           "  local rgb = {0, 0, 0}; rgb[part] = GetFrame() % 6 / 5\n"
                           "  cube:SetColor(rgb)\n"
                           "end");
    OrrValue number = {.type = ORR_TYPE_INT, .integer = part + 1};
    assert_true(orr_engine_load(painter->engine, "main.lua", &painter->err));
    assert_true(orr_engine_set(painter->engine, "part", number, &painter->err));
}

static void assert_painted(const Painter *painter, int part, int level) {
    if (!painter->ok)
        fail_msg("%s", painter->err.message);
    for (int i = 0; i < 4; i++) {
        assert_near(painter->pixels[1][3][i], i == 3 ? 255 : i == part ? level : 0, 1);
        assert_int_equal(painter->pixels[SIDE - 2][3][i], 0);
    }
}

static void two_engines_draw_at_once_and_move_between_threads(ORR_UNUSED void **state) {
    Painter red = {0}, blue = {0};
    pthread_t thread;
    start_painter(&red, 0);
    start_painter(&blue, 2);
    assert_int_equal(pthread_create(&thread, NULL, paint, &blue), 0);
    assert_true(orr_engine_step(red.engine, 0.1, &red.err));
    paint(&red);
    pthread_join(thread, NULL);
    assert_painted(&red, 0, 255 * 4 / 5);
    assert_painted(&blue, 2, 255 * 3 / 5);

    assert_int_equal(pthread_create(&thread, NULL, paint, &red), 0);
    pthread_join(thread, NULL);
    assert_painted(&red, 0, 255 * 1 / 5);
    orr_engine_destroy(red.engine);
    assert_true(orr_engine_step(blue.engine, 0.1, &blue.err));
    paint(&blue);
    assert_painted(&blue, 2, 255 * 1 / 5);
    orr_engine_destroy(blue.engine);
}

static void *step_once(void *user) {
    Host *host = user;
    return orr_engine_step(host->engine, 0.1, &host->err) ? host : NULL;
}

static void the_time_limit_follows_an_engine_to_another_thread(void **state) {
    Host *host = start(state, (OrrEngineDesc){.time_limit_ms = 20});
    load(host, "function Update() while true do end end");
    pthread_t thread;
    void *result;
    assert_int_equal(pthread_create(&thread, NULL, step_once, host), 0);
    pthread_join(thread, &result);
    assert_non_null(result);
    assert_non_null(strstr(host->errors, "main.lua:1: stopped"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(a_scene_loads_and_steps),
        HOST_TEST(an_engine_needs_no_desc_and_no_scene),
        HOST_TEST(wrong_settings_are_refused),
        HOST_TEST(a_scene_that_cannot_load_leaves_the_running_one),
        HOST_TEST(reloading_takes_a_good_edit_and_refuses_a_bad_one),
        HOST_TEST(every_plain_type_passes_both_ways),
        HOST_TEST(a_failed_call_says_why_and_pauses_nothing),
        HOST_TEST(fields_are_read_and_written_by_name),
        HOST_TEST(a_host_hears_of_quit_and_the_scene_of_its_end),
        HOST_TEST(two_engines_draw_at_once_and_move_between_threads),
        HOST_TEST(the_time_limit_follows_an_engine_to_another_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
