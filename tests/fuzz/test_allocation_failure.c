/* Fails each of a scene's allocations in turn, until the scene gets through with none failed. */
#include "../unit/scratch_folder.h"
#include "core/text.h"
#include "invariants.h"
#include "script/vm/vm.h"

enum { FRAMES = 3 };

typedef struct Trial {
    OrrEngine *engine;
    OrrText output; /* What the scene printed, and its errors. */
    const char *name;
    size_t nth, examples;
} Trial;

static void keep_output(void *output, ORR_UNUSED OrrLogKind kind, const char *message) {
    orr_text_printf(output, "%s\n", message);
}

static void start_engine(Trial *trial) {
    OrrError err;
    OrrEngineDesc desc = {.log = {keep_output, &trial->output}, .time_limit_ms = 100000};
    if (!(trial->engine = orr_engine_create(&desc, &err)))
        fail_msg("%s", err.message);
}

static void end_trial(Trial *trial) {
    orr_engine_destroy(trial->engine);
    orr_text_free(&trial->output);
}

static void assert_sound(const Trial *trial) {
    OrrError err;
    if (!check_invariants(trial->engine, &err))
        fail_msg("%s, allocation %zu: %s\n%s", trial->name, trial->nth, err.message,
                 orr_text_string(&trial->output));
}

/* It sets the scene up with no snapshot to fall back on, which would hide any damage. Returns
 * whether the nth allocation was reached. */
static bool play(Trial *trial, size_t nth) {
    OrrSimulation *sim = trial->engine->simulation;
    OrrError err;
    orr_text_clear(&trial->output);
    orr_scripts_fail_allocation(sim->scripts, nth);
    orr_simulation_set_up(sim, &err);
    assert_sound(trial);
    for (int frame = 0; frame < FRAMES; frame++) {
        orr_simulation_step(sim, &(OrrFrameInput){.dt = 0.1, .width = 64, .height = 64});
        assert_sound(trial);
    }
    bool was_reached = nth && sim->scripts->guard.fail_countdown == 0;
    orr_scripts_fail_allocation(sim->scripts, 0);
    orr_text_printf(&trial->output, "%u entities", sim->world->state->entity_count);
    return was_reached;
}

/* Returns how many allocations it failed. After each, the scene must do what it did at first. */
static size_t fail_each_allocation(Trial *trial, const char *scene, const char *expected) {
    OrrError err;
    assert_true(orr_simulation_open(trial->engine->simulation, scene, &err));
    trial->nth = 0;
    play(trial, 0);
    char *first = orr_strdup(orr_text_string(&trial->output));
    if (expected)
        assert_string_equal(first, expected);
    while (play(trial, ++trial->nth)) {
        play(trial, 0);
        const char *now = orr_text_string(&trial->output);
        if (strcmp(now, first) != 0)
            fail_msg("%s, after allocation %zu, gives\n%s\nand not\n%s", trial->name, trial->nth,
                     now, first);
    }
    free(first);
    return trial->nth - 1;
}

static size_t try_example(Trial *trial, const char *name, const char *example) {
    if (!example)
        return 0;
    char path[40]; /* Each has a file of its own, since a file is read once. */
    snprintf(path, sizeof path, "example%zu.lua", trial->examples++);
    put_file(path, example);
    trial->name = name;
    return fail_each_allocation(trial, path, NULL);
}

static void every_example_survives_each_failed_allocation(ORR_UNUSED void **state) {
    Trial trial = {0};
    start_engine(&trial);
    const OrrRegistry *registry = &trial.engine->simulation->registry;
    size_t failed = 0;
    for (size_t i = 0; i < registry->items.count; i++) {
        const OrrItem *item = &registry->items.items[i];
        failed += try_example(&trial, item->name, item->example);
        for (size_t j = 0; item->kind == ORR_KIND_TYPE && j < item->type->method_count; j++)
            failed += try_example(&trial, item->name, item->type->methods[j]->example);
    }
    print_message("%zu allocations failed\n", failed);
    assert_true(failed > registry->items.count);
    end_trial(&trial);
}

/* `body` runs in set-up and again in a frame, under pcall, so that the scene outlives a failure. */
static void try_scenario(const char *body, const char *expected) {
    Trial trial = {.name = "the scenario"};
    OrrText scene = {0};
    orr_text_printf(&scene,
                    "local function body()\n%s\nend\npcall(body)\n"
                    "function Update() if GetFrame() == 1 then pcall(body) end end\n",
                    body);
    put_file("main.lua", scene.data);
    orr_text_free(&scene);
    start_engine(&trial);
    size_t failed = fail_each_allocation(&trial, "main.lua", expected);
    print_message("%zu allocations failed\n", failed);
    assert_true(failed > 20);
    end_trial(&trial);
}

