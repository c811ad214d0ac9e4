#include "script/stage/tweaks.h"
#include "core/hash.h"
#include "scene/document/json_value.h"
#include "script/calls.h"
#include "script/stage/levels.h"
#include "script/stage/properties.h"
#include "script/tweaks.h"
#include "script/vm/sources.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

OrrField orr_tweak_field(const OrrTweak *tweak) {
    bool has_limits = isfinite(tweak->limits.min) || isfinite(tweak->limits.max);
    return (OrrField){.name = tweak->name,
                      .type = tweak->fallback.type,
                      .limits = has_limits ? &tweak->limits : NULL};
}

static OrrMovedTweak find_moved(const OrrScripts *scripts, OrrAssetId file, OrrEntity scene,
                                const char *name) {
    const OrrAsset *asset = orr_assets_get(scripts->desc.assets, file);
    const OrrDocument *document = asset ? asset->document : NULL;
    return (OrrMovedTweak){
        document ? json_object_get(json_object_get(document->json.root, ORR_TWEAKS_KEY), name)
                 : NULL,
        document, scene};
}

OrrMovedTweak orr_scripts_moved_tweak(const OrrScripts *scripts, const char *name) {
    const OrrStage *stage = orr_stage(scripts);
    OrrMovedTweak moved = find_moved(scripts, stage->tweak_file, ORR_ROOT, name);
    for (size_t i = stage->levels.count; !moved.json && i-- > 0;)
        moved = find_moved(scripts, stage->levels.items[i]->scene_file,
                           stage->levels.items[i]->root, name);
    return moved.json ? moved : (OrrMovedTweak){0};
}

static void clamp(const OrrLimits *limits, OrrValue *value) {
    if (value->type == ORR_TYPE_DOUBLE)
        value->f64 = ORR_CLAMP(value->f64, limits->min, limits->max);
    for (int i = 0; value->type == ORR_TYPE_VEC3 && i < 3; i++)
        value->vec[i] = (float)ORR_CLAMP(value->vec[i], limits->min, limits->max);
}

bool orr_scripts_tweak_value(const OrrScripts *scripts, const OrrTweak *tweak, OrrValue *out,
                             OrrError *err) {
    json_t *moved = orr_scripts_moved_tweak(scripts, tweak->name).json;
    bool fits =
        moved && orr_value_from_json(&(OrrField){.type = tweak->fallback.type}, moved, out, err);
    if (fits)
        clamp(&tweak->limits, out);
    else
        *out = tweak->fallback;
    return fits || !moved;
}

static bool read_limit(lua_State *L, const OrrValue *given, double *limit, bool *is_whole,
                       OrrError *err) {
    if (!given->type)
        return true;
    *limit = lua_tonumber(L, given->ref);
    *is_whole &= lua_isinteger(L, given->ref);
    return (lua_type(L, given->ref) == LUA_TNUMBER && !isnan(*limit)) ||
           ORR_FAIL(err, ORR_ERROR_VALUE, "its min and max must be numbers");
}

static bool read_declaration(OrrCall *call, const OrrValue *args, OrrTweak *out, OrrError *err) {
    lua_State *L = call->scripts->running;
    OrrType type = args[1].type ? orr_property_type_of(L, args[1].ref) : ORR_TYPE_NONE;
    bool takes_limits = type == ORR_TYPE_DOUBLE || type == ORR_TYPE_VEC3;
    if (!args[0].string.length || args[0].string.length > ORR_LONGEST_TWEAK_NAME)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "its name must be 1 to %d bytes long",
                        ORR_LONGEST_TWEAK_NAME);
    if (!takes_limits && type != ORR_TYPE_BOOL && type != ORR_TYPE_COLOR)
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "its default must be a number, a boolean, a colour or a vector");
    if (!takes_limits && (args[2].type || args[3].type))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "only a number or a vector has a min and a max");
    *out = (OrrTweak){.limits = {-INFINITY, INFINITY}, .is_whole = lua_isinteger(L, args[1].ref)};
    memcpy(out->name, args[0].string.text, args[0].string.length);
    return orr_call_convert(call, args[1].ref, &(OrrField){.type = type}, &out->fallback, err) &&
           read_limit(L, &args[2], &out->limits.min, &out->is_whole, err) &&
           read_limit(L, &args[3], &out->limits.max, &out->is_whole, err) &&
           (out->limits.min <= out->limits.max ||
            ORR_FAIL(err, ORR_ERROR_VALUE, "its min is above its max"));
}

/* Pushes that of the name, in the table at `table`, which is made if need be. NULL if it is full.
 */
static OrrTweak *push_tweak(lua_State *L, int table, const char *name) {
    OrrStage *stage = orr_stage(orr_vm(L));
    if (lua_getfield(L, table, name) != LUA_TNIL || stage->tweak_count == ORR_MAX_TWEAKS)
        return lua_touserdata(L, -1);
    OrrTweak *tweak = memset(lua_newuserdatauv(L, sizeof *tweak, 0), 0, sizeof *tweak);
    lua_pushvalue(L, -1);
    lua_setfield(L, table, name);
    stage->tweak_count++;
    return tweak;
}

