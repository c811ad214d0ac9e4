#include "script/stage/files.h"
#include "asset/text/plain_text.h"
#include "scene/document/document.h"
#include "script/bind/bridge.h"
#include "script/lua54/tokens.h"
#include "script/sandbox/library.h"
#include "script/stage/callback_hints.h"
#include "script/stage/records.h"
#include "script/vm/collector.h"
#include "script/vm/invoke.h"
#include "script/vm/tables.h"
#include "world/components.h"

#include <string.h>

static const OrrAsset *source_of(const OrrScripts *scripts, OrrAssetId file) {
    return orr_assets_get(scripts->desc.assets, file);
}

bool orr_files_is_shipped(const OrrScripts *scripts, OrrAssetId file) {
    const char *folder = scripts->desc.roots->scripts.text, *path = source_of(scripts, file)->path;
    return strncmp(path, folder, strlen(folder)) == 0 && path[strlen(folder)] == '/';
}

const char *orr_files_script_suffix(const char *name) {
    return strchr(orr_path_name(name), '.') ? "" : ".lua";
}

bool orr_files_module_path(OrrPath *out, const char *name) {
    size_t length = strlen(name);
    bool is_whole = orr_ends_with(name, ".lua"), is_path = is_whole || strchr(name, '/');
    if (length + sizeof ".lua" > sizeof out->text)
        return false;
    for (size_t i = 0; i <= length; i++)
        out->text[i] = (char)(name[i] == '.' && !is_path ? '/' : name[i]);
    if (!is_whole)
        memcpy(out->text + length, ".lua", sizeof ".lua");
    return true;
}

bool orr_files_push_global_function(lua_State *L, int globals, const char *name) {
    /* Whatever the engine put there is not the script's. */
    bool found = orr_vm_get_inherited(L, globals, name) == LUA_TFUNCTION && !lua_iscfunction(L, -1);
    lua_pop(L, !found);
    return found;
}

bool orr_files_push_callback(lua_State *L, OrrAssetId file, const char *name) {
    int top = lua_gettop(L), type = orr_files_push_part(L, file, ORR_FILE_VALUE);
    bool found = type == LUA_TTABLE && orr_vm_get_inherited(L, -1, name) == LUA_TFUNCTION;
    if (!found && type != LUA_TNIL) {
        orr_files_push_part(L, file, ORR_FILE_GLOBALS);
        found = orr_files_push_global_function(L, -1, name);
    }
    lua_copy(L, -1, top + 1);
    lua_settop(L, top + found);
    return found;
}

static bool has_handle(lua_State *L, OrrAssetId id) {
    bool has_one = orr_entry_push(L, ORR_REGISTRY_TEXTURES, id) != LUA_TNIL;
    lua_pop(L, 1);
    return has_one;
}

static bool is_used(void *user, OrrAssetId id) {
    lua_State *L = user;
    const OrrScripts *scripts = orr_vm(L);
    return has_handle(L, id) || orr_world_uses_asset(scripts->world, id) ||
           (scripts->defined && (orr_world_uses_asset(scripts->defined, id) ||
                                 orr_world_uses_asset(scripts->base, id))) ||
           (scripts->desc.overlay && orr_overlay_uses_asset(scripts->desc.overlay, id));
}

void orr_call_release_mesh(OrrCall *call, OrrAssetId mesh) {
    if (!call->scripts->is_reloading && !is_used(call->scripts->running, mesh))
        orr_assets_remove(call->scripts->desc.assets, mesh);
}

void orr_files_collect(lua_State *L) {
    orr_collector_collect(L);
    orr_assets_sweep(orr_vm(L)->desc.assets, is_used, L);
}

static void collect(lua_State *L, ORR_UNUSED void *user) {
    orr_collector_collect(L);
}

void orr_scripts_collect(OrrScripts *scripts) {
    orr_vm_run(scripts, collect, NULL);
}

bool orr_scripts_use_asset(OrrScripts *scripts, OrrAssetId id) {
    const OrrDocument *document = orr_assets_get(scripts->desc.assets, id)->document;
    return orr_world_uses_asset(scripts->world, id) || has_handle(scripts->main, id) ||
           (document && document->planned_in >= scripts->standing_set_up);
}

OrrAssetId orr_scripts_scene_script(const OrrScripts *scripts) {
    return orr_stage(scripts)->scene;
}

void orr_files_sweep_assets(lua_State *L) {
    /* The worlds of a reload under way name assets that no count here shows. */
    if (orr_assets_want_sweep(orr_vm(L)->desc.assets) && !orr_vm(L)->is_reloading)
        orr_files_collect(L);
}

/* As in Lua, such a string keeps its bytes. It would be drawn as marks. */
static void warn_of_encoding(const OrrScripts *scripts, const OrrAsset *source) {
    enum { MOST_WARNINGS = 8 };
    const char *text = (const char *)source->bytes.data, *end = text + source->bytes.size;
    OrrLexer lexer = {text, end, 1};
    int left = orr_plain_text_find_invalid(text, (size_t)(end - text)) ? MOST_WARNINGS : 0;
    for (OrrToken token; left && (token = orr_lexer_next(&lexer)).kind != ORR_TOKEN_END;) {
        int line = orr_plain_text_find_invalid(token.text, token.length);
        if (line)
            orr_log(scripts->desc.log, ORR_LOG_WARNING,
                    "%s:%d: warning: this string is not UTF-8; save the file as UTF-8",
                    source->name, token.line + line - 1);
        left -= line != 0;
    }
}