static void attaching_with_properties_survives(ORR_UNUSED void **state) {
    put_file("ship.lua", "Properties = { speed = { default = 1, min = 0, max = 9 }, name = 'x',\n"
                         "  tint = { type = 'color', default = '#ff0000' }, at = Vec3(1, 2, 3) }\n"
                         "function Init(self) self.log = { self.name .. self.speed } end\n"
                         "function Update(self) self.log[#self.log + 1] = self.at * 2 end\n"
                         "function Report(self, a, b) return self.log[1] .. a .. b end");
    try_scenario("local ship = CreateCube('ship')\n"
                 "AttachScript(ship, 'ship.lua', { speed = 2, name = 'n' })\n"
                 "print(Send(ship, 'Report', '-', GetFrame()))",
                 "n2-0\nn2-1\n2 entities");
}

static void timers_and_tasks_survive(ORR_UNUSED void **state) {
    put_file("clock.lua", "function Init(self)\n"
                          "  local t; t = Every(0.1, function() print('tick') t:Cancel() end)\n"
                          "  StartTask(function()\n"
                          "    local kept = { StartTask(function() Wait(0) end) }\n"
                          "    Wait(0.2) print('woke ' .. #kept) Destroy(self.entity)\n"
                          "  end)\n"
                          "end");
    try_scenario("AttachScript(CreateEntity(), 'clock.lua')\n"
                 "After(0.05, function() StartTask(function() Wait(9) end) end)",
                 "tick\nwoke 1\ntick\nwoke 1\n0 entities");
}

static void
a_coroutine_that_died_making_a_closure_or_a_thread_is_harmless(ORR_UNUSED void **state) {
    try_scenario("kept = coroutine.create(function(a, b)\n"
                 "  print(coroutine.wrap(function() return a + b end)())\n"
                 "end)\n"
                 "coroutine.resume(kept, 1, 2)",
                 "3\n3\n0 entities");
}

static void a_task_that_is_nested_too_deeply_survives(ORR_UNUSED void **state) {
    try_scenario(
        "local function deeper() StartTask(deeper) end\nif GetFrame() > 0 then deeper() end", NULL);
}

static void requiring_survives(ORR_UNUSED void **state) {
    put_file("outer.lua", "return { word = require('deep.inner').word .. '!' }");
    put_file("deep/inner.lua", "return { word = ('ab'):rep(2) }");
    try_scenario("print(require('outer').word)", "abab!\nabab!\n0 entities");
}

static void destroying_and_detaching_survive(ORR_UNUSED void **state) {
    put_file("part.lua", "function Init(self) Every(1, print) end\n"
                         "function OnDestroy(self)\n"
                         "  print(GetName(self.entity) .. '.') CreateEntity()\n"
                         "end");
    put_file("quiet.lua", "return setmetatable({}, { __index = {} })");
    try_scenario("local a, b, c = CreateCube('a'), CreateCube('b'), CreateCube('c')\n"
                 "b:SetParent(a)\n"
                 "for _, e in ipairs{ a, b, c } do\n"
                 "  e:AttachScript('quiet.lua') e:AttachScript('part.lua')\n"
                 "end\n"
                 "c:DetachScript('part') Destroy(a)",
                 "c.\na.\nb.\nc.\na.\nb.\n8 entities");
}

static void textures_meshes_and_data_survive(ORR_UNUSED void **state) {
    put_file("level.json", "{\"points\": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], \"name\": \"roof\"}");
    try_scenario("local level = ReadJSON('level.json')\n"
                 "local roof = CreateMesh{ positions = level.points, name = level.name,\n"
                 "                         colors = { '#ff0000', { 0, 1, 0 }, Color(0, 0, 1) } }\n"
                 "roof:SetTexture(CreateTexture(2, 2, function(x, y) return { x, y, 0 } end))\n"
                 "DrawText(ReadText('level.json'), 0, 0, { size = 9 })\n"
                 "print(roof:GetName(), roof.Material.colorMap.width, #FindAll('roof'))",
                 "roof\t2\t1\nroof\t2\t2\n2 entities");
}

static void failing_scripts_survive(ORR_UNUSED void **state) {
    put_file("bad.lua", "function Init(self)\n"
                        "  StartTask(function() SetColour(self.entity) end)\n"
                        "end\n"
                        "function OnDestroy() error({}) end");
    put_file("broken.lua", "function Init(");
    try_scenario("local cube = CreateCube()\n"
                 "cube:AttachScript('bad.lua') cube:AttachScript('broken.lua')\n"
                 "pcall(SetColor, cube, 'red') Destroy(cube)",
                 NULL);
}

static void spawning_survives(ORR_UNUSED void **state) {
    put_file("aim.lua", "Properties = { at = { type = 'entity' }, size = 1 }\n"
                        "function Init(self) print(GetName(self.at), self.size) end");
    put_file("base.template.json", "{\"children\": [{\"name\": \"tip\"}]}");
    put_file("gun.template.json",
             "{\"extends\": \"base\", \"children\": [{\"template\": \"base\"}],"
             "\"scripts\": {\"aim\": {\"at\": \"tip\", \"size\": 2}}}");
    put_file("main.scene.json", "{\"entities\": [{\"name\": \"a\", \"template\": \"gun\"}],"
                                "\"overrides\": {\"a/#1\": {\"removed\": true},"
                                "\"a/tip\": {\"aim.lua\": {\"at\": \"a\"}}}}");
    try_scenario("Spawn('gun')", "tip\t2\ntip\t2\na\t1\ntip\t2\n10 entities");
}

