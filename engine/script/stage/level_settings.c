#include "script/stage/level_settings.h"
#include "reflect/field.h"
#include "script/stage/levels.h"
#include "script/trace/shallow_copy.h"
#include "script/trace/trace.h"
#include "world/components.h"

#include <string.h>

static OrrComponentId component_of(lua_Integer key) {
    return (OrrComponentId)(key >> 16);
}

static const OrrField *field_of(const OrrWorld *world, lua_Integer key) {
    return &world->pools[component_of(key)].type->fields[key & 0xFFFF];
}

/* A table cannot hold nil, so a handle of nothing stands for that. */
static void push_setting(lua_State *L, lua_Integer key) {
    OrrWorld *world = orr_vm(L)->world;
    OrrValue value = orr_field_get(world, ORR_ROOT, component_of(key), field_of(world, key));
    orr_push_value(L, field_of(world, key), &value);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        orr_push_handle(L, ORR_ROOT, 0);
    }
}

/* To the value on top. */
static void set_setting(lua_State *L, OrrWorld *world, lua_Integer key) {
    int top = lua_gettop(L);
    const OrrField *field = field_of(world, key);
    OrrValue value = {.type = ORR_TYPE_NONE};
    OrrError ignored;
    if (field->type == ORR_TYPE_ENTITY) {
        /* Unchecked, since it may be a camera that is gone. */
        OrrEntity entity = orr_handle_entity(lua_touserdata(L, top));
        char *settings = orr_component_edit(world, ORR_ROOT, component_of(key));
        memcpy(settings + field->offset, &entity, sizeof entity);
        return;
    }
    if (!orr_read_at(L, top, field, &value, &ignored))
        value.type = ORR_TYPE_NONE;
    OrrIndexList *chosen = world->set_settings; /* It is no choice of a level that is loading. */
    world->set_settings = NULL;
    orr_field_set(world, ORR_ROOT, component_of(key), field, &value, &ignored);
    world->set_settings = chosen;
    lua_settop(L, top);
}

void orr_level_settings_push_all(lua_State *L) {
    const OrrWorld *world = orr_vm(L)->world;
    lua_newtable(L);
    for (OrrComponentId id = 0; id < world->pool_count; id++) {
        const OrrComponentType *type = world->pools[id].type;
        for (size_t i = 0; type->is_settings && i < type->field_count; i++) {
            const OrrComponentType *home = type->fields[i].auxiliary; /* Each is kept once. */
            if (orr_field_is_read_only(&type->fields[i]) || (home && home != type))
                continue;
            push_setting(L, orr_setting_key(id, i));
            lua_rawseti(L, -2, orr_setting_key(id, i));
        }
    }
}

/* Returns where it is. */
static int push_table(lua_State *L, size_t place) {
    orr_level_push(L, 0, orr_stage(orr_vm(L))->levels.items[place]);
    lua_getiuservalue(L, -1, ORR_LEVEL_SETTINGS);
    lua_remove(L, -2);
    return lua_gettop(L);
}

void orr_level_settings_keep_chosen(lua_State *L, size_t place, const OrrIndexList *chosen) {
    int table = push_table(L, place);
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, table + 1)) {
        lua_Integer key = lua_tointeger(L, -2);
        push_setting(L, key);
        bool is_chosen = !orr_same_value(L, -1, -2);
        for (size_t i = 0; i < chosen->count; i++)
            is_chosen |= chosen->items[i] == key;
        lua_pushnil(L);
        if (!is_chosen)
            lua_rawseti(L, table, key);
    }
    lua_pop(L, 1);
}

/* Gives the value on top to the first later level that covers that key, and returns that level. */
static const OrrLevel *pass_on(lua_State *L, size_t place, int key) {
    const OrrStage *stage = orr_stage(orr_vm(L));
    int value = lua_gettop(L);
    bool is_covered = false;
    while (!is_covered && ++place < stage->levels.count) {
        int table = push_table(L, place);
        if ((is_covered = lua_rawgeti(L, table, lua_tointeger(L, key)) != LUA_TNIL)) {
            lua_pushvalue(L, value);
            orr_slot_set(L, table, key);
        }
        lua_settop(L, value);
    }
    return is_covered ? stage->levels.items[place] : NULL;
}

/* The first later level that chose a time scale, or NULL. */
static OrrLevel *find_scale_heir(const OrrStage *stage, size_t place) {
    while (++place < stage->levels.count)
        if (stage->levels.items[place]->covered_scale >= 0)
            return stage->levels.items[place];
    return NULL;
}

