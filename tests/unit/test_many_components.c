/* A host with 100 components of 10 fields: more than any mask has bits for. */
#include "network_fixture.h"

enum { TYPES = 100, FIELDS = 10 };

typedef struct Data {
    OrrEntity friend;
    float numbers[FIELDS - 1];
} Data;

typedef struct Declarations {
    char names[TYPES][8], field_names[FIELDS][4];
    OrrField fields[FIELDS];
    OrrComponentType types[TYPES];
    const OrrComponentType *list[TYPES + 1];
    OrrModule module;
    const OrrModule *modules[2];
} Declarations;

/* C0 to C99, each with an entity f0 and numbers f1 to f9. The last is a setting. */
static void open_with(Lab *lab, Declarations *all, const char *lua, uint64_t seed) {
    static const Data defaults = {0};
    *all = (Declarations){.module.components = all->list, .modules = {&all->module}};
    for (int i = 0; i < FIELDS; i++) {
        snprintf(all->field_names[i], sizeof all->field_names[i], "f%d", i);
        all->fields[i] =
            (OrrField){all->field_names[i], .type = i ? ORR_TYPE_FLOAT : ORR_TYPE_ENTITY,
                       .flags = i ? 0 : ORR_FIELD_NULLABLE,
                       .offset = i ? offsetof(Data, numbers) + (size_t)(i - 1) * sizeof(float) : 0};
    }
    for (int i = 0; i < TYPES; i++) {
        snprintf(all->names[i], sizeof all->names[i], "C%d", i);
        all->types[i] = (OrrComponentType){all->names[i],         .size = sizeof(Data),
                                           .defaults = &defaults, .fields = all->fields,
                                           .field_count = FIELDS, .is_settings = i == TYPES - 1};
        all->list[i] = &all->types[i];
    }
    *lab = (Lab){.modules = all->modules};
    lab_start(lab, lua, 4000, seed);
}

static const char *name_of(const OrrWorld *world, OrrEntity entity) {
    return orr_entity_is_alive(world, entity) ? orr_entity_name(world, entity) : "";
}

static void assert_alike(const Declarations *all, OrrWorld *server, OrrWorld *client,
                         const char *name) {
    for (int i = 0; i < TYPES; i++) {
        const Data *own =
            orr_world_component(server, name ? named(server, name) : ORR_ROOT, &all->types[i]);
        const Data *copy =
            orr_world_component(client, name ? named(client, name) : ORR_ROOT, &all->types[i]);
        assert_int_equal(!own, !copy);
        if (own && copy) {
            assert_memory_equal(own->numbers, copy->numbers, sizeof own->numbers);
            assert_string_equal(name_of(server, own->friend), name_of(client, copy->friend));
        }
    }
}

static void every_field_arrives_over_a_bad_network(ORR_UNUSED void **state) {
    static const char lua[] =
        "names = {'a', 'b', 'c'} is_busy = true\n"
        "for _, name in ipairs(names) do CreateEntity(name) end\n"
        "for i = 0, 98 do for f = 1, 9 do AddComponent(Find'a', 'C' .. i)['f' .. f] = i + f end "
        "end\n"
        "function Update()\n"
        "  if not is_busy then return end\n"
        "  local name, c = names[math.random(3)], 'C' .. math.random(0, 98)\n"
        "  if math.random(40) == 1 and name ~= 'a' then Destroy(Find(name)) CreateEntity(name) "
        "end\n"
        "  if math.random(4) == 1 then return RemoveComponent(Find(name), c) end\n"
        "  local data = math.random(9) == 1 and C99 or AddComponent(Find(name), c)\n"
        "  data['f' .. math.random(9)] = math.random(0, 3)\n"
        "  if math.random(3) == 1 then data.f0 = Find(names[math.random(3)]) end\n"
        "end";
    for (uint64_t seed = 1; seed <= 8; seed++) {
        Lab lab;
        Declarations all;
        open_with(&lab, &all, lua, seed);
        lab_join(&lab);
        lab_spoil(&lab);
        lab_join(&lab);
        lab_run(&lab, 10);
        lab_say(&lab, "is_busy = false");
        lab_run(&lab, 3);
        for (const char *const *name = (const char *const[]){"a", "b", "c", NULL};; name++) {
            for (size_t i = 0; i < lab.peer_count; i++)
                assert_alike(&all, lab.scene->world, lab.peers[i].world, *name);
            if (!*name)
                break;
        }
        lab_close(&lab);
    }
}