static void warn_of_misfit(const OrrScripts *scripts, OrrTweak *tweak, const OrrError *why) {
    OrrMovedTweak moved = orr_scripts_moved_tweak(scripts, tweak->name);
    uint64_t hash = orr_hash_string(0, why->message);
    if (moved.document && tweak->warned_of != hash)
        orr_log(
            scripts->desc.log, ORR_LOG_WARNING,
            "%s:%d: warning: the tweak '%s' keeps its default: %s", moved.document->name,
            orr_json_line(&moved.document->json,
                          orr_json_key(json_object_get(moved.document->json.root, ORR_TWEAKS_KEY),
                                       tweak->name)),
            tweak->name, why->message);
    tweak->warned_of = hash;
}

bool orr_call_tweak(OrrCall *call, const OrrValue *args, OrrValue *out, OrrError *err) {
    lua_State *L = call->scripts->running;
    OrrTweak declared;
    lua_Debug caller = {0};
    if (!read_declaration(call, args, &declared, err))
        return false;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TWEAKS);
    OrrTweak *tweak = push_tweak(L, lua_gettop(L), declared.name);
    if (!tweak)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the limit is %d tweaks", ORR_MAX_TWEAKS);
    if (lua_getstack(L, 1, &caller))
        lua_getinfo(L, "l", &caller);
    declared.file = orr_files_calling(L);
    declared.line = (uint32_t)ORR_MAX(caller.currentline, 0);
    declared.warned_of = tweak->warned_of;
    *tweak = declared;
    OrrError why;
    if (!orr_scripts_tweak_value(call->scripts, tweak, out, &why))
        warn_of_misfit(call->scripts, tweak, &why);
    if (lua_isinteger(L, args[1].ref) && out->f64 == floor(out->f64) && fabs(out->f64) < 0x1p53)
        *out = (OrrValue){.type = ORR_TYPE_INT, .integer = (int64_t)out->f64};
    return true;
}

void orr_tweaks_drop_unnamed(lua_State *L, const OrrReloadDesc *desc) {
    OrrScripts *scripts = orr_vm(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TWEAKS);
    int table = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, table + 1)) {
        const OrrTweak *tweak = lua_touserdata(L, -1);
        size_t i = 0;
        while (i < desc->edit_count && desc->edits[i].file != tweak->file)
            i++;
        if (i == desc->edit_count ||
            orr_has_quoted(
                (const char *)orr_assets_get(scripts->desc.assets, tweak->file)->bytes.data,
                tweak->name))
            continue;
        lua_pushnil(L);
        lua_setfield(L, table, tweak->name);
        orr_stage(scripts)->tweak_count--;
    }
    lua_pop(L, 1);
}

void orr_tweaks_take(lua_State *L, const OrrStageRef *from) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TWEAKS);
    int table = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, orr_stage_table(from, ORR_REGISTRY_TWEAKS));
         lua_settop(L, table + 1)) {
        const OrrTweak *declared = lua_touserdata(L, -1);
        OrrTweak *tweak = push_tweak(L, table, declared->name);
        if (tweak)
            *tweak = *declared;
    }
    lua_pop(L, 1);
}

static void list_tweaks(lua_State *L, void *user) {
    OrrTweakList *list = user;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TWEAKS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        ORR_PUSH(*list, *(const OrrTweak *)lua_touserdata(L, -1));
}

static int compare_tweaks(const void *a, const void *b) {
    const OrrTweak *x = a, *y = b;
    if (x->file != y->file)
        return x->file < y->file ? -1 : 1;
    return x->line != y->line ? (x->line < y->line ? -1 : 1) : strcmp(x->name, y->name);
}

bool orr_scripts_have_tweaks(const OrrScripts *scripts) {
    return orr_stage(scripts)->tweak_count;
}

OrrTweakList orr_scripts_tweaks(OrrScripts *scripts) {
    OrrTweakList list = {0};
    if (orr_scripts_have_tweaks(scripts))
        orr_vm_run(scripts, list_tweaks, &list);
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, compare_tweaks);
    return list;
}

typedef struct Default {
    const char *name;
    const OrrValue *value;
} Default;

static void set_default(lua_State *L, void *user) {
    const Default *given = user;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TWEAKS);
    lua_getfield(L, -1, given->name);
    OrrTweak *tweak = lua_touserdata(L, -1);
    if (tweak && tweak->fallback.type == given->value->type)
        tweak->fallback = *given->value;
}

void orr_scripts_set_tweak_default(OrrScripts *scripts, const char *name, const OrrValue *value) {
    orr_vm_run(scripts, set_default, &(Default){name, value});
}
