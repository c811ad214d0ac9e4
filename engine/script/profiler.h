/* The real time that each script file takes. It is no part of the simulation. */
#pragma once
#include "script/scripts.h"

typedef enum OrrCostPart {
    ORR_COST_UPDATE,
    ORR_COST_LATE_UPDATE,
    ORR_COST_TIMERS, /* And tasks. */
    ORR_COST_INPUT,  /* OnKey and the like. */
    ORR_COST_PART_COUNT,
} OrrCostPart;

/* A call into another file's instance, as by Send, counts for that file; a module's function
 * counts for the file that called it. */
typedef struct OrrFileCost {
    OrrAssetId file;
    double seconds[ORR_COST_PART_COUNT];
    size_t instances;
} OrrFileCost;

/* Zeroed is empty. */
typedef struct OrrCosts {
    ORR_ARRAY(OrrFileCost) files;
    size_t frames;
    /* The rest is script/vm/profiler.c's. */
    ORR_ARRAY(uint32_t) places; /* In `files`, from 1, by OrrAssetId. */
    OrrCostPart part;
    OrrAssetId running; /* 0: the engine. */
    double since;
} OrrCosts;

/* Frames add to `costs` from now on; with NULL, nothing is measured. Call it between frames. */
void orr_scripts_measure(OrrScripts *scripts, OrrCosts *costs);
/* Sets `instances`, and adds the files that have some and took no time. */
void orr_costs_count_instances(OrrCosts *costs, const OrrScripts *scripts);
void orr_costs_clear(OrrCosts *costs); /* Keeps the memory. */
void orr_costs_free(OrrCosts *costs);

/* For script/ alone. Time goes to `file` from now on. Returns the file that it went to before, and
 * does nothing if `costs` is NULL. */
OrrAssetId orr_costs_switch(OrrCosts *costs, OrrAssetId file);
/* Starts a part of a frame. Nothing is measured after ORR_COST_PART_COUNT, which ends the frame. */
void orr_costs_begin_part(OrrScripts *scripts, OrrCostPart part);
