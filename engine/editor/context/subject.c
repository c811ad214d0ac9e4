#include "editor/context/subject.h"
#include "world/hierarchy.h"

const OrrTemplateOutline *orr_template_of(OrrEngine *engine, OrrSubject subject) {
    size_t count;
    const OrrTemplateOutline *templates = orr_edits_templates(engine, &count);
    return subject.template && subject.template <= count ? &templates[subject.template - 1] : NULL;
}

bool orr_subject_exists(OrrEngine *engine, OrrSubject subject) {
    if (!subject.template)
        return orr_entity_is_none(subject.entity) ||
               orr_entity_is_alive(engine->simulation->world, subject.entity);
    const OrrTemplateOutline *outline = orr_template_of(engine, subject);
    return outline && (!subject.part || subject.part < outline->part_count);
}

OrrSubject orr_subject_parent(OrrEngine *engine, OrrSubject subject) {
    if (subject.template)
        subject.part = orr_template_of(engine, subject)->parts[subject.part].parent;
    else
        subject.entity = orr_entity_parent(engine->simulation->world, subject.entity);
    return subject;
}
