/* The view of a scene that has no camera. */
#include "scene/view/view.h"

#include <math.h>

#define FOV 40.0F
#define START_YAW 32.0F
#define START_PITCH 24.0F
#define MAX_PITCH 89.0F
#define FILL 0.82           /* The share of the picture's width or height that the scene gets. */
#define TURN_PER_HEIGHT 270 /* Degrees, for a drag as long as the picture is high. */
#define ZOOM_PER_NOTCH 0.87
#define ZOOM_RANGE 1000.0  /* How many times nearer or farther than the scene's radius. */
#define MIN_DISTANCE 1e-12 /* Between these, the squares of distances fit a float. */
#define MAX_DISTANCE 1e15

static const OrrFraming origin_framing = {.radius = 2.5F, .box = {{-2, -1, -2}, {2, 1, 2}}};

static const OrrFraming *or_origin(const OrrFraming *framing) {
    return framing->radius > 0 ? framing : &origin_framing;
}

static double half_fov_slope(void) {
    return tan(FOV * (ORR_PI / 360));
}

/* Its columns are the eye's right, up and back. */
static OrrMatrix eye_rotation(const OrrOrbit *orbit) {
    float yaw = orbit->yaw * (float)(ORR_PI / 180), pitch = orbit->pitch * (float)(ORR_PI / 180);
    float sy = sinf(yaw), cy = cosf(yaw), sp = sinf(pitch), cp = cosf(pitch);
    return (OrrMatrix){{{cy, -sy * sp, sy * cp}, {0, cp, sp}, {-sy, -cy * sp, cy * cp}}};
}

/* The least distance from which every corner of the box is within the slopes. */
static double distance_to_fit_box(const OrrFraming *framing, const OrrMatrix *eye,
                                  const double slopes[2]) {
    double distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        double seen[3] = {0};
        for (int r = 0; r < 3; r++) {
            double offset = corner >> r & 1 ? framing->box.max[r] : framing->box.min[r];
            for (int c = 0; c < 3; c++)
                seen[c] += (offset - framing->centre[r]) * eye->rows[r][c];
        }
        for (int i = 0; i < 2; i++)
            distance = fmax(distance, seen[2] + fabs(seen[i]) / slopes[i]);
    }
    return distance;
}

static float usable_distance(const OrrOrbit *orbit, double distance) {
    /* Far from the origin, floats cannot tell a very near eye from its target. */
    for (int i = 0; i < 3; i++)
        distance = fmax(distance, fabsf(orbit->target[i]) * 1e-5);
    return (float)ORR_CLAMP(distance, MIN_DISTANCE, MAX_DISTANCE);
}

static OrrOrbit fitted_orbit(const OrrFraming *framing, float aspect) {
    OrrOrbit orbit = {.target = {framing->centre[0], framing->centre[1], framing->centre[2]},
                      .yaw = START_YAW,
                      .pitch = START_PITCH};
    OrrMatrix eye = eye_rotation(&orbit);
    double slopes[2] = {half_fov_slope() * FILL * aspect, half_fov_slope() * FILL};
    /* The box and the sphere each hold the whole scene, so the nearer fit is enough. A thin scene
     * that points at the eye must still lie well beyond the near plane. */
    double by_box = fmax(distance_to_fit_box(framing, &eye, slopes), framing->radius * 1.1);
    double by_sphere = framing->radius / sin(atan(fmin(slopes[0], slopes[1])));
    orbit.distance = usable_distance(&orbit, fmin(by_box, by_sphere));
    return orbit;
}

OrrView orr_orbit_view(const OrrOrbit *orbit, const OrrFraming *framing, float aspect) {
    framing = or_origin(framing);
    OrrOrbit now = orbit->is_touched ? *orbit : fitted_orbit(framing, aspect > 0 ? aspect : 1);
    OrrView view = {
        .eye = eye_rotation(&now),
        .fov = FOV,
        /* Generous, since things move and appear after the scene was measured. */
        .near = now.distance / 100,
        .far = (float)(100 * (now.distance + fmin(framing->radius, MAX_DISTANCE))),
    };
    for (int r = 0; r < 3; r++)
        view.eye.rows[r][3] = now.target[r] + view.eye.rows[r][2] * now.distance;
    return view;
}

/* What is at the target's depth follows the mouse. */
static void pan(OrrOrbit *orbit, const float pixels[2], int height) {
    OrrMatrix eye = eye_rotation(orbit);
    float metres = (float)(2 * half_fov_slope() * orbit->distance / height);
    for (int r = 0; r < 3; r++)
        orbit->target[r] += (eye.rows[r][1] * pixels[1] - eye.rows[r][0] * pixels[0]) * metres;
}

static void zoom(OrrOrbit *orbit, const OrrFraming *framing, float notches) {
    /* A reload may have left the distance outside the range; the wheel never jumps. */
    double nearest = fmin(framing->radius / ZOOM_RANGE, orbit->distance);
    double farthest = fmax(framing->radius * ZOOM_RANGE, orbit->distance);
    double distance = orbit->distance * pow(ZOOM_PER_NOTCH, notches);
    orbit->distance = usable_distance(orbit, ORR_CLAMP(distance, nearest, farthest));
}

void orr_orbit_apply(OrrOrbit *orbit, const OrrFraming *framing, const OrrInput *input, int width,
                     int height) {
    const float *turn = input->dragged[ORR_BUTTON_LEFT], *slide = input->dragged[ORR_BUTTON_RIGHT];
    if (slide[0] == 0 && slide[1] == 0)
        slide = input->dragged[ORR_BUTTON_MIDDLE];
    bool is_still =
        turn[0] == 0 && turn[1] == 0 && slide[0] == 0 && slide[1] == 0 && input->wheel == 0;
    if (is_still || width <= 0 || height <= 0)
        return;

    framing = or_origin(framing);
    if (!orbit->is_touched)
        *orbit = fitted_orbit(framing, (float)width / (float)height);
    orbit->is_touched = true;
    float degrees = TURN_PER_HEIGHT / (float)height;
    orbit->yaw = remainderf(orbit->yaw - turn[0] * degrees, 360);
    orbit->pitch = ORR_CLAMP(orbit->pitch + turn[1] * degrees, -MAX_PITCH, MAX_PITCH);
    pan(orbit, slide, height);
    zoom(orbit, framing, input->wheel);
}
