/* The Mesh component. */
#include "asset/store.h"
#include "scene/components/components.h"

static const OrrChoice shadow_flags[] = {
    {"cast", "It blocks lights that have `shadows`."},
    {"receive", "Shadows fall on it."},
};

static const OrrEnum shadow_enum =
    ORR_ENUM("Shadows", shadow_flags, "A mesh's part in shadows.", .is_flags = true);

static const OrrField fields[] = {
    ORR_MEMBER(OrrMesh, source, "source", MESH,
               "The shape: \"cube\", \"sphere\", \"monkey\", \"plane\", \"cylinder\", \"cone\", "
               "\"torus\", the path of a model (all its triangles, with no materials), or what "
               "another entity's `source` reads as."),
    ORR_MEMBER(OrrMesh, visible, "visible", BOOL,
               "Whether it is drawn. Its children decide for themselves."),
    ORR_MEMBER(OrrMesh, shadows, "shadows", FLAGS,
               "Whether it casts and receives the shadows of lights that have them.",
               .choices = &shadow_enum),
    ORR_MEMBER(OrrMesh, margin, "margin", FLOAT,
               "How far its shader's `vertex` may move it and still be drawn. 0: its own radius.",
               ORR_RANGE(0, 1e9), .unit = "m"),
};

const OrrField *const orr_mesh_source_field = &fields[0];

const OrrComponentType orr_mesh_type = {
    .name = "Mesh",
    .doc = "A shape to draw. Entities that share one are drawn together.",
    .example = "CreateCube().Mesh.source = \"torus\"",
    .see = "CreateCube CreateMesh Material",
    .size = sizeof(OrrMesh),
    .defaults = &(const OrrMesh){.source = ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_CUBE),
                                 .shadows = ORR_SHADOW_CAST | ORR_SHADOW_RECEIVE,
                                 .visible = true},
    ORR_FIELDS(fields),
};
