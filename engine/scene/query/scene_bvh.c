#include "scene/query/scene_bvh.h"
#include "core/sort.h"
#include "scene/skinning/pose.h"
#include "world/transform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LOOSE UINT32_MAX

/* Costs are for one mesh, as multiples of what it takes a ray to try it. */
enum { POSE_COST = 8 }; /* For each node of a model that can move. */
enum { FAN = 8, FEWEST_MESHES = 64, BUILD_COST = 16, REFIT_COST = 8, LIFE = 8 * BUILD_COST };

typedef struct Upkeep {
    OrrSceneBvh *index;
    OrrWorld *world;
    OrrAssets *assets;
    OrrPoses poses;
    OrrIndexList moved_rigs;
} Upkeep;

static uint32_t rig_of(const OrrWorld *world, uint32_t entity) {
    const OrrModelLink *link =
        orr_component_get(world, (OrrEntity){entity, 0}, ORR_COMPONENT_MODEL_LINK);
    return link && link->root.index < world->state->index_count ? link->root.index : 0;
}

/* A pose follows from other entities, so its box must follow every change in its rig. */
static void list_posed(const Upkeep *job, uint32_t entity) {
    OrrRayPlace *places = job->index->places.items;
    uint32_t rig = rig_of(job->world, entity);
    if (places[entity].listed_in == rig)
        return;
    places[entity].listed_in = rig;
    ORR_PUSH(job->index->posed, (OrrRayPosed){entity, places[rig].first_posed});
    places[rig].first_posed = (uint32_t)job->index->posed.count;
}

/* Empty if no ray can hit the entity. False if no box can be trusted to hold it. */
static bool find_box(Upkeep *job, uint32_t index, OrrBox *out) {
    OrrEntity entity = orr_entity_at(job->world, index);
    const OrrMesh *mesh = orr_component_get(job->world, entity, ORR_COMPONENT_MESH);
    const OrrAsset *asset =
        mesh && mesh->visible ? orr_assets_get(job->assets, mesh->source) : NULL;
    *out = orr_box_empty;
    if (!asset || asset->geometry.index_count == 0)
        return true;
    const OrrBox *own = &asset->geometry.bounds;
    const OrrMatrix *matrix = orr_entity_matrix(job->world, entity);
    const OrrPose *pose =
        orr_poses_add(&job->poses, job->world, job->assets, entity, &asset->geometry);
    if (pose) {
        list_posed(job, index);
        own = &pose->bounds;
        matrix = &orr_matrix_identity;
    }
    *out = orr_box_transform(own, matrix);
    for (int axis = 0; axis < 3; axis++) {
        float largest = fabsf(matrix->rows[axis][3]); /* Rounding goes by the terms, not the sum. */
        for (int i = 0; i < 3; i++)
            largest += fabsf(matrix->rows[axis][i]) * (fabsf(own->min[i]) + fabsf(own->max[i]));
        out->min[axis] -= 1e-5F * largest;
        out->max[axis] += 1e-5F * largest;
    }
    return (!pose || rig_of(job->world, index)) && orr_all_finite(out->min, 3) &&
           orr_all_finite(out->max, 3);
}

/* Returns whether it had to. */
static bool grow(OrrBox *box, const OrrBox *part) {
    bool has_grown = false;
    for (int i = 0; i < 3; i++) {
        has_grown |= part->min[i] < box->min[i] || part->max[i] > box->max[i];
        box->min[i] = ORR_MIN(box->min[i], part->min[i]);
        box->max[i] = ORR_MAX(box->max[i], part->max[i]);
    }
    return has_grown;
}

static void put_leaf(OrrSceneBvh *index, size_t leaf, const OrrBox *box) {
    index->boxes.items[leaf] = *box;
    for (int level = 1; level < index->level_count; level++)
        if (!grow(&index->boxes.items[index->starts[level] + (leaf /= FAN)], box))
            return;
}

static void let_loose(OrrSceneBvh *index, uint32_t entity) {
    index->places.items[entity].leaf = LOOSE;
    ORR_PUSH(index->loose, entity);
}

