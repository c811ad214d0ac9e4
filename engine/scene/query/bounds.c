/* The box around an entity and its descendants, for scene/query/query.h. */
#include "scene/query/query.h"
#include "scene/skinning/pose.h"
#include "world/hierarchy.h"
#include "world/transform.h"

static bool holds(const OrrBox *outer, const OrrBox *inner) {
    for (int i = 0; i < 3; i++)
        if (inner->min[i] < outer->min[i] || inner->max[i] > outer->max[i])
            return false;
    return true;
}

static void add_mesh(OrrBox *box, const OrrGeometry *geometry, const OrrMatrix *matrix) {
    OrrBox rough = orr_box_transform(&geometry->bounds, matrix);
    if (holds(box, &rough))
        return;
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        float point[3];
        orr_matrix_point(matrix, geometry->positions[i], point);
        orr_box_add(box, point);
    }
}

OrrBox orr_query_bounds(OrrWorld *world, OrrAssets *assets, OrrEntity entity,
                        OrrTimeCheck time_check) {
    OrrBox box = orr_box_empty;
    OrrPoses poses = {0};
    for (uint32_t at = entity.index; at; at = orr_hierarchy_next(world, entity.index, at, true)) {
        OrrEntity part = orr_entity_at(world, at);
        const OrrMesh *mesh = orr_component_get(world, part, ORR_COMPONENT_MESH);
        const OrrAsset *asset = mesh ? orr_assets_get(assets, mesh->source) : NULL;
        if (!asset)
            continue;
        if (!orr_time_check_lasts(time_check))
            break;
        const OrrPose *pose = orr_poses_add(&poses, world, assets, part, &asset->geometry);
        const OrrMatrix *matrix = orr_entity_matrix(world, part);
        if (!pose) {
            add_mesh(&box, &asset->geometry, matrix);
        } else if (!holds(&box, &pose->bounds)) {
            OrrBox posed = orr_pose_measure(&poses, pose, &asset->geometry, matrix);
            orr_box_add(&box, posed.min);
            orr_box_add(&box, posed.max);
        }
    }
    orr_poses_free(&poses);
    return box;
}
