/* Questions about the shapes in a world. */
#pragma once
#include "scene/query/scene_bvh.h"
#include "scene/view/view.h"

/* Asked before each mesh that needs work. Once it says no, the query ends with a worthless answer.
 * A zeroed one always goes on. */
typedef struct OrrTimeCheck {
    bool (*goes_on)(void *user);
    void *user;
} OrrTimeCheck;

static inline bool orr_time_check_lasts(OrrTimeCheck time_check) {
    return !time_check.goes_on || time_check.goes_on(time_check.user);
}

/* The exact box around the vertices of the entity and its descendants, in the world. It is empty if
 * they have none. */
OrrBox orr_query_bounds(OrrWorld *world, OrrAssets *assets, OrrEntity entity,
                        OrrTimeCheck time_check);

typedef struct OrrHit {
    OrrEntity entity;
    float point[3], normal[3]; /* In the world. The normal is of the side that was hit. */
    float distance;
} OrrHit;

/* What a query leaves out. Zeroed, that is nothing. */
typedef struct OrrQueryFilter {
    const OrrValue *ignored; /* Entities, which may be dead; and their descendants. */
    size_t ignored_count;
    const char *layer; /* Of colliders. */
} OrrQueryFilter;

bool orr_query_ignores(const OrrQueryFilter *filter, const OrrWorld *world, uint32_t entity);

/* For whichever system has colliders. */
typedef struct OrrColliderRay {
    const float *origin, *direction;
    double reach, radius;
    OrrQueryFilter filter;
} OrrColliderRay;

/* Finds the nearest triangle of a visible mesh, no farther than `reach`; of equally near ones, the
 * oldest entity's. Backs count if the material is double-sided. `direction` has any length.
 * `index` may be NULL: it makes many rays quicker, and changes no answer. */
bool orr_query_raycast(OrrWorld *world, OrrAssets *assets, OrrSceneBvh *index,
                       const float origin[3], const float direction[3], float reach,
                       const OrrQueryFilter *filter, OrrTimeCheck time_check, OrrHit *out);
/* The same for a ray that orr_view_ray gave, but it finds what the picture shows there: nothing
 * that the near and far planes cut off, or that a material's alpha hides. */
bool orr_query_pick(OrrWorld *world, OrrAssets *assets, const OrrView *view, const float origin[3],
                    const float direction[3], OrrHit *out);
