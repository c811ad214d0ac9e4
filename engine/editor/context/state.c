#include "editor/context/state.h"
#include "platform/clock.h"
#include "world/hierarchy.h"

#define ERROR_SECONDS 8

void orr_editor_show_error(OrrEditor *editor, const OrrError *err) {
    orr_log(&editor->engine->simulation->log, ORR_LOG_ERROR, "%s", err->message);
    editor->error = *err;
    editor->error_until = orr_clock_now() + ERROR_SECONDS;
}

bool orr_editor_is_selected(const OrrEditor *editor, OrrEntity entity) {
    for (size_t i = 0; i < editor->others.count; i++)
        if (orr_entity_equal(editor->others.items[i], entity))
            return true;
    return entity.index && orr_entity_equal(editor->selected, entity);
}

void orr_editor_toggle(OrrEditor *editor, OrrEntity entity) {
    bool was_selected = orr_editor_is_selected(editor, entity);
    if (editor->selected.index && !editor->part.template)
        ORR_PUSH(editor->others, editor->selected);
    size_t kept = 0;
    for (size_t i = 0; i < editor->others.count; i++)
        if (!orr_entity_equal(editor->others.items[i], entity))
            editor->others.items[kept++] = editor->others.items[i];
    editor->selected = !was_selected ? entity : kept ? editor->others.items[--kept] : ORR_ROOT;
    editor->others.count = kept;
}

bool orr_editor_is_carried(const OrrEditor *editor, OrrEntity entity) {
    const OrrWorld *world = editor->engine->simulation->world;
    while (editor->others.count && orr_entity_is_alive(world, entity))
        if (orr_editor_is_selected(editor, entity = orr_entity_parent(world, entity)))
            return true;
    return false;
}
