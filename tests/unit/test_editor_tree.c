#include "editor/panels/fields.h"
#include "editor/panels/tree_rows.h"
#include "scene/components/editor_hints.h"
#include "scratch_folder.h"

static OrrEngine *open_scene(const char *lua) {
    OrrError err;
    put_file("main.lua", lua);
    OrrEngine *engine = orr_engine_create(&(OrrEngineDesc){.time_limit_ms = 100000}, &err);
    assert_true(engine && orr_engine_load(engine, "main.lua", &err));
    return engine;
}

static OrrSubject find(OrrEngine *engine, const char *path) {
    OrrSubject subject;
    assert_true(orr_edits_find_subject(engine, path, &subject, &(OrrError){0}));
    return subject;
}

/* A word for each row, after a dot for each level: an entity's label, or else its kind. */
static void check_rows(OrrTreeRows *tree, OrrEngine *engine, const char *query,
                       const char *expected) {
    static const char *const kinds[] = {"part", "component", "field", "heading"};
    OrrText text = {0};
    tree->cost = 0; /* However slow the machine, it is not put off. */
    orr_tree_rows_update(tree, engine, query);
    for (size_t i = 0; i < tree->rows.count; i++) {
        const OrrTreeRow *row = &tree->rows.items[i];
        bool is_entity = row->kind == ORR_ROW_SUBJECT && !row->subject.template;
        orr_text_printf(&text, "%s%.*s%s", i ? " " : "", (int)row->depth, ".....",
                        is_entity ? orr_entity_label(engine->simulation->world, row->subject.entity)
                                  : kinds[row->kind]);
    }
    assert_string_equal(orr_text_string(&text), expected);
    orr_text_free(&text);
}

static void rows_follow_the_folds_the_search_and_the_scene(ORR_UNUSED void **state) {
    put_file("lamp.template.json", "{\"format\": 1, \"children\": [{\"name\": \"bulb\"}]}");
    OrrEngine *engine =
        open_scene("local cart, wheel = CreateEntity('cart'), CreateTorus('wheel')\n"
                   "SetParent(wheel, cart)\n"
                   "AttachScript(wheel, 'bob.lua')\n"
                   "CreateLight('point')\n"
                   "function Update() CreateCube() end");
    OrrTreeRows tree = {0};
    check_rows(&tree, engine, "", "Scene cart light heading part");
    check_rows(&tree, engine, "HEE", "wheel");
    check_rows(&tree, engine, "bob", "wheel");
    check_rows(&tree, engine, "mesh", "wheel");
    check_rows(&tree, engine, "lua", "");
    check_rows(&tree, engine, "bulb", "heading part");

    orr_tree_unfold_above(&tree, engine, find(engine, "wheel"));
    orr_tree_unfold_above(&tree, engine, find(engine, "lamp.template.json/bulb"));
    orr_tree_unfold(&tree, find(engine, "cart"), ORR_FOLD_SECTIONS, true);
    check_rows(&tree, engine, "", "Scene cart .component .wheel light heading part .part");
    orr_engine_run_frame(engine, 0.1, &(OrrInput){0});
    check_rows(&tree, engine, "", "Scene cart .component .wheel light cube heading part .part");
    orr_tree_rows_free(&tree);
    orr_engine_destroy(engine);
}

static void entities_and_templates_open_down_to_their_properties(ORR_UNUSED void **state) {
    put_file("lamp.template.json", "{\"scripts\": {\"tag.lua\": {}}}");
    put_file("tag.lua", "Properties = { size = 1, word = 'x' }");
    OrrEngine *engine = open_scene("CreateEntity('cart'):SetPosition(1.5, -0.001, 20)");
    OrrSubject cart = find(engine, "cart"), lamp = find(engine, "lamp.template.json");
    OrrTreeRows tree = {0};
    orr_tree_unfold(&tree, cart, ORR_FOLD_SECTIONS, true);
    orr_tree_unfold(&tree, lamp, ORR_FOLD_SECTIONS, true);
    orr_tree_toggle_section(&tree, cart, "Transform");
    orr_tree_toggle_section(&tree, lamp, "tag");
    check_rows(&tree, engine, "",
               "Scene cart .component ..field ..field ..field heading part .component .component "
               "..field ..field");
    OrrText value = {0};
    orr_row_write_value(&orr_edits_inspected(engine, cart)->sections[0].rows[0], &value);
    assert_string_equal(value.data, "1.5, 0, 20");
    orr_text_free(&value);
    orr_tree_rows_free(&tree);
    orr_engine_destroy(engine);
}

static void a_chain_of_any_depth_unfolds_and_is_not_listed_twice(ORR_UNUSED void **state) {
    OrrEngine *engine = open_scene("local top = CreateEntity('last')\n"
                                   "for _ = 1, 100000 do\n"
                                   "  local link = CreateEntity()\n"
                                   "  SetParent(top, link)\n"
                                   "  top = link\n"
                                   "end\n"
                                   "CreateEntity('beside')");
    OrrTreeRows tree = {0};
    orr_tree_unfold_above(&tree, engine, find(engine, "last"));
    orr_tree_rows_update(&tree, engine, "");
    assert_int_equal(tree.rows.items[orr_tree_find(&tree, find(engine, "last"))].depth, 100000);
    assert_int_equal(tree.rows.items[orr_tree_find(&tree, find(engine, "beside"))].depth, 0);

    double made_at = tree.made_at;
    tree.cost = 0;
    orr_engine_run_frame(engine, 0.1, &(OrrInput){0});
    orr_tree_rows_update(&tree, engine, "");
    assert_true(tree.made_at == made_at);
    orr_tree_rows_free(&tree);
    orr_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH_FOLDER(rows_follow_the_folds_the_search_and_the_scene),
        IN_SCRATCH_FOLDER(entities_and_templates_open_down_to_their_properties),
        IN_SCRATCH_FOLDER(a_chain_of_any_depth_unfolds_and_is_not_listed_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
