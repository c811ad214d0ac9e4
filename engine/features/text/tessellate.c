#include "features/text/tessellate.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_CROSSINGS = 512, MOST_TRAPEZOIDS = 32768 };

#define TINY 1e-6 /* Ems. */

/* An edge that is not level, from its bottom to its top. */
typedef struct Side {
    OrrGlyphWall wall;
    int winding;
    double middle;              /* Its x halfway up the slab in hand. */
    const struct Side *partner; /* The right side of the trapezoid that it is now the left of. */
    const struct Side *next_partner;
    float since; /* That trapezoid's bottom. */
} Side;

typedef struct Trapezoid {
    const Side *left, *right;
    float bottom, top;
} Trapezoid;

typedef struct Sweep {
    ORR_ARRAY(Side) sides;
    ORR_ARRAY(Side *) active; /* Those that cross the slab, from left to right. */
    ORR_ARRAY(Trapezoid) trapezoids;
    int crossings;
    OrrGlyphMesh mesh;
} Sweep;

static OrrFlatPoint normal_of(const OrrOutlineEdge *edge) {
    float x = edge->to[0] - edge->from[0], y = edge->to[1] - edge->from[1], length = hypotf(x, y);
    return (OrrFlatPoint){y / length, -x / length};
}

/* Smooth along a curve, and sharp at a corner. */
static OrrFlatPoint normal_towards(const OrrOutlineEdge *edge, const OrrOutlineEdge *neighbour) {
    OrrFlatPoint own = normal_of(edge), other = normal_of(neighbour);
    if (own.x * other.x + own.y * other.y < 0.85F)
        return own;
    float length = hypotf(edge->to[0] - edge->from[0], edge->to[1] - edge->from[1]);
    float beside =
        hypotf(neighbour->to[0] - neighbour->from[0], neighbour->to[1] - neighbour->from[1]);
    OrrFlatPoint sum = {own.x * length + other.x * beside, own.y * length + other.y * beside};
    return (OrrFlatPoint){sum.x / hypotf(sum.x, sum.y), sum.y / hypotf(sum.x, sum.y)};
}

static OrrGlyphWall reversed(OrrGlyphWall wall) {
    return (OrrGlyphWall){{wall.ends[1], wall.ends[0]}, {wall.normals[1], wall.normals[0]}};
}

static void add_contour(Sweep *sweep, const OrrOutlineEdge *edges, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const OrrOutlineEdge *edge = &edges[i];
        OrrGlyphWall wall = {{{edge->from[0], edge->from[1]}, {edge->to[0], edge->to[1]}},
                             {normal_towards(edge, &edges[(i + count - 1) % count]),
                              normal_towards(edge, &edges[(i + 1) % count])}};
        if (edge->from[1] == edge->to[1])
            ORR_PUSH(sweep->mesh.walls, wall);
        else if (edge->from[1] < edge->to[1])
            ORR_PUSH(sweep->sides, (Side){wall, -1});
        else
            ORR_PUSH(sweep->sides, (Side){reversed(wall), 1});
    }
}

static double share_at(const Side *side, double y) {
    const OrrFlatPoint *ends = side->wall.ends;
    return (y - ends[0].y) / ((double)ends[1].y - ends[0].y);
}

static double x_at(const Side *side, double y) {
    double share = share_at(side, y);
    return side->wall.ends[0].x * (1 - share) + side->wall.ends[1].x * share;
}

static int compare_bottoms(const void *a, const void *b) {
    const Side *first = a, *second = b;
    float y = first->wall.ends[0].y - second->wall.ends[0].y;
    return (y > 0) - (y < 0);
}

/* They are nearly in order already. */
static void order_active(Sweep *sweep, double y) {
    Side **active = sweep->active.items;
    for (size_t i = 0; i < sweep->active.count; i++) {
        Side *side = active[i];
        size_t at = i;
        for (side->middle = x_at(side, y); at > 0 && active[at - 1]->middle > side->middle; at--)
            active[at] = active[at - 1];
        active[at] = side;
    }
}

/* Lowers the slab's top until no two sides cross within it. */
static float fit_slab(Sweep *sweep, float bottom, float top) {
    order_active(sweep, ((double)bottom + top) / 2);
    for (size_t i = 1; i < sweep->active.count && sweep->crossings < MOST_CROSSINGS; i++) {
        const Side *left = sweep->active.items[i - 1], *right = sweep->active.items[i];
        double low = x_at(right, bottom) - x_at(left, bottom),
               high = x_at(right, top) - x_at(left, top);
        if (low >= -TINY && high >= -TINY)
            continue;
        double y = bottom + (top - bottom) * low / (low - high);
        if (y > bottom + TINY && y < top - TINY) {
            sweep->crossings++;
            return fit_slab(sweep, bottom, (float)y);
        }
    }
    return top;
}

static void change_partner(Sweep *sweep, Side *side, const Side *partner, float y) {
    if (side->partner == partner)
        return;
    if (side->partner && sweep->trapezoids.count < MOST_TRAPEZOIDS)
        ORR_PUSH(sweep->trapezoids, (Trapezoid){side, side->partner, side->since, y});
    side->partner = partner;
    side->since = y;
}

