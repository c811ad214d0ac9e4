/* Private to script/. Random substreams. The scene has one stream of random numbers, and each
 * entity script's Init takes a substream of it. When a reload runs that Init again, it gets the
 * same substream, however many numbers it draws now: any more come from a stream of its own, and
 * whoever is next starts where they did before. */
#pragma once
#include "core/map.h"
#include "core/memory.h"
#include "script/stage/stage.h"

/* The substreams that are to be kept, outside the simulation. Zeroed is empty. */
typedef struct OrrSubstreams {
    OrrMap places; /* A substream's key, to its index in `ends` plus one. */
    ORR_ARRAY(OrrRandom) ends;
    OrrMap failed; /* The keys of those whose Init failed, which a trial of old code leaves out. */
} OrrSubstreams;

void orr_substreams_add(OrrSubstreams *substreams, const OrrSubstream *substream);
void orr_substreams_free(OrrSubstreams *substreams);

/* Calls an instance's Init, within its substream if it has one, and returns the substream that it
 * had. */
OrrSubstream orr_substream_run_init(lua_State *L, uint32_t number);
