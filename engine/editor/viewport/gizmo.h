/* The geometry of the handles that move, turn and scale an entity. It draws and changes nothing. */
#pragma once
#include "editor/viewport/projection.h"

typedef enum OrrTool { ORR_TOOL_MOVE, ORR_TOOL_TURN, ORR_TOOL_SCALE } OrrTool;

/* Where two overlap, the later has the mouse. */
typedef enum OrrGizmoPart {
    ORR_HANDLE_X,
    ORR_HANDLE_Y,
    ORR_HANDLE_Z,
    ORR_HANDLE_YZ,
    ORR_HANDLE_ZX,
    ORR_HANDLE_XY,
    /* It moves across the picture, turns about the line of sight, or scales evenly. */
    ORR_HANDLE_FREE,
    ORR_HANDLE_NONE,
} OrrGizmoPart;

#define ORR_HANDLE_LENGTH 84.0F /* In units of the screen. */
#define ORR_SNAP_METRES 0.25F
#define ORR_SNAP_DEGREES 15.0F
#define ORR_SNAP_FACTOR 0.1F

typedef struct OrrGizmo {
    OrrProjection projection;
    OrrTool tool;
    bool is_local;
    OrrMatrix parent, to_parent;
    float value[3];              /* Of the field of Transform that the tool sets. */
    float rotation[4];           /* Relative to the parent. */
    float origin[3], axes[3][3]; /* In the world. Each axis has length 1; shear skews them. */
    float length;                /* ORR_HANDLE_LENGTH, in metres. */
    OrrPoint centre;
} OrrGizmo;

/* False if it is not ahead, or its parent is flattened. Scaling is always along its own axes. */
bool orr_gizmo_place(OrrGizmo *out, const OrrProjection *projection, OrrWorld *world,
                     OrrEntity entity, OrrTool tool, bool is_local);

enum { ORR_ARC_POINTS = 49 };

/* A line from its foot to its tip, an arc, a plane's four corners, or a point. */
typedef struct OrrGizmoShape {
    OrrPoint points[ORR_ARC_POINTS];
    size_t count;  /* 0: the tool has no such handle, or it is seen too nearly edge on to use. */
    float opacity; /* It fades towards that. */
} OrrGizmoShape;

OrrGizmoShape orr_gizmo_shape(const OrrGizmo *handles, OrrGizmoPart handle);
/* Part of a ring. Angles are in radians, from the next axis towards the one after. */
OrrGizmoShape orr_gizmo_arc(const OrrGizmo *handles, OrrGizmoPart ring, float from, float sweep);
OrrGizmoPart orr_gizmo_pick(const OrrGizmo *handles, OrrPoint mouse);

typedef struct OrrGizmoDrag {
    OrrGizmo handles; /* As they were at the press. */
    OrrGizmoPart handle;
    OrrPoint start;
    float grip;     /* Where a ring was taken hold of, as for orr_gizmo_arc. */
    float angle;    /* How far the mouse has gone round it since, likewise. */
    float amount;   /* Metres, degrees or a factor. */
    float shift[3]; /* Of a move, in the world. */
    float value[3]; /* What the field is to be. */
} OrrGizmoDrag;

OrrGizmoDrag orr_drag_begin(const OrrGizmo *handles, OrrGizmoPart handle, OrrPoint mouse);
/* Where the mouse means nothing, as beyond a plane's horizon, the drag stays as it was. */
void orr_drag_follow(OrrGizmoDrag *drag, OrrPoint mouse, bool snaps);
/* What the same drag makes of the field of another entity, which turns and grows about itself. */
void orr_drag_apply(const OrrGizmoDrag *drag, const OrrGizmo *other, bool snaps, float out[3]);

/* The directions in the world that a ring or a plane spans. */
void orr_gizmo_span(const OrrGizmo *handles, OrrGizmoPart handle, float u[3], float v[3]);
/* From 0, when the plane that they span is seen edge on, to 1. */
float orr_gizmo_facing(const OrrGizmo *handles, float u[3], float v[3]);
