/* The Mesh component. */
#include "asset/store.h"
#include "scene/components/components.h"

static const OrrChoice shadow_flags[] = {
    {"cast", "It blocks lights that have `shadows`."},
    {"receive", "Shadows fall on it."},
};

static const OrrEnum shadow_enum = {.name = "Shadows",
                                    .doc = "A mesh's part in shadows.",
                                    .values = shadow_flags,
                                    .value_count = ORR_COUNT(shadow_flags),
                                    .is_flags = true};

static const OrrField fields[] = {
    {.name = "source",
     .type = ORR_TYPE_MESH,
     .offset = offsetof(OrrMesh, source),
     .doc = "The shape: \"cube\", \"sphere\", \"monkey\", \"plane\", \"cylinder\", \"cone\", "
            "\"torus\", the path of a model (all its triangles, with no materials), or what "
            "another entity's `source` reads as."},
    {.name = "visible",
     .type = ORR_TYPE_BOOL,
     .offset = offsetof(OrrMesh, visible),
     .doc = "Whether it is drawn. Its children decide for themselves."},
    {.name = "shadows",
     .type = ORR_TYPE_FLAGS,
     .offset = offsetof(OrrMesh, shadows),
     .choices = &shadow_enum,
     .doc = "Whether it casts and receives the shadows of lights that have them."},
    {.name = "margin",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrMesh, margin),
     .limits = &(const OrrLimits){0, 1e9},
     .unit = "m",
     .doc = "How far its shader's `vertex` may move it and still be drawn. 0: its own radius."},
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
    .fields = fields,
    .field_count = ORR_COUNT(fields),
};
