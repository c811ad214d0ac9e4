/* Whatever happens on a server, and whatever the network loses, every client ends up as it is.
 *
 *     test_replication_property [FIRST_SEED [COUNT]] */
#include "core/map.h"
#include "features/animation/animation.h"
#include "net/replication/schema.h"
#include "net/replication/scope.h"
#include "network_fixture.h"
#include "reflect/field.h"

static const char script[] =
    "local R = math.random\n"
    "local function pick(list) return list[R(#list)] end\n"
    "local function point(size) return Vec3(R() - 0.5, R() - 0.5, R() - 0.5) * size end\n"
    "local made, arms = {}, {}\n"
    "local function keep(e) made[#made + 1] = e; return e end\n"
    "local function any(list)\n"
    "  for _ = 1, #list do local e = pick(list); if IsValid(e) then return e end end\n"
    "end\n"
    "local function create()\n"
    "  local e = keep(pick({ CreateCube, CreateSphere, CreateEntity, CreateCamera })())\n"
    "  e:SetPosition(point(30))\n"
    "  return e\n"
    "end\n"
    "local function adopt(child, parent) pcall(SetParent, child, parent, R(2) == 1) end\n"
    "local acts = {\n"
    "  create,\n"
    "  function(e) create():SetParent(e) end,\n"
    "  function() local top = create(); for _ = 1, R(12) do create():SetParent(top) end end,\n"
    "  function(e) Destroy(e) end,\n"
    "  function(e) Destroy(e); create() end,\n"
    "  function(e) adopt(e, any(made)) end,\n"
    "  function(e) adopt(e, nil) end,\n"
    "  function(e) local p = e:GetParent(); if p then adopt(e, nil); adopt(p, e) end end,\n"
    "  function(e) e:SetPosition(point(30)) end,\n"
    "  function(e) e:SetPosition(point(30)); e:SetRotation(point(720)) end,\n"
    "  function(e) e:SetScale(R() * 2 + 0.3) end,\n"
    "  function(e) e:SetRotationSpeed(pick({ 0, 45, -200 })) end,\n"
    "  function(e) e:SetRotationAxis(point(1)) end,\n"
    "  function(e) AddComponent(e, pick({ 'Light', 'Rotator', 'Material', 'Mesh' })) end,\n"
    "  function(e) RemoveComponent(e, pick({ 'Light', 'Rotator', 'Material', 'Mesh', 'Net',\n"
    "                                        'Camera' })) end,\n"
    "  function(e) AddComponent(e, 'Light').intensity = R(3) end,\n"
    "  function(e) AddComponent(e, 'Material').color = { R(), R(), R() } end,\n"
    "  function(e) AddComponent(e, 'Material').roughness = pick({ 0.5, R() }) end,\n"
    "  function(e) AddComponent(e, 'Material').colorMap =\n"
    "    R(2) == 1 and CreateTexture(2, 2, function() return R(), R(), R() end) or nil end,\n"
    "  function(e) AddComponent(e, 'Net').scope = pick({ 'distance', 'always', 'never' }) end,\n"
    "  function(e) AddComponent(e, 'Net').priority = pick({ 0, 1, 50 }) end,\n"
    "  function() Environment.intensity = R() end,\n"
    "  function()\n"
    "    if R(3) > 1 then return end\n"
    "    local arm = keep(CreateModel('models/arm.gltf'))\n"
    "    arms[#arms + 1] = arm\n"
    "    for _, node in ipairs(arm:GetChildren()) do keep(node) end\n"
    "  end,\n"
    "  function(_, arm) arm:PlayAnimation(R(2), { fade = R(0, 2) / 2, loop = R(3) > 1 }) end,\n"
    "  function(_, arm) arm:PlayAnimation(R(2), { speed = pick({ -1, 0.5, 3 }) }) end,\n"
    "  function(_, arm) arm:StopAnimation(R(0, 1) / 2) end,\n"
    "  function(_, arm) if arm.Animation then arm.Animation.playing = R(2) == 1 end end,\n"
    "  function(_, arm) if arm.Animation then arm.Animation.time = R() end end,\n"
    "  function() SetTimeScale(pick({ 1, 1, 0.5, 2 })) end,\n"
    "  function() if R(20) == 1 then ClearScene() end end,\n"
    "}\n"
    "function act()\n"
    "  local arm = any(arms) or keep(CreateModel('models/arm.gltf'))\n"
    "  arms[#arms + 1] = arm\n"
    "  pick(acts)(any(made) or create(), arm)\n"
    "end\n"
    "for _ = 1, 20 do create() end\n";

