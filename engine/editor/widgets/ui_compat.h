/* Compatibility with Dear ImGui 1.86 to 1.92: every call that differs between those versions.
 * cmake/editor.cmake holds the range. Private to the widget layer, and for C++ alone. */
#pragma once
extern "C" {
#include "window/surface.h"
}

#include <cstdint>

#include <imgui.h>
#include <imgui_internal.h>

namespace compat {

/* --- Input --- */

#if IMGUI_VERSION_NUM < 18700
inline void set_key(ImGuiIO &io, ImGuiKey key, bool is_down) {
    io.KeyMap[key] = key;
    io.KeysDown[key] = is_down;
}

inline void set_modifiers(ImGuiIO &io, bool ctrl, bool shift, bool alt) {
    io.KeyCtrl = ctrl;
    io.KeyShift = shift;
    io.KeyAlt = alt;
}
#else
inline void set_key(ImGuiIO &io, ImGuiKey key, bool is_down) {
    io.AddKeyEvent(key, is_down);
}

inline void set_modifiers(ImGuiIO &io, bool ctrl, bool shift, bool alt) {
#if IMGUI_VERSION_NUM < 18900
    io.AddKeyEvent(ImGuiKey_ModCtrl, ctrl);
    io.AddKeyEvent(ImGuiKey_ModShift, shift);
    io.AddKeyEvent(ImGuiKey_ModAlt, alt);
#else
    io.AddKeyEvent(ImGuiMod_Ctrl, ctrl);
    io.AddKeyEvent(ImGuiMod_Shift, shift);
    io.AddKeyEvent(ImGuiMod_Alt, alt);
#endif
}
#endif

/* Turns off what later versions added and turn on. */
inline void keep_old_defaults([[maybe_unused]] ImGuiIO &io, [[maybe_unused]] ImGuiStyle &style) {
#if IMGUI_VERSION_NUM >= 18700
    io.ConfigInputTrickleEventQueue = false; /* A pass sees all of its input at once. */
#endif
#if IMGUI_VERSION_NUM >= 19120
    io.ConfigDebugHighlightIdConflicts = false;
#endif
#if IMGUI_VERSION_NUM >= 19200
    style.Colors[ImGuiCol_InputTextCursor] = style.Colors[ImGuiCol_Text];
    style.Colors[ImGuiCol_NavCursor] = {0, 0, 0, 0};
#endif
}

/* `window` must last as long as the context. */
inline void use_clipboard_of(OrrSurface *window) {
#if IMGUI_VERSION_NUM < 19110
    ImGuiIO &io = ImGui::GetIO();
    io.ClipboardUserData = window;
    io.GetClipboardTextFn = [](void *user) {
        return orr_window_clipboard(static_cast<OrrSurface *>(user));
    };
    io.SetClipboardTextFn = [](void *user, const char *text) {
        orr_window_set_clipboard(static_cast<OrrSurface *>(user), text);
    };
#else
    ImGuiPlatformIO &io = ImGui::GetPlatformIO();
    io.Platform_ClipboardUserData = window;
    io.Platform_GetClipboardTextFn = [](ImGuiContext *context) {
        void *user = context->PlatformIO.Platform_ClipboardUserData;
        return orr_window_clipboard(static_cast<OrrSurface *>(user));
    };
    io.Platform_SetClipboardTextFn = [](ImGuiContext *context, const char *text) {
        void *user = context->PlatformIO.Platform_ClipboardUserData;
        orr_window_set_clipboard(static_cast<OrrSurface *>(user), text);
    };
#endif
}

/* --- Text boxes --- */

/* Has the text box `id` take the keyboard when it next runs. 0 withdraws that. */
inline void activate_text_box(ImGuiContext &context, ImGuiID id) {
#if IMGUI_VERSION_NUM < 18940
    context.NavActivateInputId = id;
#else
    context.NavActivateId = id;
    context.NavActivateFlags = id != 0 ? ImGuiActivateFlags_PreferInput : ImGuiActivateFlags_None;
#endif
#if IMGUI_VERSION_NUM >= 19200
    context.NavHighlightItemUnderNav = false; /* Or nothing is hovered until the mouse moves. */
#endif
}

/* A shortcut goes to the widget that asked for it in the pass before, so a text box would miss one
 * that is struck just after it took the keyboard. */
inline void route_shortcut([[maybe_unused]] ImGuiKey key, [[maybe_unused]] ImGuiID id) {
#if IMGUI_VERSION_NUM >= 18900
    ImGui::GetShortcutRoutingData(key | ImGui::GetIO().KeyMods)->RoutingCurr = id;
#endif
}

/* A text box that has lost the keyboard would write its last text over its owner's new one. */
inline void forget_deactivated_text([[maybe_unused]] ImGuiContext &context) {
#if IMGUI_VERSION_NUM >= 18950
    context.InputTextDeactivatedState.ID = 0;
#endif
}

/* --- Fonts --- */

#if IMGUI_VERSION_NUM < 19200
inline float font_size(const ImFont *font) {
    return font->FontSize;
}

inline void push_font(ImFont *font) {
    ImGui::PushFont(font);
}

inline const char *wrap_position(ImFont *font, const char *text, const char *end, float width) {
    return font->CalcWordWrapPositionA(1, text, end, width);
}
#else
inline float font_size(const ImFont *font) {
    return font->LegacySize;
}

inline void push_font(ImFont *font) {
    ImGui::PushFont(font, font_size(font));
}

inline const char *wrap_position(ImFont *font, const char *text, const char *end, float width) {
    return font->CalcWordWrapPosition(font_size(font), text, end, width);
}
#endif

/* --- Drawing --- */

#if IMGUI_VERSION_NUM < 19140
inline ImTextureID to_texture(uint32_t image) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return reinterpret_cast<ImTextureID>(uintptr_t{image});
}

inline uint32_t from_texture(ImTextureID texture) {
    return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(texture));
}
#else
inline ImTextureID to_texture(uint32_t image) {
    return image;
}

inline uint32_t from_texture(ImTextureID texture) {
    return static_cast<uint32_t>(texture);
}
#endif

inline void stroke_path(ImDrawList *list, ImU32 color, float thickness, ImDrawFlags flags) {
#if IMGUI_VERSION_NUM < 19280
    list->PathStroke(color, flags, thickness);
#else
    list->PathStroke(color, thickness, flags);
#endif
}

inline void stroke_rect(ImDrawList *list, ImRect rect, ImU32 color, float radius, float thickness) {
#if IMGUI_VERSION_NUM < 19280
    list->AddRect(rect.Min, rect.Max, color, radius, ImDrawFlags_None, thickness);
#else
    list->AddRect(rect.Min, rect.Max, color, radius, thickness);
#endif
}

inline int draw_list_count(const ImDrawData &data) {
#if IMGUI_VERSION_NUM < 18980
    return data.CmdListsCount;
#else
    return data.CmdLists.Size;
#endif
}

} // namespace compat
