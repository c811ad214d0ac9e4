/* The Particles component, and the system that keeps an emitter for each. An emitter outlives its
 * entity until its last particle dies. */
#include "api/feature.h"
#include "core/hash.h"
#include "features/particles/emitter.h"
#include "scene/components/editor_hints.h"
#include "script/scripts.h"
#include "world/transform.h"

/* Seconds for which a client that has just come to see an emitter still gets its bursts. */
#define RECENT 0.5F
#define LONGEST_AFTERLIFE 10 /* Seconds. */

/* An auxiliary component, by which a server tells clients of Emit. Both are counts of particles. */
typedef struct Bursts {
    int32_t total, recent;
    bool is_stand_in; /* Its entity is there only to tell of one that has been destroyed. */
} Bursts;

typedef struct State {
    ORR_ARRAY(OrrEmitter) emitters;
    ORR_ARRAY(uint32_t)
    places; /* By entity. It means nothing unless that emitter is the entity's. */
    size_t living;
    uint64_t emitters_made;
    uint32_t clear_count; /* As in OrrFrameState, when it last looked. */
} State;

#define NUMBER(field_name, member, least, most, field_unit, text)                                  \
    ORR_MEMBER(OrrParticles, member, field_name, FLOAT, text, ORR_RANGE(least, most),              \
               .unit = (field_unit))

static void get_count(OrrOwner owner, OrrValue *out) {
    out->integer = ((const OrrParticles *)owner.data)->count;
}

static const OrrField fields[] = {
    NUMBER("rate", rate, 0, 1e7, "a second", "How many it gives off by itself."),
    NUMBER("lifetime", lifetime, 0.001, 1e6, "s", "How long each lives."),
    NUMBER("speed", speed, -1e6, 1e6, "m/s",
           "At birth, along the entity's +Y. The wider the spread, the more of them are slower."),
    NUMBER("spread", spread, 0, 180, "degrees", "How far from +Y they may go. 180 is every way."),
    ORR_MEMBER(OrrParticles, area, "area", VEC3,
               "The size of the box in which they are born, as for rain.",
               .flags = ORR_FIELD_UNIFORM, .unit = "m"),
    ORR_MEMBER(OrrParticles, gravity, "gravity", VEC3,
               "In the world. One number is that much downwards.",
               .flags = ORR_FIELD_UNIFORM | ORR_FIELD_DOWNWARD, .unit = "m/s²"),
    NUMBER("drag", drag, 0, 1e4, "a second", "How quickly the air slows them."),
    NUMBER("size", look.sizes[0], 0, 1e6, "m", "Across each, at birth."),
    NUMBER("endSize", look.sizes[1], 0, 1e6, "m", "And at death."),
    ORR_MEMBER(OrrParticles, look.colors[0], "color", COLOR, "At birth. They are not lit."),
    ORR_MEMBER(OrrParticles, look.colors[1], "endColor", COLOR,
               "At death. With no alpha, they fade away."),
    ORR_MEMBER(OrrParticles, look.texture, "texture", TEXTURE,
               "Multiplies the colour. Nil: each is a soft disc.", .flags = ORR_FIELD_NULLABLE),
    ORR_MEMBER(OrrParticles, look.is_additive, "additive", BOOL,
               "They add light, as fire does. Otherwise they cover what is behind, as smoke does."),
    ORR_MEMBER(OrrParticles, is_visible, "visible", BOOL, "Whether they are drawn."),
    ORR_FIELD("count", INT, "How many are alive.", .get = get_count),
};

static const OrrComponentType particles_type = {
    .name = "Particles",
    .doc = "Gives off particles. They stay where they are in the world when the entity moves, and "
           "live on for up to 10 s if it is destroyed, unless its level goes too.",
    .example = "local smoke = AddComponent(CreateCone(), \"Particles\")\n"
               "smoke.rate, smoke.lifetime, smoke.speed, smoke.spread = 30, 3, 1, 15\n"
               "smoke.gravity, smoke.size, smoke.endSize = -0.5, 0.2, 1\n"
               "smoke.color, smoke.endColor = \"#5558\", \"#9990\"",
    .see = "Emit",
    .size = sizeof(OrrParticles),
    .defaults = &(
        const OrrParticles){.lifetime = 1,
                            .speed = 6,
                            .spread = 110,
                            .gravity = {0, -9.81F, 0},
                            .drag = 2,
                            .is_visible = true,
                            .look = {{0.08F, 0.02F}, {{1, 0.82F, 0.25F, 1}, {1, 0.15F, 0, 0.1F}}}},
    ORR_FIELDS(fields),
    .editor_hints = &(const OrrEditorHints){"particles", .position = {0, 1, 0}},
};

