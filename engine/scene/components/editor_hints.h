/* How the editor shows and makes an entity that has a component, where fields alone do not say. */
#pragma once
#include "asset/store.h"
#include "world/components.h"

typedef enum OrrMarkerSymbol {
    ORR_SYMBOL_DOT,
    ORR_SYMBOL_CAMERA,
    ORR_SYMBOL_SUN,
    ORR_SYMBOL_BULB,
    ORR_SYMBOL_SPOT
} OrrMarkerSymbol;

/* Draws lines over the picture in an entity's space, with its scale left out. */
typedef struct OrrWireframePen {
    void (*line)(const struct OrrWireframePen *pen, const float from[3], const float to[3]);
    void (*world_line)(const struct OrrWireframePen *pen, const float from[3], const float to[3]);
    OrrWorld *world;
    OrrAssets *assets;
    OrrEntity entity;
    float length; /* In metres, of a line that has none of its own; not above 0 behind the view. */
    float aspect; /* Of the picture. */
} OrrWireframePen;

typedef struct OrrEditorHints {
    const char *label; /* For an entity with no name, and for the list of things to create. */
    const OrrField *variants; /* May be NULL. An enum, whose values that list offers instead. */
    int position[3];          /* Of a new one, in metres. */
    /* The mark that stands for it in the picture. It may change `color`. NULL gives a dot. */
    OrrMarkerSymbol (*symbol)(const void *component, float color[3]);
    void (*draw_wireframe)(const void *component, const OrrWireframePen *pen); /* While selected. */
    /* It is an addition to things, and is not offered alone. Only where there is nothing else to
     * see does it give a label and a mark, and then its wireframe always shows. */
    bool yields_to_mesh;
} OrrEditorHints;

/* The last of the entity's components that has hints, with its struct; or NULL. */
const OrrEditorHints *orr_editor_hints_of(const OrrWorld *world, OrrEntity entity,
                                          const void **component);
/* About an axis, `ahead` along its negative. */
void orr_wireframe_circle(const OrrWireframePen *pen, int axis, float radius, float ahead);
/* Its name or, for an entity with none, what it is. */
const char *orr_entity_label(const OrrWorld *world, OrrEntity entity);
