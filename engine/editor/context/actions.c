#include "editor/context/actions.h"
#include "player/console.h"
#include "player/timeline_controls.h"

#include <stdlib.h>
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
        return orr_edit_create(engine, orr_edits_top_level(engine, subject), action->text, out,
                               err);
    case ORR_DO_CREATE_INSIDE:
        return orr_edit_create(engine, orr_edits_viewed_part(engine, subject), action->text, out,
                               err);
    case ORR_DO_DUPLICATE:
        return orr_edit_duplicate(engine, subject, out, err);
    case ORR_DO_DELETE:
        *out = (OrrSubject){.template = subject.template};
        return orr_edit_delete(engine, subject, err);
    case ORR_DO_RENAME:
        return orr_edit_rename(engine, subject, action->text, out, err);
    case ORR_DO_REPARENT:
        return orr_edit_reparent(engine, subject,
                                 orr_subject_is_settings(action->parent)
                                     ? orr_edits_top_level(engine, subject)
                                     : action->parent,
                                 out, err);
    case ORR_DO_MAKE_TEMPLATE:
        return orr_edit_make_template(engine, subject, action->text, err);
    case ORR_DO_UNDO:
        return orr_edits_undo(engine, err);
    case ORR_DO_REDO:
        return orr_edits_redo(engine, err);
    case ORR_DO_REVERT:
        return orr_edits_revert(engine, err);
    case ORR_DO_WRITE:
        return orr_edits_write_to_scripts(engine, err);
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

static bool is_structural(OrrActionKind verb) {
    return verb == ORR_DO_DUPLICATE || verb == ORR_DO_DELETE || verb == ORR_DO_REPARENT;
}

/* Makes the first one's action into another's. False if it does not concern that. Of a vector,
 * only the parts that differ from `defined` are set. */
static bool adapt(OrrAction *action, const OrrEditor *editor, OrrEntity entity,
                  const OrrValue *defined) {
    action->subject = (OrrSubject){.entity = entity};
    action->before_preview.type = ORR_TYPE_NONE;
    const OrrInspectorModel *inspected = orr_edits_inspected(editor->engine, action->subject);
    if (!inspected || is_structural(action->verb))
        return inspected && !orr_editor_is_carried(editor, entity) &&
               !orr_entity_equal(entity, action->parent.entity);
    if (action->verb == ORR_DO_ADD_SECTION || action->verb == ORR_DO_REMOVE_SECTION)
        return !orr_inspected_section(inspected, action->text) ==
               (action->verb == ORR_DO_ADD_SECTION);
    const OrrInspectorRow *row =
        orr_inspected_row(inspected, (OrrFieldName){action->text, action->field});
    for (int i = 0; row && action->value.type == ORR_TYPE_VEC3 && i < 3; i++)
        if (action->value.vec[i] == defined->vec[i])
            action->value.vec[i] = orr_row_definition(row).vec[i];
    return row;
}

static bool perform_for_all(const OrrAction *action, OrrEditor *editor, OrrSubject *selection,
                            OrrError *err) {
    const OrrInspectorModel *inspected = orr_edits_inspected(editor->engine, action->subject);
    const OrrInspectorRow *row =
        orr_inspected_row(inspected, (OrrFieldName){action->text, action->field});
    OrrValue defined = row ? orr_row_definition(row) : (OrrValue){0};
    size_t count = editor->others.count;
    OrrEntity *results = orr_alloc(count, sizeof *results);
    uint64_t mark = orr_edits_mark(editor->engine);
    bool is_carried =
        is_structural(action->verb) && orr_editor_is_carried(editor, editor->selected);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        OrrAction own = *action;
        OrrSubject next = {.entity = editor->others.items[i]};
        if (ok && adapt(&own, editor, next.entity, &defined))
            ok = perform(&own, editor, &next, err);
        else if (ok && action->verb == ORR_DO_DUPLICATE)
            next.entity = ORR_ROOT;
        results[i] = next.entity;
    }
    ok = ok && (is_carried || perform(action, editor, selection, err));
    orr_edits_join(editor->engine, mark);
    memcpy(editor->others.items, results, count * sizeof *results);
    free(results);
    if (is_carried && action->verb == ORR_DO_DUPLICATE)
        *selection = (OrrSubject){0};
    return ok;
}

void orr_action_do(OrrPendingAction *pending, OrrEditor *editor, OrrSubject *selection) {
    OrrAction action = pending->action;
    OrrSubject next = *selection;
    OrrError err;
    bool is_for_all = editor->others.count &&
                      orr_subject_equal(action.subject, (OrrSubject){.entity = editor->selected}) &&
                      (action.verb <= ORR_DO_REMOVE_SECTION || is_structural(action.verb));
    pending->action.verb = ORR_DO_NOTHING;
    if (action.verb == ORR_DO_CREATE || action.verb == ORR_DO_CREATE_INSIDE)
        editor->others.count = 0;
    if ((is_for_all ? perform_for_all : perform)(&action, editor, &next, &err))
        *selection = next;
    else
        orr_editor_show_error(editor, &err);
}

void orr_action_free(OrrPendingAction *pending) {
    orr_text_free(&pending->text);
    orr_text_free(&pending->field);
    orr_text_free(&pending->string);
}
