/* A line of Lua from the console. */
#include "script/sandbox/library.h"
#include "script/stage/files.h"
#include "script/stage/stage.h"
#include "script/vm/invoke.h"

#include <string.h>

typedef struct Job {
    const char *line;
    size_t length;
    OrrError *err;
    bool ok;
} Job;

/* Pushes the line as an expression if it is one, and else as statements. */
static void compile(lua_State *L, const Job *job) {
    lua_pushliteral(L, "return ");
    lua_pushlstring(L, job->line, job->length);
    lua_concat(L, 2);
    size_t length;
    const char *expression = lua_tolstring(L, -1, &length);
    if (orr_library_compile(L, expression, length, ORR_CONSOLE_CHUNK) == LUA_OK)
        return;
    if (job->line[0] == LUA_SIGNATURE[0])
        luaL_error(L, "console:1: only source text is allowed");
    if (orr_library_compile(L, job->line, job->length, ORR_CONSOLE_CHUNK) != LUA_OK)
        lua_error(L);
}

/* Printing can run a script's __tostring, so all of it is one invocation. */
static int run_line(lua_State *L) {
    compile(L, lua_touserdata(L, 1));
    lua_pushvalue(L, 2);
    lua_setupvalue(L, -2, 1);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_GLOBALS); /* The scene may have its own print. */
    lua_getfield(L, -1, "print");
    int print = lua_gettop(L);
    lua_pushvalue(L, print - 2);
    lua_call(L, 0, LUA_MULTRET);
    if (lua_gettop(L) > print)
        lua_call(L, lua_gettop(L) - print, 0);
    return 0;
}

/* A traceback that holds only the line itself says nothing. */
static void tidy(OrrError *err) {
    static const char lone[] = "\nstack traceback:\n\tconsole:1: in the top level";
    if (orr_ends_with(err->message, lone))
        err->message[strlen(err->message) - strlen(lone)] = '\0';
    if (strncmp(err->message, "console:1: ", strlen("console:1: ")) != 0)
        orr_error_prefix(err, "console:1");
}

static void evaluate(lua_State *L, void *user) {
    Job *job = user;
    OrrActor scene = {.file = orr_stage(orr_vm(L))->scene};
    lua_pushcfunction(L, run_line);
    lua_pushlightuserdata(L, job);
    if (orr_files_push_part(L, scene.file, ORR_FILE_GLOBALS) == LUA_TNIL)
        orr_error_set(job->err, ORR_ERROR_VALUE, "the scene has not started");
    else if (!(job->ok = orr_invoke(L, (OrrInvocation){.actor = scene, .what = "the line"}, 2, 0)))
        orr_invoke_take_error(L, job->err);
}

bool orr_scripts_evaluate(OrrScripts *scripts, const char *line, size_t length, OrrError *err) {
    Job job = {line, length, err, false};
    orr_guard_new_frame(scripts);
    if (!orr_vm_run(scripts, evaluate, &job))
        orr_error_set(err, ORR_ERROR_LIMIT, "the scripts are out of memory");
    if (!job.ok)
        tidy(err);
    return job.ok;
}
