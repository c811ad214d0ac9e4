#include "script/vm/sources.h"
#include "platform/files.h"
#include "script/vm/stage_state.h"
#include "script/vm/tables.h"

#include <string.h>

const char *orr_files_name(const OrrScripts *scripts, OrrAssetId file) {
    return orr_assets_name(scripts->desc.assets, file);
}

int orr_files_push_part(lua_State *L, OrrAssetId file, OrrFilePart part) {
    if (orr_entry_push(L, ORR_REGISTRY_FILES, file) != LUA_TTABLE)
        return LUA_TNIL;
    int type = lua_rawgeti(L, -1, part);
    lua_remove(L, -2);
    return type;
}

void orr_files_set_part(lua_State *L, OrrAssetId file, OrrFilePart part) {
    if (orr_entry_push(L, ORR_REGISTRY_FILES, file) == LUA_TTABLE) {
        lua_pushvalue(L, -2);
        lua_rawseti(L, -2, part);
    }
    lua_pop(L, 2);
}

OrrAssetId orr_files_of_source(lua_State *L, const char *source) {
    if (source[0] != '@')
        return 0;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_SOURCES);
    lua_getfield(L, -1, source);
    OrrAssetId file = (OrrAssetId)lua_tointeger(L, -1);
    lua_pop(L, 2);
    return file;
}

OrrAssetId orr_files_calling(lua_State *L) {
    lua_Debug frame;
    for (int level = 1; level < 8 && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "S", &frame);
        OrrAssetId file = orr_files_of_source(L, frame.source);
        if (file)
            return file;
    }
    return 0;
}

/* Old code that is run again must find what it found, even if that has since been moved away. */
static bool find_loaded(OrrAssets *assets, const OrrAssetKind *kind, const char *name,
                        OrrAssetId *out) {
    for (OrrAssetCursor at = {0}; orr_assets_next(assets, &at);)
        if (at.asset->kind == kind && at.asset->path && !at.asset->is_optional &&
            strcmp(orr_path_name(at.asset->path), orr_path_name(name)) == 0 &&
            orr_file_kind(at.asset->path) == ORR_FILE_MISSING)
            return (*out = at.id);
    return false;
}

bool orr_files_find(lua_State *L, OrrAssetId from, const OrrAssetKind *kind, const char *name,
                    OrrAssetId *out, OrrError *err) {
    OrrScripts *scripts = orr_vm(L);
    int top = lua_gettop(L);
    if (!from && (kind != ORR_ASSET_MESH || strchr(name, '.'))) /* A shape needs no folder. */
        from = orr_files_calling(L);
    /* Texts are never swept, so where a name led can be remembered, saving a trip to the disk. */
    bool remember =
        kind == ORR_ASSET_TEXT && orr_files_push_part(L, from, ORR_FILE_PATHS) == LUA_TTABLE;
    bool ok = remember && lua_getfield(L, -1, name) == LUA_TNUMBER;
    if (ok) {
        *out = (OrrAssetId)lua_tointeger(L, -1);
    } else {
        const char *from_path = from ? orr_assets_get(scripts->desc.assets, from)->path : NULL;
        ok = orr_assets_load(scripts->desc.assets, kind, from_path, name, out, err) ||
             (orr_stage(scripts)->is_of_old_code &&
              find_loaded(scripts->desc.assets, kind, name, out));
        if (ok && remember) {
            lua_pushinteger(L, *out);
            lua_setfield(L, top + 1, name);
        }
    }
    lua_settop(L, top);
    return ok;
}
