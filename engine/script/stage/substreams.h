/* Private to script/. The scene has one stream of random numbers, and each entity script's Init
 * takes a share of it. When a reload runs that Init again, it gets the same share, however many
 * numbers it draws now: any more come from a stream of its own, and whoever is next starts where
 * they did before. */
#pragma once
#include "core/map.h"
#include "core/memory.h"
#include "script/stage/stage.h"

/* The shares that are to be kept, outside the simulation. Zeroed is empty. */
typedef struct OrrShares {
    OrrMap places; /* A share's key, to its index in `ends` plus one. */
    ORR_ARRAY(OrrRandom) ends;
} OrrShares;

void orr_shares_add(OrrShares *shares, const OrrShare *share);
void orr_shares_free(OrrShares *shares);

/* Calls an instance's Init, within its share if it has one, and returns the share that it had. */
OrrShare orr_share_run_init(lua_State *L, uint32_t number);
