/* The things that the fuzzer aims at, read from an engine's declarations, and the functions through
 * which its Lua half learns of them. */
#pragma once
#include "reflect/registry.h"

/* One form of a function, method or operator; a field; or a callback. */
typedef struct Target {
    const char *kind; /* As scene/calls.lua knows them. */
    const char *owner, *name, *example;
    const OrrField *params; /* For a field, the field itself. */
    size_t param_count;
    uint64_t calls, accepted;
} Target;

typedef struct Targets {
    ORR_ARRAY(Target) list;
    const char *edition_path; /* A number that the scene reads. Saving it makes the scene reload. */
    bool is_verbose;
} Targets;

/* Every engine of a run has the same declarations, so only the first call adds anything. */
void targets_collect(Targets *targets, const OrrRegistry *registry);
/* FuzzTargets, FuzzEditionPath, FuzzTrace and FuzzCount. */
OrrModule targets_module(Targets *targets);
