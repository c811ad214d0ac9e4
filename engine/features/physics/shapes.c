#include "features/physics/shapes.h"
#include "features/physics/dynamics/meshes.h"
#include "scene/skinning/pose.h"
#include "world/hierarchy.h"
#include "world/transform.h"

#include <stdlib.h>

#define THINNEST 0.0005 /* Half of a side, in metres. */

OrrEntity orr_body_of(const OrrWorld *world, OrrPhysicsIds ids, OrrEntity entity) {
    for (int depth = 0; entity.index && depth <= ORR_DEEPEST_COLLIDER; depth++) {
        if (orr_component_has(world, entity, ids.body))
            return entity;
        entity = orr_entity_parent(world, entity);
    }
    return ORR_ROOT;
}

OrrAffine orr_affine_of_matrix(const OrrMatrix *matrix) {
    OrrVector columns[4];
    for (int i = 0; i < 4; i++)
        columns[i] = orr_vector(matrix->rows[0][i], matrix->rows[1][i], matrix->rows[2][i]);
    return (OrrAffine){{columns[0], columns[1], columns[2]}, columns[3]};
}

static OrrRigid rigid_of(const float position[3], const float quat[4]) {
    return (OrrRigid){orr_vector_of(position),
                      orr_rotation_unit((OrrVector){quat[0], quat[1], quat[2], quat[3]})};
}

OrrRigid orr_rigid_of_matrix(const OrrMatrix *matrix, OrrVector *scale) {
    float position[3], quat[4], sides[3];
    orr_matrix_split(matrix, position, quat, sides);
    *scale = orr_vector_of(sides);
    return rigid_of(position, quat);
}

/* By local transforms alone, so that it does not change by a bit as the root moves. */
static OrrAffine frame_below(const OrrWorld *world, const OrrAffine *above, OrrEntity entity) {
    const OrrLocal *local = &world->locals[entity.index];
    float quat[4];
    orr_entity_quat(world, entity, quat);
    OrrAffine own = orr_affine_of(rigid_of(local->position, quat), orr_vector_of(local->scale));
    return orr_affine_product(above, &own);
}

/* The box of a posed mesh, in the space of `collider`. */
static OrrAffine posed_box(const OrrShapeList *list, OrrEntity collider, OrrEntity entity,
                           const OrrGeometry *geometry, OrrAffine unposed) {
    OrrPoses poses = {0};
    OrrMatrix inverse, own = *orr_entity_matrix(list->world, entity);
    OrrBox box = orr_box_empty;
    const OrrPose *pose = orr_poses_add(&poses, list->world, list->assets, entity, geometry);
    bool is_posed = pose && orr_matrix_invert(orr_entity_matrix(list->world, collider), &inverse);
    for (uint32_t i = 0; is_posed && i < geometry->vertex_count; i++) {
        float point[3], local[3];
        orr_pose_vertex(&poses, pose, geometry, &own, i, point, NULL);
        orr_matrix_point(&inverse, point, local);
        orr_box_add(&box, local);
    }
    orr_poses_free(&poses);
    OrrVector min = orr_vector_of(box.min), max = orr_vector_of(box.max);
    return is_posed ? orr_affine_of_box((min + max) / 2, (max - min) / 2) : unposed;
}

/* Returns whether it has one. */
static bool add_mesh(OrrShapeList *list, OrrEntity collider, OrrEntity entity,
                     const OrrAffine *frame) {
    const OrrMesh *mesh = orr_component_get(list->world, entity, ORR_COMPONENT_MESH);
    const OrrAsset *asset = mesh ? orr_assets_get(list->assets, mesh->source) : NULL;
    if (!asset || asset->geometry.mode != ORR_DRAW_TRIANGLES || !asset->geometry.index_count)
        return false;
    OrrAffine box = orr_mesh_box(&asset->geometry);
    OrrFixtureDesc desc = {orr_affine_product(frame, &box), .mesh_hash = asset->hash,
                           .mesh = mesh->source};
    if ((desc.is_posed = asset->geometry.joints != NULL))
        desc.frame = list->follows_skins
                         ? posed_box(list, collider, entity, &asset->geometry, desc.frame)
                         : box;
    ORR_PUSH(list->descs, desc);
    return true;
}

#define EACH_CHILD(child, world, parent)                                                           \
    for (OrrEntity child = orr_entity_at(world, (world)->nodes[(parent).index].first_child);       \
         (child).index;                                                                            \
         (child) = orr_entity_at(world, (world)->nodes[(child).index].next_sibling))

