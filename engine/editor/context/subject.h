/* What the panels ask about the thing that a row or an inspector model stands for. */
#pragma once
#include "edit/edits.h"

static inline bool orr_subject_equal(OrrSubject a, OrrSubject b) {
    return a.template == b.template &&
           (a.template ? a.part == b.part : orr_entity_equal(a.entity, b.entity));
}

/* Whether it is the scene's settings or a template's root, which have no place to be moved from. */
static inline bool orr_subject_is_root(OrrSubject subject) {
    return subject.template ? !subject.part : orr_entity_is_none(subject.entity);
}

/* NULL if there is no such template. */
const OrrTemplateOutline *orr_template_of(OrrEngine *engine, OrrSubject subject);
bool orr_subject_exists(OrrEngine *engine, OrrSubject subject);
/* The subject must exist, and be no root. */
OrrSubject orr_subject_parent(OrrEngine *engine, OrrSubject subject);
