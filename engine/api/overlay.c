/* Rectangles, images and lines that last for one frame. */
#include "api/overlay.h"
#include "world/transform.h"

#include <string.h>

enum { COLOR, RADIUS, WIDTH = 1, HEIGHT, ROTATION };

static const OrrField rect_fields[] = {
    [COLOR] = ORR_OVERLAY_COLOR("With less alpha, the picture shows through."),
    [RADIUS] = ORR_FIELD("radius", FLOAT, "Of its corners. Half the side of a square makes a disc.",
                         ORR_RANGE(0, 1e6), .unit = "pixels", ORR_DEFAULT(.f32 = 0)),
};

static const OrrObjectType rect_style_type = {
    .name = "RectStyle",
    .doc = "The table that DrawRect takes.",
    .example =
        "function Update()\n  DrawRect(10, 10, 40, 40, { color = \"gold\", radius = 20 })\nend",
    .see = "DrawRect",
    ORR_FIELDS(rect_fields),
};

ORR_BINDING(draw_rect) {
    OrrOverlayItem item = {ORR_OVERLAY_PANEL, args[0].f32,
                           args[1].f32,       args[2].f32,
                           args[3].f32,       orr_record_part(&args[4], rect_fields, RADIUS)->f32};
    memcpy(item.color, orr_record_part(&args[4], rect_fields, COLOR)->vec, sizeof item.color);
    return orr_overlay_add(orr_api(call)->overlay, item, NULL, 0, err);
}

static const OrrFunction rect = {
    .name = "DrawRect",
    .call = draw_rect,
    .doc = "Fills a rectangle over the picture, for this frame only.",
    .example = "local health = 0.7\nfunction Update()\n"
               "  DrawRect(20, 20, 200, 16, { color = \"#0008\", radius = 8 })\n"
               "  DrawRect(20, 20, 200 * health, 16, { color = \"crimson\", radius = 8 })\nend",
    .see = "RectStyle DrawText DrawImage",
    .params = {ORR_X_PARAM, ORR_Y_PARAM, ORR_PIXELS("width", "At 0 or less, nothing is drawn."),
               ORR_PIXELS("height", "Likewise."),
               ORR_OPTIONS_PARAM("style", rect_style_type, "Its colour and corners.")},
};

#define SIDE(side_name, text)                                                                      \
    ORR_FIELD(side_name, FLOAT, text, ORR_RANGE(-1e6, 1e6), .flags = ORR_FIELD_OPTIONAL,           \
              .unit = "pixels")

static const OrrField image_fields[] = {
    [COLOR] = ORR_OVERLAY_COLOR("Multiplies the texture's, alpha included."),
    [WIDTH] = SIDE("width", "Absent: its own, or what keeps its shape. Below 0 mirrors it."),
    [HEIGHT] = SIDE("height", "Likewise."),
    [ROTATION] = ORR_FIELD("rotation", FLOAT, "Anticlockwise, about its middle.", .unit = "degrees",
                           ORR_DEFAULT(.f32 = 0)),
};

static const OrrObjectType image_style_type = {
    .name = "ImageStyle",
    .doc = "The table that DrawImage takes.",
    .example = "local dot = CreateTexture(1, 1, function() return \"white\" end)\n"
               "function Update()\n"
               "  DrawImage(dot, 40, 40, { width = 60, rotation = 90 * GetTime() })\nend",
    .see = "DrawImage",
    ORR_FIELDS(image_fields),
};

