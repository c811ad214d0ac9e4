/* A host program's use of the scene script's globals, and of functions that scripts pass it. No Lua
 * error ever unwinds through the host's own code. */
#include "script/bind/bridge.h"
#include "script/stage/files.h"
#include "script/stage/stage.h"
#include "script/vm/invoke.h"

typedef struct Job {
    const OrrGlobalRequest *request;
    OrrError *err;
    bool ok;
} Job;

static bool read_result(lua_State *L, const OrrGlobalRequest *request, OrrError *err) {
    OrrText *copy = &orr_vm(L)->host_string;
    OrrValue *out = request->result;
    if (!out)
        return true;
    *out = (OrrValue){.type = ORR_TYPE_NONE};
    OrrField wanted = {.type = request->type, .flags = ORR_FIELD_BINARY};
    if (request->type && !orr_read_at(L, -1, &wanted, out, err)) {
        if (request->function)
            orr_error_prefix(err, "the function's result");
        else
            orr_error_prefix(err, "'%s'", request->name);
        return false;
    }
    if (out->type == ORR_TYPE_STRING) {
        orr_text_clear(copy);
        orr_text_add(copy, out->string.text, out->string.length);
        out->string.text = orr_text_string(copy);
    }
    return true;
}

/* Gets the job, then the globals or the function to call. Even reading a global can run a script's
 * metamethod, so all of it is one invocation. */
static int serve(lua_State *L) {
    Job *job = lua_touserdata(L, 1);
    const OrrGlobalRequest *request = job->request;
    luaL_checkstack(L, (int)ORR_MIN(request->arg_count, LUAI_MAXSTACK) + 8, "too many arguments");
    if (!request->function && request->action != ORR_GLOBAL_SET &&
        lua_getfield(L, 2, request->name) != LUA_TFUNCTION && request->action == ORR_GLOBAL_CALL) {
        orr_error_set(job->err, ORR_ERROR_NOT_FOUND, "the scene script has no function '%.100s'",
                      request->name);
        return 0;
    }
    for (size_t i = 0; i < request->arg_count; i++)
        orr_push_value(L, NULL, &request->args[i]);
    if (request->action == ORR_GLOBAL_SET)
        lua_setfield(L, 2, request->name);
    else if (request->action == ORR_GLOBAL_CALL)
        lua_call(L, (int)request->arg_count, 1);
    job->ok = read_result(L, request, job->err);
    return 0;
}

/* The binding's frame is the one below orr_vm_run's. */
static bool push_bindings_value(lua_State *L, OrrRef ref) {
    lua_Debug frame;
    return lua_getstack(L, 1, &frame) && lua_getlocal(L, &frame, ref);
}

static void use_global(lua_State *L, void *user) {
    Job *job = user;
    const OrrGlobalRequest *request = job->request;
    OrrScripts *scripts = orr_vm(L);
    OrrInvocation call = {.actor.file = orr_stage(scripts)->scene,
                          .what = request->name,
                          .timing = scripts->depth ? ORR_CALLERS_TIME : ORR_OWN_TIME};
    if (request->function)
        call.actor = orr_invoke_actor(scripts);
    lua_pushcfunction(L, serve);
    lua_pushlightuserdata(L, job);
    if (request->function && !push_bindings_value(L, request->function))
        orr_error_set(job->err, ORR_ERROR_VALUE, "that is not one of the call's arguments");
    else if (!request->function &&
             orr_files_push_part(L, call.actor.file, ORR_FILE_GLOBALS) == LUA_TNIL)
        orr_error_set(job->err, ORR_ERROR_VALUE, "no scene has been loaded");
    else if (!orr_invoke(L, call, 2, 0))
        job->ok = orr_invoke_take_error(L, job->err);
}

bool orr_scripts_use_global(OrrScripts *scripts, const OrrGlobalRequest *request, OrrError *err) {
    Job job = {request, err, false};
    if (!scripts->depth)
        orr_guard_new_frame(scripts);
    if (!orr_vm_run(scripts, use_global, &job))
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the scripts are out of memory");
    return job.ok;
}
