/* The widget layer's areas, text boxes, colour picker and pop-ups. */
#include "editor/widgets/ui_state.h"

namespace {

const float dwell_seconds = 0.45F;
const float color_bar = 18, color_gap = 8;

/* In bytes. */
struct Caret {
    bool goes_to_end;
    int place, selection[2];
};

int follow_caret(ImGuiInputTextCallbackData *box) {
    auto *caret = static_cast<Caret *>(box->UserData);
    if (caret->goes_to_end)
        box->CursorPos = box->SelectionStart = box->SelectionEnd = box->BufTextLen;
    *caret = {false, box->CursorPos, {box->SelectionStart, box->SelectionEnd}};
    return 0;
}

/* In place of a text box's own drawing. `caret` is NULL unless it has the keyboard. */
void draw_shaped(OrrUi *ui, OrrUiFont font, ImRect room, const char *text, const Caret *caret) {
    int length = static_cast<int>(strlen(text));
    auto x_of = [&](int place) {
        return orr_ui_line_width(ui, font, text, text + ORR_MIN(place, length));
    };
    ImDrawList *list = orr_ui_draw_list(ui);
    float left =
        room.Min.x - (caret != nullptr ? ORR_MAX(x_of(caret->place) + 1 - room.GetWidth(), 0) : 0);
    list->PushClipRect({room.Min.x, room.Min.y - 2}, {room.Max.x, room.Max.y + 2}, true);
    if (caret != nullptr) {
        list->AddRectFilled(
            {left + x_of(ORR_MIN(caret->selection[0], caret->selection[1])), room.Min.y},
            {left + x_of(ORR_MAX(caret->selection[0], caret->selection[1])), room.Max.y},
            ImGui::GetColorU32(ImGuiCol_TextSelectedBg));
        float x = floorf(left + x_of(caret->place));
        list->AddRectFilled({x, room.Min.y}, {x + 1, room.Max.y},
                            ImGui::GetColorU32(ImGuiCol_Text));
    }
    orr_ui_draw_line_of_text(ui, font, {left, room.Min.y}, ImGui::GetColorU32(ImGuiCol_Text), text,
                             text + length);
    list->PopClipRect();
}

} // namespace

const OrrUiInput *orr_ui_input(const OrrUi *ui) {
    return &ui->input;
}

OrrPoint orr_ui_mouse(const OrrUi *ui) {
    return {ui->input.mouse[0] / ui->input.scale, ui->input.mouse[1] / ui->input.scale};
}

bool orr_ui_has_mouse(const OrrUi *ui, OrrRect rect) {
    ImRect pixels = orr_ui_pixels(ui, rect);
    return ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
           ImGui::IsMouseHoveringRect(pixels.Min, pixels.Max);
}

bool orr_ui_is_hovered_long(const OrrUi *ui, OrrRect rect) {
    return ui->rest > dwell_seconds && ui->context->ActiveId == 0 && orr_ui_has_mouse(ui, rect);
}

bool orr_ui_is_typing(const OrrUi *ui) {
    return ui->context->ActiveId != 0 && ui->context->ActiveId == ui->context->InputTextState.ID;
}

bool orr_ui_has_popup(const OrrUi *ui) {
    return !ui->context->OpenPopupStack.empty();
}

OrrUiId orr_ui_id(OrrUiId parent, const char *name) {
    return ImHashData(name, strlen(name) + 1, parent) | 1;
}

OrrUiId orr_ui_nth_id(OrrUiId parent, uint64_t number) {
    return ImHashData(&number, sizeof number, parent) | 1;
}

OrrInteraction orr_ui_area(OrrUi *ui, OrrUiId id, OrrRect rect) {
    const ImGuiContext &context = *ui->context;
    const ImGuiIO &io = context.IO;
    ImRect pixels = orr_ui_pixels(ui, rect);
    OrrInteraction touch = {};
    bool was_held = context.ActiveId == id;
    ImGui::KeepAliveID(id);
    bool is_clicked = ImGui::ButtonBehavior(pixels, id, &touch.is_hovered, &touch.is_held);
    touch.is_pressed = touch.is_held && !was_held;
    touch.is_released = was_held && !touch.is_held;
    if (touch.is_held || touch.is_released) {
        touch.is_dragged =
            io.MouseDragMaxDistanceSqr[0] >= io.MouseDragThreshold * io.MouseDragThreshold;
        touch.dragged = {(ui->input.mouse[0] - io.MouseClickedPos[0].x) / ui->input.scale,
                         (ui->input.mouse[1] - io.MouseClickedPos[0].y) / ui->input.scale};
    }
    touch.is_clicked = is_clicked;
    touch.is_double_clicked = is_clicked && io.MouseClickedLastCount[0] == 2 && !touch.is_dragged;
    touch.is_right_clicked = touch.is_hovered && io.MouseClicked[1];
    touch.is_dwelt_on = touch.is_hovered && orr_ui_is_hovered_long(ui, rect);
    return touch;
}

