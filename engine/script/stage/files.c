#include "script/stage/files.h"
#include "asset/text/plain_text.h"
#include "scene/document/document.h"
#include "script/bind/bridge.h"
#include "script/lua54/tokens.h"
#include "script/origins.h"
#include "script/sandbox/library.h"
#include "script/stage/callback_hints.h"
#include "script/stage/late_files.h"
#include "script/vm/collector.h"
#include "script/vm/invoke.h"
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

bool orr_files_push_callback(lua_State *L, OrrAssetId file, const char *name) {
    int top = lua_gettop(L), type = orr_files_push_part(L, file, ORR_FILE_VALUE);
    bool found = type == LUA_TTABLE && orr_vm_get_inherited(L, -1, name) == LUA_TFUNCTION;
    if (!found && type != LUA_TNIL) { /* Whatever the engine put among the globals is not its. */
        orr_files_push_part(L, file, ORR_FILE_GLOBALS);
        found = orr_vm_get_inherited(L, -1, name) == LUA_TFUNCTION && !lua_iscfunction(L, -1);
    }
    lua_copy(L, -1, top + 1);
    lua_settop(L, top + found);
    return found;
}

static bool has_handle(lua_State *L, OrrAssetId id) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TEXTURES);
    bool has_one = lua_rawgeti(L, -1, id) != LUA_TNIL;
    lua_pop(L, 2);
    return has_one;
}

static bool is_used(void *user, OrrAssetId id) {
    lua_State *L = user;
    const OrrScripts *scripts = orr_vm(L);
    return has_handle(L, id) || orr_world_uses_asset(scripts->world, id) ||
           (scripts->defined && (orr_world_uses_asset(scripts->defined, id) ||
                                 orr_world_uses_asset(orr_scripts_base_world(orr_vm(L)), id)));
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
static void warn_of_encoding(const OrrScripts *scripts, const char *name, const char *text,
                             const char *end) {
    enum { MOST_WARNINGS = 8 };
    OrrLexer lexer = {text, end, 1};
    int left = orr_plain_text_find_invalid(text, (size_t)(end - text)) ? MOST_WARNINGS : 0;
    for (OrrToken token; left && (token = orr_lexer_next(&lexer)).kind != ORR_TOKEN_END;) {
        int line = orr_plain_text_find_invalid(token.text, token.length);
        if (line)
            orr_log(scripts->desc.log, ORR_LOG_WARNING,
                    "%s:%d: warning: this string is not UTF-8; save the file as UTF-8", name,
                    token.line + line - 1);
        left -= line != 0;
    }
}

/* Pushes the compiled file, or the error. */
static bool compile(lua_State *L, OrrAssetId file) {
    const OrrScripts *scripts = orr_vm(L);
    OrrAsset *source = orr_assets_get(scripts->desc.assets, file);
    source->is_script = true;
    const char *text = (const char *)source->bytes.data, *end = text + source->bytes.size;
    /* One whose name is not from the scene's folder is marked, since the scene may have its own. */
    const char *scene = scripts->desc.roots->scene.text;
    bool is_shipped =
        source->name[0] != '/' &&
        strlen(scene) + (scene[1] != '\0') + strlen(source->name) != strlen(source->path);
    const char *chunk_name =
        lua_pushfstring(L, "@%s%s", is_shipped ? "<orrery>/" : "", source->name);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_SOURCES);
    lua_pushinteger(L, file);
    lua_setfield(L, -2, chunk_name);
    lua_pop(L, 1);

    if (text[0] == '#') /* A #! line. Its newline stays, to keep the line numbers. */
        text += strcspn(text, "\n");
    bool ok = text[0] != LUA_SIGNATURE[0];
    if (ok)
        ok = orr_library_compile(L, text, (size_t)(end - text), chunk_name) == LUA_OK;
    else
        lua_pushfstring(L, "%s:1: this is binary bytecode, and only source text is allowed",
                        chunk_name + 1);
    if (ok)
        warn_of_encoding(scripts, chunk_name + 1, text, end);
    lua_remove(L, -2);
    return ok;
}

static void add_record(lua_State *L, OrrAssetId file) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_FILES);
    lua_createtable(L, ORR_FILE_PART_COUNT, 0);
    orr_library_push_globals(L);
    orr_bridge_add_variables(L);
    lua_rawseti(L, -2, ORR_FILE_GLOBALS);
    lua_newtable(L);
    lua_rawseti(L, -2, ORR_FILE_PATHS);
    lua_rawseti(L, -2, file);
    lua_pop(L, 1);
}

static int run_top_level(lua_State *L) {
    OrrAssetId file = (OrrAssetId)lua_tointeger(L, 1);
    if (!compile(L, file))
        return lua_error(L);
    orr_files_push_part(L, file, ORR_FILE_GLOBALS);
    lua_setupvalue(L, -2, 1);
    lua_call(L, 0, 1);
    if (lua_isnil(L, -1))
        lua_pushboolean(L, true);
    return 1;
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
    uint64_t serial = orr_vm(L)->state->next_serial;
    add_record(L, file);
    OrrDefining defining = orr_late_file_begin(L, file, serial);
    lua_pushcfunction(L, run_top_level);
    lua_pushinteger(L, file);
    bool ok = orr_invoke(L, call, 1, 1);
    if (!ok && role != ORR_ROLE_SCENE && orr_guard_is_stopping(orr_vm(L))) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_FILES); /* Another caller may try again. */
        lua_pushnil(L);
        lua_rawseti(L, -2, file);
        lua_pop(L, 1);
        orr_late_file_end(L, defining);
        return false;
    }
    if (!ok)
        lua_pushvalue(L, -1);
    orr_files_set_part(L, file, ok ? ORR_FILE_VALUE : ORR_FILE_ERROR);
    orr_late_file_end(L, defining);
    if (ok && role == ORR_ROLE_SCENE)
        orr_hint_for_callbacks(L, file, role);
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