static const OrrField burst_fields[] = {
    {.name = "total", .type = ORR_TYPE_INT, .offset = offsetof(Bursts, total)},
    {.name = "recent", .type = ORR_TYPE_INT, .offset = offsetof(Bursts, recent)},
};

static const OrrComponentType bursts_type = {
    .name = "ParticleBursts",
    .primary = &particles_type,
    .size = sizeof(Bursts),
    .defaults = &(const Bursts){0},
    ORR_FIELDS(burst_fields),
};

static OrrParticleRoom room_of(OrrSystemContext *context) {
    return (OrrParticleRoom){&context->heap, &((State *)context->state)->living};
}

static const OrrParticles *settings_of(const OrrSystemContext *context, OrrEntity entity) {
    return orr_entity_is_alive(context->world, entity)
               ? orr_component_get(context->world, entity, context->component)
               : NULL;
}

static void kill_particles(OrrSystemContext *context, OrrEmitter *emitter) {
    ((State *)context->state)->living -= emitter->particles.count;
    emitter->particles.count = emitter->unsent = 0;
}

static void follow_clear_scene(OrrSystemContext *context) {
    State *state = context->state;
    if (state->clear_count == context->api->frame->clear_count)
        return;
    state->clear_count = context->api->frame->clear_count;
    for (size_t i = 0; i < state->emitters.count; i++)
        if (!settings_of(context, state->emitters.items[i].entity))
            kill_particles(context, &state->emitters.items[i]);
}

/* With the entity's present settings. NULL if memory is short. */
static OrrEmitter *emitter_of(OrrSystemContext *context, OrrWorld *world, OrrEntity entity) {
    State *state = context->state;
    follow_clear_scene(context);
    if (!ORR_HEAP_RESERVE(&context->heap, state->places, entity.index + 1) ||
        !ORR_HEAP_RESERVE(&context->heap, state->emitters, state->emitters.count + 1))
        return NULL;
    while (state->places.count <= entity.index)
        state->places.items[state->places.count++] = 0;
    uint32_t *place = &state->places.items[entity.index];
    OrrEmitter *emitters = state->emitters.items;
    if (*place >= state->emitters.count || !orr_entity_equal(emitters[*place].entity, entity)) {
        *place = (uint32_t)state->emitters.count++;
        emitters[*place] = (OrrEmitter){
            entity, .bounds = orr_box_empty, .bursts_seen = -1,
            .random = orr_random_seeded((uint64_t)context->seed, ++state->emitters_made)};
        orr_matrix_column(orr_entity_matrix(world, entity), 3, emitters[*place].origin);
    }
    OrrEmitter *emitter = &emitters[*place];
    emitter->settings = *(const OrrParticles *)orr_component_get(world, entity, context->component);
    emitter->level =
        world == context->world ? orr_scripts_level_of(context->scripts, entity) : ORR_ROOT;
    const OrrAsset *texture = orr_assets_get(context->assets, emitter->settings.look.texture);
    emitter->texture_hash = texture ? texture->hash : 0;
    return emitter;
}

static void note_count(OrrSystemContext *context, OrrWorld *world, const OrrEmitter *emitter) {
    const OrrParticles *settings = orr_component_get(world, emitter->entity, context->component);
    if (settings->count != emitter->particles.count)
        ((OrrParticles *)orr_component_edit(world, emitter->entity, context->component))->count =
            (uint32_t)emitter->particles.count;
}

/* Once its entity has gone, nothing keeps the texture from being freed. */
static OrrAssetId texture_of(const OrrSystemContext *context, const OrrEmitter *emitter) {
    const OrrAsset *texture = orr_assets_get(context->assets, emitter->settings.look.texture);
    return texture && texture->hash == emitter->texture_hash ? emitter->settings.look.texture : 0;
}