ORR_BINDING(draw_image) {
    const OrrImage *image = &orr_assets_get(orr_call_assets(call), args[0].asset)->image;
    const OrrValue *width = orr_record_part(&args[3], image_fields, WIDTH);
    const OrrValue *height = orr_record_part(&args[3], image_fields, HEIGHT);
    float scale = width->type    ? fabsf(width->f32) / (float)image->width
                  : height->type ? fabsf(height->f32) / (float)image->height
                                 : 1;
    OrrOverlayItem item = {.kind = ORR_OVERLAY_IMAGE,
                           .width = width->type ? width->f32 : (float)image->width * scale,
                           .height = height->type ? height->f32 : (float)image->height * scale,
                           .size = orr_record_part(&args[3], image_fields, ROTATION)->f32,
                           .asset = args[0].asset};
    item.x = args[1].f32 - fminf(item.width, 0);
    item.y = args[2].f32 - fminf(item.height, 0);
    memcpy(item.color, orr_record_part(&args[3], image_fields, COLOR)->vec, sizeof item.color);
    return orr_overlay_add(orr_api(call)->overlay, item, NULL, 0, err);
}

static const OrrFunction image = {
    .name = "DrawImage",
    .call = draw_image,
    .doc = "Shows a texture over the picture, for this frame only.",
    .example = "local fade = CreateTexture(64, 16, function(x) return 1, x / 63, 0 end)\n"
               "function Update() DrawImage(fade, 10, 10) end",
    .see = "ImageStyle CreateTexture CreateViewTexture",
    .params = {ORR_FIELD("texture", TEXTURE, "Or the path of one."), ORR_X_PARAM, ORR_Y_PARAM,
               ORR_OPTIONS_PARAM("style", image_style_type, "Its size, tint and turn.")},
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
    .see = "CreateLine DrawText",
    .params = {ORR_FIELD("from", VEC3, "One end."), ORR_FIELD("to", VEC3, "The other."),
               ORR_OVERLAY_COLOR("Its colour, which is not lit.")},
};

ORR_BINDING(world_to_screen) {
    const OrrFrameState *frame = orr_api(call)->frame;
    const OrrFrameInput *input = &frame->input;
    OrrFraming framing = frame->framing;
    if (framing.radius == 0 && orr_entity_is_none(orr_view_camera(call->world))) {
        orr_api_derive(call); /* As the first picture will be framed. */
        orr_transforms_update(call->world);
        framing = orr_framing_measure(call->world, orr_call_assets(call));
    }
    OrrView view = orr_view_get(call->world, &framing, &input->orbit,
                                (float)input->width / (float)input->height);
    float pixel[2];
    bool is_ahead = orr_view_project(&view, args[0].vec, input->width, input->height, pixel);
    for (int i = 0; i < 2; i++)
        call->results[i] = is_ahead ? (OrrValue){.f32 = pixel[i], .type = ORR_TYPE_FLOAT}
                                    : (OrrValue){.type = ORR_TYPE_NONE};
    return true;
}

#define SCREEN_RESULT(axis, text)                                                                  \
    ORR_FIELD(axis, FLOAT, text, .flags = ORR_FIELD_NULLABLE, .unit = "pixels")

static const OrrFunction to_screen = {
    .name = "WorldToScreen",
    .call = world_to_screen,
    .doc = "Where a point is in the picture. If the camera moves in Update, ask in LateUpdate.",
    .example =
        "CreateMonkey()\nfunction LateUpdate()\n  local x, y = WorldToScreen(0, 0.6, 0)\n"
        "  if x and y then DrawText(\"Suzanne\", x, y - 24, { align = \"center\" }) end\nend",
    .see = "DrawText GetMouseRay",
    .params = {ORR_FIELD("point", VEC3, "In the world.")},
    .results = {SCREEN_RESULT("x", "From the left; it may be outside. Nil behind the camera."),
                SCREEN_RESULT("y", "From the top.")},
};

const OrrModule orr_overlay_module = {
    .group = "Overlay",
    .doc =
        "What these draw lasts for one frame, so call them in Update. Each covers what was drawn "
        "before it. A frame may have 65,536 texts, rectangles and images, with 1 MB of text in "
        "all, and 1,000,000 lines.",
    .functions = ORR_LIST_OF(OrrFunction, &orr_api_draw_text, &orr_api_measure_text, &rect, &image,
                             &line, &to_screen),
    .types = ORR_LIST_OF(OrrObjectType, &orr_text_style_type, &rect_style_type, &image_style_type),
};
