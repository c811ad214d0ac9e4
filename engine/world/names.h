/* Entities' names. Several may share one; those are listed in the order in which they got it. */
#pragma once
#include "world/world.h"

/* Empty for an entity with none. It lasts until the entity is renamed or destroyed. */
const char *orr_entity_name(const OrrWorld *world, OrrEntity entity);
bool orr_name_check(const char *name, OrrError *err);
/* NULL or empty takes the name away, which cannot fail. */
bool orr_entity_set_name(OrrWorld *world, OrrEntity entity, const char *name, OrrError *err);
/* Moves the entity behind the others of its name. */
void orr_entity_list_name_last(OrrWorld *world, OrrEntity entity);

/* Visits the entities that a name, or a path such as "arm/hand", stands for, until `visit` returns
 * false. The first name may be anywhere below `top`; each later one is a child of the one before.
 */
void orr_world_find(const OrrWorld *world, OrrEntity top, const char *path,
                    bool (*visit)(void *user, OrrEntity entity), void *user);
