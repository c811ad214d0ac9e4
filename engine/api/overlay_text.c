/* Writing over the picture, and measuring text. */
#include "api/overlay.h"

#include <stdio.h>
#include <string.h>

enum { SIZE, COLOR, FONT, ALIGN, WIDTH, OUTLINE };

static const OrrChoice aligns[] = {[ORR_ALIGN_LEFT] = {"left", "Each line starts there."},
                                   [ORR_ALIGN_CENTER] = {"center", "Each has its middle there."},
                                   [ORR_ALIGN_RIGHT] = {"right", "Each ends there."}};

const OrrEnum orr_text_align_enum =
    ORR_ENUM("TextAlign", aligns, "How lines of text lie about their x.");

static const OrrField style_fields[] = {
    [SIZE] = ORR_FIELD("size", FLOAT, "The font's em. Lines are 1.25 times that apart.",
                       ORR_RANGE(0, 1000), .unit = "pixels", ORR_DEFAULT(.f32 = 20)),
    [COLOR] = ORR_OVERLAY_COLOR("Shown as given: neither lit nor tone-mapped."),
    [FONT] = ORR_FIELD("font", ASSET, "A .ttf or .otf file. Absent: DejaVu Sans.",
                       .asset_kind = ORR_ASSET_FONT, .flags = ORR_FIELD_OPTIONAL),
    [ALIGN] = ORR_FIELD("align", ENUM, "How each line lies about x.",
                        .choices = &orr_text_align_enum, ORR_DEFAULT(.choice = ORR_ALIGN_LEFT)),
    [WIDTH] = ORR_FIELD("width", FLOAT, "Longer lines wrap. Absent or 0: none does.",
                        ORR_RANGE(0, 1e6), .flags = ORR_FIELD_OPTIONAL, .unit = "pixels"),
    [OUTLINE] = ORR_FIELD("outline", COLOR,
                          "Of a line round each letter, which makes it legible over anything.",
                          .flags = ORR_FIELD_OPTIONAL),
};

const OrrObjectType orr_text_style_type = {
    .name = "TextStyle",
    .doc = "The table that DrawText and MeasureText take.",
    .example =
        "function Update()\n  DrawText(\"Game over\", 320, 40,\n"
        "    { size = 64, color = \"tomato\", align = \"center\", outline = \"black\" })\nend",
    .see = "DrawText MeasureText",
    ORR_FIELDS(style_fields),
};

typedef struct StyledText {
    OrrOverlayItem item;
    OrrString text;
    OrrFace *face;
    char digits[32];
} StyledText;

/* The time that this takes is not the script's. */
static OrrFace *find_fonts(OrrCall *call, OrrAssetId font, OrrString text, OrrError *err) {
    OrrFonts *fonts = orr_typesetter_fonts(orr_assets_typesetter(orr_call_assets(call)));
    uint64_t files_read = orr_fonts_files_read(fonts);
    OrrFace *face = orr_assets_face(orr_call_assets(call), font, ORR_BUILTIN_SANS, err);
    if (face)
        orr_fonts_warn_of_missing(fonts, face, text.text, text.length, false);
    if (orr_fonts_files_read(fonts) != files_read)
        orr_call_restart_deadline(call);
    return face;
}

static bool read_text(OrrCall *call, const OrrValue *text, const OrrValue *style, StyledText *out,
                      OrrError *err) {
    out->text = text->string;
    if (text->type == ORR_TYPE_DOUBLE) {
        snprintf(out->digits, sizeof out->digits, "%.14g", text->f64);
        out->text = orr_string_value(out->digits).string;
    }
    if (out->text.length > ORR_MAX_OVERLAY_TEXT)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "over the limit of %d MB of text in one frame",
                        ORR_MAX_OVERLAY_TEXT >> 20);
    out->item = (OrrOverlayItem){.kind = ORR_OVERLAY_TEXT,
                                 .width = orr_record_part(style, style_fields, WIDTH)->f32,
                                 .size = orr_record_part(style, style_fields, SIZE)->f32,
                                 .asset = orr_record_part(style, style_fields, FONT)->asset,
                                 .align = orr_record_part(style, style_fields, ALIGN)->choice,
                                 .text_length = (uint32_t)out->text.length};
    memcpy(out->item.color, orr_record_part(style, style_fields, COLOR)->vec, sizeof(float[4]));
    memcpy(out->item.outline, orr_record_part(style, style_fields, OUTLINE)->vec, sizeof(float[4]));
    return (out->face = find_fonts(call, out->item.asset, out->text, err));
}

ORR_BINDING(draw_text) {
    StyledText styled;
    if (!read_text(call, &args[0], &args[3], &styled, err))
        return false;
    styled.item.x = args[1].f32;
    styled.item.y = args[2].f32;
    return orr_overlay_add(orr_api(call)->overlay, styled.item, styled.text.text,
                           styled.text.length, err);
}

#define TEXT_PARAM                                                                                 \
    ORR_FIELD("text", STRING, "UTF-8, in any language. A newline starts a line.",                  \
              .flags = ORR_FIELD_BINARY)
#define NUMBER_PARAM                                                                               \
    ORR_FIELD("number", DOUBLE, "Shown to 14 digits.", .flags = ORR_FIELD_UNBOUNDED)
#define STYLE_PARAM ORR_OPTIONS_PARAM("style", orr_text_style_type, "Its size, colour and font.")

static const OrrFunction draw_number = {
    .name = "DrawText",
    .call = draw_text,
    .doc = "Writes a number.",
    .params = {NUMBER_PARAM, ORR_X_PARAM, ORR_Y_PARAM, STYLE_PARAM},
};

const OrrFunction orr_api_draw_text = {
    .name = "DrawText",
    .call = draw_text,
    .doc = "Writes over the picture, for this frame only.",
    .example = "function Update()\n  DrawText((\"%.1f s\"):format(GetTime()), 10, 10)\nend",
    .see = "TextStyle MeasureText CreateText DrawRect GetWindowSize",
    .params = {TEXT_PARAM, ORR_X_PARAM, ORR_Y_PARAM, STYLE_PARAM},
    .overload = &draw_number,
};

ORR_BINDING(measure_text) {
    StyledText styled;
    if (!read_text(call, &args[0], &args[1], &styled, err))
        return false;
    OrrLayoutDesc desc = orr_overlay_layout_desc(&styled.item, styled.text.text, styled.face);
    const OrrTextLayout *layout = orr_typeset(orr_assets_typesetter(orr_call_assets(call)), &desc);
    call->results[0].f32 = layout->width * styled.item.size;
    call->results[1].f32 = layout->height * styled.item.size;
    return true;
}

#define SIZE_RESULTS                                                                               \
    ORR_PIXELS("width", "Of its longest line."), ORR_PIXELS("height", "Of all its lines.")

static const OrrFunction measure_number = {
    .name = "MeasureText",
    .call = measure_text,
    .doc = "Measures a number.",
    .params = {NUMBER_PARAM, STYLE_PARAM},
    .results = {SIZE_RESULTS},
};

const OrrFunction orr_api_measure_text = {
    .name = "MeasureText",
    .call = measure_text,
    .doc = "How much room DrawText would take. It is the same with no window.",
    .example = "function Update()\n  local width, height = MeasureText(\"Paused\")\n"
               "  DrawRect(10, 10, width + 16, height + 8, { color = \"#0008\", radius = 6 })\n"
               "  DrawText(\"Paused\", 18, 14)\nend",
    .see = "DrawText TextStyle",
    .params = {TEXT_PARAM, STYLE_PARAM},
    .results = {SIZE_RESULTS},
    .overload = &measure_number,
};
