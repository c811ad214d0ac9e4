#include "editor/context/actions.h"
#include "player/console.h"
#include "player/timeline_controls.h"

#include <string.h>

static const char *keep(OrrText *store, const char *text) {
    orr_text_clear(store);
    orr_text_put(store, text ? text : "");
    return orr_text_string(store);
}

void orr_action_ask(OrrPendingAction *pending, OrrAction action) {
    action.text = keep(&pending->text, action.text);
    action.field = keep(&pending->field, action.field);
    if (action.value.type == ORR_TYPE_STRING)
        action.value = orr_string_value(keep(&pending->string, action.value.string.text));
    pending->action = action;
}

static bool set_field(OrrEngine *engine, const OrrAction *action, OrrError *err) {
    OrrFieldName name = {action->text, action->field};
    if (orr_edit_set(engine, action->subject, name, &action->value, err))
        return true;
    if (action->before_preview.type != ORR_TYPE_NONE)
        orr_edit_preview(engine, action->subject, name, &action->before_preview, &(OrrError){0});
    return false;
}

static bool perform(const OrrAction *action, OrrEditor *editor, OrrSubject *out, OrrError *err) {
    OrrEngine *engine = editor->engine;
    OrrSubject subject = action->subject;
    OrrFieldName name = {action->text, action->field};
    switch (action->verb) {
    case ORR_DO_NOTHING:
        break;
    case ORR_DO_SET:
        return set_field(engine, action, err);
    case ORR_DO_SET_JSON:
        return orr_edit_set_json(engine, subject, name, action->value.string.text, err);
    case ORR_DO_OVERRIDE:
        return orr_edit_override(engine, subject, name, err);
    case ORR_DO_UNSET:
        return orr_edit_unset(engine, subject, name, err);
    case ORR_DO_ADD_SECTION:
        return orr_edit_add_section(engine, subject, action->text, err);
    case ORR_DO_REMOVE_SECTION:
        return orr_edit_remove_section(engine, subject, action->text, err);
    case ORR_DO_CREATE:
        return orr_edit_create(engine, subject, action->text, out, err);
    case ORR_DO_DUPLICATE:
        return orr_edit_duplicate(engine, subject, out, err);
    case ORR_DO_DELETE:
        *out = (OrrSubject){.template = subject.template};
        return orr_edit_delete(engine, subject, err);
    case ORR_DO_RENAME:
        return orr_edit_rename(engine, subject, action->text, out, err);
    case ORR_DO_REPARENT:
        return orr_edit_reparent(engine, subject, action->parent, out, err);
    case ORR_DO_MAKE_TEMPLATE:
        return orr_edit_make_template(engine, subject, action->text, err);
    case ORR_DO_UNDO:
        return orr_edits_undo(engine, err);
    case ORR_DO_REDO:
        return orr_edits_redo(engine, err);
    case ORR_DO_REVERT:
        return orr_edits_revert(engine, err);
    case ORR_DO_SEEK:
        orr_controls_go_to(engine, editor->playback, action->frame);
        break;
    case ORR_DO_RESTART:
        orr_engine_start_over(engine, true); /* This and the next log their own failures. */
        break;
    case ORR_DO_LINE:
        orr_console_run(engine, editor->playback, action->text, strlen(action->text));
        break;
    }
    return true;
}

void orr_action_do(OrrPendingAction *pending, OrrEditor *editor, OrrSubject *selection) {
    OrrAction action = pending->action;
    OrrSubject next = *selection;
    OrrError err;
    pending->action.verb = ORR_DO_NOTHING;
    if (perform(&action, editor, &next, &err))
        *selection = next;
    else
        orr_editor_show_error(editor, &err);
}

void orr_action_free(OrrPendingAction *pending) {
    orr_text_free(&pending->text);
    orr_text_free(&pending->field);
    orr_text_free(&pending->string);
}