static void add_meshes_below(OrrShapeList *list, OrrEntity collider, OrrEntity parent,
                             const OrrAffine *above, int depth) {
    const OrrWorld *world = list->world;
    EACH_CHILD(child, world, parent) {
        if (orr_component_has(world, child, list->ids.collider) ||
            orr_component_has(world, child, list->ids.body))
            continue;
        OrrAffine frame = frame_below(world, above, child);
        ORR_PUSH(list->visited, child.index);
        add_mesh(list, collider, child, &frame);
        if (depth < ORR_DEEPEST_COLLIDER)
            add_meshes_below(list, collider, child, &frame, depth + 1);
    }
}

static bool is_near(double a, double b) {
    return fabs(a - b) <= 1e-3 * ORR_MAX(a, b);
}

/* What a built-in mesh is, if the frame has left it that. */
static OrrShapeKind kind_of_mesh(const OrrFixtureDesc *desc, OrrShapeKind otherwise) {
    const OrrVector *axes = desc->frame.axes, half = orr_affine_lengths(&desc->frame);
    for (int i = 0; i < 3; i++)
        if (fabs(orr_dot(axes[i], axes[(i + 1) % 3])) > 1e-3 * half[i] * half[(i + 1) % 3])
            return otherwise;
    bool is_round = is_near(half[0], half[2]);
    return desc->mesh == ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_CUBE) ? ORR_SHAPE_BOX
           : desc->mesh == ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_CYLINDER) && is_round
               ? ORR_SHAPE_CYLINDER
           : desc->mesh == ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_SPHERE) && is_round &&
                   is_near(half[0], half[1])
               ? ORR_SHAPE_SPHERE
               : otherwise;
}

/* The frame's axes, at right angles, though it may be sheared or flat. */
static void square_up(const OrrAffine *frame, OrrVector out[3]) {
    OrrVector half = orr_affine_lengths(frame);
    int first = half[1] > half[0];
    first = half[2] > half[first] ? 2 : first;
    int second = (first + 1 + (half[(first + 2) % 3] > half[(first + 1) % 3])) % 3,
        third = 3 - first - second;
    out[first] = half[first] > 0 ? frame->axes[first] / half[first] : orr_vector(1, 0, 0);
    out[second] = orr_reject(frame->axes[second], out[first]);
    out[second] = orr_length(out[second]) > 1e-9 * half[first] ? orr_unit(out[second])
                                                               : orr_perpendicular(out[first]);
    out[third] = orr_cross(out[(third + 1) % 3], out[(third + 2) % 3]);
}

/* Gives it the proportions of its kind, and some thickness. */
static void finish(OrrFixtureDesc *desc) {
    OrrShapeKind kind = desc->kind;
    OrrVector axes[3], sides = orr_affine_lengths(&desc->frame);
    OrrVector half = orr_vector_max(sides, orr_vector(THINNEST, THINNEST, THINNEST));
    bool is_mesh = kind == ORR_SHAPE_HULL || kind == ORR_SHAPE_TRIANGLES;
    if (!is_mesh && kind != ORR_SHAPE_BOX)
        half[0] = half[2] = ORR_MAX(half[0], half[2]);
    if (kind == ORR_SHAPE_SPHERE || kind == ORR_SHAPE_CAPSULE)
        half[1] = ORR_MAX(half[0], half[1]);
    if (kind == ORR_SHAPE_SPHERE)
        half[0] = half[2] = half[1];
    square_up(&desc->frame, axes);
    for (int i = 0; i < 3; i++)
        desc->frame.axes[i] =
            (is_mesh && sides[i] > 0 ? desc->frame.axes[i] / sides[i] : axes[i]) * half[i];
    if (!is_mesh)
        desc->mesh_hash = desc->mesh = 0;
}

/* Takes the meshes, from `first` on, to the collider's size and offset, or makes one shape of them.
 */
