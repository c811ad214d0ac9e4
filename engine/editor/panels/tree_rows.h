/* The tree as a flat list of the rows that are not folded away. It is made again only when what it
 * shows may have changed, in time proportional to its length and with no recursion. */
#pragma once
#include "core/map.h"
#include "editor/context/subject.h"

typedef enum OrrRowKind {
    ORR_ROW_SUBJECT,
    ORR_ROW_SECTION, /* A component or a script. */
    ORR_ROW_FIELD,
    ORR_ROW_HEADING, /* Above the templates. */
} OrrRowKind;

typedef struct OrrTreeRow {
    OrrSubject subject; /* An entity may have died since. */
    uint32_t section,
        field; /* Places in the subject's inspector model, which may have changed since. */
    uint32_t depth : 28, kind : 3, has_children : 1;
} OrrTreeRow;

typedef enum OrrFold { ORR_FOLD_CHILDREN = 1, ORR_FOLD_SECTIONS = 2 } OrrFold;

/* Zeroed is ready. */
typedef struct OrrTreeRows {
    ORR_ARRAY(OrrTreeRow) rows;
    size_t match_count; /* Of a search. */
    OrrMap unfolded;    /* By subject, its OrrFold bits; and by section, whether it is open. */
    bool is_stale;      /* Set it to have the list made again. */

    uint64_t world_stamp, query_stamp;
    int64_t frame;
    bool has_details; /* It shows names or components, whose changes the world does not count. */
    double made_at, cost; /* Seconds. */
} OrrTreeRows;

/* With a query, the rows are the matches by name, component or script, with no nesting. */
void orr_tree_rows_update(OrrTreeRows *tree, OrrEngine *engine, const char *query);
void orr_tree_rows_free(OrrTreeRows *tree);

bool orr_tree_is_unfolded(const OrrTreeRows *tree, OrrSubject subject, OrrFold fold);
void orr_tree_unfold(OrrTreeRows *tree, OrrSubject subject, OrrFold fold, bool is_unfolded);
void orr_tree_unfold_above(OrrTreeRows *tree, OrrEngine *engine, OrrSubject subject);
bool orr_tree_is_section_open(const OrrTreeRows *tree, OrrSubject subject, const char *section);
void orr_tree_toggle_section(OrrTreeRows *tree, OrrSubject subject, const char *section);
/* The subject's row, or the number of rows. */
size_t orr_tree_find(const OrrTreeRows *tree, OrrSubject subject);
