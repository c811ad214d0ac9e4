/* Triangle meshes in memory. Front faces wind anticlockwise. */
#pragma once
#include "core/error.h"
#include "core/math.h"

/* One array for each attribute, all owned. As in glTF, UV (0, 0) is the image's top left, and
 * cross(normal, tangent.xyz) * tangent.w points up the image, as a normal map's green does. */
typedef struct OrrGeometry {
    uint32_t vertex_count, index_count;
    float (*positions)[3];
    float (*normals)[3];
    float (*uvs)[2];
    float (*tangents)[4];
    float (*colors)[4]; /* Linear, multiplying the material's colour. The only optional one. */
    uint32_t *indices;
    OrrBox bounds;
    float radius; /* Of the sphere around the centre of `bounds` that holds every vertex. */
} OrrGeometry;

/* Completes a geometry that has positions and valid indices: makes whichever of smooth normals,
 * zero UVs and tangents it lacks, and measures it. */
void orr_geometry_finish(OrrGeometry *geometry);
size_t orr_geometry_size(const OrrGeometry *geometry); /* In bytes. */
void orr_geometry_free(OrrGeometry *geometry);
