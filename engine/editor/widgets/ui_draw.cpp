/* The widget layer's shapes and text. */
#include "editor/widgets/ui_state.h"

#include <cfloat>

namespace {

const char ellipsis[] = "\u2026";

/* Fills `ui->shown`. */
void make_printable(OrrUi *ui, const char *text, bool keep_lines) {
    orr_text_clear(&ui->shown);
    orr_text_put(&ui->shown, "");
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t code = orr_utf8_next(&text, end);
        bool is_control = code < 0x20 || (code >= 0x7F && code < 0xA0);
        if (keep_lines && code == '\t')
            orr_text_put(&ui->shown, "  ");
        else
            orr_utf8_add(&ui->shown,
                         is_control && !(keep_lines && code == '\n') ? ORR_UTF8_INVALID : code);
    }
}

OrrLineDesc line_desc(const OrrUi *ui, OrrUiFont font, const char *text, const char *end) {
    return {text, end,
            font == ORR_FONT_BOLD   ? ORR_BUILTIN_BOLD
            : font == ORR_FONT_MONO ? ORR_BUILTIN_MONO
                                    : ORR_BUILTIN_SANS,
            compat::font_size(ui->fonts[font])};
}

float shown_width(OrrUi *ui, OrrUiFont font) {
    return orr_ui_line_width(ui, font, ui->shown.data, ui->shown.data + ui->shown.length);
}

/* The end of the most letters that fit. */
const char *fit(OrrUi *ui, OrrUiFont font, const char *text, const char *end, float width) {
    const char *low = text;
    while (low < end) {
        const char *middle = low + (end - low) / 2;
        while (middle > low && (*middle & 0xC0) == 0x80)
            middle--;
        const char *next = middle;
        orr_utf8_next(&next, end);
        if (orr_ui_line_width(ui, font, text, next) <= width)
            low = next;
        else
            end = middle;
    }
    return low;
}

void cut_short(OrrUi *ui, OrrUiFont font, float width) {
    OrrText *text = &ui->shown;
    width -= orr_ui_line_width(ui, font, ellipsis, ellipsis + strlen(ellipsis));
    text->length = static_cast<size_t>(fit(ui, font, text->data, text->data + text->length, width) -
                                       text->data);
    orr_text_put(text, ellipsis);
}

} // namespace

void orr_ui_clip(OrrUi *ui, OrrRect rect) {
    ImRect pixels = orr_ui_pixels(ui, rect);
    ImGui::PushClipRect(pixels.Min, pixels.Max, true);
}

void orr_ui_unclip(ORR_UNUSED OrrUi *ui) {
    ImGui::PopClipRect();
}

void orr_ui_draw_on_top(OrrUi *ui) {
    ui->is_on_top = true;
}

void orr_ui_fill(OrrUi *ui, OrrRect rect, float radius, OrrUiColor tint) {
    ImRect pixels = orr_ui_pixels(ui, rect);
    if (rect.width > 0 && rect.height > 0)
        orr_ui_draw_list(ui)->AddRectFilled(pixels.Min, pixels.Max, orr_ui_color(tint),
                                            radius * ui->input.scale);
}

void orr_ui_frame(OrrUi *ui, OrrRect rect, float radius, OrrUiColor tint) {
    ImRect pixels = orr_ui_pixels(ui, rect);
    float thickness = ORR_MAX(floorf(ui->input.scale), 1);
    pixels.Expand((1 - thickness) / 2);
    compat::stroke_rect(orr_ui_draw_list(ui), pixels, orr_ui_color(tint), radius * ui->input.scale,
                        thickness);
}

void orr_ui_line(OrrUi *ui, const OrrPoint *points, size_t count, bool is_closed, float thickness,
                 OrrUiColor tint) {
    ImDrawList *list = orr_ui_draw_list(ui);
    for (size_t i = 0; i < count; i++)
        list->PathLineTo(orr_ui_pixels(ui, points[i]));
    compat::stroke_path(list, orr_ui_color(tint), thickness * ui->input.scale,
                        is_closed ? ImDrawFlags_Closed : ImDrawFlags_None);
}

void orr_ui_polygon(OrrUi *ui, const OrrPoint *points, size_t count, OrrUiColor tint) {
    ImDrawList *list = orr_ui_draw_list(ui);
    float area = 0; /* ImGui smooths the edges of clockwise polygons alone. */
    for (size_t i = 0; i < count; i++) {
        OrrPoint next = points[(i + 1) % count];
        area += points[i].x * next.y - next.x * points[i].y;
    }
    for (size_t i = 0; i < count; i++)
        list->PathLineTo(orr_ui_pixels(ui, points[area > 0 ? i : count - 1 - i]));
    list->PathFillConvex(orr_ui_color(tint));
}

