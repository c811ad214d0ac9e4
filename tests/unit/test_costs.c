/* Whom a frame's time is charged to. How long things take is not asserted, beyond that a sleep
 * lasts at least as long as it was asked to. */
#include "host_fixture.h"
#include "platform/clock.h"
#include "runtime/engine.h"
#include "script/profiler.h"

#define NAP 0.002

static bool nap(ORR_UNUSED OrrCall *call, ORR_UNUSED const OrrValue *args,
                ORR_UNUSED OrrError *err) {
    orr_clock_sleep(NAP);
    return true;
}

static const OrrFunction nap_function = {.name = "Nap", .call = nap};
static const OrrModule module = {.group = "Test",
                                 .functions = (const OrrFunction *const[]){&nap_function, NULL}};

static Host *start_napping(void **state) {
    Host *host =
        start(state, (OrrEngineDesc){.modules = (const OrrModule *const[]){&module, NULL}});
    write_file("part.lua", "function Init(self) StartTask(function() Wait(0) Nap() end) end\n"
                           "function LateUpdate(self) Nap() end\n"
                           "function Poke(self) Nap() end");
    load(host, "for i = 1, 3 do e = CreateEntity() AttachScript(e, 'part.lua') end\n"
               "function Update() Send(e, 'Poke') end");
    return host;
}

static const OrrFileCost *cost_of(const Host *host, const OrrCosts *costs, const char *name) {
    for (size_t i = 0; i < costs->files.count; i++)
        if (!strcmp(orr_assets_name(host->engine->simulation->assets, costs->files.items[i].file),
                    name))
            return &costs->files.items[i];
    fail_msg("%s has no cost", name);
    return NULL;
}

static void each_file_is_charged_for_its_own_calls_and_tasks(void **state) {
    Host *host = start_napping(state);
    OrrCosts costs = {0};
    orr_scripts_measure(host->engine->simulation->scripts, &costs);
    double before = orr_clock_now();
    step(host, 0.1);
    step(host, 0.1);
    double taken = orr_clock_now() - before;
    orr_costs_count_instances(&costs, host->engine->simulation->scripts);

    const OrrFileCost *part = cost_of(host, &costs, "part.lua");
    const OrrFileCost *scene = cost_of(host, &costs, "main.lua");
    assert_true(costs.frames == 2 && part->instances == 3 && scene->instances == 1);
    assert_true(part->seconds[ORR_COST_LATE_UPDATE] >= 6 * NAP);
    assert_true(part->seconds[ORR_COST_TIMERS] >= 3 * NAP);
    assert_true(part->seconds[ORR_COST_UPDATE] >= 2 * NAP);
    assert_true(scene->seconds[ORR_COST_UPDATE] > 0 && scene->seconds[ORR_COST_TIMERS] == 0);
    for (int i = 0; i < ORR_COST_PART_COUNT; i++)
        taken -= part->seconds[i] + scene->seconds[i];
    assert_true(taken >= 0); /* Nothing was counted twice. */
    orr_costs_free(&costs);
}

static void only_frames_are_measured_and_only_while_asked(void **state) {
    Host *host = start_napping(state);
    OrrCosts costs = {0};
    orr_scripts_measure(host->engine->simulation->scripts, &costs);
    step(host, 0.1);
    orr_costs_clear(&costs);
    assert_done(host, orr_engine_run_line(host->engine, "Update()", 8, &host->err));
    orr_scripts_measure(host->engine->simulation->scripts, NULL);
    step(host, 0.1);
    assert_true(costs.frames == 0 && costs.files.count == 0);
    orr_costs_free(&costs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(each_file_is_charged_for_its_own_calls_and_tasks),
        HOST_TEST(only_frames_are_measured_and_only_while_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
