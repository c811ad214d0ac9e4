/* GJK and EPA, the separating axes of boxes, and convex hulls. */
#include "features/physics/bullet/convert.h"

#include <BulletCollision/CollisionDispatch/btBoxBoxDetector.h>
#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <LinearMath/btConvexHullComputer.h>

#include <algorithm>

namespace {

class Core final : public btConvexInternalShape {
  public:
    explicit Core(const OrrConvex *convex) : shape(convex) {
        m_shapeType = CUSTOM_CONVEX_SHAPE_TYPE;
    }
    btVector3 localGetSupportingVertexWithoutMargin(const btVector3 &direction) const override {
        return to_bullet(orr_convex_support(shape, from_bullet(direction)));
    }
    void batchedUnitVectorGetSupportingVertexWithoutMargin(const btVector3 * /*directions*/,
                                                           btVector3 * /*out*/,
                                                           int /*count*/) const override {
    }
    void calculateLocalInertia(btScalar /*mass*/, btVector3 & /*inertia*/) const override {
    }
    const char *getName() const override {
        return "core";
    }

  private:
    const OrrConvex *shape;
};

class Collector final : public btDiscreteCollisionDetectorInterface::Result {
  public:
    explicit Collector(OrrProximity *room) : points(room) {
    }
    void setShapeIdentifiersA(int /*part*/, int /*index*/) override {
    }
    void setShapeIdentifiersB(int /*part*/, int /*index*/) override {
    }
    void addContactPoint(const btVector3 &normal, const btVector3 &point, btScalar depth) override {
        if (used < 4)
            points[used++] = {from_bullet(point), from_bullet(normal), depth};
    }
    int count() const {
        return used;
    }

  private:
    OrrProximity *points;
    int used = 0;
};

btTransform place_of_box(const OrrConvex *box, OrrVector half) {
    OrrVector x = box->frame.axes[0] / half[0], y = box->frame.axes[1] / half[1],
              z = orr_cross(x, y);
    return btTransform(btMatrix3x3(x[0], y[0], z[0], x[1], y[1], z[1], x[2], y[2], z[2]),
                       to_bullet(box->frame.origin));
}

} // namespace

bool orr_bullet_nearest(const OrrConvex *a, const OrrConvex *b, OrrProximity *out) {
    Core first(a), second(b);
    OrrVector offset = b->frame.origin - a->frame.origin;
    btTransform here = btTransform::getIdentity(), there(here.getBasis(), to_bullet(offset));
    btGjkEpaSolver2::sResults found{};
    bool is_apart =
        btGjkEpaSolver2::Distance(&first, here, &second, there, to_bullet(offset), found) &&
        found.distance > 1e-9;
    if (is_apart) {
        found.normal = (found.witnesses[0] - found.witnesses[1]) / found.distance;
    } else if (!btGjkEpaSolver2::Penetration(&first, here, &second, there, to_bullet(offset), found,
                                             false) ||
               !(found.normal.length2() > 0.5)) { /* Together they are flat, or only just touch. */
        OrrVector out_of_b = b->kind == ORR_SHAPE_TRIANGLES ? b->frame.axes[2] : orr_unit(-offset);
        found.normal = to_bullet(orr_vector_is_zero(out_of_b) ? orr_vector(0, 1, 0) : out_of_b);
        found.witnesses[1].setZero();
        found.distance = 0;
    }
    out->normal = orr_unit(from_bullet(found.normal));
    out->point = a->frame.origin + from_bullet(found.witnesses[1]) + out->normal * b->margin;
    out->distance = found.distance - a->margin - b->margin;
    return is_apart;
}

/* Bullet finds only overlaps, so the larger box grows. */
int orr_bullet_box_manifold(const OrrConvex *a, const OrrConvex *b, double reach,
                            OrrProximity out[4]) {
    OrrVector halves[] = {orr_affine_lengths(&a->frame), orr_affine_lengths(&b->frame)};
    bool grows_b = orr_dot(halves[1], halves[1]) * 1.001 >= orr_dot(halves[0], halves[0]);
    btVector3 growth(reach, reach, reach);
    btBoxShape first(to_bullet(halves[0]) + growth * (grows_b ? 0 : 1));
    btBoxShape second(to_bullet(halves[1]) + growth * (grows_b ? 1 : 0));
    btDiscreteCollisionDetectorInterface::ClosestPointInput input;
    input.m_transformA = place_of_box(a, halves[0]);
    input.m_transformB = place_of_box(b, halves[1]);
    Collector collector(out);
    btBoxBoxDetector(&first, &second).getClosestPoints(input, collector, nullptr);
    for (int i = 0; i < collector.count(); i++) {
        out[i].point -= out[i].normal * (grows_b ? reach : 0);
        out[i].distance += reach;
    }
    return collector.count();
}

int orr_bullet_hull(OrrVector points[ORR_HULL_POINTS], uint32_t *count,
                    OrrProximity faces[2 * ORR_HULL_POINTS]) {
    btConvexHullComputer hull;
    hull.compute(reinterpret_cast<const double *>(points), sizeof *points, int(*count), 0, 0);
    OrrVector corners[ORR_HULL_POINTS];
    int corner_count = std::min(hull.vertices.size(), int(*count));
    for (int i = 0; i < corner_count; i++) /* Its own are rounded. */
        corners[i] = points[hull.original_vertex_index[i]];
    for (int i = 0; i < corner_count; i++)
        points[i] = corners[i];
    *count = uint32_t(corner_count);
    int face_count = std::min(hull.faces.size(), 2 * ORR_HULL_POINTS);
    for (int i = 0; i < face_count; i++) {
        const btConvexHullComputer::Edge *first = &hull.edges[hull.faces[i]], *edge = first;
        OrrVector start = points[first->getSourceVertex()], area = {};
        while ((edge = edge->getNextEdgeOfFace()) != first)
            area += orr_cross(points[edge->getSourceVertex()] - start,
                              points[edge->getTargetVertex()] - start);
        faces[i] = {start, orr_unit(area), 0};
    }
    return face_count;
}

OrrVector orr_bullet_diagonalize(const OrrVector matrix[3], OrrVector *values) {
    btMatrix3x3 tensor(to_bullet(matrix[0]), to_bullet(matrix[1]), to_bullet(matrix[2])), rotation;
    tensor.diagonalize(rotation, 1e-9, 30);
    *values = orr_vector(tensor[0][0], tensor[1][1], tensor[2][2]);
    return from_bullet(rotation);
}
