/* Meshes in memory. Front faces wind anticlockwise. */
#pragma once
#include "core/error.h"
#include "core/math.h"

/* Three, two or one index for each. Strips, loops and fans are expanded when they are read. */
typedef enum OrrDrawMode { ORR_DRAW_TRIANGLES, ORR_DRAW_LINES, ORR_DRAW_POINTS } OrrDrawMode;

enum { ORR_MAX_JOINTS = 4096, ORR_MAX_MORPH_TARGETS = 256, ORR_MAX_THICKNESS = 250 };

/* One array for each attribute, all owned. As in glTF, UV (0, 0) is the image's top left, and
 * cross(normal, tangent.xyz) * tangent.w points up the image, as a normal map's green does. */
typedef struct OrrGeometry {
    OrrDrawMode mode;
    uint32_t vertex_count, index_count;
    float (*positions)[3];
    float (*normals)[3];
    float (*uvs)[2];
    float (*tangents)[4];
    float (*colors)[4]; /* Linear, multiplying the material's colour. May be NULL. */
    float (*uvs2)[2];   /* The second UV set. May be NULL. */
    uint32_t *indices;

    /* A skin: both NULL, or four joints for each vertex, with weights that add up to 1. */
    uint16_t (*joints)[4];
    float (*weights)[4];
    uint32_t joint_count; /* Every joint is below this. */
    OrrBox *joint_bounds; /* Of the vertices that each joint moves. Some may be empty. */

    /* Morph targets: what a weight of 1 adds to a vertex, at [target * vertex_count + vertex]. The
     * normals and the tangents may each be NULL. */
    uint32_t target_count;
    float (*target_positions)[3], (*target_normals)[3], (*target_tangents)[3];
    OrrBox *target_bounds; /* Of what each target adds to the positions. */

    /* Above 0, it is points or lines of so many pixels, and has no normals, UVs or tangents. */
    float thickness;
    /* It may soon be replaced, so nothing is worth working out for it that takes longer than to
     * draw it. */
    bool is_dynamic;
    bool has_plain_material; /* No map was baked for its tangents, so quick ones will do. */
    /* What UpdateMesh must know of the arrays that it was made from. */
    bool was_given_normals, lacked_uvs, lacked_indices;
    uint32_t split_count;    /* So many vertices, the last, were added for their tangents. */
    uint32_t *split_origins; /* The vertex that each is a copy of. */

    OrrBox bounds; /* With no skin and no morph. */
    float radius;  /* Of the sphere around the centre of `bounds` that holds every vertex. */
} OrrGeometry;

/* Completes a geometry that has positions and valid indices: makes whichever of smooth normals,
 * zero UVs and tangents it lacks, and measures it. Tangents may split some of its vertices. */
void orr_geometry_finish(OrrGeometry *geometry);
/* Smooth ones, for a geometry that has none. */
void orr_geometry_make_normals(OrrGeometry *geometry);
/* By the rule of MikkTSpace, which glTF names and bakers use, for an unfinished geometry that has
 * normals and no tangents. A vertex that needs two, as on a mirrored image's seam, becomes two. */
void orr_geometry_make_tangents(OrrGeometry *geometry);
/* Gives each corner of a triangle mesh with no normals a vertex of its own, and its face's normal.
 * Call it before orr_geometry_finish. */
void orr_geometry_make_flat(OrrGeometry *geometry);
/* Replaces the vertices of an unfinished geometry with those listed. The indices stay. */
void orr_geometry_pick_vertices(OrrGeometry *geometry, const uint32_t *picks, uint32_t count);
/* Makes a finished mesh of about `triangles` from some of the vertices of a triangle mesh, leaving
 * out any skin and morph targets. False if it cannot lose a third of its triangles. */
bool orr_geometry_simplify(const OrrGeometry *geometry, size_t triangles, OrrGeometry *out);
/* A vertex under one weight for each target. `weights` and `normal` may each be NULL. */
void orr_geometry_morph(const OrrGeometry *geometry, const float *weights, uint32_t vertex,
                        float position[3], float normal[3]);
/* Whether its triangles enclose a volume and face out of it, so that from outside no back shows. */
bool orr_geometry_is_solid(const OrrGeometry *geometry);
size_t orr_geometry_size(const OrrGeometry *geometry); /* In bytes. */
void orr_geometry_free(OrrGeometry *geometry);