/* Its place along a Z-shaped curve through the cube at the low corner of `all`. */
static uint64_t curve_key(const OrrBox *box, const OrrBox *all, double side) {
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        double offset = ((double)box->min[axis] + box->max[axis]) / 2 - all->min[axis];
        uint64_t bits = (uint64_t)(offset / side * 0x1FFFFF);
        bits = (bits | bits << 32) & 0x1F00000000FFFF;
        bits = (bits | bits << 16) & 0x1F0000FF0000FF;
        bits = (bits | bits << 8) & 0x100F00F00F00F00F;
        bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
        key |= ((bits | bits << 2) & 0x1249249249249249) << axis;
    }
    return key;
}

static void lay_out_levels(OrrSceneBvh *index, size_t count) {
    index->boxes.count = 0;
    for (index->level_count = 0;; count = (count + FAN - 1) / FAN) {
        for (size_t i = 0; i < count; i++)
            ORR_PUSH(index->boxes, orr_box_empty);
        index->starts[++index->level_count] = index->boxes.count;
        if (count <= 1)
            return;
    }
}

static void build(Upkeep *job) {
    OrrSceneBvh *index = job->index;
    OrrWorld *world = job->world;
    OrrComponentList links = orr_component_list(world, ORR_COMPONENT_MODEL_LINK);
    OrrComponentList meshes = orr_component_list(world, ORR_COMPONENT_MESH);
    OrrBox *boxes = orr_alloc(meshes.count, sizeof *boxes), all = orr_box_empty;
    OrrSortList sorted = {0}, spare = {0};
    orr_transforms_update(world);
    memset(index->places.items, 0, index->places.count * sizeof *index->places.items);
    index->leaves.count = index->loose.count = index->posed.count = index->wear = index->is_worn =
        0;
    for (size_t i = 0; i < links.count; i++)
        index->places.items[links.owners[i]].rig = rig_of(world, links.owners[i]);
    for (uint32_t i = 0; i < meshes.count; i++) {
        if (!find_box(job, meshes.owners[i], &boxes[i])) {
            let_loose(index, meshes.owners[i]);
        } else if (!orr_box_is_empty(&boxes[i])) {
            grow(&all, &boxes[i]);
            ORR_PUSH(sorted, (OrrSortItem){0, i});
        }
    }
    double side = 1e-30;
    for (int axis = 0; axis < 3; axis++)
        side = fmax(side, (double)all.max[axis] - all.min[axis]);
    for (size_t i = 0; i < sorted.count; i++)
        sorted.items[i].key = curve_key(&boxes[sorted.items[i].value], &all, side);
    orr_sort(&sorted, &spare);
    lay_out_levels(index, sorted.count);
    for (uint32_t leaf = 0; leaf < sorted.count; leaf++) {
        uint32_t item = sorted.items[leaf].value;
        ORR_PUSH(index->leaves, meshes.owners[item]);
        index->places.items[meshes.owners[item]].leaf = leaf + 1;
        put_leaf(index, leaf, &boxes[item]);
    }
    free(boxes);
    free(sorted.items);
    free(spare.items);
}

/* Boxes above the leaves only grow, until the next build. */
static void refit(Upkeep *job, uint32_t entity) {
    OrrSceneBvh *index = job->index;
    uint32_t place = index->places.items[entity].leaf;
    OrrBox box;
    if (place == LOOSE)
        return;
    bool is_held = find_box(job, entity, &box);
    if (!place && is_held && orr_box_is_empty(&box))
        return;
    if (place)
        put_leaf(index, place - 1, is_held ? &box : &orr_box_empty);
    if (!place || !is_held)
        let_loose(index, entity);
    index->is_worn = true;
}

static void note_rig(Upkeep *job, uint32_t rig) {
    OrrRayPlace *root = &job->index->places.items[rig];
    if (root->first_posed && !root->has_rig_moved) {
        root->has_rig_moved = true;
        ORR_PUSH(job->moved_rigs, rig);
    }
}

static void refit_all(Upkeep *job, const OrrIndexList *changes) {
    OrrRayPlace *places = job->index->places.items;
    for (size_t i = 0; i < changes->count; i++) {
        uint32_t entity = changes->items[i];
        note_rig(job, places[entity].rig);
        note_rig(job, places[entity].rig = rig_of(job->world, entity));
        refit(job, entity);
    }
    for (size_t i = 0; i < job->moved_rigs.count; i++) {
        OrrRayPlace *root = &places[job->moved_rigs.items[i]];
        root->has_rig_moved = false;
        for (uint32_t at = root->first_posed; at; at = job->index->posed.items[at - 1].next)
            refit(job, job->index->posed.items[at - 1].entity);
    }
}

