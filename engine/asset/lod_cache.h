/* Levels of detail that are slow to make, kept in the user's cache folder. A level that is read is
 * exactly the one that would be made. */
#pragma once
#include "asset/asset.h"

uint64_t orr_lod_cache_key(const OrrAsset *mesh, uint32_t level);
/* Fills a level's geometry, which has the attributes of `like`, and its errors. False, having
 * changed nothing, if there is no sound file for the key. */
bool orr_lod_cache_read(uint64_t key, const OrrGeometry *like, OrrAsset *level);
void orr_lod_cache_write(uint64_t key, const OrrAsset *level);
