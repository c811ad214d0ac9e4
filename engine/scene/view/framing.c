/* Measures a scene, for the view that has no camera. */
#include "scene/skinning/pose.h"
#include "scene/view/view.h"
#include "world/transform.h"

#include <cglm/cglm.h>
#include <float.h>
#include <math.h>

/* In a crowd, the slack in each one's rough box hardly shows. */
enum { MOST_MEASURED_POSES = 64 };

/* A mesh that is drawn, and where. */
typedef struct Shown {
    const OrrGeometry *geometry;
    const OrrMatrix *matrix;
    OrrBox box;
    bool is_posed; /* Then only `box` says where it is. */
} Shown;

/* False for a mesh that is hidden, empty, scaled to a point, or beyond the range of floats. */
static bool find_shown(OrrWorld *world, OrrAssets *assets, const OrrPoses *poses,
                       OrrComponentList meshes, size_t i, Shown *out) {
    const OrrMesh *mesh = (const OrrMesh *)meshes.items + i;
    const OrrAsset *asset = mesh->visible ? orr_assets_get(assets, mesh->source) : NULL;
    if (!asset || asset->geometry.index_count == 0)
        return false;
    out->geometry = &asset->geometry;
    out->matrix = orr_entity_matrix(world, orr_entity_at(world, meshes.owners[i]));
    const OrrPose *pose = orr_poses_find(poses, meshes.owners[i]);
    out->is_posed = pose;
    out->box = !pose ? orr_box_transform(&out->geometry->bounds, out->matrix)
               : poses->list.count > MOST_MEASURED_POSES
                   ? pose->bounds
                   : orr_pose_measure(poses, pose, out->geometry, out->matrix);
    return orr_all_finite(out->box.min, 3) && orr_all_finite(out->box.max, 3) &&
           !glm_vec3_eqv(out->box.min, out->box.max);
}

/* No direction is stretched by more than this. It is exact unless the matrix shears. */
static double greatest_stretch(const OrrMatrix *matrix) {
    double greatest = 0; /* Gershgorin's bound on the eigenvalues of transpose(M) * M. */
    for (int a = 0; a < 3; a++) {
        double sum = 0;
        for (int b = 0; b < 3; b++) {
            double dot = 0;
            for (int r = 0; r < 3; r++)
                dot += (double)matrix->rows[r][a] * matrix->rows[r][b];
            sum += fabs(dot);
        }
        greatest = ORR_MAX(greatest, sum);
    }
    return sqrt(greatest);
}

/* How far from `centre` the mesh can reach, by its sphere or its box, whichever says less. */
static double reach(const Shown *shown, const float centre[3]) {
    double to_middle = 0, to_corner = 0;
    for (int i = 0; i < 3; i++) {
        double low = (double)shown->box.min[i] - centre[i];
        double high = (double)shown->box.max[i] - centre[i];
        to_middle += (low + high) * (low + high) / 4;
        to_corner += ORR_MAX(low * low, high * high);
    }
    if (shown->is_posed)
        return sqrt(to_corner);
    return fmin(sqrt(to_middle) + shown->geometry->radius * greatest_stretch(shown->matrix),
                sqrt(to_corner));
}

bool orr_framing_is_chosen(const OrrWorld *world) {
    const OrrRenderSettings *settings = orr_component_get(world, ORR_ROOT, ORR_COMPONENT_RENDER);
    return settings && settings->focus_radius > 0;
}

OrrFraming orr_framing_of_sphere(const float centre[3], float radius) {
    OrrFraming framing = {.radius = radius};
    for (int i = 0; i < 3; i++) {
        framing.centre[i] = ORR_CLAMP(centre[i], -1e15F, 1e15F);
        framing.box.min[i] = framing.centre[i] - framing.radius;
        framing.box.max[i] = framing.centre[i] + framing.radius;
    }
    return framing;
}

bool orr_framing_equal(const OrrFraming *a, const OrrFraming *b) {
    OrrFraming x = *a, y = *b; /* cglm takes nothing const. */
    return x.radius == y.radius && glm_vec3_eqv(x.centre, y.centre) &&
           glm_vec3_eqv(x.box.min, y.box.min) && glm_vec3_eqv(x.box.max, y.box.max);
}

static OrrFraming measure(OrrWorld *world, OrrAssets *assets, const OrrPoses *poses) {
    OrrComponentList meshes = orr_component_list(world, ORR_COMPONENT_MESH);
    OrrFraming framing = {.box = orr_box_empty};
    Shown shown;
    for (size_t i = 0; i < meshes.count; i++) {
        if (find_shown(world, assets, poses, meshes, i, &shown)) {
            orr_box_add(&framing.box, shown.box.min);
            orr_box_add(&framing.box, shown.box.max);
        }
    }
    if (orr_box_is_empty(&framing.box))
        return framing;

    orr_box_sphere(&framing.box, framing.centre); /* Its radius would be too generous. */
    double radius = 0;
    for (size_t i = 0; i < meshes.count; i++)
        if (find_shown(world, assets, poses, meshes, i, &shown))
            radius = fmax(radius, reach(&shown, framing.centre));
    framing.radius = (float)fmin(radius, FLT_MAX);
    return framing;
}

OrrFraming orr_framing_measure(OrrWorld *world, OrrAssets *assets) {
    const OrrRenderSettings *settings = orr_component_get(world, ORR_ROOT, ORR_COMPONENT_RENDER);
    if (orr_framing_is_chosen(world))
        return orr_framing_of_sphere(settings->focus, settings->focus_radius);
    OrrPoses poses = {0};
    orr_poses_build(&poses, world, assets);
    OrrFraming framing = measure(world, assets, &poses);
    orr_poses_free(&poses);
    return framing;
}
