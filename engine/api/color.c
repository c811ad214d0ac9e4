/* The Color type. */
#include "api/values.h"

#define SELF ORR_VALUE_PARAM(ORR_TYPE_COLOR, "color", "This colour.")
#define OTHER ORR_VALUE_PARAM(ORR_TYPE_COLOR, "other", "Another colour.")
#define FACTOR ORR_NUMBER_PARAM("factor", "A number.")

/* Sums and scaling are about brightness, so they keep the colour's alpha. */
ORR_BY_PARTS(copy, 4, a[i])
ORR_BY_PARTS(add, 4, i < 3 ? a[i] + b[i] : a[i])
ORR_BY_PARTS(subtract, 4, i < 3 ? a[i] - b[i] : a[i])
ORR_BY_PARTS(multiply, 4, a[i] * b[i])
ORR_BY_PARTS(scale, 4, i < 3 ? a[i] * args[1].f32 : a[i])
ORR_BY_PARTS(scale_reversed, 4, i < 3 ? args[0].f32 * b[i] : b[i])
ORR_BY_PARTS(shrink, 4, i < 3 ? a[i] / args[1].f32 : a[i])
ORR_BY_PARTS(blend, 4, a[i] * (1 - args[2].f32) + b[i] * args[2].f32)

ORR_OPERATOR(plus, "__add", add, ORR_TYPE_COLOR, "The sum, with this colour's alpha.",
             "print(Color(1, 0, 0) + Color(0, 1, 0))", NULL, SELF, OTHER);
ORR_OPERATOR(minus, "__sub", subtract, ORR_TYPE_COLOR, "The difference, with this colour's alpha.",
             "print(Color(1, 1, 1) - Color(0, 1, 0))", NULL, SELF, OTHER);
ORR_OPERATOR(times_color, "__mul", multiply, ORR_TYPE_COLOR, "Multiplies part by part.", NULL, NULL,
             SELF, OTHER);
ORR_OPERATOR(number_times, "__mul", scale_reversed, ORR_TYPE_COLOR, "Scales all but its alpha.",
             NULL, &times_color, FACTOR, SELF);
ORR_OPERATOR(times, "__mul", scale, ORR_TYPE_COLOR, "Scales all but its alpha.",
             "CreateCube():SetColor(Color(\"#ff8800\") * 0.5)", &number_times, SELF, FACTOR);
ORR_OPERATOR(over, "__div", shrink, ORR_TYPE_COLOR, "Divides all but its alpha.",
             "CreateCube():SetColor(Color(255, 136, 0) / 255)", NULL, SELF, FACTOR);
ORR_OPERATOR(lerp, "Lerp", blend, ORR_TYPE_COLOR, "A colour on the way to another.",
             "CreateCube():SetColor(Color(1, 0, 0):Lerp(\"#0000ff\", 0.5))", NULL, SELF, OTHER,
             ORR_BLEND_PARAM);

static const OrrField fields[] = {ORR_PART_FIELD(0, "r", "Red."), ORR_PART_FIELD(1, "g", "Green."),
                                  ORR_PART_FIELD(2, "b", "Blue."),
                                  ORR_PART_FIELD(3, "a", "Alpha: 1 is opaque.")};

static const OrrFunction *const methods[] = {&lerp, &plus, &minus, &times, &over};

const OrrObjectType orr_color_type = {
    .name = "Color",
    .doc = "An immutable sRGB colour. Its parts must lie from 0 to 1 only once it is used.",
    .example =
        "local cube = CreateCube()\ncube:SetColor(\"#ff8000\")\nprint(cube.Material.color.g)",
    .see = "SetColor",
    .size = sizeof(float[4]),
    ORR_FIELDS(fields),
    ORR_METHODS(methods),
    .builtin = ORR_TYPE_COLOR,
};

const OrrFunction orr_api_color = {
    .name = "Color",
    .call = copy,
    .doc = "Makes a colour.",
    .example = "local gold = Color(\"#ffd27f\")\nCreateTorus():SetColor(gold)",
    .see = "SetColor",
    .params = {ORR_VALUE_PARAM(
        ORR_TYPE_COLOR, "parts",
        "r, g, b and optionally a, or a string as in CSS: \"#f80\", \"#ff880080\", \"orange\".")},
    .results = {ORR_VALUE_PARAM(ORR_TYPE_COLOR, "color", "A new value.")},
};
