/* Text and lines that last for one frame. */
#include "api/modules.h"

#include <stdio.h>
#include <string.h>

enum { SIZE, COLOR };

static const OrrValue white = {.vec = {1, 1, 1, 1}};

static const OrrField style_fields[] = {
    [SIZE] = {.name = "size",
              .type = ORR_TYPE_FLOAT,
              .limits = &(const OrrLimits){0, 1000},
              .unit = "pixels",
              .default_value = &(const OrrValue){.f32 = 20},
              .doc = "The font's em. Lines are 1.25 times that apart."},
    [COLOR] = {.name = "color",
               .type = ORR_TYPE_COLOR,
               .default_value = &white,
               .doc = "Shown as given: neither lit nor tone-mapped."},
};

static const OrrObjectType style_type = {
    .name = "TextStyle",
    .doc = "The table that DrawText takes.",
    .example = "function Update()\n"
               "  DrawText(\"Game over\", 40, 40, { size = 64, color = \"#ff5040\" })\nend",
    .see = "DrawText",
    .fields = style_fields,
    .field_count = ORR_COUNT(style_fields),
};

static const OrrValue *style_part(const OrrValue *style, int part) {
    return style->type ? &style->list.items[part] : style_fields[part].default_value;
}

ORR_BINDING(draw_text) {
    OrrOverlayItem item = {.kind = ORR_OVERLAY_TEXT,
                           .x = args[1].f32,
                           .y = args[2].f32,
                           .size = style_part(&args[3], SIZE)->f32};
    memcpy(item.color, style_part(&args[3], COLOR)->vec, sizeof item.color);
    char digits[32];
    OrrString text = args[0].string;
    if (args[0].type == ORR_TYPE_DOUBLE) {
        snprintf(digits, sizeof digits, "%.14g", args[0].f64);
        text = orr_string_value(digits).string;
    }
    return orr_overlay_add(orr_api(call)->overlay, item, text.text, text.length, err);
}

#define PLACE(axis, text)                                                                          \
    { .name = (axis), .type = ORR_TYPE_FLOAT, .unit = "pixels", .doc = (text) }
#define X_PARAM PLACE("x", "Of its left edge, from the picture's.")
#define Y_PARAM PLACE("y", "Of its top edge, from the picture's.")
#define STYLE_PARAM                                                                                \
    {                                                                                              \
        .name = "style", .type = ORR_TYPE_RECORD, .object = &style_type,                           \
        .flags = ORR_FIELD_OPTIONAL, .doc = "Its size and colour."                                 \
    }

static const OrrFunction number = {
    .name = "DrawText",
    .call = draw_text,
    .doc = "Writes a number.",
    .params = {{.name = "number",
                .type = ORR_TYPE_DOUBLE,
                .flags = ORR_FIELD_UNBOUNDED,
                .doc = "Shown to 14 digits."},
               X_PARAM,
               Y_PARAM,
               STYLE_PARAM},
};

static const OrrFunction text = {
    .name = "DrawText",
    .call = draw_text,
    .doc = "Writes over the picture, for this frame only.",
    .example = "function Update()\n  DrawText((\"%.1f s\"):format(GetTime()), 10, 10)\nend",
    .see = "TextStyle DrawLine GetWindowSize",
    .params = {{.name = "text",
                .type = ORR_TYPE_STRING,
                .flags = ORR_FIELD_BINARY,
                .doc = "UTF-8. A newline starts a line."},
               X_PARAM,
               Y_PARAM,
               STYLE_PARAM},
    .overload = &number,
};

ORR_BINDING(draw_line) {
    OrrOverlayLine line;
    memcpy(line.from, args[0].vec, sizeof line.from);
    memcpy(line.to, args[1].vec, sizeof line.to);
    memcpy(line.color, args[2].vec, sizeof line.color);
    return orr_overlay_add_line(orr_api(call)->overlay, &line, err);
}

static const OrrFunction line = {
    .name = "DrawLine",
    .call = draw_line,
    .doc = "Draws a thin line in the world, for this frame only.",
    .example =
        "CreateCube()\nfunction Update()\n  DrawLine({0, 0, 0}, {0, 2, 0}, \"#40ff40\")\nend",
    .see = "DrawText",
    .params = {{.name = "from", .type = ORR_TYPE_VEC3, .doc = "One end."},
               {.name = "to", .type = ORR_TYPE_VEC3, .doc = "The other."},
               {.name = "color",
                .type = ORR_TYPE_COLOR,
                .default_value = &white,
                .doc = "Its colour, which is not lit."}},
};

const OrrModule orr_overlay_module = {
    .group = "Overlay",
    .doc = "Text and lines last for one frame, so draw them in Update. A frame may have 65,536 "
           "texts, of 1 MB in all, and 1,000,000 lines.",
    .functions = ORR_LIST_OF(OrrFunction, &text, &line),
    .types = ORR_LIST_OF(OrrObjectType, &style_type),
};
