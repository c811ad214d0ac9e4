/* Calls from Lua into declared functions: reading arguments, choosing among overloads, handing
 * results back, and saying what was wrong. */
#include "reflect/field.h"
#include "script/bridge.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A declaration with what every call needs worked out. It is its Lua function's upvalue. */
typedef struct Binding {
    OrrScripts *scripts;
    const OrrFunction *function;
    const OrrObjectType *owner;
    void *user;
    int param_count, result_count;
} Binding;

/* Why one form of a function does not fit the arguments. */
typedef struct Misfit {
    const OrrFunction *form;
    size_t param; /* The count of parameters, if there were too many arguments. */
    int argument;
    bool has_room; /* It has a parameter for each argument. */
    OrrError err;
} Misfit;

static const char *operator_symbol(const char *name) {
    static const char *const symbols[][2] = {
        {"__add", "+"}, {"__sub", "-"}, {"__mul", "*"}, {"__div", "/"}, {"__unm", "-"}};
    for (size_t i = 0; i < ORR_COUNT(symbols); i++)
        if (strcmp(name, symbols[i][0]) == 0)
            return symbols[i][1];
    return name;
}

static void name_function(const Binding *binding, OrrError *err) {
    const char *name = binding->function->name;
    if (!binding->owner)
        orr_error_prefix(err, "%s", name);
    else if (name[0] == '_')
        orr_error_prefix(err, "%s's operator '%s'", binding->owner->name, operator_symbol(name));
    else
        orr_error_prefix(err, "%s:%s", binding->owner->name, name);
}

static int raise_failure(lua_State *L, const Binding *binding, OrrError *err) {
    if (err->code != ORR_ERROR_SCRIPT)
        name_function(binding, err);
    return orr_vm_raise(L, err);
}

static void append_usage(const OrrFunction *function, OrrError *err) {
    for (const OrrFunction *form = function; form; form = form->overload) {
        orr_error_append(err, "%s%s(", form == function ? "\n  usage: " : " or ", function->name);
        for (size_t i = 0; i < orr_field_count(form->params, ORR_MAX_PARAMS); i++) {
            const OrrField *param = &form->params[i];
            orr_error_append(err, "%s%s%s", i ? ", " : "", param->name,
                             param->flags & ORR_FIELD_VARIADIC ? "..."
                             : orr_field_is_optional(param)    ? "?"
                                                               : "");
        }
        orr_error_append(err, ")");
    }
}

static int raise_misfit(lua_State *L, const Binding *binding, Misfit *misfit) {
    OrrError *err = &misfit->err;
    const char *name = binding->function->name;
    bool is_about_type = err->code == ORR_ERROR_VALUE;
    if (misfit->param < orr_field_count(misfit->form->params, ORR_MAX_PARAMS))
        orr_error_prefix(err, "argument %d (%s)", misfit->argument,
                         misfit->form->params[misfit->param].name);
    lua_Debug frame;
    bool takes_self = binding->owner || orr_function_is_method(binding->function);
    if (takes_self && is_about_type && lua_getstack(L, 0, &frame) && lua_getinfo(L, "n", &frame) &&
        strcmp(frame.namewhat, "field") == 0 &&
        (misfit->param == 0 || binding->owner || misfit->argument > lua_gettop(L)))
        orr_error_append(err, "; a method is called with a colon: x:%s(...), not x.%s(...)", name,
                         name);
    if (is_about_type && name[0] != '_')
        append_usage(binding->function, err);
    return raise_failure(L, binding, err);
}

