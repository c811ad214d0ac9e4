#include "core/text.h"
#include "scene/components/components.h"

#include <string.h>

static void get_title(OrrOwner owner, OrrValue *out) {
    *out = orr_string_value(((const OrrWindowSettings *)owner.data)->title);
}

/* It is one line of UTF-8, whatever it is given, and is cut to fit. */
static bool set_title(OrrOwner owner, const OrrValue *value, ORR_UNUSED OrrError *err) {
    OrrWindowSettings *window = owner.data;
    OrrText clean = {0};
    for (const char *at = value->string.text, *end = at + value->string.length;
         at < end && clean.length < sizeof window->title;) {
        uint32_t letter = orr_utf8_next(&at, end);
        orr_utf8_add(&clean, letter < ' ' || (letter >= 0x7F && letter < 0xA0) ? ' ' : letter);
    }
    const char *text = orr_text_string(&clean);
    memcpy(memset(window->title, 0, sizeof window->title), text,
           orr_utf8_fit(text, sizeof window->title - 1));
    orr_text_free(&clean);
    return true;
}

static const OrrField fields[] = {
    ORR_FIELD("title", STRING, "Up to 255 bytes of it. Empty: the scene's name.", .get = get_title,
              .set = set_title),
    ORR_MEMBER(OrrWindowSettings, is_fullscreen, "fullscreen", BOOL, "It fills its screen."),
    ORR_MEMBER(
        OrrWindowSettings, is_mouse_locked, "mouseLocked", BOOL,
        "The pointer is hidden and stays in the middle, and GetMouseMotion has no end. Escape "
        "makes it false. "
        "A pause or the editor frees the mouse meanwhile."),
};

const OrrComponentType orr_window_type = {
    .name = "Window",
    .doc = "The window, if there is one.",
    .example = "Window.title = \"Maze\"\nfunction Update()\n  if WasMousePressed(\"left\") then "
               "Window.mouseLocked = true end\nend",
    .see = "GetMouseMotion GetWindowSize",
    .size = sizeof(OrrWindowSettings),
    .defaults = &(const OrrWindowSettings){.title = ""},
    ORR_FIELDS(fields),
    .is_settings = true,
};
