/* Calls from Lua into declared functions: reading arguments, choosing among overloads, handing
 * results back, and saying what was wrong. */
#include "core/c_locale.h"
#include "reflect/field.h"
#include "reflect/function.h"
#include "script/bind/bridge.h"
#include "script/lua54/layout.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>

/* A declaration with what every call needs worked out. It is its Lua function's upvalue. */
typedef struct Binding {
    const OrrFunction *function;
    const OrrObjectType *owner;
    void *user;
    int param_count, result_count;
    bool is_from_host;
} Binding;

/* Why one form of a function does not fit the arguments. */
typedef struct Mismatch {
    const OrrFunction *form;
    size_t param; /* The count of parameters, if there were too many arguments. */
    int argument;
    bool has_excess; /* Its parameters fit, but arguments were left over. */
    bool has_room;   /* It has a parameter for each argument. */
    OrrError err;
} Mismatch;

static void name_function(const Binding *binding, OrrError *err) {
    const char *name = binding->function->name, *symbol = orr_operator_symbol(binding->function);
    if (!binding->owner)
        orr_error_prefix(err, "%s", name);
    else if (orr_function_is_operator(binding->function))
        orr_error_prefix(err, "%s's operator '%s'", binding->owner->name, symbol ? symbol : name);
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
        for (size_t i = 0; i < orr_field_count(form->params, ORR_MAX_PARAMS); i++)
            orr_error_append(err, "%s%s%s", i ? ", " : "", form->params[i].name,
                             orr_param_mark(&form->params[i]));
        orr_error_append(err, ")");
    }
}

static int raise_mismatch(lua_State *L, const Binding *binding, Mismatch *mismatch) {
    OrrError *err = &mismatch->err;
    const char *name = binding->function->name;
    bool is_about_type = err->code == ORR_ERROR_VALUE;
    if (mismatch->param < orr_field_count(mismatch->form->params, ORR_MAX_PARAMS))
        orr_error_prefix(err, "argument %d (%s)", mismatch->argument,
                         mismatch->form->params[mismatch->param].name);
    lua_Debug frame;
    bool takes_self = binding->owner || orr_function_is_method(binding->function);
    if (takes_self && is_about_type && lua_getstack(L, 0, &frame) && lua_getinfo(L, "n", &frame) &&
        strcmp(frame.namewhat, "field") == 0 &&
        (mismatch->param == 0 || binding->owner || mismatch->argument > lua_gettop(L)))
        orr_error_append(err, "; a method is called with a colon: x:%s(...), not x.%s(...)", name,
                         name);
    if (is_about_type && !orr_function_is_operator(binding->function))
        append_usage(binding->function, err);
    return raise_failure(L, binding, err);
}

/* Returns the arguments, in `fixed` unless they are too many for it, or NULL. */
static OrrValue *read_arguments(lua_State *L, int top, const OrrFunction *form,
                                OrrValue fixed[ORR_MAX_PARAMS], size_t *count, Mismatch *mismatch) {
    size_t param_count = orr_field_count(form->params, ORR_MAX_PARAMS);
    bool is_variadic = param_count && (form->params[param_count - 1].flags & ORR_FIELD_VARIADIC);
    OrrReader reader = {.L = L, .at = 1, .last = top};
    OrrValue *args = fixed;
    mismatch->form = form;
    mismatch->param = param_count;
    mismatch->argument = 0;
    mismatch->has_excess = false;
    mismatch->has_room = is_variadic || (size_t)top <= param_count;
    if (is_variadic && top > ORR_MAX_PARAMS &&
        !(args = orr_scratch(orr_vm(L), (size_t)top + param_count, sizeof *args, &mismatch->err)))
        return NULL;
    for (*count = 0;
         is_variadic ? *count + 1 < param_count || reader.at <= top : *count < param_count;
         ++*count) {
        mismatch->param = ORR_MIN(*count, param_count - 1);
        mismatch->argument = reader.at;
        reader.following = *count + 1 < param_count ? &form->params[*count + 1] : NULL;
        if (!orr_read_value(&reader, &form->params[mismatch->param], &args[*count], &mismatch->err))
            return NULL;
    }
    if (orr_function_is_operator(form) && param_count == 1) /* Lua gives a lone operand twice. */
        return args;
    while (reader.at <= top && lua_isnil(L, reader.at))
        reader.at++;
    if (reader.at > top)
        return args;
    mismatch->param = param_count;
    mismatch->argument = reader.at;
    mismatch->has_excess = true;
    orr_error_set(&mismatch->err, ORR_ERROR_VALUE, "too many arguments: argument %d is ",
                  reader.at);
    orr_describe_value(L, reader.at, &mismatch->err);
    return NULL;
}