void orr_ui_circle(OrrUi *ui, OrrPoint centre, float radius, float thickness, OrrUiColor tint) {
    ImDrawList *list = orr_ui_draw_list(ui);
    float scale = ui->input.scale;
    if (thickness > 0)
        list->AddCircle(orr_ui_pixels(ui, centre), radius * scale + 0.5F, orr_ui_color(tint), 0,
                        thickness * scale);
    else
        list->AddCircleFilled(orr_ui_pixels(ui, centre), radius * scale, orr_ui_color(tint));
}

void orr_ui_image(OrrUi *ui, OrrRect rect, float radius, OrrScreenImage image) {
    ImRect pixels = orr_ui_pixels(ui, rect);
    orr_ui_draw_list(ui)->AddImageRounded(compat::to_texture(image), pixels.Min, pixels.Max, {0, 0},
                                          {1, 1}, IM_COL32_WHITE, radius * ui->input.scale);
}

float orr_ui_line_width(OrrUi *ui, OrrUiFont font, const char *text, const char *end) {
    ImFont *face = ui->fonts[font];
    return orr_ui_atlas_has(text, end)
               ? face->CalcTextSizeA(compat::font_size(face), FLT_MAX, 0, text, end).x
               : orr_shaped_text_width(&ui->shaped, line_desc(ui, font, text, end));
}

void orr_ui_draw_line_of_text(OrrUi *ui, OrrUiFont font, ImVec2 corner, ImU32 color,
                              const char *text, const char *end) {
    ImDrawList *list = orr_ui_draw_list(ui);
    if (orr_ui_atlas_has(text, end)) {
        list->AddText(ui->fonts[font], compat::font_size(ui->fonts[font]), corner, color, text,
                      end);
        return;
    }
    orr_shaped_text_place(&ui->shaped, line_desc(ui, font, text, end));
    for (size_t i = 0; i < ui->shaped.line.count; i++) {
        const OrrShapedImage &glyph = ui->shaped.line.items[i];
        ImVec2 at = {floorf(corner.x) + glyph.x, floorf(corner.y) + glyph.y};
        list->AddImage(compat::to_texture(glyph.image), at,
                       {at.x + glyph.width, at.y + glyph.height}, {0, 0}, {1, 1},
                       glyph.has_colors ? color | ~IM_COL32_A_MASK : color);
    }
}

float orr_ui_text_width(OrrUi *ui, OrrUiFont font, const char *text) {
    make_printable(ui, text, false);
    return ceilf(shown_width(ui, font) / ui->input.scale);
}

float orr_ui_text(OrrUi *ui, OrrRect rect, OrrUiFont font, float align, OrrUiColor tint,
                  const char *text) {
    float font_size = compat::font_size(ui->fonts[font]);
    ImRect pixels = orr_ui_pixels(ui, rect);
    if (pixels.GetWidth() < font_size / 2)
        return 0;
    make_printable(ui, text, false);
    if (shown_width(ui, font) > pixels.GetWidth() + 1)
        cut_short(ui, font, pixels.GetWidth());
    float width = shown_width(ui, font);
    ImVec2 corner = {roundf(pixels.Min.x + (pixels.GetWidth() - width) * align),
                     floorf(pixels.GetCenter().y - font_size / 2)};
    orr_ui_draw_line_of_text(ui, font, corner, orr_ui_color(tint), ui->shown.data,
                             ui->shown.data + ui->shown.length);
    return ceilf(width / ui->input.scale);
}

OrrPoint orr_ui_paragraph(OrrUi *ui, OrrPoint corner, float width, OrrUiFont font, OrrUiColor tint,
                          const char *text) {
    ImFont *face = ui->fonts[font];
    float font_size = compat::font_size(face);
    float scale = ui->input.scale, leading = roundf(font_size * 1.25F);
    ImVec2 at = orr_ui_pixels(ui, corner), size = {0, 0};
    make_printable(ui, text, true);
    for (const char *line = ui->shown.data; *line != '\0';) {
        const char *end = line + strcspn(line, "\n");
        const char *cut = compat::wrap_position(face, line, end, width * scale);
        if (!orr_ui_atlas_has(line, cut))
            cut = fit(ui, font, line, cut, width * scale);
        if (cut == line && line < end)
            orr_utf8_next(&cut, end);
        size.x = ORR_MAX(size.x, orr_ui_line_width(ui, font, line, cut));
        orr_ui_draw_line_of_text(ui, font, {at.x, at.y + size.y + (leading - font_size) / 2},
                                 orr_ui_color(tint), line, cut);
        size.y += leading;
        line = cut + strspn(cut, " ");
        line += *line == '\n' ? 1 : 0;
    }
    return {ceilf(size.x / scale), ceilf(size.y / scale)};
}