/* Returns the arguments, in `fixed` unless they are too many for it, or NULL. */
static OrrValue *read_arguments(lua_State *L, int top, const OrrFunction *form,
                                OrrValue fixed[ORR_MAX_PARAMS], size_t *count, Misfit *misfit) {
    size_t param_count = orr_field_count(form->params, ORR_MAX_PARAMS);
    bool is_variadic = param_count && (form->params[param_count - 1].flags & ORR_FIELD_VARIADIC);
    OrrReader reader = {.L = L, .at = 1, .last = top};
    OrrValue *args = fixed;
    misfit->form = form;
    misfit->param = param_count;
    misfit->argument = 0;
    misfit->has_room = is_variadic || (size_t)top <= param_count;
    if (is_variadic && top > ORR_MAX_PARAMS &&
        !(args = orr_scratch(orr_vm(L), (size_t)top + param_count, sizeof *args, &misfit->err)))
        return NULL;
    for (*count = 0;
         is_variadic ? *count + 1 < param_count || reader.at <= top : *count < param_count;
         ++*count) {
        misfit->param = ORR_MIN(*count, param_count - 1);
        misfit->argument = reader.at;
        reader.following = *count + 1 < param_count ? &form->params[*count + 1] : NULL;
        if (!orr_read_value(&reader, &form->params[misfit->param], &args[*count], &misfit->err))
            return NULL;
    }
    if (form->name[0] == '_' && param_count == 1) /* Lua gives a lone operand twice. */
        return args;
    while (reader.at <= top && lua_isnil(L, reader.at))
        reader.at++;
    if (reader.at > top)
        return args;
    misfit->param = param_count;
    misfit->argument = reader.at;
    orr_error_set(&misfit->err, ORR_ERROR_VALUE, "too many arguments: argument %d is ", reader.at);
    orr_describe_value(L, reader.at, &misfit->err);
    return NULL;
}

/* Of the forms that do not fit, the one that got furthest is the one that was meant. */
static bool is_nearer(const Misfit *a, const Misfit *b) {
    if ((a->err.code == ORR_ERROR_VALUE) != (b->err.code == ORR_ERROR_VALUE))
        return a->err.code != ORR_ERROR_VALUE;
    if (a->argument != b->argument)
        return a->argument > b->argument;
    return (a->has_room && !b->has_room) || !strncmp(b->err.message, "too many", 8);
}

static inline void clear_results(const OrrFunction *form, int count, OrrValue *results) {
    for (int i = 0; i < count; i++) {
        memset(&results[i], 0, sizeof results[i]);
        results[i].type = form->results[i].type;
    }
}

static inline int push_results(lua_State *L, const OrrFunction *form, int count,
                               const OrrValue *results) {
    for (int i = 0; i < count; i++)
        orr_push_value(L, &form->results[i], &results[i]);
    return count;
}

static int call_any(lua_State *L) {
    const Binding *binding = lua_touserdata(L, lua_upvalueindex(1));
    OrrScripts *scripts = binding->scripts;
    size_t scratch = scripts->scratch.used;
    OrrValue fixed[2 * ORR_MAX_PARAMS], results[ORR_MAX_RESULTS], *args = NULL;
    OrrCall call = {scripts->world, scripts, binding->user, 0, results};
    Misfit misfits[2], *nearest = NULL, *misfit = misfits;
    const OrrFunction *form = binding->function;
    assert(form);
    for (int top = lua_gettop(L); form; form = form->overload) {
        if ((args = read_arguments(L, top, form, fixed, &call.arg_count, misfit)))
            break;
        lua_settop(L, top);
        orr_arena_resize(&scripts->scratch, scratch);
        if (!nearest || is_nearer(misfit, nearest)) {
            nearest = misfit;
            misfit = &misfits[misfit == misfits];
        }
    }
    if (!args)
        return raise_misfit(L, binding, nearest);

    int result_count = (int)orr_field_count(form->results, ORR_MAX_RESULTS);
    clear_results(form, result_count, results);
    bool ok = form->call(&call, args, &misfit->err);
    if (ok) {
        luaL_checkstack(L, 8, NULL);
        push_results(L, form, result_count, results);
    }
    if (scripts->scratch.used != scratch)
        orr_arena_resize(&scripts->scratch, scratch);
    if (!ok)
        return raise_failure(L, binding, &misfit->err);
    if (scripts->wants_yield) {
        scripts->wants_yield = false;
        return lua_yield(L, 0);
    }
    return result_count;
}

/* The calls that scripts make for every entity in every frame take entities, vectors and numbers,
 * and are nearly always right. These read such arguments with the fewest questions to Lua, and
 * leave anything unusual, and every error, to call_any. */

