#include "cli/editing.h"

#ifdef ORR_HAS_EDITOR
#include "editor/editor.h"

bool orr_cli_check_editor(ORR_UNUSED const OrrOptions *options, ORR_UNUSED OrrError *err) {
    return true;
}

bool orr_cli_add_editor(OrrEngine *engine, const OrrOptions *options, bool has_window,
                        const OrrStats *stats, OrrPlayerHooks *out, OrrError *err) {
    bool is_wanted = options->command == ORR_COMMAND_EDIT && engine->renderer;
    if (is_wanted || (has_window && !options->game && options->command != ORR_COMMAND_JOIN))
        *out = orr_editor_hooks(orr_editor_create(engine, stats, has_window));
    return !is_wanted || orr_editor_open(out->user, err);
}

void orr_cli_remove_editor(const OrrPlayerHooks *editor) {
    orr_editor_destroy(editor->user);
}

bool orr_cli_save_screenshot(OrrEngine *engine, const OrrPlayerHooks *editor, const char *path,
                             OrrError *err) {
    return editor->user && editor->is_open(editor->user)
               ? orr_editor_save_screen(editor->user, path, err)
               : orr_engine_save_picture(engine, path, err);
}

#else

#ifndef ORR_WHY_NO_EDITOR
#define ORR_WHY_NO_EDITOR "it was made with -DORRERY_EDITOR=OFF"
#endif

bool orr_cli_check_editor(const OrrOptions *options, OrrError *err) {
    return options->command != ORR_COMMAND_EDIT ||
           ORR_FAIL(err, ORR_ERROR_VALUE,
                    "this build has no editor: " ORR_WHY_NO_EDITOR "\n"
                    "'orrery run SCENE --console' still takes :set, :undo and :save.");
}

bool orr_cli_add_editor(ORR_UNUSED OrrEngine *engine, ORR_UNUSED const OrrOptions *options,
                        ORR_UNUSED bool has_window, ORR_UNUSED const OrrStats *stats,
                        ORR_UNUSED OrrPlayerHooks *out, ORR_UNUSED OrrError *err) {
    return true;
}

void orr_cli_remove_editor(ORR_UNUSED const OrrPlayerHooks *editor) {
}

bool orr_cli_save_screenshot(OrrEngine *engine, ORR_UNUSED const OrrPlayerHooks *editor,
                             const char *path, OrrError *err) {
    return orr_engine_save_picture(engine, path, err);
}

#endif
