/* The feature in tank/ takes part in everything, with no line about it anywhere else. */
#include "edit/edits.h"
#include "network_fixture.h"
#include "reflect/field.h"

extern const OrrFeature orr_tank_feature, orr_fade_feature;

#define TANK "tank = AddComponent(CreateEntity('a'), 'Tank') tank.flow = 'tap.flow'\n"
#define EXPECT(lab, condition) lab_say(lab, "assert(" condition ")")

static void open_with(Lab *lab, const char *lua) {
    static const OrrFeature *const features[] = {&orr_tank_feature, &orr_fade_feature, NULL};
    put_file("tap.flow", "2");
    *lab = (Lab){.features = features};
    lab_start(lab, lua, 4000, 1);
}

static void run_frames(Lab *lab, int count, double dt) {
    while (count--)
        orr_engine_run_frame(lab->engine, dt, &(OrrInput){0});
}

static void fixed_steps_do_not_depend_on_the_frame_rate(ORR_UNUSED void **state) {
    for (int rate = 1; rate <= 144; rate += 13) {
        Lab lab;
        open_with(&lab, TANK);
        run_frames(&lab, 3 * rate, 1.0 / rate);
        EXPECT(&lab, "tank.level == 6 and Tanks'steps' == 24 and Tanks'share' > 1 - 1e-5");
        run_frames(&lab, 1, 1.0 / 32);
        EXPECT(&lab, "tank.level == 6.25 and math.abs(Tanks'share' - 0.25) < 1e-5");
        run_frames(&lab, 1, 3600);
        EXPECT(&lab, "Tanks'steps' == 25 + 1000");
        lab_close(&lab);
    }
}

static void it_hears_of_components_that_come_and_go_and_rests_with_none(ORR_UNUSED void **state) {
    Lab lab;
    open_with(&lab, "--");
    run_frames(&lab, 1, 1);
    EXPECT(&lab, "Tanks'steps' == 0");
    lab_say(&lab, TANK "AddComponent(CreateEntity('b'), 'Tank')");
    run_frames(&lab, 2, 1);
    EXPECT(&lab, "Tanks'added' == 2 and Tanks'removed' == 0");
    lab_say(&lab, "RemoveComponent(Find'b', 'Tank') Destroy(Find'a')" TANK);
    run_frames(&lab, 2, 1);
    EXPECT(&lab, "Tanks'added' == 3 and Tanks'removed' == 2");
    lab_say(&lab, "RemoveComponent(Find'a', 'Tank') AddComponent(Find'a', 'Tank')");
    run_frames(&lab, 1, 1);
    EXPECT(&lab, "Tanks'added' == 4 and Tanks'removed' == 3");
    assert_true(orr_engine_start_over(lab.engine, false));
    run_frames(&lab, 1, 1);
    EXPECT(&lab, "Tanks'added' + Tanks'removed' + Tanks'steps' == 0");
    lab_close(&lab);
}

static void its_fields_and_its_files_reload(ORR_UNUSED void **state) {
    Lab lab;
    OrrError err;
    open_with(&lab, TANK);
    run_frames(&lab, 1, 1);
    put_file("main.lua", TANK "tank.capacity = 50");
    put_file("tap.flow", "10");
    assert_true(orr_engine_reload(lab.engine, &err));
    run_frames(&lab, 1, 1);
    EXPECT(&lab, "tank.level == 12 and tank.capacity == 50 and tank.flow == 'tap.flow'");
    put_file("tap.flow", "dry");
    assert_false(orr_engine_reload(lab.engine, &err));
    assert_non_null(strstr(err.message, "flow 'tap.flow': it is no number"));
    run_frames(&lab, 1, 1);
    EXPECT(&lab, "tank.level == 22 and Tanks'added' == 1");
    EXPECT(&lab, "select(2, pcall(function() tank.flow = {} end)):find'the path of a flow or nil'");
    lab_close(&lab);
}

static void it_rewinds_and_a_replay_repeats_no_side_effect(ORR_UNUSED void **state) {
    Lab lab;
    uint64_t hashes[2];
    OrrError err;
    open_with(&lab, TANK "tank.capacity = 3");
    orr_engine_keep_timeline(lab.engine);
    run_frames(&lab, 64, 1.0 / 16);
    EXPECT(&lab, "Tanks'overflows' == 2 and Tanks'restores' == 1");
    assert_true(orr_simulation_hash(lab.scene, &hashes[0], &err));
    assert_true(orr_timeline_seek(lab.engine->timeline, 5, &err));
    EXPECT(&lab, "tank.level == 0.75 and Tanks'steps' == 3 and Tanks'share' == 0.5");
    EXPECT(&lab, "Tanks'added' == 1 and Tanks'restores' > 2");
    assert_true(orr_timeline_seek(lab.engine->timeline, 64, &err));
    assert_true(orr_simulation_hash(lab.scene, &hashes[1], &err));
    assert_int_equal(hashes[0], hashes[1]);
    EXPECT(&lab, "Tanks'overflows' == 2 and Tanks'steps' == 32");
    lab_close(&lab);
}

