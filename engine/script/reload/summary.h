/* Private to script/. What a reload changed, added and removed, as one short line. */
#pragma once
#include "core/text.h"

typedef enum OrrOutcome { ORR_CHANGED, ORR_ADDED, ORR_REMOVED, ORR_OUTCOME_COUNT } OrrOutcome;

/* Zeroed is empty. */
typedef struct OrrSummary {
    struct OrrSummaryList {
        struct OrrSummaryItem {
            char name[48];
            size_t entities;
        } items[32];
        size_t count;
    } lists[ORR_OUTCOME_COUNT];
    int searches; /* For the names of tables, each of which goes through a whole definition. */
} OrrSummary;

void orr_summary_note(OrrSummary *summary, OrrOutcome outcome, const char *name);
void orr_summary_count_entity(OrrSummary *summary, OrrOutcome outcome, const char *name);
void orr_summary_write(const OrrSummary *summary, OrrText *out);
