/* Private to api/: what the declarations of Vec3, Quat and Color share. Like Lua's numbers, these
 * values may hold anything, NaN included; what is done with them checks them. */
#pragma once
#include "api/modules.h"

#define ORR_VALUE_PARAM(value_type, param_name, text)                                              \
    { .name = (param_name), .type = (value_type), .flags = ORR_FIELD_UNBOUNDED, .doc = (text) }
#define ORR_NUMBER_PARAM(param_name, text) ORR_VALUE_PARAM(ORR_TYPE_FLOAT, param_name, text)
#define ORR_VEC3_PARAM(param_name, text) ORR_VALUE_PARAM(ORR_TYPE_VEC3, param_name, text)
#define ORR_BLEND_PARAM ORR_NUMBER_PARAM("t", "0 gives this one and 1 the other.")

#define ORR_PART_FIELD(index, part_name, text)                                                     \
    ORR_FIELD(part_name, FLOAT, text, .flags = ORR_FIELD_READ_ONLY,                                \
              .offset = (index) * sizeof(float))

/* A binding whose result has `count` parts, each an expression of i, a[i], b[i] and args. */
#define ORR_BY_PARTS(name, count, expression)                                                      \
    ORR_BINDING(name) {                                                                            \
        ORR_UNUSED const float *a = args[0].vec, *b = args[1].vec;                                 \
        for (int i = 0; i < (count); i++)                                                          \
            call->results[0].vec[i] = (expression);                                                \
        return true;                                                                               \
    }

/* One form of an operator, whose result is of the type `result`. */
#define ORR_OPERATOR(id, lua_name, body, result, text, sample, next, ...)                          \
    static const OrrFunction id = {.name = (lua_name),                                             \
                                   .call = (body),                                                 \
                                   .doc = (text),                                                  \
                                   .example = (sample),                                            \
                                   .params = {__VA_ARGS__},                                        \
                                   .results = {ORR_VALUE_PARAM(result, "result", "A new value.")}, \
                                   .overload = (next)}

extern const OrrFunction orr_api_quat, orr_api_quat_from_euler, orr_api_quat_from_axis,
    orr_api_color;
extern const OrrObjectType orr_quat_type;
