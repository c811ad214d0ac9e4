/* The editor's commands, each on file entities, templates' children and what a script made. */
#include "edits_fixture.h"
#include "runtime/timeline/timeline.h"

static int set_up(void **state) {
    void *folder;
    Level *level = *state = orr_alloc(1, sizeof *level);
    int status = enter_scratch_folder(&folder);
    free(folder);
    put_level();
    open_level(level);
    return status;
}

/* Whatever a test has done must be what a relaunch gives. */
static int tear_down(void **state) {
    Level *level = *state;
    void *folder = getcwd(NULL, 0);
    bool ok = orr_engine_restart(level->engine, true) && survives_a_relaunch(level);
    close_level(level);
    free(level);
    return remove_scratch_folder(&folder) || !ok;
}

static OrrSubject at(Level *level, const char *path) {
    OrrSubject subject;
    assert_done(level, orr_edits_find_subject(level->engine, path, &subject, &level->err));
    return subject;
}

static void assert_lua(Level *level, const char *condition) {
    OrrText line = {0};
    orr_text_printf(&line, "local _ = assert(%s)", condition);
    if (!orr_engine_run_line(level->engine, line.data, line.length, &level->err))
        fail_msg("%s: %s", condition, level->err.message);
    orr_text_free(&line);
}

static void run(Level *level, const char *line) {
    assert_done(level, orr_engine_run_line(level->engine, line, strlen(line), &level->err));
}

static void set(Level *level, const char *path, const char *section, const char *field,
                const char *json) {
    assert_done(level, orr_edit_set_json(level->engine, at(level, path),
                                         (OrrFieldName){section, field}, json, &level->err));
}

static void assert_refused(const Level *level, bool ok, const char *cause) {
    assert_false(ok);
    if (!strstr(level->err.message, cause))
        fail_msg("'%s' is not in: %s", cause, level->err.message);
}

/* `field` is as in "Light.range"; `wanted` is "definition, level, source", and "*" if its own. */
static void assert_row(Level *level, const char *path, const char *field, const char *wanted) {
    const OrrInspectorModel *inspected = orr_edits_inspected(level->engine, at(level, path));
    char name[80], text[200] = "no such row";
    for (size_t i = 0; i < inspected->section_count; i++) {
        for (size_t j = 0; j < inspected->sections[i].row_count; j++) {
            const OrrInspectorRow *row = &inspected->sections[i].rows[j];
            snprintf(name, sizeof name, "%s.%s", inspected->sections[i].name, row->field.name);
            if (strcmp(name, field) == 0)
                snprintf(text, sizeof text, "%s, %s, %.*s%s", row->definition,
                         orr_tier_name(row->tier), (int)strcspn(row->source, "."), row->source,
                         row->is_override ? "*" : "");
        }
    }
    assert_string_equal(text, wanted);
}

static void a_inspected_says_where_each_definition_comes_from(void **state) {
    Level *level = *state;
    run(level, "Find('left'):SetPosition(9, 9, 9) Spawn('lamp', 'late')");
    assert_row(level, "left", "Transform.scale", "[1, 1, 1], default, ");
    assert_row(level, "left", "Transform.rotation", "[0, 0, 0], default, ");
    assert_row(level, "left", "Material.roughness", "0.25, base template, prop");
    assert_row(level, "left", "Material.metallic", "1, template, lamp");
    assert_row(level, "left", "tag.size", "2, template, lamp");
    assert_row(level, "left", "Transform.position", "[-2, 0, 0], instance, main*");
    assert_row(level, "left/bulb", "Light.intensity", "6, override, main*");
    assert_row(level, "right", "Transform.position", "[2, 0, 0], script, ");
    assert_row(level, "box", "tag.size", "4, script, ");
    assert_row(level, LAMP, "Transform.scale", "[1, 1, 1], default, ");
    assert_row(level, LAMP "/bulb", "Transform.rotation", "[0, 0, 0], default, ");
    assert_row(level, LAMP, "Material.roughness", "0.25, base template, prop");
    assert_row(level, LAMP "/bulb", "Light.range", "2, template, lamp*");
    assert_false(orr_edits_inspected(level->engine, at(level, "late"))->is_defined);
    assert_string_equal(orr_edits_inspected(level->engine, at(level, "lid"))->origin, "main.lua:3");
    assert_string_equal(orr_edits_inspected(level->engine, at(level, "cart"))->origin,
                        "main.scene.json:3");
    assert_string_equal(orr_edits_inspected(level->engine, at(level, "right"))->template, LAMP);
}

