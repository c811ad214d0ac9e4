#include "runtime/simulation/systems.h"
#include "core/hash.h"
#include "features/features.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STATE, MEMBERS, GENERATIONS, ARENA_COUNT };

/* The start of the STATE arena. The system's own follows. */
typedef struct Clock {
    _Alignas(16) double remainder; /* Of a fixed step, from -1 to 0: it is that far ahead. */
} Clock;

typedef struct OrrRunningSystem {
    const OrrFeature *feature;
    const OrrSystem *system;
    OrrSystemContext context;
    /* The entities that it has been told of, and by index the generation of each. */
    OrrArena arenas[ARENA_COUNT];
    uint64_t pool_revision; /* When it was last told. */
} OrrRunningSystem;

#define EACH(running, systems)                                                                     \
    for (OrrRunningSystem **at = (systems)->list.items, *(running);                                \
         at < (systems)->list.items + (systems)->list.count && ((running) = *at); at++)

static void add_feature(OrrSystems *systems, OrrRegistry *registry, const OrrFeature *feature) {
    static const OrrSystem idle = {0};
    OrrRunningSystem *running = orr_alloc(1, sizeof *running);
    running->feature = feature;
    running->system = feature->system ? feature->system : &idle;
    orr_registry_add(registry, feature->module, &running->context);
    size_t place = systems->list.count;
    ORR_PUSH(systems->list, running);
    for (; place && systems->list.items[place - 1]->system->order > running->system->order; place--)
        systems->list.items[place] = systems->list.items[place - 1];
    systems->list.items[place] = running;
}

void orr_systems_register(OrrSystems *systems, OrrRegistry *registry,
                          const OrrFeature *const *more) {
    for (const OrrFeature *const *own = orr_features; *own; own++)
        add_feature(systems, registry, *own);
    for (; more && *more; more++)
        add_feature(systems, registry, *more);
}

static bool has_hooks(const OrrSystem *system) {
    return system->on_add || system->on_remove;
}

static bool start(OrrRunningSystem *running, OrrError *err) {
    const OrrSystem *system = running->system;
    OrrSystemContext *context = &running->context;
    size_t indices = orr_arena_scale((size_t)1 << ORR_INDEX_BITS);
    for (const OrrAssetKind *const *kind = running->feature->asset_kinds; kind && *kind; kind++)
        orr_assets_add_kind(context->assets, *kind);
    context->cache = orr_alloc(1, system->cache_size + 1);
    if (system->component)
        context->component = orr_component_id(context->world, system->component);
    else if (has_hooks(system))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "a system has on_add or on_remove, but no component");
    if (has_hooks(system))
        context->world->pools[context->component].announced = &running->arenas[GENERATIONS];
    if (system->rate || system->state_size) {
        OrrArena *state = &running->arenas[STATE];
        if (!orr_arena_init(state, sizeof(Clock) + system->state_size, err))
            return false;
        if (!orr_arena_resize(state, sizeof(Clock) + system->state_size))
            return ORR_FAIL(err, ORR_ERROR_LIMIT, "the system is out of memory");
        context->state = state->base + sizeof(Clock);
    }
    return (!system->heap_size ||
            orr_heap_init(&context->heap, orr_arena_scale(system->heap_size), err)) &&
           (!has_hooks(system) ||
            (orr_arena_init(&running->arenas[MEMBERS], indices * sizeof(OrrEntity), err) &&
             orr_arena_init(&running->arenas[GENERATIONS], indices * sizeof(uint32_t), err)));
}

bool orr_systems_start(OrrSystems *systems, OrrSystemContext shared, OrrError *err) {
    EACH(running, systems) {
        running->context = shared;
        if (!start(running, err))
            return false;
    }
    return true;
}

void orr_systems_list_arenas(OrrSystems *systems, OrrArenaList *list) {
    EACH(running, systems) {
        for (int i = 0; i < ARENA_COUNT; i++)
            if (running->arenas[i].base)
                orr_arena_list_add(list, &running->arenas[i]);
        if (running->system->heap_size)
            orr_heap_list_arenas(&running->context.heap, list);
    }
}

void orr_systems_free(OrrSystems *systems) {
    EACH(running, systems) {
        if (running->context.cache && running->system->free_cache)
            running->system->free_cache(&running->context);
        for (int i = 0; i < ARENA_COUNT; i++)
            orr_arena_free(&running->arenas[i]);
        orr_heap_destroy(&running->context.heap);
        free(running->context.cache);
        free(running);
    }
    free((void *)systems->list.items);
    free(systems->sprites.items);
}

void orr_systems_reset(OrrSystems *systems) {
    EACH(running, systems) {
        if (running->context.state)
            memset(running->arenas[STATE].base, 0, running->arenas[STATE].used);
        if (running->system->heap_size)
            orr_heap_reset(&running->context.heap);
        orr_arena_reset(&running->arenas[MEMBERS]);
        orr_arena_reset(&running->arenas[GENERATIONS]);
    }
    orr_systems_note_restore(systems);
}

