/* The scene script's globals, for a host program. */
#include "script/bridge.h"
#include "script/files.h"
#include "script/invoke.h"
#include "script/stage.h"

typedef struct Job {
    const OrrGlobalRequest *request;
    OrrError *err;
    bool ok;
} Job;

/* Even reading a global can run a script's metamethod, so all of it is one invocation. */
static int access_global(lua_State *L) {
    const OrrGlobalRequest *request = lua_touserdata(L, 1);
    luaL_checkstack(L, (int)ORR_MIN(request->arg_count, LUAI_MAXSTACK) + 8, "too many arguments");
    if (request->action != ORR_GLOBAL_SET && lua_getfield(L, 2, request->name) != LUA_TFUNCTION &&
        request->action == ORR_GLOBAL_CALL)
        return luaL_error(L, "the scene script has no function '%s'", request->name);
    for (size_t i = 0; i < request->arg_count; i++)
        orr_push_value(L, NULL, &request->args[i]);
    if (request->action == ORR_GLOBAL_SET)
        lua_setfield(L, 2, request->name);
    else if (request->action == ORR_GLOBAL_CALL)
        lua_call(L, (int)request->arg_count, 1);
    return 1;
}

static bool read_result(lua_State *L, const OrrGlobalRequest *request, OrrError *err) {
    OrrText *copy = &orr_vm(L)->host_string;
    OrrValue *out = request->result;
    if (!out)
        return true;
    *out = (OrrValue){.type = ORR_TYPE_NONE};
    OrrField wanted = {.type = request->type, .flags = ORR_FIELD_BINARY};
    if (request->type && !orr_read_at(L, -1, &wanted, out, err)) {
        orr_error_prefix(err, "'%s'", request->name);
        return false;
    }
    if (out->type == ORR_TYPE_STRING) {
        orr_text_clear(copy);
        orr_text_add(copy, out->string.text, out->string.length);
        out->string.text = copy->data;
    }
    return true;
}

static void use_global(lua_State *L, void *user) {
    Job *job = user;
    OrrScripts *scripts = orr_vm(L);
    OrrActor scene = {.file = orr_stage(scripts)->scene};
    lua_pushcfunction(L, access_global);
    lua_pushlightuserdata(L, (void *)job->request);
    if (orr_files_push_part(L, scene.file, ORR_FILE_GLOBALS) == LUA_TNIL)
        orr_error_set(job->err, ORR_ERROR_VALUE, "no scene has been loaded");
    else if (orr_invoke(L, (OrrInvocation){.actor = scene, .what = job->request->name}, 2, 1))
        job->ok = read_result(L, job->request, job->err);
    else
        orr_invoke_take_error(L, job->err);
}

bool orr_scripts_use_global(OrrScripts *scripts, const OrrGlobalRequest *request, OrrError *err) {
    Job job = {request, err, false};
    if (!scripts->depth)
        orr_guard_new_frame(scripts);
    if (!orr_vm_run(scripts, use_global, &job))
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the scripts are out of memory");
    return job.ok;
}

bool orr_scripts_are_running(const OrrScripts *scripts) {
    return scripts->runs > 0;
}