static void follow_bursts(OrrSystemContext *context, OrrEmitter *emitter, double dt) {
    OrrWorld *world = context->world;
    OrrComponentId id = orr_component_id(world, &bursts_type);
    const Bursts *bursts = orr_component_or_defaults(world, emitter->entity, id);
    if (!orr_system_runs_on(context, emitter->entity)) {
        int64_t due = emitter->bursts_seen < 0 ? bursts->recent
                                               : (int64_t)bursts->total - emitter->bursts_seen;
        emitter->bursts_seen = bursts->total;
        if (due > 0)
            orr_emitter_burst(emitter, room_of(context), orr_entity_matrix(world, emitter->entity),
                              (size_t)due);
    } else if (bursts->recent && (emitter->since_burst += (float)dt) > RECENT) {
        ((Bursts *)orr_component_edit(world, emitter->entity, id))->recent = 0;
        emitter->since_burst = 0;
        if (bursts->is_stand_in)
            orr_entity_destroy(world, emitter->entity);
    }
}

/* An entity that bursts and is destroyed in one frame could not tell clients of it. */
static void leave_stand_in(OrrSystemContext *context, const OrrEmitter *emitter) {
    OrrWorld *world = context->world;
    OrrParticles settings = emitter->settings;
    OrrEntity entity;
    OrrError ignored;
    float position[3], rotation[4];
    if (!context->api->outbox || world->is_ghost ||
        !orr_all_finite(emitter->burst_place.rows[0], 12) ||
        !orr_entity_create(world, NULL, &entity, &ignored))
        return;
    settings.rate = 0;
    settings.look.texture = texture_of(context, emitter);
    orr_matrix_split(&emitter->burst_place, position, rotation, (float[3]){0});
    orr_entity_set_position(world, entity, position);
    orr_entity_set_quat(world, entity, rotation);
    const Bursts bursts = {(int32_t)emitter->unsent, (int32_t)emitter->unsent, true};
    if (!orr_component_assign(world, entity, context->component, &settings, &ignored) ||
        !orr_component_assign(world, entity, orr_component_id(world, &bursts_type), &bursts,
                              &ignored))
        orr_entity_destroy(world, entity);
}

static void outlive_entity(OrrSystemContext *context, OrrEmitter *emitter) {
    if (emitter->level.index && !orr_entity_is_alive(context->world, emitter->level))
        kill_particles(context, emitter);
    if (emitter->entity.index)
        orr_emitter_hasten(emitter, LONGEST_AFTERLIFE);
    if (emitter->unsent)
        leave_stand_in(context, emitter);
    emitter->entity = (OrrEntity){0};
    emitter->unsent = 0;
}

static void drop_spent(OrrSystemContext *context) {
    State *state = context->state;
    size_t kept = 0;
    for (size_t i = 0; i < state->emitters.count; i++) {
        OrrEmitter *emitter = &state->emitters.items[i];
        if (!emitter->particles.count)
            ORR_HEAP_RELEASE(&context->heap, emitter->particles);
        if (emitter->entity.index)
            state->places.items[emitter->entity.index] = (uint32_t)kept;
        if (emitter->entity.index || emitter->particles.count)
            state->emitters.items[kept++] = *emitter;
    }
    state->emitters.count = kept;
}

static void step(OrrSystemContext *context, double dt) {
    State *state = context->state;
    OrrComponentList list = orr_component_list(context->world, context->component);
    follow_clear_scene(context);
    for (size_t i = 0; i < list.count; i++)
        emitter_of(context, context->world, orr_entity_at(context->world, list.owners[i]));
    for (size_t i = 0; i < state->emitters.count; i++) {
        OrrEmitter *emitter = &state->emitters.items[i];
        orr_emitter_advance(emitter, room_of(context), dt);
        if (!settings_of(context, emitter->entity)) {
            outlive_entity(context, emitter);
            continue;
        }
        emitter->unsent = 0;
        orr_emitter_stream(emitter, room_of(context),
                           orr_entity_matrix(context->world, emitter->entity), dt);
        follow_bursts(context, emitter, dt);
        if (settings_of(context, emitter->entity))
            note_count(context, context->world, emitter);
    }
    drop_spent(context);
}