/* Of the forms that do not fit, the one that got furthest is the one that was meant. */
static bool is_nearer(const Mismatch *a, const Mismatch *b) {
    if ((a->err.code == ORR_ERROR_VALUE) != (b->err.code == ORR_ERROR_VALUE))
        return a->err.code != ORR_ERROR_VALUE;
    if (a->argument != b->argument)
        return a->argument > b->argument;
    return (a->has_room && !b->has_room) || b->has_excess;
}

__attribute__((noinline)) static bool call_host(const OrrFunction *form, OrrCall *call,
                                                const OrrValue *args, OrrError *err) {
    ORR_USE_HOST_LOCALE();
    return form->call(call, args, err);
}

#define FAST __attribute__((always_inline)) static inline

/* The rest of a call whose arguments have been read: runs the body, pushes its results, gives back
 * the scratch memory from `scratch` on, and returns, yields or raises. With `needs_room`, reading
 * them may have filled the stack. */
FAST int finish_call(lua_State *L, const Binding *binding, const OrrFunction *form,
                     const OrrValue *args, size_t arg_count, int result_count, size_t scratch,
                     bool needs_room, OrrError *err) {
    OrrScripts *scripts = orr_vm(L);
    OrrValue results[ORR_MAX_RESULTS];
    OrrCall call = {scripts->world, scripts, binding->user, arg_count, results};
    for (int i = 0; i < result_count; i++) {
        memset(&results[i], 0, sizeof results[i]);
        results[i].type = form->results[i].type;
    }
    bool ok = ORR_UNLIKELY(binding->is_from_host) ? call_host(form, &call, args, err)
                                                  : form->call(&call, args, err);
    if (ok && needs_room)
        luaL_checkstack(L, 8, NULL);
    for (int i = 0; ORR_LIKELY(ok) && i < result_count; i++)
        orr_push_value(L, &form->results[i], &results[i]);
    if (ORR_UNLIKELY(scripts->scratch.used != scratch))
        orr_arena_resize(&scripts->scratch, scratch);
    if (ORR_UNLIKELY(!ok))
        return raise_failure(L, binding, err);
    if (ORR_LIKELY(!scripts->wants_yield))
        return result_count;
    scripts->wants_yield = false;
    return lua_yield(L, 0);
}

/* The first form that the first argument could be for. Finding out why each of the others does not
 * fit would cost more than most calls do. */
static const OrrFunction *likely_form(lua_State *L, const OrrFunction *first) {
    int type = lua_type(L, 1);
    for (const OrrFunction *form = first; first->overload && form; form = form->overload) {
        OrrType wanted = form->params[0].type;
        if (type <= LUA_TNIL || !((wanted == ORR_TYPE_STRING && type != LUA_TSTRING) ||
                                  (wanted == ORR_TYPE_ENTITY && type != LUA_TLIGHTUSERDATA)))
            return form;
    }
    return first;
}