static inline bool quick_float(lua_State *L, int index, float *out) {
    if (lua_type(L, index) != LUA_TNUMBER)
        return false;
    double number = lua_tonumberx(L, index, NULL);
    if (!(fabs(number) <= FLT_MAX))
        return false;
    *out = (float)number;
    return true;
}

/* Returns how many arguments it took, or 0. */
static inline int quick_value(lua_State *L, int at, const OrrWorld *world, const OrrField *param,
                              OrrValue *out) {
    out->type = param->type;
    if (param->type == ORR_TYPE_ENTITY) {
        const void *handle = lua_touserdata(L, at);
        out->entity = orr_handle_entity(handle);
        return orr_handle_component_plus_one(handle) == 0 &&
               orr_entity_is_alive(world, out->entity) && lua_islightuserdata(L, at);
    }
    if (param->type == ORR_TYPE_FLOAT)
        return quick_float(L, at, &out->f32) &&
               (!param->limits ||
                (out->f32 >= param->limits->min && out->f32 <= param->limits->max));
    if (quick_float(L, at, &out->vec[0]))
        return quick_float(L, at + 1, &out->vec[1]) && quick_float(L, at + 2, &out->vec[2]) ? 3 : 0;
    const OrrObject *object = orr_to_object(L, at);
    if (!object || object->type->builtin != ORR_TYPE_VEC3)
        return 0;
    memcpy(out->vec, object->data, sizeof(float[3]));
    return isfinite(out->vec[0] + out->vec[1] + out->vec[2]);
}

static int call_quickly(lua_State *L) {
    const Binding *binding = lua_touserdata(L, lua_upvalueindex(1));
    const OrrFunction *form = binding->function;
    OrrScripts *scripts = binding->scripts;
    OrrValue args[ORR_MAX_PARAMS], results[ORR_MAX_RESULTS];
    int at = 1;
    for (int i = 0; i < binding->param_count; i++) {
        int taken = quick_value(L, at, scripts->world, &form->params[i], &args[i]);
        if (ORR_UNLIKELY(!taken))
            return call_any(L);
        at += taken;
    }
    if (ORR_UNLIKELY(lua_gettop(L) >= at))
        return call_any(L);

    OrrError err;
    size_t scratch = scripts->scratch.used;
    OrrCall call = {scripts->world, scripts, binding->user, (size_t)binding->param_count, results};
    clear_results(form, binding->result_count, results);
    bool ok = form->call(&call, args, &err);
    if (ORR_LIKELY(ok))
        push_results(L, form, binding->result_count, results);
    if (ORR_UNLIKELY(scripts->scratch.used != scratch))
        orr_arena_resize(&scripts->scratch, scratch);
    return ORR_LIKELY(ok) ? binding->result_count : raise_failure(L, binding, &err);
}

static bool can_be_quick(const OrrFunction *function, int param_count) {
    for (int i = 0; i < param_count; i++) {
        const OrrField *param = &function->params[i];
        bool is_quick_type = param->type == ORR_TYPE_ENTITY || param->type == ORR_TYPE_VEC3 ||
                             param->type == ORR_TYPE_FLOAT;
        if (!is_quick_type || (param->flags & (ORR_FIELD_NONZERO | ORR_FIELD_VARIADIC)))
            return false;
    }
    return param_count <= LUA_MINSTACK / 3; /* So that no index read is beyond the stack. */
}

void orr_push_function(lua_State *L, const OrrFunction *function, void *user,
                       const OrrObjectType *owner) {
    Binding *binding = lua_newuserdatauv(L, sizeof *binding, 0);
    *binding = (Binding){.scripts = orr_vm(L),
                         .function = function,
                         .owner = owner,
                         .user = user,
                         .param_count = (int)orr_field_count(function->params, ORR_MAX_PARAMS),
                         .result_count = (int)orr_field_count(function->results, ORR_MAX_RESULTS)};
    lua_pushcclosure(L, can_be_quick(function, binding->param_count) ? call_quickly : call_any, 1);
}

const OrrFunction *orr_to_function(lua_State *L, int index) {
    lua_CFunction entry = lua_tocfunction(L, index);
    if (entry != call_any && entry != call_quickly)
        return NULL;
    lua_getupvalue(L, index, 1);
    const Binding *binding = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return binding->function;
}
