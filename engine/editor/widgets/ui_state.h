/* Private to the widget layer, and for C++ alone. */
#pragma once
extern "C" {
#include "core/text.h"
#include "editor/widgets/shaped_text.h"
#include "editor/widgets/ui.h"
#include "platform/files.h"
}

#include "editor/widgets/ui_compat.h"

struct OrrUi {
    OrrRenderer *renderer;
    ImGuiContext *context;
    OrrUiInput input;
    ImGuiKey
        text_key; /* `input.key` for ImGui, or ImGuiKey_COUNT if text boxes have no use for it. */
    OrrBytes font_files[ORR_FONT_COUNT];
    ImFont *fonts[ORR_FONT_COUNT];
    float font_scale; /* What the atlas was made for. */
    OrrScreenImage atlas;
    OrrShapedText shaped;
    bool is_on_top;
    float rest;    /* Seconds for which the mouse and the keys have been still. */
    OrrText shown; /* Scratch: a text as it is drawn. */
    ImVector<OrrScreenVertex> vertices;
    ImVector<uint16_t> indices;
    ImVector<OrrScreenRun> runs;
};

inline ImVec2 orr_ui_pixels(const OrrUi *ui, OrrPoint point) {
    return {point.x * ui->input.scale, point.y * ui->input.scale};
}

/* Whole ones, so that neighbours meet exactly and edges are sharp. */
inline ImRect orr_ui_pixels(const OrrUi *ui, OrrRect rect) {
    float scale = ui->input.scale;
    return {roundf(rect.x * scale), roundf(rect.y * scale), roundf((rect.x + rect.width) * scale),
            roundf((rect.y + rect.height) * scale)};
}

inline ImU32 orr_ui_color(OrrUiColor tint) {
    return IM_COL32(tint >> 24, tint >> 16 & 255, tint >> 8 & 255, tint & 255);
}

inline ImDrawList *orr_ui_draw_list(const OrrUi *ui) {
    return ui->is_on_top ? ImGui::GetForegroundDrawList() : ImGui::GetWindowDrawList();
}

/* One line of text, in pixels. */
bool orr_ui_atlas_has(const char *text, const char *end);
float orr_ui_line_width(OrrUi *ui, OrrUiFont font, const char *text, const char *end);
void orr_ui_draw_line_of_text(OrrUi *ui, OrrUiFont font, ImVec2 corner, ImU32 color,
                              const char *text, const char *end);