static void an_entity_can_be_created_under_any_parent(void **state) {
    static const char *const parents[] = {"/", "cart", "left/bulb", "box", (LAMP "/foot")};
    Level *level = *state;
    OrrSubject made;
    for (size_t i = 0; i < ORR_COUNT(parents); i++) {
        assert_done(level, orr_edit_create(level->engine, at(level, parents[i]), "torus", &made,
                                           &level->err));
        assert_memory_equal(orr_edits_inspected(level->engine, made)->name, "torus", 5);
    }
    assert_lua(level, "Find('cart/torus-2') and Find('left/bulb/torus-3') and Find('box/torus-4')"
                      " and #FindAll('foot/torus') == 2");
    OrrSubject lamp = at(level, LAMP);
    assert_refused(level, orr_edit_create(level->engine, lamp, LAMP, &made, &level->err), "cycle");
    assert_refused(level, orr_edit_create(level->engine, at(level, "/"), "cub", &made, &level->err),
                   "cube");
    assert_refused(level,
                   orr_edit_create(level->engine, at(level, "/"), "empty", &made, &level->err),
                   "no 'empty' to create; an empty one is called 'entity'");
}

static void a_copy_has_the_definitions_and_still_follows_its_template(void **state) {
    Level *level = *state;
    OrrSubject copy;
    set(level, "right/bulb", "Light", "intensity", "5");
    assert_done(level,
                orr_edit_remove_section(level->engine, at(level, "right"), "tag", &level->err));
    assert_done(level,
                orr_edit_create(level->engine, at(level, "left/bulb"), "cube", &copy, &level->err));
    run(level, "Find('right'):SetPosition(9, 9, 9) Find('box'):SetScale(9)");
    static const char *const originals[] = {"left", "right", "box", "cart"};
    for (size_t i = 0; i < ORR_COUNT(originals); i++)
        assert_done(level,
                    orr_edit_duplicate(level->engine, at(level, originals[i]), &copy, &level->err));
    set(level, LAMP "/bulb", "Light", "range", "7");
    assert_row(level, "right-2/bulb", "Light.range", "7, template, lamp");
    assert_row(level, "left-2/bulb", "Light.range", "7, template, lamp");
    assert_lua(level, "Find('left-2/bulb').Light.intensity == 6 and Find('left-2/bulb/cube')");
    assert_lua(level,
               "Find('right-2/bulb').Light.intensity == 5 and not GetScript(Find('right-2'))");
    assert_lua(level, "Find('right-2'):GetPosition().x == 2 and Find('box-2'):GetScale().x == 1");
    assert_lua(level, "GetScript(Find('box-2')).size == 4 and Find('box-2/lid')");
    assert_lua(level, "#Find('cart-2'):GetChildren() == 3");
    assert_string_equal(orr_text_string(&level->said), "");
}

static void a_copy_of_a_rearranged_instance_is_unpacked_with_a_warning(void **state) {
    Level *level = *state;
    OrrSubject out;
    assert_done(level, orr_edit_delete(level->engine, at(level, "right/foot"), &level->err));
    assert_done(level, orr_edit_duplicate(level->engine, at(level, "right"), &out, &level->err));
    assert_row(level, "right-2/bulb", "Light.range", "2, instance, main*");
    assert_lua(level, "not Find('right-2/foot')");
    assert_non_null(strstr(orr_text_string(&level->said), "plain entities"));
}