static void a_change_sends_its_own_field_alone(ORR_UNUSED void **state) {
    Lab lab;
    Declarations all;
    open_with(&lab, &all, "a = CreateEntity('a') for i = 0, 98 do AddComponent(a, 'C' .. i) end",
              1);
    const Peer *peer = lab_join(&lab);
    Data *copy = orr_world_component(peer->world, named(peer->world, "a"), &all.types[90]);
    lab_say(&lab, "a.C90.f1 = 1");
    lab_run(&lab, 1);
    assert_near(copy->numbers[0], 1, 0);
    copy->numbers[0] = copy->numbers[1] = 7; /* As a client's script might. */
    lab_say(&lab, "a.C90.f3 = 3 a.C80.f1 = 3");
    lab_run(&lab, 1);
    assert_memory_equal(copy->numbers, ((float[]){7, 7, 3}), sizeof(float[3]));
    lab_close(&lab);
}

static void they_reload_and_go_with_their_entity(ORR_UNUSED void **state) {
    Lab lab;
    Declarations all;
    put_file("late.lua", "function Init(self) AddComponent(self.entity, 'C97').f1 = 1 end");
    open_with(&lab, &all, "a = CreateEntity('a') AddComponent(a, 'C98').f1 = 1", 1);
    lab_run(&lab, 0.1);
    lab_say(&lab, "a.C98.f2 = 5 b = CreateEntity() AttachScript(b, 'late.lua')");
    put_file("main.lua", "a = CreateEntity('a') AddComponent(a, 'C98').f1 = 2");
    put_file("late.lua", "function Init(self) AddComponent(self.entity, 'C96').f1 = 4 end");
    assert_true(orr_engine_reload(lab.engine, &(OrrError){0}));
    lab_say(&lab, "assert(a.C98.f1 == 2 and a.C98.f2 == 5 and not a.C97)");
    lab_say(&lab, "assert(b.C96.f1 == 4 and not b.C97)");
    lab_say(&lab,
            "Destroy(a) Destroy(b) assert(not CreateEntity().C96 and not CreateEntity().C98)");
    assert_true(orr_entity_is_none(orr_world_entity_with(lab.scene->world, &all.types[98], 0)));
    lab_close(&lab);
}

static void any_number_may_follow_the_changes(ORR_UNUSED void **state) {
    Lab lab;
    OrrChangeReader readers[2 * ORR_CHANGE_LISTS] = {{0}};
    lab_open(&lab, "a = CreateEntity('a') CreateEntity()", 4000, 1);
    OrrWorld *world = lab.scene->world;
    for (size_t count = ORR_COUNT(readers); count; count -= ORR_CHANGE_LISTS) {
        for (int round = 0; round < 3; round++) {
            lab_say(&lab, "a:SetPosition(math.random(), 0, 0)");
            for (size_t i = 0; i < count; i++) {
                const OrrIndexList *list = orr_changes_read(world, &readers[i], 0);
                assert_true(list ? list->count == 1 && list->items[0] == named(world, "a").index
                                 : !round || count > ORR_CHANGE_LISTS);
                orr_changes_clear(world, &readers[i]);
            }
        }
    }
    lab_close(&lab);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH_FOLDER(every_field_arrives_over_a_bad_network),
        IN_SCRATCH_FOLDER(a_change_sends_its_own_field_alone),
        IN_SCRATCH_FOLDER(they_reload_and_go_with_their_entity),
        IN_SCRATCH_FOLDER(any_number_may_follow_the_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
