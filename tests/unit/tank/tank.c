/* A whole feature, which the engine knows nothing of: tanks that fill at the rate in a .flow file.
 */
#include "api/feature.h"
#include "scene/components/editor_hints.h"
#include "script/calls.h"

#include <stdlib.h>

static bool decode_flow(OrrAsset *asset, OrrBytes *file, ORR_UNUSED size_t room, OrrError *err) {
    char *end;
    float *rate = asset->data = orr_alloc(1, asset->size = sizeof *rate);
    *rate = strtof((const char *)file->data, &end);
    return end != (const char *)file->data || ORR_FAIL(err, ORR_ERROR_FORMAT, "it is no number");
}

static const OrrAssetKind flow_kind = {"flow", (const char *const[]){".flow", NULL},
                                       .decode = decode_flow, .free_data = free};

typedef struct Tank {
    OrrAssetId flow;
    float level, capacity;
} Tank;

static const OrrField fields[] = {
    {"flow", "Litres a second.", ORR_TYPE_ASSET, ORR_FIELD_NULLABLE, .offset = offsetof(Tank, flow),
     .asset_kind = &flow_kind},
    {"level", "Litres.", ORR_TYPE_FLOAT, .offset = offsetof(Tank, level)},
    {"capacity", "Litres.", ORR_TYPE_FLOAT, .offset = offsetof(Tank, capacity)},
};

static const OrrComponentType tank_type = {"Tank",
                                           .size = sizeof(Tank),
                                           .defaults = &(const Tank){.capacity = 100},
                                           .fields = fields,
                                           .field_count = ORR_COUNT(fields),
                                           .editor_hints =
                                               &(const OrrEditorHints){.label = "tank"}};

typedef struct State {
    int64_t steps, added, removed;
    float share;
} State;

typedef struct Cache {
    int64_t restores, overflows;
} Cache;

static void count_overflow(const OrrSideEffect *effect) {
    ((Cache *)effect->user)->overflows++;
}

static void step(OrrSystemContext *context, double dt) {
    ((State *)context->state)->steps++;
    for (OrrSystemCursor at = {0}; orr_system_next(context, &at);) {
        Tank *tank = orr_component_edit(context->world, at.entity, context->component);
        const OrrAsset *flow = orr_assets_get(context->assets, tank->flow);
        if (flow && (tank->level += *(const float *)flow->data * (float)dt) > tank->capacity) {
            tank->level = 0;
            orr_side_effects_post(
                context->side_effects,
                (OrrSideEffect){ORR_SIDE_EFFECT_ACTION, count_overflow, .user = context->cache});
        }
    }
}

static double rate(ORR_UNUSED const OrrSystemContext *context) {
    return 8;
}

static void interpolate(OrrSystemContext *context, float share) {
    ((State *)context->state)->share = share;
}

static void on_add(OrrSystemContext *context, ORR_UNUSED OrrEntity entity) {
    ((State *)context->state)->added++;
}

static void on_remove(OrrSystemContext *context, ORR_UNUSED OrrEntity entity) {
    ((State *)context->state)->removed++;
}

static uint64_t hash(const OrrSystemContext *context) {
    return (uint64_t)((const State *)context->state)->added;
}

static void on_restore(OrrSystemContext *context) {
    ((Cache *)context->cache)->restores++;
}

ORR_BINDING(get_counts) {
    const OrrSystemContext *context = call->user;
    const State *state = context->state;
    const Cache *cache = context->cache;
    double counts[] = {(double)state->steps,     state->share,
                       (double)state->added,     (double)state->removed,
                       (double)cache->overflows, (double)cache->restores};
    call->results[0].f64 = counts[args[0].choice];
    return true;
}

static const OrrChoice counts[] = {{.name = "steps"},     {.name = "share"},
                                   {.name = "added"},     {.name = "removed"},
                                   {.name = "overflows"}, {.name = "restores"}};
static const OrrEnum count_enum = {"TankCount", .values = counts, .value_count = ORR_COUNT(counts)};
static const OrrFunction count = {
    "Tanks", .call = get_counts,
    .params = {{"what", .type = ORR_TYPE_ENUM, .choices = &count_enum}},
    .results = {{"count", .type = ORR_TYPE_DOUBLE}}};

ORR_BINDING(nap) {
    return orr_call_wait(call, args[0].f32, err);
}

static const OrrFunction nap_function = {"Nap", .call = nap,
                                         .params = {{"seconds", .type = ORR_TYPE_FLOAT}}};

const OrrFeature orr_tank_feature = {
    .module = &(const OrrModule){.functions = ORR_LIST_OF(OrrFunction, &count, &nap_function),
                                 .components = ORR_LIST_OF(OrrComponentType, &tank_type)},
    .system = &(const OrrSystem){.step = step,
                                 .rate = rate,
                                 .interpolate = interpolate,
                                 .component = &tank_type,
                                 .on_add = on_add,
                                 .on_remove = on_remove,
                                 .state_size = sizeof(State),
                                 .cache_size = sizeof(Cache),
                                 .hash = hash,
                                 .on_restore = on_restore},
    .asset_kinds = ORR_LIST_OF(OrrAssetKind, &flow_kind),
};
