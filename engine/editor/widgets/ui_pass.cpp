/* The widget layer's context: fonts, what goes into a pass, and what comes out. */
#include "editor/widgets/theme.h"
#include "editor/widgets/ui_state.h"

#include <cfloat>
#include <cstdio>

namespace {

const struct {
    const char *file;
    float size;
} font_descs[ORR_FONT_COUNT] = {{"DejaVuSans.ttf", 14},
                                {"DejaVuSans-Bold.ttf", 14},
                                {"DejaVuSans.ttf", 12},
                                {"DejaVuSansMono.ttf", 14}};

/* Latin, Greek and Cyrillic, punctuation, currencies, arrows, and the replacement character. */
const ImWchar glyph_ranges[] = {0x20,   0x24F,  0x370,  0x4FF,  0x1E00, 0x1EFF, 0x2010, 0x203A,
                                0x20A0, 0x20BF, 0x2190, 0x2195, 0xFFFD, 0xFFFD, 0};

const struct {
    ImGuiKey theirs;
    OrrKey ours;
} text_keys[] = {
    {ImGuiKey_LeftArrow, ORR_KEY_LEFT},
    {ImGuiKey_RightArrow, ORR_KEY_RIGHT},
    {ImGuiKey_Home, ORR_KEY_HOME},
    {ImGuiKey_End, ORR_KEY_END},
    {ImGuiKey_Insert, ORR_KEY_INSERT},
    {ImGuiKey_Delete, ORR_KEY_DELETE},
    {ImGuiKey_Enter, ORR_KEY_ENTER},
    {ImGuiKey_Backspace, ORR_KEY_BACKSPACE},
    {ImGuiKey_Escape, ORR_KEY_ESCAPE},
    {ImGuiKey_A, ORR_KEY_A},
    {ImGuiKey_C, ORR_KEY_C},
    {ImGuiKey_V, ORR_KEY_V},
    {ImGuiKey_X, ORR_KEY_X},
    {ImGuiKey_Y, ORR_KEY_Y},
    {ImGuiKey_Z, ORR_KEY_Z},
};

bool read_fonts(OrrUi *ui, const char *data_dir, OrrError *err) {
    for (int i = 0; i < ORR_FONT_COUNT; i++) {
        OrrPath path;
        snprintf(path.text, sizeof path.text, "%s/fonts/%s", data_dir, font_descs[i].file);
        if (!orr_file_read(path.text, 64 * ORR_MB, &ui->font_files[i], err)) {
            orr_error_prefix(err, "font '%s'", path.text);
            return false;
        }
    }
    return true;
}

void build_atlas(OrrUi *ui) {
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    atlas->Clear();
    atlas->Flags = ImFontAtlasFlags_NoMouseCursors | ImFontAtlasFlags_NoPowerOfTwoHeight;
    for (int i = 0; i < ORR_FONT_COUNT; i++) {
        ImFontConfig config;
        config.FontDataOwnedByAtlas = false;
        config.OversampleH = ui->input.scale < 2 ? 2 : 1;
        config.RasterizerMultiply = 1.15F; /* Light text on a dark ground looks thin. */
        ui->fonts[i] = atlas->AddFontFromMemoryTTF(
            ui->font_files[i].data, static_cast<int>(ui->font_files[i].size),
            roundf(font_descs[i].size * ui->input.scale), &config, glyph_ranges);
    }
    uint8_t *pixels = nullptr;
    int width = 0, height = 0;
    atlas->GetTexDataAsRGBA32(&pixels, &width, &height);
    orr_renderer_remove_image(ui->renderer, ui->atlas);
    ui->atlas = orr_renderer_add_image(ui->renderer, width, height, pixels, false);
    atlas->SetTexID(compat::to_texture(ui->atlas));
    atlas->ClearTexData();
    ui->font_scale = ui->input.scale;
}

void set_style() {
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = {0, 0};
    style.WindowMinSize = {1, 1};
    style.WindowBorderSize = style.PopupBorderSize = 0;
    style.DisplaySafeAreaPadding = {0, 0};
    style.Colors[ImGuiCol_FrameBg] = {0, 0, 0, 0};
    style.Colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0};
    style.Colors[ImGuiCol_Text] = ImColor(orr_ui_color(ORR_TINT_BRIGHT));
    style.Colors[ImGuiCol_TextSelectedBg] = ImColor(orr_ui_color(ORR_TINT_ACCENT & ~0x90U));
}

void give_input(OrrUi *ui) {
    ImGuiIO &io = ImGui::GetIO();
    const OrrUiInput &input = ui->input;
    io.DisplaySize = {static_cast<float>(input.width), static_cast<float>(input.height)};
    io.DeltaTime = ORR_MAX(input.dt, 1e-6F);
    io.MousePos = input.has_mouse || input.buttons != 0 ? ImVec2(input.mouse[0], input.mouse[1])
                                                        : ImVec2(-FLT_MAX, -FLT_MAX);
    io.MouseDragThreshold = 4 * input.scale;
    io.MouseDoubleClickMaxDist = 4 * input.scale;
    for (int button = 0; button < ORR_BUTTON_COUNT; button++)
        io.MouseDown[button] = (input.buttons >> button & 1) != 0;
    compat::set_modifiers(io, input.ctrl, input.shift, input.alt);
    ui->text_key = ImGuiKey_COUNT;
    for (const auto &key : text_keys) {
        compat::set_key(io, key.theirs, key.ours == input.key);
        if (key.ours == input.key)
            ui->text_key = key.theirs;
    }
    if (input.typed != nullptr)
        io.AddInputCharactersUTF8(input.typed);
}

