/* Sprites: discs or textures that face the view, as a system such as particles hands them to the
 * renderer. */
#pragma once
#include "core/math.h"
#include "core/memory.h"
#include "reflect/value.h"

typedef struct OrrSprite {
    float position[3], age; /* In the world; and from 0 at its birth to 1 at its death. */
    float velocity[3], ageing;
} OrrSprite;

/* Each pair is of a sprite's birth and its death. */
typedef struct OrrSpriteLook {
    float sizes[2];     /* Across, in metres. */
    float colors[2][4]; /* sRGB. */
    OrrAssetId texture; /* Or 0. */
    bool is_additive;
} OrrSpriteLook;

/* One draw. */
typedef struct OrrSpriteList {
    const OrrSprite *items;
    size_t count; /* At least 1. */
    OrrSpriteLook look;
    OrrBox bounds; /* Of their positions. */
} OrrSpriteList;

typedef ORR_ARRAY(OrrSpriteList) OrrSpriteLists;

/* Returns the radius of a sphere that holds all of each sprite. */
static inline float orr_sprite_list_sphere(const OrrSpriteList *list, float centre[3]) {
    return orr_box_sphere(&list->bounds, centre) +
           ORR_MAX(list->look.sizes[0], list->look.sizes[1]);
}