static void put_version(const char *word) {
    char text[512];
    snprintf(text, sizeof text,
             "local ticks = 0\nlocal ship = CreateCube('ship')\nship:AttachScript('ship.lua')\n"
             "Every(0.1, function() ticks = ticks + 1 end)\n"
             "function Update() print('%s', ticks, Send(ship, 'Report')) end",
             word);
    put_file("main.lua", text);
    snprintf(text, sizeof text,
             "function Init(self) self.age, self.flag = 0, { '%s' } end\n"
             "function Update(self) self.age = self.age + 1 end\n"
             "function Report(self) return self.flag[1] .. self.age end",
             word);
    put_file("ship.lua", text);
}

static void a_reload_is_all_or_nothing_at_each_failed_allocation(ORR_UNUSED void **state) {
    Trial trial = {.name = "the reload"};
    OrrError err;
    start_engine(&trial);
    OrrSimulation *sim = trial.engine->simulation;
    put_version("old");
    assert_true(orr_engine_load(trial.engine, "main.lua", &err));
    assert_true(orr_engine_step(trial.engine, 0.1, &err));
    OrrSavedState before = orr_simulation_save(sim, NULL);
    put_version("new");
    for (bool was_reached = true; was_reached;) {
        orr_scripts_fail_allocation(sim->scripts, ++trial.nth);
        bool is_taken = orr_engine_reload(trial.engine, &err);
        was_reached = sim->scripts->guard.fail_countdown == 0;
        orr_scripts_fail_allocation(sim->scripts, 0);
        assert_true(is_taken || was_reached);
        assert_sound(&trial);
        orr_text_clear(&trial.output);
        assert_true(orr_engine_step(trial.engine, 0.1, &err));
        assert_string_equal(orr_text_string(&trial.output),
                            is_taken ? "new\t2\tnew1\n" : "old\t2\told1\n");
        orr_simulation_restore(sim, &before);
    }
    print_message("%zu allocations failed\n", trial.nth - 1);
    assert_true(trial.nth > 20);
    orr_saved_state_free(&before);
    end_trial(&trial);
}

/* Calls `make` until it is refused, and checks that the scene can go on. */
static void assert_limit(const char *make, const char *unmake, const char *expected) {
    Trial trial = {.name = make};
    OrrText scene = {0};
    OrrError err;
    orr_text_printf(&scene,
                    "local count, last = 0, nil\n"
                    "local _, why = pcall(function()\n"
                    "  while true do last = %s; count = count + 1 end\n"
                    "end)\n"
                    "print(count, why)\n"
                    "function Update() %s; print(%s ~= nil) end",
                    make, unmake, make);
    put_file("main.lua", scene.data);
    orr_text_free(&scene);
    start_engine(&trial);
    assert_true(orr_engine_load(trial.engine, "main.lua", &err));
    assert_true(orr_engine_step(trial.engine, 0.1, &err));
    assert_string_equal(orr_text_string(&trial.output), expected);
    end_trial(&trial);
}

static void the_entity_limit_refuses_cleanly(ORR_UNUSED void **state) {
    assert_limit(
        "CreateEntity()", "Destroy(last)",
        "4000000\tmain.lua:3: CreateEntity: the scene is at its limit of 4000000 entities\n"
        "true\n");
}

static void the_timer_limit_refuses_cleanly(ORR_UNUSED void **state) {
    assert_limit("After(9, print)", "last:Cancel()",
                 "2000000\tmain.lua:3: After: the scene is at its limit of 2000000 timers and "
                 "tasks\ntrue\n");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH_FOLDER(attaching_with_properties_survives),
        IN_SCRATCH_FOLDER(timers_and_tasks_survive),
        IN_SCRATCH_FOLDER(a_coroutine_that_died_making_a_closure_or_a_thread_is_harmless),
        IN_SCRATCH_FOLDER(a_task_that_is_nested_too_deeply_survives),
        IN_SCRATCH_FOLDER(requiring_survives),
        IN_SCRATCH_FOLDER(destroying_and_detaching_survive),
        IN_SCRATCH_FOLDER(textures_meshes_and_data_survive),
        IN_SCRATCH_FOLDER(spawning_survives),
        IN_SCRATCH_FOLDER(failing_scripts_survive),
        IN_SCRATCH_FOLDER(a_reload_is_all_or_nothing_at_each_failed_allocation),
        IN_SCRATCH_FOLDER(every_example_survives_each_failed_allocation),
        IN_SCRATCH_FOLDER(the_entity_limit_refuses_cleanly),
        IN_SCRATCH_FOLDER(the_timer_limit_refuses_cleanly),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
