#include "editor/widgets/icons.h"
#include "editor/widgets/theme.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_NUMBERS = 20, ARC_POINTS = 14, MOST_POINTS = 16 };
#define THICKNESS 1.2F

/* For orr_shapes_draw, on a grid of 16. */
static const char *const drawings[ORR_ICON_COUNT] = {
    [ORR_ICON_NONE] = "",
    [ORR_ICON_SCENE] = "D8 8 2.4 A8 8 6 -15 285 D12.2 3.8 1.7",
    [ORR_ICON_ENTITY] = "L8 2.5 8 9 13.5 12.5 L8 9 2.5 12.5",
    [ORR_ICON_MESH] = "P8 2 13.5 5 13.5 11 8 14 2.5 11 2.5 5 L2.5 5 8 8 13.5 5 L8 8 8 14",
    [ORR_ICON_LIGHT] = "A8 6.3 4.2 125 415 L5.7 9.7 6 12 10 12 10.3 9.7 L6.5 14.5 9.5 14.5",
    [ORR_ICON_CAMERA] = "P1.5 4.5 10.5 4.5 10.5 11.5 1.5 11.5 L10.5 7 14.5 5 14.5 11 10.5 9",
    [ORR_ICON_TEMPLATE] = "P8 1.5 14.5 8 8 14.5 1.5 8 F8 5 11 8 8 11 5 8",
    [ORR_ICON_COMPONENT] = ("L2 5.5 8 5.5 O10.3 5.5 2 L12.5 5.5 14 5.5 L2 10.5 3.5 10.5 "
                            "O5.7 10.5 2 L8 10.5 14 10.5"),
    [ORR_ICON_SCRIPT] = "L5 4.5 1.5 8 5 11.5 L11 4.5 14.5 8 11 11.5 L9.2 3 6.8 13",
    [ORR_ICON_FILE] = "P3.5 1.5 9.5 1.5 12.5 4.5 12.5 14.5 3.5 14.5 L9.5 1.5 9.5 4.5 12.5 4.5",
    [ORR_ICON_CLOSED] = "L6.5 4.5 10 8 6.5 11.5",
    [ORR_ICON_OPEN] = "L4.5 6.5 8 10 11.5 6.5",
    [ORR_ICON_ADD] = "L8.5 3 8.5 14 L3 8.5 14 8.5",
    [ORR_ICON_REMOVE] = "L4.5 4.5 11.5 11.5 L11.5 4.5 4.5 11.5",
    [ORR_ICON_TICK] = "L4.5 8.2 7 10.7 11.5 5.5",
    [ORR_ICON_SEARCH] = "O7 7 4 L10 10 13.5 13.5",
    [ORR_ICON_COPY] = "P5.5 5.5 13.5 5.5 13.5 13.5 5.5 13.5 L2.5 11 2.5 2.5 11 2.5",
    [ORR_ICON_RENAME] = "P2.5 13.5 3.2 10.3 11 2.5 13.5 5 5.7 12.8",
    [ORR_ICON_DELETE] =
        ("L2.5 4.5 13.5 4.5 L4 4.5 4.7 13.5 11.3 13.5 12 4.5 L6 4.5 6.5 2.5 9.5 2.5 "
         "10 4.5"),
    [ORR_ICON_SAVE] = "L8.5 2 8.5 10 L5 6.7 8.5 10.2 12 6.7 L2.5 10 2.5 13.5 14.5 13.5 14.5 10",
    [ORR_ICON_UNDO] =
        "L5.5 2.5 2.5 5.5 5.5 8.5 L2.5 5.5 9.5 5.5 A9.5 9.5 4 -90 90 L9.5 13.5 6 13.5",
    [ORR_ICON_REDO] = ("L10.5 2.5 13.5 5.5 10.5 8.5 L13.5 5.5 6.5 5.5 A6.5 9.5 4 90 270 "
                       "L6.5 13.5 10 13.5"),
    [ORR_ICON_PLAY] = "F4.5 2.5 13.5 8 4.5 13.5",
    [ORR_ICON_PAUSE] = "F4 3 7 3 7 13 4 13 F9 3 12 3 12 13 9 13",
    [ORR_ICON_STEP] = "F3 3.5 10 8 3 12.5 F11 3 13 3 13 13 11 13",
    [ORR_ICON_STEP_BACK] = "F13 3.5 6 8 13 12.5 F3 3 5 3 5 13 3 13",
    [ORR_ICON_RESTART] = "A8 8.3 5.2 -150 165 F2 2.5 6.8 6.8 2 7",
    [ORR_ICON_WARNING] = "P8 2 14.5 13.5 1.5 13.5 L8 6 8 9.7 D8 11.5 0.8",
};