static int call_any(lua_State *L) {
    const Binding *binding = lua_touserdata(L, lua_upvalueindex(1));
    OrrScripts *scripts = orr_vm(L);
    size_t scratch = scripts->scratch.used, arg_count = 0;
    OrrValue fixed[2 * ORR_MAX_PARAMS], *args = NULL;
    Mismatch mismatches[2], *nearest = NULL, *mismatch = mismatches;
    const OrrFunction *form = likely_form(L, binding->function);
    bool is_guess = form != binding->function;
    assert(form);
    for (int top = lua_gettop(L); form;) {
        if ((args = read_arguments(L, top, form, fixed, &arg_count, mismatch)))
            break;
        lua_settop(L, top);
        orr_arena_resize(&scripts->scratch, scratch);
        if (!is_guess && (!nearest || is_nearer(mismatch, nearest))) {
            nearest = mismatch;
            mismatch = &mismatches[mismatch == mismatches];
        }
        form = is_guess ? binding->function : form->overload;
        is_guess = false;
    }
    if (!args)
        return raise_mismatch(L, binding, nearest);

    int result_count = (int)orr_field_count(form->results, ORR_MAX_RESULTS);
    return finish_call(L, binding, form, args, arg_count, result_count, scratch, true,
                       &mismatch->err);
}

/* The calls that scripts make for every entity in every frame take entities, vectors, colours and
 * numbers, and are nearly always right. These read such arguments with no questions to Lua, and
 * leave anything unusual, and every error, to call_any. */

typedef struct Fast {
    lua_State *L;
    const OrrStackValue *first, *at, *end;
} Fast;

FAST bool fast_floats(Fast *fast, int count, double least, double most, float *out) {
    if (fast->end - fast->at < count)
        return false;
    for (int i = 0; i < count; i++) {
        double number;
        if (!orr_stack_number(&fast->at[i], &number) || !(number >= least && number <= most))
            return false;
        out[i] = (float)number;
    }
    fast->at += count;
    return true;
}

FAST bool fast_entity(Fast *fast, const OrrWorld *world, OrrEntity *out) {
    const OrrStackValue *slot = fast->at++;
    if (slot == fast->end || slot->tag != ORR_TAG_POINTER)
        return false;
    *out = orr_handle_entity(slot->pointer);
    return !orr_handle_component_plus_one(slot->pointer) && orr_entity_is_alive(world, *out);
}

FAST bool fast_vector(Fast *fast, const OrrField *param, float out[3]) {
    if (ORR_LIKELY(fast_floats(fast, 3, -FLT_MAX, FLT_MAX, out)))
        return true;
    if (fast->at + 1 == fast->end && param->flags & ORR_FIELD_UNIFORM &&
        fast_floats(fast, 1, -FLT_MAX, FLT_MAX, out)) {
        out[1] = out[2] = out[0];
        return true;
    }
    const OrrObject *object =
        fast->at < fast->end ? orr_to_object(fast->L, (int)(++fast->at - fast->first)) : NULL;
    if (!object || object->type->builtin != ORR_TYPE_VEC3)
        return false;
    memcpy(out, object->data, sizeof(float[3]));
    return isfinite(out[0] + out[1] + out[2]);
}

FAST bool fast_value(Fast *fast, const OrrWorld *world, OrrType type, const OrrField *param,
                     OrrValue *out) {
    out->type = type;
    if (type == ORR_TYPE_ENTITY)
        return fast_entity(fast, world, &out->entity);
    if (type == ORR_TYPE_VEC3)
        return fast_vector(fast, param, out->vec);
    if (type == ORR_TYPE_COLOR) {
        out->vec[3] = 1;
        bool ok = fast_floats(fast, fast->end - fast->at == 4 ? 4 : 3, 0, 1, out->vec);
        for (int i = 0; ok && i < 4; i++)
            out->vec[i] = fabsf(out->vec[i]); /* The slow path leaves no -0. */
        return ok;
    }
    const OrrLimits *limits = param->limits;
    if (!fast_floats(fast, 1, -FLT_MAX, FLT_MAX, &out->f32) ||
        (limits && !(out->f32 >= limits->min && out->f32 <= limits->max)))
        return false;
    if (limits) /* As the slow path does, which may change the sign of a zero. */
        out->f32 = (float)ORR_CLAMP(out->f32, limits->min, limits->max);
    return true;
}

