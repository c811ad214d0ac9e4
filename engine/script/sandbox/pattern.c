/* A backtracking matcher. What it could have done otherwise waits on a stack of choices. */
#include "script/sandbox/pattern.h"
#include "script/vm/guard.h"

#include <ctype.h>
#include <string.h>

typedef enum ChoiceKind { OPENED, CLOSED, OPTIONAL, GREEDY, LAZY } ChoiceKind;

typedef struct Choice {
    ChoiceKind kind;
    int capture;        /* CLOSED: which one. */
    const char *at;     /* In the subject. */
    const char *suffix; /* In the pattern: the `?`, `*`, `+` or `-`. */
    const char *other;  /* GREEDY: the least that `at` may be. LAZY: the item that repeats. */
} Choice;

typedef struct Search {
    OrrMatch *match;
    const char *at, *item; /* How far it has come in the subject and in the pattern. */
    Choice *choices;
    int choice_count;
} Search;

static inline bool is_in_class(int c, int letter) {
    bool is_in;
    switch (letter | ('a' - 'A')) {
    // clang-format off
    case 'a': is_in = isalpha(c); break;
    case 'c': is_in = iscntrl(c); break;
    case 'd': is_in = isdigit(c); break;
    case 'g': is_in = isgraph(c); break;
    case 'l': is_in = islower(c); break;
    case 'p': is_in = ispunct(c); break;
    case 's': is_in = isspace(c); break;
    case 'u': is_in = isupper(c); break;
    case 'w': is_in = isalnum(c); break;
    case 'x': is_in = isxdigit(c); break;
    case 'z': is_in = c == 0; break;
    default: return c == letter;
        // clang-format on
    }
    return is_in == (letter >= 'a');
}

/* From the `[` to just past the `]`. A set can be as long as the subject, hence the poll. */
static bool is_in_set(lua_State *L, int c, const char *set, const char *set_end) {
    bool is_negated = set[1] == '^';
    const uint8_t *at = (const uint8_t *)set + 1 + is_negated, *end = (const uint8_t *)set_end - 1;
    orr_guard_poll(L);
    while (at < end) {
        int width = at[0] == '%' ? 2 : at[1] == '-' && at + 2 < end ? 3 : 1;
        if (width == 2 ? is_in_class(c, at[1]) : at[0] <= c && c <= at[width - 1])
            return !is_negated;
        at += width;
    }
    return is_negated;
}

static const char *end_of_set(const OrrMatch *match, const char *set) {
    const char *at = set + 1 + (set[1] == '^');
    for (const char *first = at; at < match->pattern_end; at += *at == '%' ? 2 : 1)
        if (*at == ']' && at != first)
            return at + 1;
    luaL_error(match->L, "malformed pattern (missing ']')");
    return at;
}

static inline const char *end_of_item(const OrrMatch *match, const char *item) {
    if (*item == '[')
        return end_of_set(match, item);
    if (*item == '%' && item + 1 == match->pattern_end)
        luaL_error(match->L, "malformed pattern (ends with '%%')");
    return item + 1 + (*item == '%');
}

static inline bool accepts(const OrrMatch *match, const char *at, const char *item,
                           const char *item_end) {
    if (at == match->subject_end)
        return false;
    if (*item == '%')
        return is_in_class((uint8_t)*at, (uint8_t)item[1]);
    if (*item == '[')
        return is_in_set(match->L, (uint8_t)*at, item, item_end);
    return *item == '.' || *item == *at;
}

static inline void remember(Search *search, Choice choice) {
    if (search->choice_count == ORR_MAX_CHOICES)
        luaL_error(search->match->L, "pattern too complex");
    search->choices[search->choice_count++] = choice;
}

/* One character, class or set, and the suffix that repeats it. */
static inline bool match_single(Search *search) {
    const OrrMatch *match = search->match;
    const char *item = search->item, *suffix = end_of_item(match, item), *at = search->at;
    bool may_be_absent = *suffix == '*' || *suffix == '?' || *suffix == '-';
    search->item = suffix + (may_be_absent || *suffix == '+');
    if (!accepts(match, at, item, suffix))
        return may_be_absent;
    if (*suffix == '-') {
        remember(search, (Choice){.kind = LAZY, .at = at, .suffix = suffix, .other = item});
        return true;
    }
    search->at++;
    if (*suffix == '?') {
        remember(search, (Choice){.kind = OPTIONAL, .at = at, .suffix = suffix});
    } else if (*suffix == '*' || *suffix == '+') {
        const char *most = *item == '.' ? match->subject_end : at + 1;
        while (accepts(match, most, item, suffix))
            most++;
        search->at = most;
        remember(search, (Choice){GREEDY, 0, most, suffix, at + (*suffix == '+')});
    }
    return true;
}