static void deleting_takes_descendants_and_their_overrides(void **state) {
    static const char *const paths[] = {"left", "right/bulb", "box", "cart/#1"};
    Level *level = *state;
    for (size_t i = 0; i < ORR_COUNT(paths); i++)
        assert_done(level, orr_edit_delete(level->engine, at(level, paths[i]), &level->err));
    assert_lua(level, "not (Find('bulb') or Find('lid')) and GetEntityCount() == 8");
    assert_lua(level, "Find('cart'):GetChildren()[2].Light");
    assert_string_equal(orr_text_string(&level->said), "");
    assert_refused(level, orr_edit_delete(level->engine, at(level, LAMP "/foot"), &level->err),
                   "comes from prop.template.json");
    assert_refused(level, orr_edit_delete(level->engine, at(level, "/"), &level->err), "settings");
}

static void a_part_that_was_moved_away_outlives_its_instance(void **state) {
    Level *level = *state;
    OrrSubject out;
    assert_done(level, orr_edit_reparent(level->engine, at(level, "left/bulb"), at(level, "cart"),
                                         &out, &level->err));
    assert_done(level, orr_edit_delete(level->engine, at(level, "left"), &level->err));
    assert_lua(level, "Find('cart/bulb') and not Find('left')");
}

static void a_renamed_entity_runs_on_and_paths_follow_it(void **state) {
    static const char *const paths[] = {"left/bulb", "left", "box", "cart/wheel"};
    static const char *const names[] = {"glow", "port", "crate", "tyre"};
    Level *level = *state;
    set(level, "box", "tag", "other", "\"left/bulb\"");
    run(level, "Find('left'):SetPosition(9, 0, 0)");
    for (size_t i = 0; i < ORR_COUNT(paths); i++) {
        OrrSubject before = at(level, paths[i]), after;
        assert_done(level, orr_edit_rename(level->engine, before, names[i], &after, &level->err));
        assert_true(orr_entity_equal(before.entity, after.entity));
    }
    assert_lua(level, "Find('port'):GetPosition().x == 9 and Find('cart/tyre')");
    assert_true(orr_engine_restart(level->engine, true));
    assert_lua(level, "GetScript(Find('crate')).other == Find('port/glow')");
    assert_row(level, "port/glow", "Light.intensity", "6, override, main*");
    OrrSubject out = at(level, "port");
    assert_refused(level, orr_edit_rename(level->engine, out, "cart", &out, &level->err),
                   "already");
    assert_refused(level, orr_edit_rename(level->engine, out, "a/b", &out, &level->err), "/");
}

static void a_name_that_an_override_has_freed_can_be_taken(void **state) {
    Level *level = *state;
    OrrSubject out;
    assert_done(level, orr_edit_delete(level->engine, at(level, "left/bulb"), &level->err));
    assert_done(level,
                orr_edit_rename(level->engine, at(level, "wheel"), "bulb", &out, &level->err));
    assert_done(level, orr_edit_reparent(level->engine, out, at(level, "left"), &out, &level->err));
    assert_lua(level, "#FindAll('left/bulb') == 1 and not Find('left/bulb').Light");
}

static void a_moved_entity_keeps_its_place_in_the_world(void **state) {
    static const char *const paths[] = {"left/bulb", "left", "lid", "right"};
    Level *level = *state;
    OrrSubject out;
    set(level, "cart", "Transform", "rotation", "[0, 90, 0]");
    set(level, "cart", "Transform", "scale", "2");
    for (size_t i = 0; i < ORR_COUNT(paths); i++) {
        float before[3], after[3];
        position_of(level, at(level, paths[i]).entity, before);
        assert_done(level, orr_edit_reparent(level->engine, at(level, paths[i]), at(level, "cart"),
                                             &out, &level->err));
        position_of(level, out.entity, after);
        for (int axis = 0; axis < 3; axis++)
            assert_near(after[axis], before[axis], 1e-4);
    }
    assert_lua(level, "#Find('cart'):GetChildren() == 7");
    assert_row(level, "cart/left", "Transform.position", "[3.5, 0, -1], instance, main*");
    assert_false(
        orr_edit_reparent(level->engine, at(level, "cart"), at(level, "lid"), &out, &level->err));
    assert_done(level, orr_edit_reparent(level->engine, at(level, LAMP "/bulb"),
                                         at(level, LAMP "/foot"), &out, &level->err));
    assert_int_equal(out.part, at(level, LAMP "/foot/bulb").part);
    assert_lua(level, "Find('right/foot/bulb')");
}

