#include "editor/context/log_buffer.h"

#include <stdlib.h>
#include <string.h>

static OrrJournalLine *add_line(OrrJournal *journal, const char *text, size_t length) {
    size_t place = journal->added++ % ORR_JOURNAL_LINES;
    if (place == journal->ring.count)
        ORR_PUSH(journal->ring, (OrrJournalLine){0});
    OrrJournalLine *line = &journal->ring.items[place];
    *line = (OrrJournalLine){.text = line->text};
    const char *at = text;
    while (at < text + ORR_MIN(length, ORR_JOURNAL_WIDTH))
        orr_utf8_next(&at, text + length);
    orr_text_clear(&line->text);
    orr_text_add(&line->text, text, (size_t)(at - text));
    for (char *tab = line->text.data; tab && (tab = strchr(tab, '\t'));)
        *tab = ' ';
    return line;
}

static void write_message(void *user, OrrLogKind kind, const char *message) {
    OrrJournal *journal = user;
    orr_log_bytes(&journal->onward, kind, message, strlen(message));
    journal->error_count += kind == ORR_LOG_ERROR;
    do {
        size_t length = strcspn(message, "\n");
        add_line(journal, message, length)->kind = kind;
        message += length;
    } while (*message++);
}

OrrJournal *orr_journal_create(OrrLog *source) {
    OrrJournal *journal = orr_alloc(1, sizeof *journal);
    *journal = (OrrJournal){.source = source, .onward = *source};
    *source = (OrrLog){write_message, journal};
    return journal;
}

void orr_journal_destroy(OrrJournal *journal) {
    *journal->source = journal->onward;
    for (size_t i = 0; i < journal->ring.count; i++)
        orr_text_free(&journal->ring.items[i].text);
    free(journal->ring.items);
    free(journal);
}

void orr_journal_add_typed(OrrJournal *journal, const char *line) {
    add_line(journal, line, strlen(line))->is_typed = true;
}