void orr_systems_note_restore(OrrSystems *systems) {
    EACH(running, systems) {
        if (running->system->on_restore)
            running->system->on_restore(&running->context);
    }
}

/* By comparing, in orders that are part of the simulation, so a replay makes the same calls. */
static void call_hooks(OrrRunningSystem *running) {
    OrrSystemContext *context = &running->context;
    const OrrWorld *world = context->world;
    OrrEntity *members = (OrrEntity *)running->arenas[MEMBERS].base;
    uint32_t *generations = (uint32_t *)running->arenas[GENERATIONS].base;
    size_t kept = 0;
    running->pool_revision = world->pools[context->component].revision;
    for (size_t i = 0; i < running->arenas[MEMBERS].used / sizeof *members; i++) {
        OrrEntity entity = members[i];
        if (generations[entity.index] == entity.generation) {
            members[kept++] = entity;
            continue;
        }
        if (running->system->on_remove)
            running->system->on_remove(context, entity);
    }
    orr_arena_resize(&running->arenas[MEMBERS], kept * sizeof *members);
    for (OrrSystemCursor at = {0}; orr_system_next(context, &at);) {
        OrrEntity entity = at.entity;
        if (!orr_arena_fit(&running->arenas[GENERATIONS],
                           (entity.index + 1) * sizeof *generations) ||
            generations[entity.index] == entity.generation ||
            !orr_arena_resize(&running->arenas[MEMBERS], (kept + 1) * sizeof *members))
            continue;
        generations[entity.index] = entity.generation;
        members[kept++] = entity;
        if (running->system->on_add)
            running->system->on_add(context, entity);
    }
}

static void take_fixed_steps(OrrRunningSystem *running, double dt) {
    const OrrSystem *system = running->system;
    Clock *clock = (Clock *)running->arenas[STATE].base;
    double rate = system->rate(&running->context), due = clock->remainder + dt * rate;
    if (!(rate > 0 && isfinite(due)) ||
        (system->prepare && !system->prepare(&running->context, dt)))
        return;
    double count = ceil(due - 1e-6); /* Or a frame of just one step might round to two. */
    clock->remainder = due - count;
    for (int i = 0; system->step && i < ORR_MIN(count, ORR_MAX_FIXED_STEPS); i++) {
        running->context.time_left = (due - i) / rate;
        system->step(&running->context, 1 / rate);
    }
    if (system->interpolate)
        system->interpolate(&running->context, (float)fmin(1 + clock->remainder, 1));
}

void orr_systems_run(OrrSystems *systems, OrrPhase phase, double dt) {
    EACH(running, systems) {
        const OrrSystem *system = running->system;
        OrrSystemContext *context = &running->context;
        if (system->phase != phase)
            continue;
        while (has_hooks(system) && /* A hook may itself add or remove. */
               running->pool_revision != context->world->pools[context->component].revision)
            call_hooks(running);
        if (system->component && !system->runs_without_component &&
            !orr_component_list(context->world, context->component).count)
            continue;
        if (system->rate)
            take_fixed_steps(running, dt);
        else if (system->step)
            system->step(context, dt);
    }
}

uint64_t orr_systems_hash(const OrrSystems *systems, uint64_t hash) {
    EACH(running, systems) {
        if (running->system->rate)
            hash = orr_hash_bytes(hash, running->arenas[STATE].base, sizeof(double));
        if (running->system->hash)
            hash = orr_hash_mix(hash, running->system->hash(&running->context));
    }
    return hash;
}

void orr_systems_derive(void *user, OrrWorld *world) {
    const OrrSystems *systems = user;
    EACH(running, systems) {
        if (running->system->derive)
            running->system->derive(&running->context, world);
    }
}

bool orr_systems_cast_ray(void *user, OrrCall *call, const OrrColliderRay *ray, OrrHit *out,
                          OrrError *err) {
    const OrrSystems *systems = user;
    EACH(running, systems) {
        if (running->system->cast_ray &&
            !running->system->cast_ray(&running->context, call, ray, out, err))
            return false;
    }
    return true;
}

const OrrSpriteLists *orr_systems_list_sprites(OrrSystems *systems) {
    systems->sprites.count = 0;
    EACH(running, systems) {
        if (running->system->list_sprites)
            running->system->list_sprites(&running->context, &systems->sprites);
    }
    return &systems->sprites;
}

void orr_systems_list_voices(OrrSystems *systems, OrrSoundscape *out) {
    out->voices.count = 0;
    EACH(running, systems) {
        if (running->system->list_voices)
            running->system->list_voices(&running->context, out);
    }
}
