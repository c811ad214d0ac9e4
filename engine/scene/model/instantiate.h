/* Turns a model into ordinary entities. */
#pragma once
#include "asset/store.h"
#include "world/world.h"

typedef struct OrrModelCopy {
    OrrWorld *world;
    OrrAssets *assets;
    OrrAssetId model;
    OrrEntity root;   /* Already made. All the rest go below it, at once. */
    OrrEntity *nodes; /* Room for one for each of the scene's nodes. */
    bool (*create)(void *user, const char *name, OrrEntity *out, OrrError *err);
    void *user;
} OrrModelCopy;

/* It holds no memory of its own, so `create` need not return. After a failure, destroying the root
 * leaves nothing behind. */
bool orr_model_make_entities(const OrrModelCopy *copy, OrrError *err);

struct OrrWholeMaterial orr_model_material(OrrAssets *assets, const OrrAsset *model,
                                           uint32_t material); /* None: the default. */
