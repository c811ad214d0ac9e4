#include "editor/context/state.h"
#include "platform/clock.h"

#define ERROR_SECONDS 8

void orr_editor_show_error(OrrEditor *editor, const OrrError *err) {
    orr_log(&editor->engine->simulation->log, ORR_LOG_ERROR, "%s", err->message);
    orr_text_clear(&editor->error);
    orr_text_put(&editor->error, err->message);
    editor->error_until = orr_clock_now() + ERROR_SECONDS;
}