static void sections_come_and_go_on_every_kind_of_subject(void **state) {
    static const char *const paths[] = {"left", "right", "box", "left/bulb", (LAMP "/foot")};
    Level *level = *state;
    for (size_t i = 0; i < ORR_COUNT(paths); i++) {
        OrrSubject subject = at(level, paths[i]);
        assert_done(level, orr_edit_add_section(level->engine, subject, "Rotator", &level->err));
        assert_done(level, orr_edit_add_section(level->engine, subject, "mark.lua", &level->err));
        assert_row(level, paths[i], "mark.size", "1, default, ");
        assert_refused(level, orr_edit_add_section(level->engine, subject, "Rotator", &level->err),
                       "already");
        assert_done(level, orr_edit_remove_section(level->engine, subject, "mark", &level->err));
        assert_row(level, paths[i], "mark.size", "no such row");
        assert_refused(level,
                       orr_edit_remove_section(level->engine, subject, "Transform", &level->err),
                       "every entity");
    }
    assert_done(level,
                orr_edit_remove_section(level->engine, at(level, LAMP), "Material", &level->err));
    assert_lua(level, "Find('right/foot').Rotator and not Find('right').Material");
}

static void a_template_is_made_of_an_entity_as_it_has_been_tuned(void **state) {
    Level *level = *state;
    set(level, "wheel", "Rotator", "speed", "5");
    static const char *const names[] = {"cart", "left", "box"};
    for (size_t i = 0; i < ORR_COUNT(names); i++)
        assert_done(level, orr_edit_make_template(level->engine, at(level, names[i]), names[i],
                                                  &level->err));
    run(level, "Spawn('cart', 'a') Spawn('left', 'b') Spawn('box', 'c')");
    assert_lua(level, "Find('a/wheel').Rotator.speed == 5 and Find('a'):GetPosition().z == 0");
    assert_lua(level, "Find('b/bulb').Light.intensity == 6 and GetScript(Find('c')).size == 4");
    assert_row(level, "cart", "Transform.position", "[0, 0, 7], instance, main*");
    set(level, "cart.template.json/wheel", "Rotator", "speed", "6");
    set(level, "left.template.json/bulb", "Light", "intensity", "4");
    assert_lua(level,
               "Find('cart/wheel').Rotator.speed == 6 and Find('a/wheel').Rotator.speed == 6");
    assert_lua(level, "Find('b/bulb').Light.intensity == 4");
    assert_row(level, "left/bulb", "Light.intensity", "6, override, main*");
    OrrSubject box = at(level, "box");
    assert_refused(level, orr_edit_make_template(level->engine, box, "lamp", &level->err),
                   "already");
    assert_refused(level, orr_edit_make_template(level->engine, box, "../x", &level->err),
                   "folder");
}

static void a_parent_whose_name_is_not_utf8_is_refused_with_the_reason(void **state) {
    Level *level = *state;
    put_file("main.lua", "CreateSphere():SetParent(CreateCube('x\\xff'))");
    assert_true(orr_engine_restart(level->engine, true));
    OrrSubject odd = at(level, "x\xff"), cart = at(level, "cart"), out;
    OrrSubject inside = {
        .entity =
            orr_entity_at(world_of(level), world_of(level)->nodes[odd.entity.index].first_child)};
    OrrError *err = &level->err;
    *err = (OrrError){0};
    assert_refused(level, orr_edit_reparent(level->engine, cart, odd, &out, err), "UTF-8");
    *err = (OrrError){0};
    assert_refused(level, orr_edit_create(level->engine, odd, "cube", &out, err), "UTF-8");
    *err = (OrrError){0};
    assert_refused(level, orr_edit_duplicate(level->engine, inside, &out, err), "UTF-8");
    assert_false(orr_edits_status(level->engine).has_unsaved);
}

static void a_copy_of_an_unnamed_entity_is_named_for_what_it_is(void **state) {
    Level *level = *state;
    OrrSubject copy;
    assert_done(level, orr_edit_duplicate(level->engine, at(level, "cart/#2"), &copy, &level->err));
    assert_lua(level, "Find('cart/light').Light");
}