double *orr_level_settings_scale_below_late(OrrStage *stage) {
    for (size_t place = 0; place < stage->levels.count; place++)
        if (stage->levels.items[place]->is_late && stage->levels.items[place]->covered_scale >= 0)
            return &stage->levels.items[place]->covered_scale;
    return &stage->clock.scale;
}

static void give_scale_back(OrrStage *stage, size_t place) {
    const OrrLevel *level = stage->levels.items[place];
    if (level->covered_scale < 0)
        return;
    OrrLevel *heir = find_scale_heir(stage, place);
    *(heir ? &heir->covered_scale : &stage->clock.scale) = level->covered_scale;
    if (!level->is_late && (!heir || heir->is_late))
        stage->defined_scale = level->covered_scale;
}

void orr_level_settings_give_back(lua_State *L, size_t place) {
    OrrScripts *scripts = orr_vm(L);
    const OrrStage *stage = orr_stage(scripts);
    /* So that a save compares the scene's set-up as it is without the level. */
    bool is_defined =
        stage->is_set_up && stage->has_definition && !stage->levels.items[place]->is_late;
    give_scale_back(orr_stage(scripts), place);
    luaL_checkstack(L, 16, NULL);
    int table = push_table(L, place), key = table + 1;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        const OrrLevel *heir = pass_on(L, place, key);
        if (!heir)
            set_setting(L, scripts->world, lua_tointeger(L, key));
        if (is_defined && (!heir || heir->is_late))
            set_setting(L, scripts->defined, lua_tointeger(L, key));
    }
    lua_pop(L, 1);
}

void orr_level_settings_exchange(lua_State *L, bool lifts) {
    const OrrStage *stage = orr_stage(orr_vm(L));
    for (size_t i = 0; i < stage->levels.count; i++) {
        size_t place = lifts ? stage->levels.count - 1 - i : i;
        if (!stage->levels.items[place]->is_late)
            continue;
        int table = push_table(L, place);
        for (lua_pushnil(L); lua_next(L, table);) {
            lua_Integer key = lua_tointeger(L, -2);
            push_setting(L, key);
            lua_rawseti(L, table, key);
            set_setting(L, orr_vm(L)->world, key);
            lua_pop(L, 1);
        }
        lua_pop(L, 1);
    }
}

static void inherit_scale(const OrrStage *stage, const OrrLevel *running, const OrrLevel *old,
                          OrrLevel *new) {
    bool chose = running->covered_scale >= 0, chooses = new->covered_scale >= 0;
    if (chose && chooses)
        new->covered_scale = running->covered_scale;
    if (chose == chooses && (!chose || old->scale == new->scale))
        return;
    OrrLevel *heir = find_scale_heir(stage, orr_level_find(stage, running->root) - 1);
    if (heir)
        heir->covered_scale = chooses ? new->scale : running->covered_scale;
}

void orr_level_settings_inherit(lua_State *L) {
    int running = lua_gettop(L) + 1, old = running + 1, new = running + 2, key = running + 3;
    inherit_scale(orr_stage(orr_vm(L)), lua_touserdata(L, -3), lua_touserdata(L, -2),
                  lua_touserdata(L, -1));
    for (int table = running; table <= new; table++)
        lua_getiuservalue(L, table - 3, ORR_LEVEL_SETTINGS);
    for (lua_pushnil(L); lua_next(L, running); lua_settop(L, key)) {
        lua_rawgeti(L, old, lua_tointeger(L, key));
        if (lua_rawgeti(L, new, lua_tointeger(L, key)) != LUA_TNIL && orr_same_value(L, -1, -2)) {
            lua_pop(L, 2);
            lua_rawseti(L, new, lua_tointeger(L, key));
        }
    }
    lua_settop(L, running - 1);
}

typedef struct Question {
    lua_Integer key;
    OrrEntity level;
} Question;

static void find_chooser(lua_State *L, void *user) {
    Question *question = user;
    const OrrStage *stage = orr_stage(orr_vm(L));
    for (size_t place = 0; place < stage->levels.count; place++, lua_pop(L, 2))
        if (lua_rawgeti(L, push_table(L, place), question->key) != LUA_TNIL)
            question->level = stage->levels.items[place]->root;
}

OrrEntity orr_scripts_level_that_chose(OrrScripts *scripts, uint32_t key) {
    Question question = {key};
    if (orr_stage(scripts)->levels.count)
        orr_vm_run(scripts, find_chooser, &question);
    return question.level;
}