typedef struct Seeds {
    uint64_t first, count;
} Seeds;

typedef struct Trial {
    Lab lab;
    OrrSchema schema;
    OrrSavedState saved;
    OrrMap families; /* Each pair of a child and a parent that the server has had. */
    uint64_t seed, checked[MOST_PEERS];
    char fault[256];
} Trial;

#define DIFFER(trial, ...) (snprintf((trial)->fault, sizeof(trial)->fault, __VA_ARGS__), false)

static uint64_t roll(Trial *trial, uint64_t count) {
    return orr_random_bits(&trial->lab.random) % count;
}

/* A name is a number that stays with the entity, and then one that a renaming changes. */
static uint64_t id_of(const OrrWorld *world, OrrEntity entity) {
    return entity.index ? strtoull(orr_entity_name(world, entity), NULL, 10) : 0;
}

static uint64_t family_of(const OrrWorld *world, OrrEntity entity) {
    return id_of(world, entity) << 32 | id_of(world, orr_entity_parent(world, entity));
}

static void give_name(Trial *trial, OrrEntity entity, uint64_t id) {
    char name[48];
    snprintf(name, sizeof name, "%u.%u", (unsigned)id, (unsigned)roll(trial, 1000));
    assert_true(orr_entity_set_name(trial->lab.scene->world, entity, name, &(OrrError){0}));
}

#define FOR_ENTITIES(entity, world)                                                                \
    for (OrrEntity entity = {1, 0}; (entity).index < (world)->state->index_count;                  \
         (entity).index++)                                                                         \
        if (((entity) = orr_entity_at(world, (entity).index)).generation & 1)

static void note_families(Trial *trial) {
    const OrrWorld *world = trial->lab.scene->world;
    FOR_ENTITIES(entity, world) {
        if (!id_of(world, entity))
            give_name(trial, entity, entity.generation * 10000ULL + entity.index);
    }
    FOR_ENTITIES(entity, world) {
        *orr_map_at(&trial->families, family_of(world, entity)) = 1;
    }
}

static void disturb(Trial *trial) {
    Lab *lab = &trial->lab;
    const OrrWorld *world = lab->scene->world;
    OrrEntity entity = orr_entity_at(world, (uint32_t)roll(trial, world->state->index_count));
    uint64_t choice = roll(trial, 100);
    if (choice < 4 && orr_entity_is_alive(world, entity)) {
        give_name(trial, entity, id_of(world, entity));
    } else if (choice < 8) {
        OrrScopeRequest *scope_request = &lab->scope_requests[roll(trial, MOST_PEERS)];
        scope_request->object = entity;
        scope_request->radius = (float)roll(trial, 25);
    } else if (choice < 10) {
        orr_saved_state_free(&trial->saved);
        trial->saved = orr_simulation_save(lab->scene, NULL);
    } else if (choice < 11 && trial->saved.snapshot) {
        orr_simulation_restore(lab->scene, &trial->saved);
    } else if (choice < 13) {
        lab->is_paused = roll(trial, 3) == 0;
    } else {
        lab_say(lab, "act()");
    }
    note_families(trial);
}

/* Unless its parent has gone already, each new ghost is under one that it has had. */
static void play_frame(Trial *trial) {
    lab_frame(&trial->lab);
    for (size_t i = 0; i < trial->lab.peer_count; i++) {
        Peer *peer = &trial->lab.peers[i];
        FOR_ENTITIES(ghost, peer->world) {
            if (!peer->kills && peer->world->nodes[ghost.index].serial >= trial->checked[i] &&
                !orr_map_get(&trial->families, family_of(peer->world, ghost)))
                fail_msg("seed %u: %s came without its parent", (unsigned)trial->seed,
                         orr_entity_name(peer->world, ghost));
        }
        trial->checked[i] = peer->world->state->next_serial;
        peer->kills = 0;
    }
}

static bool is_hidden(const OrrWorld *world, OrrEntity entity) {
    for (; entity.index; entity = orr_entity_parent(world, entity))
        if (orr_scope_hides(world, entity.index))
            return true;
    return false;
}

