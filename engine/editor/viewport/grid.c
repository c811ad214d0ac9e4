/* Lines on the ground, round where the view meets it. They are a power of ten apart, to suit its
 * distance, and fade towards their ends. */
#include "editor/viewport/state.h"

#include <cglm/cglm.h>

enum { REACH = 30, PIECE = 3 }; /* In cells: from the middle, and of one piece of a line. */

typedef struct Grid {
    OrrOverlay *lines;
    double middle[2], cell; /* X and Z, in cells; and metres. */
    float fineness;         /* How strong the lines between the tenths are. */
} Grid;

static void add_line(const Grid *grid, int axis, double number) {
    static const float tints[2][3] = {{1, 0.42F, 0.39F}, {0.33F, 0.62F, 1}};
    bool is_axis = number == 0;
    float strength = is_axis ? 0.7F : fmod(number, 10) == 0 ? 0.36F : 0.22F * grid->fineness;
    double first = (floor(grid->middle[axis] / PIECE) - (double)REACH / PIECE) * PIECE;
    for (int piece = 0; piece <= 2 * REACH / PIECE; piece++) {
        double from = first + piece * PIECE;
        double away =
            hypot(from + PIECE / 2.0 - grid->middle[axis], number - grid->middle[!axis]) / REACH;
        OrrOverlayLine line = {
            .color = {0.62F, 0.65F, 0.7F, strength * (float)((1 - away) * (1 - away * away))}};
        for (int i = 0; is_axis && i < 3; i++)
            line.color[i] = tints[axis][i];
        line.from[axis ? 2 : 0] = (float)(from * grid->cell);
        line.to[axis ? 2 : 0] = (float)((from + PIECE) * grid->cell);
        line.from[axis ? 0 : 2] = line.to[axis ? 0 : 2] = (float)(number * grid->cell);
        if (away < 1)
            orr_overlay_add_line(grid->lines, &line, &(OrrError){0});
    }
}

void orr_grid_build(OrrOverlay *lines, const OrrView *view) {
    float eye[3], way[3];
    orr_view_ray(view, 0.5F, 0.5F, 1, 1, eye, way);
    double height = fabs((double)eye[1]);
    double distance = fmax(height / fmax(eye[1] * way[1] < 0 ? fabs((double)way[1]) : 0, 0.25),
                           0.02 * hypot((double)eye[0], (double)eye[2]));
    double seen = fmax(orr_view_half_height(view, distance), 1e-6);
    double level = log10(seen * 0.7);
    Grid grid = {lines, .cell = pow(10, floor(level))};
    grid.fineness = (float)fmin(1, 2.5 * (1 - (level - floor(level))));
    orr_overlay_clear(lines);
    for (int axis = 0; axis < 2; axis++)
        grid.middle[axis] = (eye[axis ? 2 : 0] + way[axis ? 2 : 0] * distance) / grid.cell;
    for (int axis = 0; axis < 2 && isfinite(grid.middle[0] + grid.middle[1]); axis++)
        for (int i = -REACH; i <= REACH; i++)
            add_line(&grid, axis, round(grid.middle[!axis]) + i);
}
