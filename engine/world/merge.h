/* Carrying the difference between two definitions of a world into a running one. The three worlds
 * have the same component types, and know an entity by the same handle. */
#pragma once
#include "world/entity_image.h"

typedef struct OrrWorldMerge {
    OrrWorld *running, *old, *new;
} OrrWorldMerge;

/* Makes in `to`, at the top level, a copy of an entity whose index is free there. */
bool orr_world_clone_entity(OrrWorld *to, OrrWorld *from, OrrEntity entity, OrrError *err);

/* Gives an entity that is alive in all three, or ORR_ROOT, whatever differs between its two
 * definitions: its name, components and fields. Its parent is left alone. */
bool orr_merge_entity(const OrrWorldMerge *worlds, OrrEntity entity, bool *differs, OrrError *err);
/* The same between two images of a live entity, and with its parent, as far as that can be done. */
void orr_merge_images(OrrWorld *world, const OrrEntityImage *old, const OrrEntityImage *new);

/* If the definitions order an entity's children differently, puts them in the new order, before
 * those that were added while running. */
void orr_merge_child_order(const OrrWorldMerge *merge, OrrEntity parent);

/* Lists the entities of each name oldest first again, after serials or names have changed. */
void orr_world_sort_names(OrrWorld *world);