bool orr_files_compile(lua_State *L, OrrAssetId file, OrrAsset *source) {
    const OrrScripts *scripts = orr_vm(L);
    source->is_script = true;
    /* One whose name is not from the scene's folder is marked, since the scene may have its own. */
    const char *scene = scripts->desc.roots->scene.text;
    bool is_shipped =
        !orr_path_root_length(source->name) &&
        strlen(scene) + (scene[1] != '\0') + strlen(source->name) != strlen(source->path);
    const char *chunk_name =
        lua_pushfstring(L, "%s%s", is_shipped ? ORR_SHIPPED_CHUNK : "@", source->name);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_SOURCES);
    lua_pushinteger(L, file);
    lua_setfield(L, -2, chunk_name);
    lua_pop(L, 1);

    OrrString code = orr_lua_code(source->bytes.data, source->bytes.size);
    bool ok = code.text[0] != LUA_SIGNATURE[0];
    if (ok)
        ok = orr_library_compile(L, code.text, code.length, chunk_name) == LUA_OK;
    else
        lua_pushfstring(L, "%s:1: this is binary bytecode, and only source text is allowed",
                        chunk_name + 1);
    lua_remove(L, -2);
    return ok;
}

void orr_files_push_globals(lua_State *L) {
    orr_library_push_globals(L);
    orr_bridge_add_variables(L);
}

static void add_record(lua_State *L, OrrAssetId file) {
    lua_createtable(L, ORR_FILE_PART_COUNT, 0);
    orr_files_push_globals(L);
    lua_rawseti(L, -2, ORR_FILE_GLOBALS);
    lua_newtable(L);
    lua_rawseti(L, -2, ORR_FILE_PATHS);
    orr_entry_set(L, ORR_REGISTRY_FILES, file);
}

static int run_top_level(lua_State *L) {
    OrrAssetId file = (OrrAssetId)lua_tointeger(L, 1);
    const OrrScripts *scripts = orr_vm(L);
    OrrAsset *source = orr_assets_get(scripts->desc.assets, file);
    if (!orr_files_compile(L, file, source))
        return lua_error(L);
    warn_of_encoding(scripts, source);
    lua_pushvalue(L, 2);
    lua_setupvalue(L, -2, 1);
    bool is_shipped = orr_files_is_shipped(scripts, file);
    if (is_shipped)
        lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_INTERNALS);
    lua_call(L, is_shipped, 1);
    if (lua_isnil(L, -1))
        lua_pushboolean(L, true);
    return 1;
}

bool orr_files_run(lua_State *L, OrrInvocation call, int globals) {
    lua_pushcfunction(L, run_top_level);
    lua_pushinteger(L, call.actor.file);
    lua_pushvalue(L, globals);
    return orr_invoke(L, call, 2, 1);
}

bool orr_files_load(lua_State *L, OrrAssetId file, OrrRole role) {
    luaL_checkstack(L, 16, NULL);
    int top = lua_gettop(L);
    if (orr_files_push_part(L, file, ORR_FILE_VALUE) != LUA_TNIL) {
        lua_settop(L, top);
        return true;
    }
    bool is_new = orr_files_push_part(L, file, ORR_FILE_GLOBALS) == LUA_TNIL;
    lua_settop(L, top);
    if (!is_new) {
        if (orr_files_push_part(L, file, ORR_FILE_ERROR) == LUA_TNIL) {
            lua_pop(L, 1);
            luaL_where(L, 1);
            lua_pushfstring(
                L, "'%s' is still being loaded: files may not require each other in a cycle",
                orr_files_name(orr_vm(L), file));
            lua_concat(L, 2);
        }
        return false;
    }
    OrrInvocation call = {.actor.file = file,
                          .what = "the top level",
                          .timing = role == ORR_ROLE_MODULE ? ORR_CALLERS_TIME : ORR_OWN_TIME};
    OrrStage *stage = orr_stage(orr_vm(L));
    OrrEntity level = stage->loading;
    lua_pushinteger(L, file);
    OrrRecord *record = orr_record_begin(L, ORR_RECORD_FILE, call.actor, top + 1, 0);
    lua_settop(L, top);
    add_record(L, file);
    orr_files_push_part(L, file, ORR_FILE_GLOBALS);
    stage->loading = ORR_ROOT; /* A file outlasts the level that first needs it. */
    bool ok = orr_files_run(L, call, top + 1);
    stage->loading = level;
    lua_remove(L, top + 1);
    if (!ok && role != ORR_ROLE_SCENE && orr_guard_is_stopping(orr_vm(L))) {
        lua_pushnil(L); /* Another caller may try again. */
        orr_entry_set(L, ORR_REGISTRY_FILES, file);
        orr_record_end(L, record, false);
        return false;
    }
    if (!ok)
        lua_pushvalue(L, -1);
    orr_files_set_part(L, file, ok ? ORR_FILE_VALUE : ORR_FILE_ERROR);
    orr_record_end(L, record, ok);
    if (ok && role == ORR_ROLE_SCENE)
        orr_hint_for_callbacks(L, file, 0, role);
    return ok;
}

bool orr_call_require(OrrCall *call, const char *name, OrrValue *out, OrrError *err) {
    lua_State *L = call->scripts->running;
    OrrPath path;
    OrrAssetId file;
    if (!orr_files_module_path(&path, name))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the name is too long");
    if (!orr_files_find(L, 0, ORR_ASSET_TEXT, path.text, &file, err))
        return false;
    if (!orr_files_load(L, file, ORR_ROLE_MODULE))
        return orr_invoke_take_error(L, err);
    orr_files_push_part(L, file, ORR_FILE_VALUE);
    out->ref = lua_gettop(L);
    return true;
}
