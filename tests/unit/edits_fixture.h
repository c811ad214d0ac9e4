/* A scene with one of each kind of thing that can be edited, in a scratch folder. */
#pragma once
#include "edit/edits.h"
#include "scratch_folder.h"
#include "world/hierarchy.h"
#include "world/names.h"
#include "world/transform.h"

#define LAMP "lamp.template.json"

typedef struct Level {
    OrrEngine *engine;
    OrrText said; /* Warnings and errors. */
    OrrError err;
} Level;

#define assert_done(level, call)                                                                   \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_msg("%s: %s", #call, (level)->err.message);                                       \
    } while (0)

/* Single quotes stand for double ones. */
static inline void put_json(const char *path, const char *text) {
    char *copy = orr_strdup(text);
    for (char *at = copy; (at = strchr(at, '\''));)
        *at = '"';
    put_file(path, copy);
    free(copy);
}

static inline void put_level(void) {
    put_file("tag.lua", "Properties = { size = 1, other = { type = 'entity' } }");
    put_file("mark.lua", "Properties = { size = 1 }");
    put_file("main.lua", "local box = CreateCube('box')\n"
                         "box:SetPosition(0, 5, 0) box:AttachScript('tag.lua', { size = 4 })\n"
                         "CreateSphere('lid'):SetParent(box)\n"
                         "for x = 1, 2 do CreateCone():SetPosition(x, 0, 0) end\n"
                         "Spawn('lamp', 'right'):SetPosition(2, 0, 0)\n");
    put_json("prop.template.json",
             "{'components': {'Material': {'roughness': 0.25, 'metallic': 0.25}},\n"
             " 'children': [{'name': 'foot'}]}");
    put_json(LAMP, "{'extends': 'prop.template.json', 'scripts': {'tag.lua': {'size': 2}},\n"
                   " 'components': {'Material': {'metallic': 1}},\n"
                   " 'children': [{'name': 'bulb', 'components': {'Light': {'range': 2},\n"
                   "   'Transform': {'position': [0, 2, 0]}}}, {'components': {'Rotator': {}}}]}");
    put_json("main.scene.json",
             "{'entities': [{'name': 'left', 'template': '" LAMP "',\n"
             "   'components': {'Transform': {'position': [-2, 0, 0]}}},\n"
             "  {'name': 'cart', 'components': {'Transform': {'position': [0, 0, 7]}},\n"
             "   'children': [{'name': 'wheel'}, {}, {'components': {'Light': {}}}]}],\n"
             " 'overrides': {'left/bulb': {'Light': {'intensity': 6}}}}");
}

static inline void keep_warnings(void *said, OrrLogKind kind, const char *message) {
    if (kind == ORR_LOG_WARNING || kind == ORR_LOG_ERROR)
        orr_text_printf(said, "%s\n", message);
}

static inline void open_level(Level *level) {
    *level = (Level){0};
    OrrEngineDesc desc = {.log = {keep_warnings, &level->said}, .time_limit_ms = 100000};
    assert_done(level, level->engine = orr_engine_create(&desc, &level->err));
    assert_done(level, orr_engine_load(level->engine, "main.lua", &level->err));
}

static inline void close_level(Level *level) {
    orr_edits_abandon(level->engine);
    orr_engine_destroy(level->engine);
    orr_text_free(&level->said);
}

static inline OrrWorld *world_of(const Level *level) {
    return level->engine->simulation->world;
}

static inline void position_of(const Level *level, OrrEntity entity, float out[3]) {
    orr_matrix_column(orr_entity_matrix(world_of(level), entity), 3, out);
}

/* The entity and its descendants, with every definition that is not a default, and its level. */
static inline void dump(Level *level, OrrEntity entity, int depth, OrrText *out) {
    const OrrWorld *world = world_of(level);
    const OrrInspectorModel *inspected =
        orr_edits_inspected(level->engine, (OrrSubject){.entity = entity});
    orr_text_printf(out, "%*s[%s]", 2 * depth, "", inspected->name);
    for (size_t i = 0; i < inspected->section_count; i++) {
        const OrrInspectorSection *section = &inspected->sections[i];
        orr_text_printf(out, " %s", section->name);
        for (const OrrInspectorRow *row = section->rows; row < section->rows + section->row_count;
             row++)
            if (row->tier != ORR_TIER_DEFAULT)
                orr_text_printf(out, " %s=%s (%s)", row->field.name, row->definition,
                                orr_tier_name(row->tier));
    }
    orr_text_put(out, "\n");
    for (uint32_t at = world->nodes[entity.index].first_child; at;
         at = world->nodes[at].next_sibling)
        dump(level, orr_entity_at(world, at), depth + 1, out);
}

/* The caller frees it. */
static inline char *dump_level(Level *level) {
    OrrText text = {0};
    dump(level, ORR_ROOT, 0, &text);
    return text.data;
}

/* Saves, and says whether a cold start gives the same scene. It prints both if not. */
static inline bool survives_a_relaunch(Level *level) {
    Level cold;
    uint64_t hashes[2];
    assert_done(level, orr_edits_save(level->engine, false, &level->err));
    open_level(&cold);
    char *running = dump_level(level), *loaded = dump_level(&cold);
    assert_true(orr_simulation_hash(level->engine->simulation, &hashes[0], &level->err));
    assert_true(orr_simulation_hash(cold.engine->simulation, &hashes[1], &cold.err));
    bool is_same = strcmp(running, loaded) == 0 && hashes[0] == hashes[1];
    if (!is_same)
        fprintf(stderr, "running:\n%s\nloaded:\n%s\n", running, loaded);
    free(running);
    free(loaded);
    close_level(&cold);
    return is_same;
}
