/* Makes a mesh of laid-out text: flat, or extruded into a solid. */
#pragma once
#include "asset/mesh/geometry.h"
#include "core/map.h"
#include "features/text/tessellate.h"
#include "text/layout.h"

/* Each glyph is tessellated once. Zeroed is empty. */
typedef struct OrrGlyphMeshes {
    ORR_ARRAY(OrrGlyphMesh) list;
    OrrMap by_glyph; /* A place in the list, from 1. */
    OrrOutlineEdges outline;
} OrrGlyphMeshes;

/* It is centred on y = 0 and z = 0, and has no triangles if the text has no ink. */
bool orr_text_mesh_build(OrrGlyphMeshes *glyphs, const OrrTextLayout *layout, float size,
                         float depth, OrrGeometry *out, OrrError *err);
void orr_glyph_meshes_free(OrrGlyphMeshes *glyphs);
