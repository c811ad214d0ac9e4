/* Questions about the shapes in a world. */
#pragma once
#include "asset/store.h"
#include "world/world.h"

/* The exact box around the vertices of the entity and its descendants, in the world. It is empty if
 * they have none. */
OrrBox orr_query_bounds(OrrWorld *world, OrrAssets *assets, OrrEntity entity);
