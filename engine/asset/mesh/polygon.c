/* Ear clipping: a convex corner whose triangle holds no other corner can be cut off. */
#include "asset/mesh/polygon.h"

#include <math.h>
#include <stdlib.h>

typedef OrrPolygonCorner Corner;

void orr_polygon_normal(const OrrPolygon *polygon, double normal[3]) {
    const Corner *corners = polygon->corners.items;
    const double *origin = corners[0].position;
    normal[0] = normal[1] = normal[2] = 0;
    for (size_t i = 2; i < polygon->corners.count; i++) {
        const double *a = corners[i - 1].position, *b = corners[i].position;
        for (int axis = 0; axis < 3; axis++) {
            int u = (axis + 1) % 3, v = (axis + 2) % 3;
            normal[axis] +=
                (a[u] - origin[u]) * (b[v] - origin[v]) - (a[v] - origin[v]) * (b[u] - origin[u]);
        }
    }
    double length = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = length > 0 ? normal[axis] / length : 0;
}

/* Positive if the path turns left at `b`. */
static double turn(const Corner *a, const Corner *b, const Corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const Corner *corners, const Corner *corner) {
    return turn(&corners[corner->previous], corner, &corners[corner->next]);
}

static bool coincide(const Corner *a, const Corner *b) {
    return a->x == b->x && a->y == b->y;
}

/* Lays the face in a plane, anticlockwise, and lists the corners that could spoil an ear. */
static void flatten(OrrPolygon *polygon) {
    Corner *corners = polygon->corners.items;
    uint32_t count = (uint32_t)polygon->corners.count;
    double normal[3];
    orr_polygon_normal(polygon, normal);
    int axis = 0;
    for (int i = 1; i < 3; i++)
        if (fabs(normal[i]) > fabs(normal[axis]))
            axis = i;
    for (uint32_t i = 0; i < count; i++) {
        corners[i].x = corners[i].position[(axis + 1) % 3];
        corners[i].y = corners[i].position[(axis + 2) % 3] * (normal[axis] < 0 ? -1 : 1);
        corners[i].previous = i ? i - 1 : count - 1;
        corners[i].next = i + 1 < count ? i + 1 : 0;
        corners[i].is_cut = false;
    }
    polygon->hollows.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (turn_at(corners, &corners[i]) <= 0)
            ORR_PUSH(polygon->hollows, i);
}

static bool is_ear(OrrPolygon *polygon, const Corner *b) {
    const Corner *corners = polygon->corners.items;
    const Corner *a = &corners[b->previous], *c = &corners[b->next];
    polygon->steps++;
    if (coincide(a, b) || coincide(b, c) || coincide(a, c))
        return true; /* It has no area, so cutting it changes nothing. */
    if (turn(a, b, c) <= 0)
        return false;
    for (size_t i = 0; i < polygon->hollows.count; i++) {
        const Corner *other = &corners[polygon->hollows.items[i]];
        polygon->steps++;
        if (!other->is_cut && turn(c, a, other) >= 0 && turn(a, b, other) >= 0 &&
            turn(b, c, other) >= 0 && !coincide(other, a) && !coincide(other, b) &&
            !coincide(other, c))
            return false;
    }
    return true;
}

static void cut_off(OrrPolygon *polygon, uint32_t index) {
    Corner *corners = polygon->corners.items, *corner = &corners[index];
    ORR_PUSH(polygon->triangles, corner->previous);
    ORR_PUSH(polygon->triangles, index);
    ORR_PUSH(polygon->triangles, corner->next);
    corners[corner->previous].next = corner->next;
    corners[corner->next].previous = corner->previous;
    corner->is_cut = true;
}

bool orr_polygon_cut(OrrPolygon *polygon, uint64_t step_limit) {
    const Corner *corners = polygon->corners.items;
    flatten(polygon);
    polygon->triangles.count = 0;
    uint32_t at = 1;
    bool has_ears = true; /* A face that crosses itself, or has no area, can run out of them. */
    for (size_t left = polygon->corners.count; left > 3; left--) {
        for (size_t tried = 0; has_ears && !is_ear(polygon, &corners[at]); at = corners[at].next) {
            has_ears = ++tried < left;
            if (polygon->steps > step_limit)
                return false;
        }
        if (polygon->steps > step_limit)
            return false;
        cut_off(polygon, at);
        /* Skipping a corner avoids a fan of slivers. */
        at = left > 4 ? corners[corners[at].next].next : corners[at].next;
    }
    cut_off(polygon, at);
    return true;
}

void orr_polygon_free(OrrPolygon *polygon) {
    free(polygon->corners.items);
    free(polygon->triangles.items);
    free(polygon->hollows.items);
    *polygon = (OrrPolygon){0};
}