/* The rule of docs/networking.md, worked out the slow way. */
static bool is_in_scope(const OrrWorld *world, const OrrScopeRequest *scope_request,
                        OrrEntity entity, double slack) {
    const OrrRenderSettings *render = orr_component_get(world, ORR_ROOT, ORR_COMPONENT_RENDER);
    if (is_hidden(world, entity) || !orr_entity_is_alive(world, scope_request->object))
        return !is_hidden(world, entity);
    while (orr_entity_parent(world, entity).index)
        entity = orr_entity_parent(world, entity);
    FOR_ENTITIES(member, world) {
        if (!orr_hierarchy_is_within(world, member.index, entity.index) || is_hidden(world, member))
            continue;
        const OrrNet *net = orr_component_or_defaults(world, member, ORR_COMPONENT_NET);
        double square = 0;
        for (int axis = 0; axis < 3; axis++)
            square += pow(world->matrices[member.index].rows[axis][3] -
                              world->matrices[scope_request->object.index].rows[axis][3],
                          2);
        if (sqrt(square) <= scope_request->radius * slack || net->scope == ORR_SCOPE_ALWAYS ||
            orr_entity_equal(member, render->camera))
            return true;
    }
    return false;
}

static bool is_same_value(const Trial *trial, const Peer *peer, OrrValue own, OrrValue copy) {
    const OrrWorld *world = trial->lab.scene->world;
    if (own.type == ORR_TYPE_ENTITY)
        return orr_entity_is_alive(peer->world, copy.entity)
                   ? orr_entity_is_alive(world, own.entity) &&
                         id_of(world, own.entity) == id_of(peer->world, copy.entity)
                   : !orr_entity_is_alive(world, own.entity) ||
                         !named(peer->world, orr_entity_name(world, own.entity)).index;
    if (!orr_type_is_asset(own.type))
        return orr_value_equal(&own, &copy);
    const OrrAsset *a = orr_assets_get(trial->lab.scene->assets, own.asset);
    const OrrAsset *b = orr_assets_get(peer->engine->simulation->assets, copy.asset);
    return a && b ? strcmp(a->name, b->name) == 0 : a == b;
}

/* What a client works out for itself is a little off. */
static bool is_nearly(const OrrComponentType *type, OrrValue own, OrrValue copy) {
    if (type == &orr_animation_type && own.type == ORR_TYPE_DOUBLE)
        return fabs(remainder(own.f64 - copy.f64, 0.5)) < 0.005;
    if (type == &orr_morph_type)
        return true;
    return type == &orr_animation_fade_type;
}

static bool has_same_fields(Trial *trial, const Peer *peer, OrrEntity own, OrrEntity copy) {
    OrrWorld *world = trial->lab.scene->world;
    for (size_t group = ORR_FIRST_FIELD_GROUP; group < trial->schema.groups.count; group++) {
        const OrrSchemaGroup *at = &trial->schema.groups.items[group];
        OrrComponentId id = at->component;
        if (id != orr_animation_fade_id(world) &&
            orr_component_has(world, own, id) != orr_component_has(peer->world, copy, id))
            return DIFFER(trial, "%u's having a %s", (unsigned)id_of(world, own),
                          world->pools[id].type->name);
        for (uint32_t i = at->first; i < at->first + at->count; i++) {
            const OrrField *field = trial->schema.fields.items[i].field;
            OrrValue a = orr_field_read(
                field, (OrrOwner){world, own, (void *)orr_component_or_defaults(world, own, id)});
            OrrValue b = orr_field_read(
                field, (OrrOwner){peer->world, copy,
                                  (void *)orr_component_or_defaults(peer->world, copy, id)});
            if (!is_same_value(trial, peer, a, b) && !is_nearly(world->pools[id].type, a, b))
                return DIFFER(trial, "%u's %s.%s", (unsigned)id_of(world, own),
                              world->pools[id].type->name, field->name);
        }
    }
    return true;
}