static void draw_shape(OrrUi *ui, OrrPoint origin, char shape, const float *numbers, size_t count,
                       float thickness, OrrUiColor tint) {
    OrrPoint points[MOST_POINTS] = {{0}};
    for (size_t i = 0; i < count / 2; i++)
        points[i] = (OrrPoint){origin.x + numbers[2 * i], origin.y + numbers[2 * i + 1]};
    OrrPoint at = points[0];
    if (shape == 'O' || shape == 'D') {
        orr_ui_circle(ui, at, numbers[2], shape == 'O' ? thickness : 0, tint);
    } else if (shape == 'R') {
        orr_ui_fill(ui, (OrrRect){at.x, at.y, numbers[2], numbers[3]}, numbers[4], tint);
    } else if (shape == 'B') {
        orr_ui_frame(ui, (OrrRect){at.x, at.y, numbers[2], numbers[3]}, numbers[4], tint);
    } else if (shape == 'A') {
        size_t length = count > 5 ? ORR_MIN((size_t)numbers[5], MOST_POINTS) : ARC_POINTS;
        for (size_t i = 0; i < length; i++) {
            float degrees = numbers[3] + (numbers[4] - numbers[3]) * (float)i / (float)(length - 1);
            float angle = degrees * (float)ORR_PI / 180;
            points[i] =
                (OrrPoint){at.x + numbers[2] * cosf(angle), at.y + numbers[2] * sinf(angle)};
        }
        orr_ui_line(ui, points, length, false, thickness, tint);
    } else if (shape == 'F') {
        orr_ui_polygon(ui, points, count / 2, tint);
    } else {
        orr_ui_line(ui, points, count / 2, shape == 'P', thickness, tint);
    }
}

void orr_shapes_draw(OrrUi *ui, OrrPoint origin, const char *shapes, OrrUiColor tint) {
    float thickness = THICKNESS;
    for (const char *at = shapes; *at;) {
        char shape = *at++, *end;
        float numbers[MOST_NUMBERS] = {0};
        size_t count = 0;
        for (; count < MOST_NUMBERS && *at && *at < 'A'; at = end + (*end == ' '))
            numbers[count++] = strtof(at, &end);
        if (shape == 'T')
            thickness = numbers[0];
        else
            draw_shape(ui, origin, shape, numbers, count, thickness, tint);
    }
}

void orr_icon_draw(OrrUi *ui, OrrRect rect, OrrIcon icon, OrrUiColor tint) {
    float scale = orr_ui_input(ui)->scale;
    OrrPoint corner = {roundf((rect.x + rect.width / 2 - 8) * scale) / scale,
                       roundf((rect.y + rect.height / 2 - 8) * scale) / scale};
    orr_shapes_draw(ui, corner, drawings[icon], tint);
}

OrrUiColor orr_icon_tint(OrrIcon icon) {
    static const OrrUiColor tints[ORR_ICON_COUNT] = {
        [ORR_ICON_SCENE] = ORR_TINT_AMBER,     [ORR_ICON_MESH] = 0x7FB4FFFF,
        [ORR_ICON_LIGHT] = ORR_TINT_AMBER,     [ORR_ICON_CAMERA] = 0x6FD6D0FF,
        [ORR_ICON_TEMPLATE] = ORR_TINT_VIOLET, [ORR_ICON_SCRIPT] = ORR_TINT_GREEN,
        [ORR_ICON_WARNING] = ORR_TINT_RED};
    return tints[icon] ? tints[icon] : ORR_TINT_DIM;
}
