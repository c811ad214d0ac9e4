/* What decode-draco reads and writes, for C and C++. It reads any number of Draco streams, each
 * after its size as a uint32_t. For each it writes an OrrDracoMesh, the indices as uint32_t, and
 * then each attribute as an OrrDracoAttribute and its packed values. */
#pragma once
#include <stdint.h>

typedef struct OrrDracoMesh {
    uint32_t vertex_count, index_count, attribute_count; /* A point cloud has no indices. */
} OrrDracoMesh;

typedef struct OrrDracoAttribute {
    uint32_t id, width;
    uint32_t component; /* glTF's componentType. */
} OrrDracoAttribute;
