/* The latest lines of the engine's log, which go on to wherever they went before. */
#pragma once
#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"

enum { ORR_JOURNAL_LINES = 2000, ORR_JOURNAL_WIDTH = 2000 }; /* The width is in bytes. */

typedef struct OrrJournalLine {
    OrrText text;
    size_t columns, rows; /* For whoever shows it: how it was last wrapped. */
    OrrLogKind kind;
    bool is_typed; /* At the console. */
} OrrJournalLine;

typedef struct OrrJournal {
    OrrLog *source, onward;
    ORR_ARRAY(OrrJournalLine) ring;
    size_t added;       /* Since it was last cleared. */
    size_t error_count; /* Likewise. */
} OrrJournal;

/* It takes the place of `*source` until it is destroyed. */
OrrJournal *orr_journal_create(OrrLog *source);
void orr_journal_destroy(OrrJournal *journal);
void orr_journal_add_typed(OrrJournal *journal, const char *line);

static inline size_t orr_journal_count(const OrrJournal *journal) {
    return ORR_MIN(journal->added, ORR_JOURNAL_LINES);
}

/* 0 is the oldest. */
static inline OrrJournalLine *orr_journal_line(OrrJournal *journal, size_t index) {
    return &journal->ring
                .items[(journal->added - orr_journal_count(journal) + index) % ORR_JOURNAL_LINES];
}