/* A trapezoid goes on for as long as the same two sides bound it. */
static void pair_active(Sweep *sweep, float y) {
    Side *left = NULL;
    int winding = 0;
    for (size_t i = 0; i < sweep->active.count; i++) {
        Side *side = sweep->active.items[i];
        side->next_partner = NULL;
        left = winding == 0 ? side : left;
        if ((winding += side->winding) == 0)
            left->next_partner = side;
    }
    for (size_t i = 0; i < sweep->active.count; i++)
        change_partner(sweep, sweep->active.items[i], sweep->active.items[i]->next_partner, y);
}

static void find_trapezoids(Sweep *sweep) {
    Side *next = sweep->sides.items, *end = next + sweep->sides.count;
    qsort(next, sweep->sides.count, sizeof *next, compare_bottoms);
    float y = next->wall.ends[0].y;
    while (next < end || sweep->active.count) {
        for (; next < end && next->wall.ends[0].y <= y; next++)
            ORR_PUSH(sweep->active, next);
        float top = next < end ? next->wall.ends[0].y : INFINITY;
        size_t kept = 0;
        for (size_t i = 0; i < sweep->active.count; i++) {
            Side *side = sweep->active.items[i];
            if (side->wall.ends[1].y <= y) {
                change_partner(sweep, side, NULL, y);
            } else {
                sweep->active.items[kept++] = side;
                top = fminf(top, side->wall.ends[1].y);
            }
        }
        sweep->active.count = kept;
        top = fit_slab(sweep, y, top);
        pair_active(sweep, y);
        y = top;
    }
}

static OrrFlatPoint point_at(const Side *side, float y) {
    return (OrrFlatPoint){(float)x_at(side, y), y};
}

static int compare_points(const void *a, const void *b) {
    const OrrFlatPoint *first = a, *second = b;
    float difference = first->y != second->y ? first->y - second->y : first->x - second->x;
    return (difference > 0) - (difference < 0);
}

/* By rows, so that those along a trapezoid's top or bottom are neighbours. */
static void list_points(Sweep *sweep) {
    OrrGlyphMesh *mesh = &sweep->mesh;
    for (size_t i = 0; i < 4 * sweep->trapezoids.count; i++) {
        const Trapezoid *piece = &sweep->trapezoids.items[i / 4];
        ORR_PUSH(mesh->points,
                 point_at(i & 1 ? piece->left : piece->right, i & 2 ? piece->top : piece->bottom));
    }
    if (!mesh->points.count)
        return;
    qsort(mesh->points.items, mesh->points.count, sizeof(OrrFlatPoint), compare_points);
    size_t kept = 1;
    for (size_t i = 1; i < mesh->points.count; i++)
        if (compare_points(&mesh->points.items[i], &mesh->points.items[kept - 1]) != 0)
            mesh->points.items[kept++] = mesh->points.items[i];
    mesh->points.count = kept;
}

static uint32_t index_at(const OrrGlyphMesh *mesh, const Side *side, float y) {
    OrrFlatPoint point = point_at(side, y);
    const OrrFlatPoint *found =
        bsearch(&point, mesh->points.items, mesh->points.count, sizeof point, compare_points);
    return (uint32_t)(found - mesh->points.items);
}

static OrrGlyphWall part_of(const Side *side, float from, float to) {
    OrrGlyphWall wall = {{point_at(side, from), point_at(side, to)}};
    const OrrFlatPoint *normals = side->wall.normals;
    for (int i = 0; i < 2; i++) {
        float share = (float)share_at(side, wall.ends[i].y);
        wall.normals[i] = (OrrFlatPoint){normals[0].x + (normals[1].x - normals[0].x) * share,
                                         normals[0].y + (normals[1].y - normals[0].y) * share};
    }
    return wall;
}

static void add_triangle(OrrGlyphMesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    ORR_PUSH(mesh->corners, a);
    ORR_PUSH(mesh->corners, b);
    ORR_PUSH(mesh->corners, c);
}

static void fill(OrrGlyphMesh *mesh, const Trapezoid *piece) {
    uint32_t low = index_at(mesh, piece->left, piece->bottom);
    uint32_t high = index_at(mesh, piece->left, piece->top);
    for (uint32_t end = index_at(mesh, piece->right, piece->bottom); low < end; low++)
        add_triangle(mesh, low, low + 1, high);
    for (uint32_t end = index_at(mesh, piece->right, piece->top); high < end; high++)
        add_triangle(mesh, low, high + 1, high);
    ORR_PUSH(mesh->walls, part_of(piece->left, piece->top, piece->bottom));
    ORR_PUSH(mesh->walls, part_of(piece->right, piece->bottom, piece->top));
}

OrrGlyphMesh orr_tessellate(const OrrOutlineEdges *outline) {
    Sweep sweep = {0};
    for (size_t first = 0, end = 1; first < outline->count; first = end++) {
        while (end < outline->count && !outline->items[end].starts_contour)
            end++;
        add_contour(&sweep, outline->items + first, end - first);
    }
    if (sweep.sides.count)
        find_trapezoids(&sweep);
    list_points(&sweep);
    for (size_t i = 0; i < sweep.trapezoids.count; i++)
        fill(&sweep.mesh, &sweep.trapezoids.items[i]);
    free(sweep.sides.items);
    free((void *)sweep.active.items);
    free(sweep.trapezoids.items);
    return sweep.mesh;
}

void orr_glyph_mesh_free(OrrGlyphMesh *mesh) {
    free(mesh->points.items);
    free(mesh->corners.items);
    free(mesh->walls.items);
}
