#include "script/profiler.h"
#include "platform/clock.h"
#include "script/vm/stage_state.h"

#include <stdlib.h>

static OrrFileCost *cost_of(OrrCosts *costs, OrrAssetId file) {
    while (costs->places.count <= file)
        ORR_PUSH(costs->places, 0);
    if (!costs->places.items[file]) {
        ORR_PUSH(costs->files, (OrrFileCost){.file = file});
        costs->places.items[file] = (uint32_t)costs->files.count;
    }
    return &costs->files.items[costs->places.items[file] - 1];
}

OrrAssetId orr_costs_switch(OrrCosts *costs, OrrAssetId file) {
    if (!costs || costs->running == file)
        return file;
    OrrAssetId before = costs->running;
    double now = orr_clock_now();
    if (before)
        cost_of(costs, before)->seconds[costs->part] += now - costs->since;
    costs->running = file;
    costs->since = now;
    return before;
}

void orr_costs_begin_part(OrrScripts *scripts, OrrCostPart part) {
    OrrCosts *costs = scripts->wanted_costs;
    orr_costs_switch(scripts->costs, 0);
    scripts->costs = part == ORR_COST_PART_COUNT ? NULL : costs;
    if (scripts->costs)
        costs->part = part;
    else if (costs)
        costs->frames++;
}

void orr_scripts_measure(OrrScripts *scripts, OrrCosts *costs) {
    scripts->wanted_costs = costs;
}

void orr_costs_count_instances(OrrCosts *costs, const OrrScripts *scripts) {
    const OrrStage *stage = orr_stage(scripts);
    for (size_t i = 0; i < costs->files.count; i++)
        costs->files.items[i].instances = 0;
    if (stage->scene)
        cost_of(costs, stage->scene)->instances = 1;
    for (size_t number = 1; number < stage->instances.count; number++)
        if (stage->instances.items[number].state != ORR_INSTANCE_GONE)
            cost_of(costs, stage->instances.items[number].actor.file)->instances++;
}

void orr_costs_clear(OrrCosts *costs) {
    costs->files.count = costs->places.count = costs->frames = 0;
}

void orr_costs_free(OrrCosts *costs) {
    free(costs->files.items);
    free(costs->places.items);
    *costs = (OrrCosts){0};
}