static void a_component_goes_with_its_last_field_only_if_a_field_brought_it(void **state) {
    static const char *const paths[] = {"left", "box", "left/bulb", (LAMP "/foot")};
    const OrrFieldName speed = {"Rotator", "speed"}, axis = {"Rotator", "axis"};
    Level *level = *state;
    for (size_t i = 0; i < ORR_COUNT(paths); i++) {
        OrrSubject subject = at(level, paths[i]);
        set(level, paths[i], "Rotator", "speed", "5");
        set(level, paths[i], "Rotator", "axis", "[1, 0, 0]");
        assert_done(level, orr_edit_unset(level->engine, subject, speed, &level->err));
        assert_done(level, orr_edit_unset(level->engine, subject, axis, &level->err));
        assert_row(level, paths[i], "Rotator.axis", "no such row");

        assert_done(level, orr_edit_add_section(level->engine, subject, "Rotator", &level->err));
        set(level, paths[i], "Rotator", "axis", "[1, 0, 0]");
        assert_done(level, orr_edit_unset(level->engine, subject, axis, &level->err));
        assert_row(level, paths[i], "Rotator.axis", "[0, 1, 0], default, ");
    }
}

static void the_scene_follows_a_part_that_is_renamed_or_moved_in_its_template(void **state) {
    Level *level = *state;
    OrrSubject out;
    put_json("main.scene.json",
             "{'entities': [{'name': 'left', 'template': '" LAMP "',\n"
             "   'children': [{'name': 'bulb', 'components': {'Light': {'range': 9}}}]}],\n"
             " 'overrides': {'right/bulb': {'Light': {'intensity': 6}},\n"
             "   'box': {'tag': {'other': 'right/bulb'}}}}");
    assert_true(orr_engine_restart(level->engine, true));
    char *before = dump_level(level);
    assert_done(level,
                orr_edit_rename(level->engine, at(level, LAMP "/bulb"), "glow", &out, &level->err));
    assert_lua(level, "Find('right/glow').Light.intensity == 6 and not Find('bulb')");
    assert_done(level,
                orr_edit_reparent(level->engine, out, at(level, LAMP "/foot"), &out, &level->err));
    assert_row(level, "right/foot/glow", "Light.intensity", "6, override, main*");
    assert_row(level, "left/foot/glow", "Light.range", "9, instance, main*");
    assert_lua(level, "GetScript(Find('box')).other == Find('right/foot/glow')");
    assert_lua(level, "#FindAll('glow') == 2");

    for (int i = 0; i < 2; i++)
        assert_done(level, orr_edits_undo(level->engine, &level->err));
    char *after = dump_level(level);
    assert_string_equal(before, after);
    assert_false(orr_edits_status(level->engine).has_unsaved);
    for (int i = 0; i < 2; i++)
        assert_done(level, orr_edits_redo(level->engine, &level->err));
    assert_string_equal(orr_text_string(&level->said), "");
    free(before);
    free(after);
}

static void assert_file_has(const char *path, const char *text, bool has) {
    OrrBytes bytes;
    assert_true(orr_file_read(path, ORR_MB, &bytes, &(OrrError){0}));
    if (!strstr((char *)bytes.data, text) == has)
        fail_msg("%s: %s", text, (char *)bytes.data);
    orr_bytes_free(&bytes);
}