/* One whose owner has gone would otherwise keep the keyboard, unseen. */
void close_forgotten_popup(const ImGuiContext &context) {
    if (context.OpenPopupStack.empty())
        return;
    const ImGuiPopupData &popup = context.OpenPopupStack[0];
    if (popup.OpenFrameCount != context.FrameCount &&
        (popup.Window == nullptr || !popup.Window->Active))
        ImGui::ClosePopupToLevel(0, true);
}

template <typename Ours, typename Theirs>
void append(ImVector<Ours> &to, const ImVector<Theirs> &from) {
    static_assert(sizeof(Ours) == sizeof(Theirs), "the screen takes ImGui's layout");
    to.resize(to.Size + from.Size);
    if (!from.empty())
        memcpy(to.end() - from.Size, from.Data, from.size_in_bytes());
}

void gather(OrrUi *ui, const ImDrawList &list) {
    for (const ImDrawCmd &command : list.CmdBuffer) {
        const ImVec4 &clip = command.ClipRect;
        ui->runs.push_back({compat::from_texture(command.GetTexID()), static_cast<int>(clip.x),
                            static_cast<int>(clip.y), static_cast<int>(clip.z),
                            static_cast<int>(clip.w), ui->indices.Size + command.IdxOffset,
                            command.ElemCount, ui->vertices.Size + command.VtxOffset});
    }
    append(ui->vertices, list.VtxBuffer);
    append(ui->indices, list.IdxBuffer);
}

} // namespace

bool orr_ui_atlas_has(const char *text, const char *end) {
    while (text < end) {
        uint32_t code = orr_utf8_next(&text, end);
        const ImWchar *range = glyph_ranges;
        while (range[0] != 0 && code > range[1])
            range += 2;
        if (range[0] == 0 || (code < range[0] && code >= ' '))
            return false;
    }
    return true;
}

OrrUi *orr_ui_create(OrrRenderer *renderer, const char *data_dir, OrrSurface *window,
                     OrrError *err) {
    auto *ui = new OrrUi{};
    ui->renderer = renderer;
    ui->shaped.renderer = renderer;
    ui->shaped.typesetter = orr_typesetter_create(data_dir, &orr_log_silent);
    ui->context = ImGui::CreateContext();
    ImGui::SetCurrentContext(ui->context);
    if (!read_fonts(ui, data_dir, err)) {
        orr_ui_destroy(ui);
        return nullptr;
    }
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    io.MouseDoubleClickTime = 0.4F;
    if (window != nullptr)
        compat::use_clipboard_of(window);
    set_style();
    compat::keep_old_defaults(io, ImGui::GetStyle());
    return ui;
}

void orr_ui_destroy(OrrUi *ui) {
    if (ui == nullptr)
        return;
    ImGui::DestroyContext(ui->context);
    orr_renderer_remove_image(ui->renderer, ui->atlas);
    for (OrrBytes &file : ui->font_files)
        orr_bytes_free(&file);
    orr_text_free(&ui->shown);
    orr_shaped_text_free(&ui->shaped);
    delete ui;
}

void orr_ui_begin(OrrUi *ui, const OrrUiInput *input) {
    ImGui::SetCurrentContext(ui->context);
    float moved =
        hypotf(input->mouse[0] - ui->input.mouse[0], input->mouse[1] - ui->input.mouse[1]);
    bool is_still = moved < 3 * input->scale && input->buttons == 0 && input->wheel == 0 &&
                    input->key == ORR_KEY_COUNT;
    ui->rest = is_still ? ui->rest + input->dt : 0;
    ui->input = *input;
    ui->is_on_top = false;
    if (ui->font_scale != input->scale)
        build_atlas(ui);
    orr_shaped_text_trim(&ui->shaped);
    give_input(ui);
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("editor", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
}

void orr_ui_end(OrrUi *ui) {
    ImGui::SetCurrentContext(ui->context);
    close_forgotten_popup(*ui->context);
    ImGui::End();
    ImGui::Render();
}

void orr_ui_clear_focus(OrrUi *ui) {
    ImGui::SetCurrentContext(ui->context);
    ImGui::ClearActiveID();
    if (!ui->context->OpenPopupStack.empty())
        ImGui::ClosePopupToLevel(0, true);
}

bool orr_ui_draw(OrrUi *ui, const OrrRenderView *view, int picture_left, int picture_top,
                 OrrUiColor background, OrrError *err) {
    ImGui::SetCurrentContext(ui->context);
    const ImDrawData *data = ImGui::GetDrawData();
    ui->vertices.resize(0);
    ui->indices.resize(0);
    ui->runs.resize(0);
    for (int i = 0; i < compat::draw_list_count(*data); i++)
        gather(ui, *data->CmdLists[i]);
    ImVec4 color = ImColor(orr_ui_color(background));
    OrrScreenDesc desc = {ui->input.width,
                          ui->input.height,
                          view,
                          picture_left,
                          picture_top,
                          {color.x, color.y, color.z, 1},
                          ui->vertices.Data,
                          ui->indices.Data,
                          ui->runs.Data,
                          static_cast<size_t>(ui->vertices.Size),
                          static_cast<size_t>(ui->indices.Size),
                          static_cast<size_t>(ui->runs.Size)};
    return orr_renderer_draw_screen(ui->renderer, &desc, err);
}
