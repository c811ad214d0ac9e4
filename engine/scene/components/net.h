/* The Net component. */
#pragma once
#include "reflect/declare.h"

typedef enum OrrNetScope { ORR_SCOPE_DISTANCE, ORR_SCOPE_ALWAYS, ORR_SCOPE_NEVER } OrrNetScope;

typedef struct OrrNet {
    uint32_t scope; /* OrrNetScope */
    float priority;
} OrrNet;
