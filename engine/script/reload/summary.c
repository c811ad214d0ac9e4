#include "script/reload/summary.h"

#include <string.h>

enum { MOST_SHOWN = 4 };

/* NULL if the list is full. */
static struct OrrSummaryItem *find(struct OrrSummaryList *list, const char *name) {
    size_t length = orr_utf8_fit(name, sizeof list->items[0].name - 1);
    struct OrrSummaryItem *item = list->items;
    while (item < list->items + list->count &&
           (strncmp(item->name, name, length) != 0 || item->name[length]))
        item++;
    if (item == list->items + ORR_COUNT(list->items))
        return NULL;
    if (item == list->items + list->count)
        memcpy(list->items[list->count++].name, name, length);
    return item;
}

void orr_summary_note(OrrSummary *summary, OrrOutcome outcome, const char *name) {
    find(&summary->lists[outcome], name);
}

void orr_summary_count_entity(OrrSummary *summary, OrrOutcome outcome, const char *name) {
    struct OrrSummaryItem *item = find(&summary->lists[outcome], name);
    if (item)
        item->entities++;
}

static void write_list(const struct OrrSummaryList *list, OrrText *out) {
    size_t shown = list->count > MOST_SHOWN + 1 ? MOST_SHOWN : list->count;
    for (size_t i = 0; i < shown; i++) {
        orr_text_put(out, i ? ", " : " ");
        for (const char *at = list->items[i].name; *at; at++)
            orr_text_add(out, *at == '\n' ? " " : at, 1);
        if (list->items[i].entities > 1)
            orr_text_printf(out, " (%zu)", list->items[i].entities);
    }
    if (list->count == ORR_COUNT(list->items))
        orr_text_put(out, " and many more");
    else if (shown < list->count)
        orr_text_printf(out, " and %zu more", list->count - shown);
}

void orr_summary_write(const OrrSummary *summary, OrrText *out) {
    static const char *const verbs[] = {"changed", "added", "removed"};
    for (OrrOutcome outcome = 0; outcome < ORR_OUTCOME_COUNT; outcome++) {
        if (!summary->lists[outcome].count)
            continue;
        orr_text_printf(out, "%s%s", out->length ? "; " : "", verbs[outcome]);
        write_list(&summary->lists[outcome], out);
    }
}