static void it_is_made_inspected_and_saved(ORR_UNUSED void **state) {
    Lab lab;
    OrrSubject made;
    OrrError err;
    open_with(&lab, "--");
    assert_true(orr_edit_create(lab.engine, (OrrSubject){0}, "tank", &made, &err));
    assert_true(
        orr_edit_set_json(lab.engine, made, (OrrFieldName){"Tank", "flow"}, "\"tap.flow\"", &err));
    const OrrInspectorModel *inspected = orr_edits_inspected(lab.engine, made);
    const OrrInspectorSection *section = &inspected->sections[inspected->section_count - 1];
    assert_string_equal(section->name, "Tank");
    assert_int_equal(section->row_count, 3);
    assert_string_equal(section->rows[0].value.string.text, "tap.flow");
    assert_true(orr_edits_save(lab.engine, false, &err));
    lab_close(&lab);
    open_with(&lab, "--");
    run_frames(&lab, 1, 1);
    EXPECT(&lab, "Find'tank'.Tank.level == 2");
    lab_close(&lab);
}

static float flow_at(const Peer *peer) {
    OrrComponentId id = orr_component_id(peer->world, orr_tank_feature.system->component);
    const OrrAssetId *flow = orr_component_get(peer->world, named(peer->world, "a"), id);
    return *(const float *)orr_assets_get(peer->engine->simulation->assets, *flow)->data;
}

static void it_is_replicated_with_its_file(ORR_UNUSED void **state) {
    Lab lab;
    OrrValue capacity;
    OrrError err;
    open_with(&lab, TANK "tank.capacity = 70");
    const Peer *peer = lab_join(&lab);
    assert_true(
        orr_world_get(peer->world, named(peer->world, "a"), "Tank.capacity", &capacity, &err));
    assert_near(capacity.f32, 70, 0);
    assert_near(flow_at(peer), 2, 0);
    put_file("tap.flow", "5");
    assert_true(orr_engine_reload(lab.engine, &err));
    lab_run(&lab, 1);
    assert_near(flow_at(peer), 5, 0);
    lab_close(&lab);
}

static void a_client_leaves_its_ghosts_to_the_server(ORR_UNUSED void **state) {
    Lab lab;
    OrrValue before, after;
    OrrError err;
    open_with(&lab, TANK);
    const Peer *peer = lab_join(&lab);
    OrrEntity ghost = named(peer->world, "a");
    assert_true(orr_world_get(peer->world, ghost, "Tank.level", &before, &err));
    OrrEntity own;
    OrrComponentId id = orr_component_id(peer->world, orr_tank_feature.system->component);
    assert_true(orr_entity_create(peer->world, NULL, &own, &err));
    const OrrField *flow = &orr_tank_feature.system->component->fields[0];
    OrrValue file = orr_field_get(peer->world, ghost, id, flow);
    assert_true(orr_component_add(peer->world, own, id, &err) &&
                orr_field_set(peer->world, own, id, flow, &file, &err));
    orr_systems_run(&peer->engine->simulation->systems, ORR_PHASE_AFTER_UPDATE, 2);
    assert_true(orr_world_get(peer->world, ghost, "Tank.level", &after, &err));
    assert_near(after.f32, before.f32, 0);
    assert_true(orr_world_get(peer->world, own, "Tank.level", &after, &err));
    assert_near(after.f32, 4, 0);
    lab_close(&lab);
}

static void its_state_is_part_of_the_hash(ORR_UNUSED void **state) {
    uint64_t hashes[3];
    for (int i = 0; i < 3; i++) {
        Lab lab;
        open_with(&lab, "AddComponent(CreateEntity('a'), 'Tank')");
        run_frames(&lab, 1, 1);
        lab_say(&lab,
                i == 2 ? "RemoveComponent(Find'a', 'Tank') AddComponent(Find'a', 'Tank')" : "");
        run_frames(&lab, 1, 1);
        assert_true(orr_simulation_hash(lab.engine->simulation, &hashes[i], &(OrrError){0}));
        lab_close(&lab);
    }
    assert_true(hashes[0] == hashes[1] && hashes[1] != hashes[2]);
}

static void a_function_on_the_fast_path_may_wait(ORR_UNUSED void **state) {
    Lab lab;
    open_with(&lab, "StartTask(function() Nap(1.5) woke = GetFrame() end)");
    run_frames(&lab, 3, 1);
    EXPECT(&lab, "woke == 2");
    lab_close(&lab);
}

static void the_manuals_feature_does_as_its_examples_say(ORR_UNUSED void **state) {
    const char *examples[] = {orr_fade_feature.module->functions[0]->example,
                              orr_fade_feature.module->components[0]->example};
    for (size_t i = 0; i < ORR_COUNT(examples); i++) {
        Lab lab;
        open_with(&lab, examples[i]);
        const OrrLight *light = orr_component_list(lab.scene->world, ORR_COMPONENT_LIGHT).items;
        float intensity = light->intensity;
        run_frames(&lab, 1, 0.25);
        assert_near(light->intensity, intensity - 0.5, 1e-5);
        lab_close(&lab);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH_FOLDER(a_client_leaves_its_ghosts_to_the_server),
        IN_SCRATCH_FOLDER(its_state_is_part_of_the_hash),
        IN_SCRATCH_FOLDER(a_function_on_the_fast_path_may_wait),
        IN_SCRATCH_FOLDER(the_manuals_feature_does_as_its_examples_say),
        IN_SCRATCH_FOLDER(fixed_steps_do_not_depend_on_the_frame_rate),
        IN_SCRATCH_FOLDER(it_hears_of_components_that_come_and_go_and_rests_with_none),
        IN_SCRATCH_FOLDER(its_fields_and_its_files_reload),
        IN_SCRATCH_FOLDER(it_rewinds_and_a_replay_repeats_no_side_effect),
        IN_SCRATCH_FOLDER(it_is_made_inspected_and_saved),
        IN_SCRATCH_FOLDER(it_is_replicated_with_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