/* False if that is not worth its cost yet. */
static bool catch_up(OrrSceneBvh *index, OrrWorld *world, OrrAssets *assets) {
    size_t count = orr_component_list(world, ORR_COMPONENT_MESH).count;
    if (count < FEWEST_MESHES)
        return false;
    if (world->state->stale_is_partial)
        orr_transforms_update(world);
    const OrrIndexList *changes =
        orr_changes_read(world, &index->reader, orr_assets_revision(assets));
    if (!changes)
        index->level_count = 0;
    index->debt += count + POSE_COST * orr_component_list(world, ORR_COMPONENT_MODEL_LINK).count;
    if (index->debt < (index->level_count ? changes->count * REFIT_COST : count * BUILD_COST))
        return false;
    index->debt = 0;
    while (index->places.count < world->state->index_count)
        ORR_PUSH(index->places, (OrrRayPlace){0});
    Upkeep job = {index, world, .assets = assets};
    if (!index->level_count || (index->is_worn && index->wear > count * LIFE))
        build(&job);
    else
        refit_all(&job, changes);
    orr_poses_free(&job.poses);
    free(job.moved_rigs.items);
    orr_changes_clear(world, &index->reader);
    return true;
}

typedef struct Walker {
    OrrSceneBvh *index;
    const OrrRayWalk *walk;
    double inverse_direction[3]; /* The distance along the ray for one unit along each axis. */
} Walker;

static double reach_of(const Walker *walker) {
    return *walker->walk->reach * (1 + 1e-5);
}

/* A ray that lies in a side of the box makes a NaN, which narrows nothing. */
static inline bool meets(const Walker *walker, const OrrBox *box, double *distance) {
    double enters = 0, leaves = reach_of(walker);
    for (int i = 0; i < 3; i++) {
        bool is_backwards = walker->inverse_direction[i] < 0;
        double origin = walker->walk->origin[i];
        double near =
            ((is_backwards ? box->max[i] : box->min[i]) - origin) * walker->inverse_direction[i];
        double far =
            ((is_backwards ? box->min[i] : box->max[i]) - origin) * walker->inverse_direction[i];
        enters = near > enters ? near : enters;
        leaves = far < leaves ? far : leaves;
    }
    *distance = enters;
    return enters <= leaves * (1 + 1e-9);
}

/* Nearest first, so that a hit rules out what is behind it. */
static bool descend(const Walker *walker, int level, size_t first) {
    OrrSceneBvh *index = walker->index;
    const OrrBox *boxes = index->boxes.items + index->starts[level];
    size_t end = ORR_MIN(first + FAN, index->starts[level + 1] - index->starts[level]);
    index->wear += FAN;
    struct Met {
        double distance;
        size_t box;
    } met[FAN], next;
    size_t count = 0;
    for (next.box = first; next.box < end; next.box++) {
        if (!meets(walker, &boxes[next.box], &next.distance))
            continue;
        size_t at = count++;
        for (; at && met[at - 1].distance > next.distance; at--)
            met[at] = met[at - 1];
        met[at] = next;
    }
    for (size_t i = 0; i < count && met[i].distance <= reach_of(walker); i++)
        if (!(level ? descend(walker, level - 1, met[i].box * FAN)
                    : walker->walk->visit(walker->walk->user, index->leaves.items[met[i].box])))
            return false;
    return true;
}

bool orr_scene_bvh_walk(OrrSceneBvh *index, OrrWorld *world, OrrAssets *assets,
                        const OrrRayWalk *walk) {
    if (!catch_up(index, world, assets))
        return false;
    Walker walker = {index, walk, {0}};
    for (int i = 0; i < 3; i++)
        walker.inverse_direction[i] = walk->direction[i] == 0 ? INFINITY : 1 / walk->direction[i];
    bool goes_on = descend(&walker, index->level_count - 1, 0);
    for (size_t i = 0; goes_on && i < index->loose.count; i++)
        goes_on = walk->visit(walk->user, index->loose.items[i]);
    index->wear += index->loose.count;
    return true;
}

void orr_scene_bvh_free(OrrSceneBvh *index) {
    free(index->boxes.items);
    free(index->leaves.items);
    free(index->loose.items);
    free(index->places.items);
    free(index->posed.items);
    *index = (OrrSceneBvh){0};
}
