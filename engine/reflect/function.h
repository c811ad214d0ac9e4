/* What follows from a function's declaration, for the bridge and for the reference alike. */
#pragma once
#include "reflect/declare.h"

/* Whether the function is also a method of entities. */
bool orr_function_is_method(const OrrFunction *function);

static inline bool orr_function_is_operator(const OrrFunction *function) {
    return function->name[0] == '_' && function->name[1] == '_';
}

/* "+" for `__add`. NULL for a function that has no symbol. */
const char *orr_operator_symbol(const OrrFunction *function);
/* What follows a parameter's name in a signature: "...", "?" or nothing. */
const char *orr_param_mark(const OrrField *param);
