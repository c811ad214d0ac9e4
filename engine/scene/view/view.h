/* Where the picture is seen from: the active camera or, with none, a view that frames the scene
 * and that the user can orbit. */
#pragma once
#include "asset/store.h"
#include "platform/input.h"
#include "world/world.h"

typedef struct OrrView {
    OrrMatrix eye;   /* From the eye's space to the world's, with no scale. It looks along -Z. */
    float fov;       /* Vertical, in degrees. */
    float near, far; /* 0 < near < far */
    float height;    /* Above 0, it is orthographic, and shows this much from bottom to top. */
    float aperture;  /* The lens's radius: 0 keeps everything sharp. */
    float focus;     /* The depth that is sharp. */
    float shift[2];  /* How far right and up its middle leans, for each metre ahead. */
} OrrView;

/* Half the height that it sees at a depth. */
double orr_view_half_height(const OrrView *view, double depth);

/* A sphere around a scene. A radius of 0 means that there was nothing to see. */
typedef struct OrrFraming {
    float centre[3], radius;
    OrrBox box;
} OrrFraming;

/* What the user did to the default view. It is outside the simulation, so that reloading and
 * rewinding leave it be. Zeroed, it is untouched and follows the framing. */
typedef struct OrrOrbit {
    bool is_touched;
    float target[3], distance;
    float yaw, pitch; /* Degrees. */
} OrrOrbit;

/* Whether the Render settings say what to frame, which then costs nothing to measure. */
bool orr_framing_is_chosen(const OrrWorld *world);
OrrFraming orr_framing_measure(OrrWorld *world, OrrAssets *assets);
OrrFraming orr_framing_of_sphere(const float centre[3], float radius);
bool orr_framing_equal(const OrrFraming *a, const OrrFraming *b);

/* The live entity with a Camera that the scene is seen through, or none. */
OrrEntity orr_view_camera(const OrrWorld *world);
OrrView orr_view_from(OrrWorld *world, OrrEntity entity); /* Which has a Camera. */
OrrView orr_view_get(OrrWorld *world, const OrrFraming *framing, const OrrOrbit *orbit,
                     float aspect);
/* The ray from the eye through a point of the picture, in pixels from its top left corner (so the
 * middle of the first pixel is 0.5, 0.5). `direction` has length 1. */
void orr_view_ray(const OrrView *view, float x, float y, int width, int height, float origin[3],
                  float direction[3]);

/* The other way round. False if the point is not ahead of the eye. */
bool orr_view_project(const OrrView *view, const float point[3], int width, int height,
                      float pixel[2]);
/* The matrix, with its position and scales, but turned as the view is: a billboard's. */
OrrMatrix orr_view_facing(const OrrView *view, const OrrMatrix *matrix);

/* The view with no camera. */
OrrView orr_orbit_view(const OrrOrbit *orbit, const OrrFraming *framing, float aspect);
/* Left drag turns, right or middle drag pans, and the wheel zooms. */
void orr_orbit_apply(OrrOrbit *orbit, const OrrFraming *framing, const OrrInput *input, int width,
                     int height);