OrrTextState orr_ui_text_box(OrrUi *ui, OrrUiId id, OrrRect rect, OrrUiFont font,
                             OrrTextFocus focus, char *text, size_t capacity) {
    ImGuiContext &context = *ui->context;
    ImRect pixels = orr_ui_pixels(ui, rect);
    ImGui::PushOverrideID(id);
    compat::push_font(ui->fonts[font]);
    float margin = floorf((pixels.GetHeight() - ImGui::GetFontSize()) / 2);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {roundf(6 * ui->input.scale), margin});
    ImGuiID box = ImGui::GetID("##text");
    if (focus != ORR_FOCUS_LEAVE) {
        ImGui::ClearActiveID();
        compat::activate_text_box(context, box);
    }
    if (context.ActiveId == box && ui->text_key != ImGuiKey_COUNT)
        compat::route_shortcut(ui->text_key, box);
    compat::forget_deactivated_text(context);
    ImGui::SetCursorScreenPos(pixels.Min);
    ImGui::SetNextItemWidth(pixels.GetWidth());
    ImGuiInputTextFlags flags =
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackAlways;
    if (focus == ORR_FOCUS_SELECT_ALL)
        flags |= ImGuiInputTextFlags_AutoSelectAll;
    Caret caret = {focus == ORR_FOCUS_AT_END, 0, {0, 0}};
    bool is_shaped = !orr_ui_atlas_has(text, text + strlen(text));
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, is_shaped ? 0.001F : 1);
    bool is_entered = ImGui::InputText("##text", text, capacity, flags, follow_caret, &caret);
    ImGui::PopStyleVar();
    pixels.Expand({-roundf(6 * ui->input.scale), -margin});
    if (is_shaped)
        draw_shaped(ui, font, pixels, text, context.ActiveId == box ? &caret : nullptr);
    compat::activate_text_box(context, 0);
    ImGui::PopStyleVar();
    ImGui::PopFont();
    ImGui::PopID();
    if (is_entered)
        return ORR_TEXT_ENTERED;
    return context.ActiveId == box ? ORR_TEXT_TYPING : ORR_TEXT_IDLE;
}

bool orr_ui_color_picker(OrrUi *ui, OrrUiId id, OrrRect rect, float color[4]) {
    ImRect pixels = orr_ui_pixels(ui, rect);
    float gap = roundf(color_gap * ui->input.scale);
    float padding = (color_bar * ui->input.scale - ImGui::GetFontSize()) / 2;
    ImGui::PushOverrideID(id);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemInnerSpacing, {gap, gap});
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, padding});
    ImGui::SetCursorScreenPos(pixels.Min);
    ImGui::SetNextItemWidth(pixels.GetWidth());
    ImGui::ColorPicker4("##color", color,
                        ImGuiColorEditFlags_AlphaBar | ImGuiColorEditFlags_NoInputs |
                            ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoLabel |
                            ImGuiColorEditFlags_NoOptions | ImGuiColorEditFlags_PickerHueBar);
    bool is_held = ImGui::IsItemActive();
    ImGui::PopStyleVar(2);
    ImGui::PopID();
    return is_held;
}

float orr_ui_color_picker_height(float width) {
    return width - 2 * (color_bar + color_gap);
}

bool orr_ui_is_popup_open(ORR_UNUSED OrrUi *ui, OrrUiId id) {
    return ImGui::IsPopupOpen(id, ImGuiPopupFlags_None);
}

void orr_ui_open_popup(ORR_UNUSED OrrUi *ui, OrrUiId id) {
    ImGui::OpenPopupEx(id);
}

bool orr_ui_begin_popup(OrrUi *ui, OrrUiId id, OrrRect *rect, bool is_modal) {
    if (!orr_ui_is_popup_open(ui, id))
        return false;
    const float margin = 4;
    float width = static_cast<float>(ui->input.width) / ui->input.scale - margin;
    float height = static_cast<float>(ui->input.height) / ui->input.scale - margin;
    rect->height = ORR_MAX(ORR_MIN(rect->height, height - margin), 1);
    rect->x = floorf(ORR_MAX(ORR_MIN(rect->x, width - rect->width), margin));
    rect->y = floorf(ORR_MAX(ORR_MIN(rect->y, height - rect->height), margin));
    ImRect pixels = orr_ui_pixels(ui, *rect);
    ImGui::SetNextWindowPos(pixels.Min);
    ImGui::SetNextWindowSize(pixels.GetSize());
    if (!ImGui::BeginPopupEx(id, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground |
                                     ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                                     ImGuiWindowFlags_NoScrollWithMouse |
                                     (is_modal ? ImGuiWindowFlags_Modal : 0)))
        return false;
    ImGui::PushClipRect({0, 0}, ImGui::GetIO().DisplaySize, false); /* For its shadow. */
    return true;
}

void orr_ui_end_popup(ORR_UNUSED OrrUi *ui, bool should_close) {
    ImGui::PopClipRect();
    if (should_close)
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}