static void the_projects_other_files_follow_a_renamed_part(void **state) {
    Level *level = *state;
    OrrSubject out;
    put_json("tall.template.json",
             "{'extends': '" LAMP "', 'scripts': {'tag.lua': {'other': 'bulb'}},"
             " 'children': [{'name': 'bulb', 'components': {'Light': {'range': 7}}}]}");
    put_file("two.lua", "Spawn('lamp', 'made')\nlocal _ = Find('made/bulb')");
    put_json("two.scene.json",
             "{'entities': [{'name': 'big', 'template': 'tall.template.json'},"
             " {'name': 'box', 'children': [{'name': 'bulb'}]}],"
             " 'overrides': {'big/bulb': {'Light': {'intensity': 3}},"
             " 'made/bulb': {'Light': {'intensity': 4}}, 'box/bulb': {'Light': {'range': 5}}}}");
    put_json("three.scene.json", "{'entities': [{'name': 'lit', 'template': '" LAMP "'}],"
                                 " 'overrides': {'lit/bulb': {'Light': {'intensity': 8}}}}");
    run(level, "LoadScene('three')");
    assert_done(level,
                orr_edit_rename(level->engine, at(level, LAMP "/bulb"), "glow", &out, &level->err));
    assert_non_null(strstr(orr_text_string(&level->said), "two.lua:2: warning: if 'bulb' here"));
    assert_done(level,
                orr_edit_reparent(level->engine, out, at(level, LAMP "/foot"), &out, &level->err));
    assert_lua(level, "Find('lit/foot/glow').Light.intensity == 8");
    assert_done(level, orr_edits_save(level->engine, false, &level->err));
    assert_file_has("three.scene.json", "lit/foot/glow", true);
    orr_text_clear(&level->said);
    run(level, "LoadScene('two')");
    assert_lua(level, "Find('big/foot/glow').Light.intensity == 3");
    assert_lua(level, "Find('big/foot/glow').Light.range == 7 and not Find('big/bulb')");
    assert_lua(level, "Find('made/foot/glow').Light.intensity == 4");
    assert_lua(level, "GetScript(Find('big')).other == Find('big/foot/glow')");
    assert_lua(level, "Find('box/bulb').Light.range == 5");
    assert_string_equal(orr_text_string(&level->said), "");
    for (int i = 0; i < 2; i++)
        assert_done(level, orr_edits_undo(level->engine, &level->err));
    assert_done(level, orr_edits_save(level->engine, false, &level->err));
    assert_file_has("two.scene.json", "glow", false);
    assert_file_has("tall.template.json", "glow", false);
}

static void an_unnamed_entity_keeps_its_other_overrides_when_its_line_is_written(void **state) {
    Level *level = *state;
    put_file(
        "main.lua",
        "CreateCube():SetPosition(1, 2, 3)\nball = CreateSphere() ball:SetPosition(1, 2, 3)\n");
    put_file("main.scene.json", "{}");
    assert_true(orr_engine_restart(level->engine, true));
    OrrValue ball;
    OrrText path = {0};
    assert_done(level, orr_engine_get(level->engine, "ball", ORR_TYPE_ENTITY, &ball, &level->err));
    orr_edits_write_path(level->engine, ball.entity, &path);
    set(level, path.data, "Transform", "position", "[4, 2, 3]");
    set(level, path.data, "Material", "metallic", "1");
    assert_done(level, orr_edits_write_to_scripts(level->engine, &level->err));
    assert_file_has("main.lua", "(1, 2, 3)\nball = CreateSphere() ball:SetPosition(4, 2, 3)", true);
    assert_file_has("main.scene.json", "position", false);
    assert_true(orr_engine_restart(level->engine, true));
    assert_lua(level, "ball.Material.metallic == 1 and ball:GetPosition().x == 4");
    orr_text_free(&path);
}

static void every_frame_of_a_long_drag_can_be_gone_back_to(void **state) {
    Level *level = *state;
    OrrEngine *engine = level->engine;
    OrrSubject cart = at(level, "cart");
    orr_engine_keep_timeline(engine);
    for (int frame = 0; frame < 3 * ORR_MAX_KEYFRAMES; frame++) {
        OrrValue place = orr_vec3_value((float[]){(float)frame, 0, 0});
        assert_done(level, orr_edit_preview(engine, cart, (OrrFieldName){"Transform", "position"},
                                            &place, &level->err));
        orr_engine_run_frame(engine, 0.1, &(OrrInput){0});
    }
    assert_int_equal(orr_timeline_summarise(engine->timeline).reachable_count, 1);
    assert_done(level, orr_timeline_seek(engine->timeline, 17, &level->err));
    assert_lua(level, "GetFrame() == 17 and Find('cart'):GetPosition().x == 17");
}