/* With `is_setter`, the function is known to take an entity and a vector, and to return nothing. */
FAST int call_from_stack(lua_State *L, bool is_setter) {
    const OrrStackValue *first = orr_lua_arguments(L), *end = orr_stack_top(L);
    Fast fast = {L, first, first, end};
    const Binding *binding = orr_stack_upvalue(fast.first);
    const OrrFunction *form = binding->function;
    OrrScripts *scripts = orr_vm(L);
    int param_count = is_setter ? 2 : binding->param_count;
    int result_count = is_setter ? 0 : binding->result_count;
    OrrValue args[ORR_MAX_PARAMS];
    for (int i = 0; i < param_count; i++) {
        OrrType type = !is_setter ? form->params[i].type : i ? ORR_TYPE_VEC3 : ORR_TYPE_ENTITY;
        if (ORR_UNLIKELY(!fast_value(&fast, scripts->world, type, &form->params[i], &args[i])))
            return call_any(L);
    }
    if (ORR_UNLIKELY(fast.at != end))
        return call_any(L);

    OrrError err;
    return finish_call(L, binding, form, args, (size_t)param_count, result_count,
                       scripts->scratch.used, false, &err);
}

static int call_fast(lua_State *L) {
    return call_from_stack(L, false);
}

static int call_setter(lua_State *L) {
    return call_from_stack(L, true);
}

/* An allow-list: the types that the fast path reads, with the flags that it honours or that only
 * ever let more through. A parameter with any other check goes to call_any. */
static bool has_fast_path(const OrrField *param, bool is_last) {
    const uint32_t lenient = ORR_FIELD_OPTIONAL | ORR_FIELD_NULLABLE | ORR_FIELD_UNBOUNDED;
    OrrField known = {.name = param->name,
                      .doc = param->doc,
                      .unit = param->unit,
                      .type = param->type,
                      .default_value = param->default_value};
    switch (param->type) {
    case ORR_TYPE_ENTITY:
        known.flags = lenient | ORR_FIELD_MAYBE_STALE;
        break;
    case ORR_TYPE_FLOAT:
        known.flags = lenient;
        known.limits = param->limits;
        break;
    case ORR_TYPE_VEC3:
        known.flags = lenient | ORR_FIELD_UNIFORM | ORR_FIELD_ROTATION;
        break;
    case ORR_TYPE_COLOR:
        known.flags = lenient;
        known.type = is_last ? param->type : ORR_TYPE_NONE;
        break;
    default:
        return false;
    }
    known.flags &= param->flags;
    /* So a member that is added to OrrField is not passed over either. It has no padding. */
    return memcmp((const void *)&known, (const void *)param, sizeof known) == 0;
}

static lua_CFunction entry_for(lua_State *L, const Binding *binding) {
    const OrrField *params = binding->function->params;
    bool is_fast = !orr_vm(L)->desc.has_no_fast_path;
    for (int i = 0; i < binding->param_count; i++)
        is_fast &= has_fast_path(&params[i], i + 1 == binding->param_count);
    bool is_setter = binding->param_count == 2 && !binding->result_count &&
                     params[0].type == ORR_TYPE_ENTITY && params[1].type == ORR_TYPE_VEC3;
    return !is_fast ? call_any : is_setter ? call_setter : call_fast;
}

void orr_push_function(lua_State *L, const OrrFunction *function, const OrrItem *item,
                       const OrrObjectType *owner) {
    Binding *binding = lua_newuserdatauv(L, sizeof *binding, 0);
    *binding = (Binding){.function = function,
                         .owner = owner,
                         .user = item->user,
                         .is_from_host = item->is_from_host,
                         .param_count = (int)orr_field_count(function->params, ORR_MAX_PARAMS),
                         .result_count = (int)orr_field_count(function->results, ORR_MAX_RESULTS)};
    lua_pushcclosure(L, entry_for(L, binding), 1);
}

const OrrFunction *orr_to_function(lua_State *L, int index) {
    lua_CFunction entry = lua_tocfunction(L, index);
    if (entry != call_any && entry != call_fast && entry != call_setter)
        return NULL;
    lua_getupvalue(L, index, 1);
    const Binding *binding = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return binding->function;
}