static void fit(OrrShapeList *list, size_t first, const OrrCollider *collider) {
    OrrAabb all = orr_aabb_grown((OrrAabb){0}, 0.5);
    for (size_t i = first; i < list->descs.count; i++) {
        OrrAabb box = orr_affine_bounds(&list->descs.items[i].frame);
        all = i == first ? box : orr_aabb_union(all, box);
    }
    OrrVector centre = (all.min + all.max) / 2, half = (all.max - all.min) / 2;
    OrrVector stretch = orr_vector(1, 1, 1), shift = orr_vector_of(collider->offset);
    for (int i = 0; i < 3; i++) {
        double wanted = fabs((double)collider->size[i]) / 2;
        if (wanted > 0) {
            stretch[i] = wanted / ORR_MAX(half[i], 1e-30);
            shift[i] -= centre[i] * stretch[i];
        }
    }
    bool is_one = collider->shape >= ORR_COLLIDER_BOX && collider->shape <= ORR_COLLIDER_CYLINDER;
    if (is_one || list->descs.count == first) {
        bool is_posed = false;
        while (list->descs.count > first)
            is_posed |= list->descs.items[--list->descs.count].is_posed;
        ORR_PUSH(
            list->descs,
            (OrrFixtureDesc){orr_affine_of_box(centre, half), .is_posed = is_posed,
                             .kind = is_one ? collider->shape - ORR_COLLIDER_BOX : ORR_SHAPE_BOX});
    }
    OrrAffine change = orr_affine_of_box(shift, stretch);
    for (size_t i = first; i < list->descs.count; i++)
        list->descs.items[i].frame = orr_affine_product(&change, &list->descs.items[i].frame);
}

static void add_collider(OrrShapeList *list, OrrEntity root, OrrEntity entity,
                         const OrrAffine *frame) {
    const OrrCollider *collider = orr_component_get(list->world, entity, list->ids.collider);
    const OrrAffine identity = orr_affine_of_box((OrrVector){0}, orr_vector(1, 1, 1));
    size_t first = list->descs.count, kept = first;
    if (!collider)
        return;
    if (!add_mesh(list, entity, entity, &identity))
        add_meshes_below(list, entity, entity, &identity, 1);
    fit(list, first, collider);
    bool is_hull = collider->is_trigger || collider->shape == ORR_COLLIDER_HULL ||
                   (collider->shape == ORR_COLLIDER_AUTO &&
                    orr_component_has(list->world, root, list->ids.body));
    for (size_t i = first; i < list->descs.count; i++) {
        OrrFixtureDesc desc = list->descs.items[i];
        desc.frame = orr_affine_product(frame, &desc.frame);
        OrrAabb bounds = orr_affine_bounds(&desc.frame);
        if (!(orr_length(bounds.min) + orr_length(bounds.max) < 4 * ORR_FARTHEST))
            continue;
        if (desc.mesh)
            desc.kind = desc.is_posed ? ORR_SHAPE_BOX
                        : is_hull     ? ORR_SHAPE_HULL
                                      : ORR_SHAPE_TRIANGLES;
        if (desc.mesh && collider->shape != ORR_COLLIDER_MESH)
            desc.kind = kind_of_mesh(&desc, desc.kind);
        finish(&desc);
        desc.collider = entity;
        desc.subject = collider->is_trigger ? entity : root;
        desc.friction = collider->friction;
        desc.bounce = collider->bounce;
        desc.is_trigger = collider->is_trigger;
        list->descs.items[kept++] = desc;
    }
    list->descs.count = kept;
}

static void add_colliders_below(OrrShapeList *list, OrrEntity root, OrrEntity parent,
                                const OrrAffine *above, int depth) {
    const OrrWorld *world = list->world;
    EACH_CHILD(child, world, parent) {
        bool has_collider = orr_component_has(world, child, list->ids.collider);
        if (orr_component_has(world, child, list->ids.body) ||
            !(has_collider || world->nodes[child.index].first_child))
            continue;
        OrrAffine frame = frame_below(world, above, child);
        ORR_PUSH(list->visited, child.index);
        add_collider(list, root, child, &frame);
        if (depth < ORR_DEEPEST_COLLIDER)
            add_colliders_below(list, root, child, &frame, depth + 1);
    }
}

void orr_shapes_gather(OrrShapeList *list, OrrEntity root, OrrVector scale) {
    OrrAffine frame = orr_affine_of_box((OrrVector){0}, scale);
    list->descs.count = list->visited.count = 0;
    add_collider(list, root, root, &frame);
    if (orr_component_has(list->world, root, list->ids.body))
        add_colliders_below(list, root, root, &frame, 1);
}

void orr_shapes_free(OrrShapeList *list) {
    free(list->descs.items);
    free(list->visited.items);
}