/* A reload at frame 0 gives off the set-up's bursts anew, and merges no counts. */
static void derive(OrrSystemContext *context, OrrWorld *world) {
    const State *state = context->state;
    if (world != context->world || orr_scripts_clock(context->scripts)->frame > 0)
        return;
    OrrComponentList list = orr_component_list(world, context->component);
    for (size_t i = 0; i < list.count; i++)
        ((OrrParticles *)list.items)[i].count = 0;
    for (size_t i = 0; i < state->emitters.count; i++)
        if (settings_of(context, state->emitters.items[i].entity))
            note_count(context, world, &state->emitters.items[i]);
}

static void list_sprites(const OrrSystemContext *context, OrrSpriteLists *out) {
    const State *state = context->state;
    for (size_t i = 0; i < state->emitters.count; i++) {
        const OrrEmitter *emitter = &state->emitters.items[i];
        const OrrParticles *live = settings_of(context, emitter->entity);
        const OrrParticles *settings = live ? live : &emitter->settings;
        OrrSpriteLook look = settings->look;
        if (!live)
            look.texture = texture_of(context, emitter);
        if (emitter->particles.count && settings->is_visible)
            ORR_PUSH(*out, (OrrSpriteList){emitter->particles.items, emitter->particles.count, look,
                                           emitter->bounds});
    }
}

static uint64_t hash(const OrrSystemContext *context) {
    const State *state = context->state;
    uint64_t sum = 0;
    for (size_t i = 0; i < state->emitters.count; i++) {
        const OrrEmitter *emitter = &state->emitters.items[i];
        sum += orr_hash_bytes(emitter->random.words[0], emitter->particles.items,
                              emitter->particles.count * sizeof(OrrSprite));
    }
    return sum;
}

ORR_BINDING(emit) {
    OrrSystemContext *context = call->user;
    OrrEntity entity = args[0].entity;
    if (!orr_component_add(call->world, entity, context->component, err))
        return false;
    Bursts *bursts =
        orr_component_add(call->world, entity, orr_component_id(call->world, &bursts_type), err);
    if (!bursts)
        return false;
    bursts->total = (int32_t)((bursts->total + args[1].integer) & INT32_MAX);
    bursts->recent = (int32_t)ORR_MIN(bursts->recent + args[1].integer, ORR_MAX_PARTICLES);
    if (orr_call_is_aside(call) && !context->api->is_redoing_set_up)
        return true;
    OrrEmitter *emitter = emitter_of(context, call->world, entity);
    if (!emitter)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "no memory is left for particles");
    emitter->bursts_seen = bursts->total;
    emitter->unsent = (uint32_t)ORR_MIN(emitter->unsent + args[1].integer, ORR_MAX_PARTICLES);
    emitter->burst_place = *orr_entity_matrix(call->world, entity);
    orr_emitter_burst(emitter, room_of(context), &emitter->burst_place, (size_t)args[1].integer);
    note_count(context, call->world, emitter);
    return true;
}

static const OrrFunction emit_function = {
    .name = "Emit",
    .call = emit,
    .doc =
        "Gives off a burst of particles from where the entity is now. One with no Particles gets "
        "the default, which is sparks.",
    .example = "local anvil = CreateCube()\nEvery(0.5, function() anvil:Emit(80) end)",
    .see = "Particles",
    .params = {ORR_ENTITY_PARAM("Where they come from."),
               ORR_FIELD("count", INT, "How many.", ORR_RANGE(0, ORR_MAX_PARTICLES))},
};

const OrrFeature orr_particles_feature = {
    .module =
        &(const OrrModule){
            .group = "Particles",
            .doc = "Sparks, smoke and rain. They move after every `LateUpdate`. While "
                   "2,000,000 are alive, no more are born.",
            .functions = ORR_LIST_OF(OrrFunction, &emit_function),
            .components = ORR_LIST_OF(OrrComponentType, &particles_type, &bursts_type)},
    .system = &(const OrrSystem){.phase = ORR_PHASE_AFTER_LATE_UPDATE,
                                 .step = step,
                                 .component = &particles_type,
                                 .runs_without_component = true,
                                 .derive = derive,
                                 .list_sprites = list_sprites,
                                 .state_size = sizeof(State),
                                 .heap_size = 512 * ORR_MB,
                                 .hash = hash},
};
