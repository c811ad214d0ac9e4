#include "reflect/function.h"
#include "reflect/field.h"

#include <string.h>

bool orr_function_is_method(const OrrFunction *function) {
    for (; function; function = function->overload)
        if (function->params[0].type == ORR_TYPE_ENTITY)
            return true;
    return false;
}

const char *orr_operator_symbol(const OrrFunction *function) {
    static const char *const symbols[][2] = {
        {"__add", "+"}, {"__sub", "-"}, {"__mul", "*"},  {"__div", "/"},     {"__mod", "%"},
        {"__pow", "^"}, {"__unm", "-"}, {"__len", "#"},  {"__idiv", "//"},   {"__eq", "=="},
        {"__lt", "<"},  {"__le", "<="}, {"__bnot", "~"}, {"__concat", ".."},
    };
    for (size_t i = 0; i < ORR_COUNT(symbols); i++)
        if (strcmp(function->name, symbols[i][0]) == 0)
            return symbols[i][1];
    return NULL;
}

const char *orr_param_mark(const OrrField *param) {
    if (param->flags & ORR_FIELD_VARIADIC)
        return "...";
    return orr_field_is_optional(param) ? "?" : "";
}
