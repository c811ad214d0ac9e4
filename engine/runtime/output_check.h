/* Keeps screenshots, videos and statistics from replacing what a scene is made of. */
#pragma once
#include "asset/store.h"

/* Fails for a name of a kind that only sources have, for a file that the program was given as its
 * input, and for any file that the store has read. `assets` may be NULL. */
bool orr_output_check(const OrrAssets *assets, const char *path, OrrError *err);