static inline void open_capture(Search *search) {
    OrrMatch *match = search->match;
    bool is_position = search->item[1] == ')';
    if (match->capture_count == ORR_MAX_CAPTURES)
        luaL_error(match->L, "too many captures");
    match->captures[match->capture_count].start = search->at;
    match->captures[match->capture_count++].length =
        is_position ? ORR_CAPTURE_POSITION : ORR_CAPTURE_OPEN;
    search->item += 1 + is_position;
    remember(search, (Choice){.kind = OPENED});
}

static inline void close_capture(Search *search) {
    OrrMatch *match = search->match;
    for (int i = match->capture_count - 1; i >= 0; i--) {
        if (match->captures[i].length == ORR_CAPTURE_OPEN) {
            match->captures[i].length = search->at - match->captures[i].start;
            search->item++;
            remember(search, (Choice){.kind = CLOSED, .capture = i});
            return;
        }
    }
    luaL_error(match->L, "invalid pattern capture");
}

/* %bxy */
static inline bool match_balanced(Search *search) {
    const OrrMatch *match = search->match;
    if (match->pattern_end - search->item < 4)
        luaL_error(match->L, "malformed pattern (missing arguments to '%%b')");
    char opener = search->item[2], closer = search->item[3];
    search->item += 4;
    if (search->at == match->subject_end || *search->at++ != opener)
        return false;
    size_t depth = 1;
    for (; depth && search->at < match->subject_end; search->at++)
        depth = *search->at == closer ? depth - 1 : depth + (*search->at == opener);
    return depth == 0;
}

/* %f[set] */
static inline bool match_frontier(Search *search) {
    const OrrMatch *match = search->match;
    const char *set = search->item + 2, *at = search->at;
    if (*set != '[')
        luaL_error(match->L, "missing '[' after '%%f' in pattern");
    search->item = end_of_set(match, set);
    return !is_in_set(match->L, at == match->subject ? 0 : (uint8_t)at[-1], set, search->item) &&
           is_in_set(match->L, (uint8_t)*at, set, search->item);
}

/* %1 to %9 */
static inline bool match_again(Search *search) {
    const OrrMatch *match = search->match;
    int i = search->item[1] - '1';
    if (i < 0 || i >= match->capture_count || match->captures[i].length == ORR_CAPTURE_OPEN)
        return luaL_error(match->L, "invalid capture index %%%d", i + 1);
    ptrdiff_t length = match->captures[i].length;
    if (length == ORR_CAPTURE_POSITION || length > match->subject_end - search->at ||
        memcmp(match->captures[i].start, search->at, (size_t)length) != 0)
        return false;
    search->at += length;
    search->item += 2;
    return true;
}

static inline bool advance(Search *search) {
    const char *item = search->item;
    switch (*item) {
    case '(':
        open_capture(search);
        return true;
    case ')':
        close_capture(search);
        return true;
    case '$':
        if (item + 1 != search->match->pattern_end)
            break;
        search->item++;
        return search->at == search->match->subject_end;
    case '%':
        if (item[1] == 'b')
            return match_balanced(search);
        if (item[1] == 'f')
            return match_frontier(search);
        if (item[1] >= '0' && item[1] <= '9')
            return match_again(search);
        break;
    default:
        break;
    }
    return match_single(search);
}

/* Goes back to the latest choice that has another way left. */
static inline bool retreat(Search *search) {
    OrrMatch *match = search->match;
    for (; search->choice_count; search->choice_count--) {
        Choice *choice = &search->choices[search->choice_count - 1];
        if (choice->kind == OPENED) {
            match->capture_count--;
            continue;
        }
        if (choice->kind == CLOSED) {
            match->captures[choice->capture].length = ORR_CAPTURE_OPEN;
            continue;
        }
        if (choice->kind == OPTIONAL)
            search->choice_count--;
        else if (choice->kind == GREEDY && choice->at > choice->other)
            choice->at--;
        else if (choice->kind == LAZY && accepts(match, choice->at, choice->other, choice->suffix))
            choice->at++;
        else
            continue;
        search->at = choice->at;
        search->item = choice->suffix + 1;
        return true;
    }
    return false;
}

bool orr_pattern_search(OrrMatch *match, const char *from, bool is_anchored,
                        const char *previous_end) {
    Choice choices[ORR_MAX_CHOICES];
    Search search = {match, from, match->pattern, choices, 0};
    match->capture_count = 0;
    for (;;) {
        orr_guard_poll(match->L);
        bool fits = true;
        while (fits && search.item < match->pattern_end)
            fits = advance(&search);
        if (fits && search.at != previous_end) {
            match->start = from;
            match->end = search.at;
            return true;
        }
        if (!fits && retreat(&search))
            continue;
        if (is_anchored || from == match->subject_end)
            return false;
        search = (Search){match, ++from, match->pattern, choices, 0};
        match->capture_count = 0;
    }
}