static bool is_same_entity(Trial *trial, const Peer *peer, OrrEntity own, OrrEntity copy) {
    const OrrWorld *world = trial->lab.scene->world;
    const OrrLocal *a = &world->locals[own.index], *b = &peer->world->locals[copy.index];
    const OrrMorph *morphs[] = {orr_component_or_defaults(world, own, ORR_COMPONENT_MORPH),
                                orr_component_or_defaults(peer->world, copy, ORR_COMPONENT_MORPH)};
    const char *name = orr_entity_name(world, own);
    if (family_of(world, own) != family_of(peer->world, copy))
        return DIFFER(trial, "%s's parent", name);
    for (int axis = 0; axis < 3; axis++)
        if (!(fabsf(a->position[axis] - b->position[axis]) <=
              0.00101F + 1e-6F * fabsf(a->position[axis])) ||
            a->scale[axis] != b->scale[axis])
            return DIFFER(trial, "%s's position or scale", name);
    if (!(degrees_apart(world, own, peer->world, copy) <= 0.2))
        return DIFFER(trial, "%s's rotation, by %g", name,
                      degrees_apart(world, own, peer->world, copy));
    if (!(fabsf(morphs[0]->weights[0] - morphs[1]->weights[0]) < 0.01F))
        return DIFFER(trial, "%s's morph weight", name);
    return has_same_fields(trial, peer, own, copy);
}

static bool is_in_step(Trial *trial, size_t place) {
    const OrrWorld *world = trial->lab.scene->world;
    const Peer *peer = &trial->lab.peers[place];
    size_t count = 0;
    FOR_ENTITIES(own, world) {
        OrrEntity copy = named(peer->world, orr_entity_name(world, own));
        if (!!copy.index != is_in_scope(world, &trial->lab.scope_requests[place], own,
                                        copy.index ? ORR_SCOPE_SLACK + 1e-4 : 1 - 1e-4))
            return DIFFER(trial, "whether it has %s", orr_entity_name(world, own));
        if (copy.index && !is_same_entity(trial, peer, own, copy))
            return false;
        count += copy.index != 0;
    }
    return count == peer->world->state->entity_count
               ? has_same_fields(trial, peer, ORR_ROOT, ORR_ROOT)
               : DIFFER(trial, "how many entities it has");
}

static void come_to_rest(Trial *trial, double seconds) {
    trial->lab.is_paused = false;
    play_frame(trial); /* Only a frame poses a model as its Animation now says. */
    trial->lab.is_paused = true;
    for (double end = trial->lab.now + seconds; trial->lab.now < end;)
        play_frame(trial);
    for (size_t i = 0; i < trial->lab.peer_count; i++)
        if (!is_in_step(trial, i))
            fail_msg("seed %u: client %zu differs in %s", (unsigned)trial->seed, i + 1,
                     trial->fault);
    trial->lab.is_paused = false;
}

static void try_seed(uint64_t seed) {
    const int64_t rates[] = {4000, 64, 16}, rate = rates[seed % 3];
    Trial *trial = orr_alloc(1, sizeof *trial);
    Lab *lab = &trial->lab;
    trial->seed = seed;
    lab_open(lab, script, rate, seed);
    orr_schema_init(&trial->schema, lab->scene->world);
    if (seed % 4)
        lab_spoil(lab);
    lab->loss *= seed % 4 == 3 ? 2 : 1;
    note_families(trial);
    lab_connect(lab);
    lab_connect(lab);
    for (int round = 0; round < 4; round++) {
        for (int frame = 0; frame < 240; frame++) {
            for (uint64_t acts = roll(trial, 2) ? 0 : roll(trial, 3); acts > 0; acts--)
                disturb(trial);
            play_frame(trial);
        }
        if (round == 2)
            lab_connect(lab);
        come_to_rest(trial, 10 + 400.0 / (double)rate);
    }
    for (size_t i = 0; i < lab->peer_count; i++)
        assert_in_range(busiest_second(&lab->peers[i].down), 1, rate * 1000 / 8);
    orr_saved_state_free(&trial->saved);
    orr_schema_free(&trial->schema);
    orr_map_free(&trial->families);
    lab_close(lab);
    free(trial);
}

static void every_client_ends_as_the_server_is(void **state) {
    const Seeds *seeds = *state;
    void *folder;
    assert_int_equal(enter_scratch_folder(&folder), 0);
    for (uint64_t seed = seeds->first; seed < seeds->first + seeds->count; seed++)
        try_seed(seed);
    assert_int_equal(remove_scratch_folder(&folder), 0);
}

int main(int argc, char **argv) {
    Seeds seeds = {1, 7};
    if (argc > 1)
        seeds = (Seeds){strtoull(argv[1], NULL, 10), argc > 2 ? strtoull(argv[2], NULL, 10) : 1};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_client_ends_as_the_server_is, &seeds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