static void undo_ignores_an_edit_that_failed_and_a_drag_that_was_cancelled(void **state) {
    Level *level = *state;
    OrrEngine *engine = level->engine;
    run(level, "late = CreateCube('late')");
    OrrSubject late = at(level, "late");
    assert_false(orr_edit_set_json(engine, late, (OrrFieldName){"Mesh", "source"}, "\"absent.obj\"",
                                   &level->err));
    run(level, "late.Mesh.source = 'cone'");
    set(level, "late", "Mesh", "source", "\"torus\"");
    assert_done(level, orr_edits_undo(engine, &level->err));
    assert_lua(level, "late.Mesh.source == 'cone'");

    for (int x = 1; x >= 0; x--) {
        OrrValue value = orr_vec3_value((float[]){(float)x, 0, 0});
        assert_done(level, orr_edit_preview(engine, late, (OrrFieldName){"Transform", "position"},
                                            &value, &level->err));
    }
    run(level, "late:SetPosition(5, 0, 0)");
    set(level, "late", "Transform", "position", "[9, 0, 0]");
    assert_done(level, orr_edits_undo(engine, &level->err));
    assert_lua(level, "late:GetPosition().x == 5");
}

#define ON_LEVEL(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

static void an_unsaved_deletion_stays_with_its_entity_among_namesakes(void **state) {
    Level *level = *state;
    put_file("main.lua",
             "CreateCube('crate'):SetPosition(1, 0, 0)\nCreateCube('crate'):SetPosition(2, 0, 0)");
    assert_done(level, orr_engine_reload(level->engine, &level->err));
    assert_done(level, orr_edit_delete(level->engine, at(level, "crate"), &level->err));
    put_file("main.lua",
             "CreateCube('crate'):SetPosition(9, 0, 0)\n"
             "CreateCube('crate'):SetPosition(1, 0, 0)\nCreateCube('crate'):SetPosition(2, 0, 0)");
    assert_done(level, orr_engine_reload(level->engine, &level->err));
    const char *check = "local c = FindAll('crate') assert(#c == 2 and GetPosition(c[1]).x + "
                        "GetPosition(c[2]).x == 11)";
    assert_done(level, orr_engine_run_line(level->engine, check, strlen(check), &level->err));
    assert_true(orr_edits_status(level->engine).has_unsaved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_LEVEL(a_inspected_says_where_each_definition_comes_from),
        ON_LEVEL(an_entity_can_be_created_under_any_parent),
        ON_LEVEL(a_copy_has_the_definitions_and_still_follows_its_template),
        ON_LEVEL(a_copy_of_a_rearranged_instance_is_unpacked_with_a_warning),
        ON_LEVEL(deleting_takes_descendants_and_their_overrides),
        ON_LEVEL(a_part_that_was_moved_away_outlives_its_instance),
        ON_LEVEL(a_renamed_entity_runs_on_and_paths_follow_it),
        ON_LEVEL(a_name_that_an_override_has_freed_can_be_taken),
        ON_LEVEL(a_moved_entity_keeps_its_place_in_the_world),
        ON_LEVEL(sections_come_and_go_on_every_kind_of_subject),
        ON_LEVEL(a_template_is_made_of_an_entity_as_it_has_been_tuned),
        ON_LEVEL(a_parent_whose_name_is_not_utf8_is_refused_with_the_reason),
        ON_LEVEL(a_copy_of_an_unnamed_entity_is_named_for_what_it_is),
        ON_LEVEL(a_component_goes_with_its_last_field_only_if_a_field_brought_it),
        ON_LEVEL(the_scene_follows_a_part_that_is_renamed_or_moved_in_its_template),
        ON_LEVEL(the_projects_other_files_follow_a_renamed_part),
        ON_LEVEL(an_unnamed_entity_keeps_its_other_overrides_when_its_line_is_written),
        ON_LEVEL(every_frame_of_a_long_drag_can_be_gone_back_to),
        ON_LEVEL(an_unsaved_deletion_stays_with_its_entity_among_namesakes),
        ON_LEVEL(undo_ignores_an_edit_that_failed_and_a_drag_that_was_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
