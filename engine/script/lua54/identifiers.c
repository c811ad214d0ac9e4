#include "script/lua54/identifiers.h"

#include <stdio.h>
#include <string.h>

OrrIdentifiers orr_identifiers_of(const char *source) {
    return (OrrIdentifiers){.lexer = {source, source + strlen(source), 1}};
}

bool orr_identifiers_next(OrrIdentifiers *words) {
    memcpy(words->previous, words->word, sizeof words->word);
    words->is_member = false;
    for (OrrToken token; (token = orr_lexer_next(&words->lexer)).kind;) {
        words->is_keyword = token.kind == ORR_TOKEN_KEYWORD;
        if (words->is_keyword || token.kind == ORR_TOKEN_NAME) {
            snprintf(words->word, sizeof words->word, "%.*s", (int)token.length, token.text);
            return true;
        }
        words->is_member = orr_token_is(&token, ". :");
        if (!words->is_member)
            words->previous[0] = '\0';
    }
    return false;
}

int orr_identifiers_count(const char *source, const char *word) {
    int count = 0;
    for (OrrIdentifiers words = orr_identifiers_of(source); orr_identifiers_next(&words);)
        count += !words.is_member && strcmp(words.word, word) == 0;
    return count;
}
