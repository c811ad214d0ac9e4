#include "asset/text/json_comments.h"
#include "asset/text/json.h"
#include "asset/text/span.h"
#include "core/hash.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

/* A member that has a comment, or that holds one that has. It keeps `value` alive, so that the
 * address never comes to mean another. */
typedef struct Member {
    json_t *value;
    const char *key;
    size_t index;
    size_t outer; /* The member whose value holds it, plus one; 0 for the root. */
} Member;

typedef struct Comment {
    OrrJsonComment given;
    size_t member; /* Plus one; 0 is the end of the text. */
    OrrCommentSide side;
} Comment;

struct OrrJsonComments {
    ORR_ARRAY(Member) members;
    ORR_ARRAY(Comment) list;
    OrrMap spots, holders; /* By a container's address: its spot's hash, and what holds it. */
    OrrMap firsts;         /* By a spot's hash and a side: a comment, plus one. */
    OrrMap within;
};

typedef struct Reader {
    OrrJsonComments *comments;
    const char *at;
    size_t first_waiting; /* The comments from here on belong to whatever comes next. */
} Reader;

static bool is_container(const json_t *value) {
    return json_is_object(value) || json_is_array(value);
}

static void give_waiting(Reader *reader, size_t member, OrrCommentSide side) {
    for (; reader->first_waiting < reader->comments->list.count; reader->first_waiting++) {
        Comment *comment = &reader->comments->list.items[reader->first_waiting];
        comment->member = member;
        comment->side = side;
    }
}

/* Steps to the next key, value or bracket. `last` is the member that has just ended or opened, if a
 * comment on this line may be about it, and `side` is where such a comment goes. */
static void read_gap(Reader *reader, size_t last, OrrCommentSide side) {
    for (;;) {
        size_t blanks = strspn(reader->at, " \t\r\n,:");
        last = memchr(reader->at, '\n', blanks) ? 0 : last;
        reader->at += blanks;
        if (*reader->at != '/')
            return;
        const char *end = orr_json_comment_end(reader->at);
        Comment comment = {.given.text = orr_span_copy((OrrSpan){reader->at, end})};
        ORR_PUSH(reader->comments->list, comment);
        reader->at = end;
        if (last && strchr("\r\n,]}/", end[strspn(end, " \t")]))
            give_waiting(reader, last, side);
    }
}

static void read_value(Reader *reader, Member member);

/* Jansson keeps members in the order of the text. */
static void read_members(Reader *reader, json_t *container, size_t outer) {
    reader->at++;
    read_gap(reader, outer, ORR_COMMENT_OPENING);
    ORR_JSON_EACH_MEMBER(container, key, item) {
        reader->at = orr_json_string_end(reader->at);
        read_gap(reader, 0, ORR_COMMENT_ABOVE);
        read_value(reader, (Member){item, key, .outer = outer});
    }
    ORR_JSON_EACH_ITEM(container, i, item) {
        read_value(reader, (Member){item, .index = i, .outer = outer});
    }
    give_waiting(reader, outer, ORR_COMMENT_CLOSING);
    reader->at++;
}

/* The member stays listed only if it, or one within it, is given a comment. */
static void read_value(Reader *reader, Member member) {
    OrrJsonComments *comments = reader->comments;
    const char *start = reader->at;
    size_t given = reader->first_waiting, own = comments->members.count + 1;
    ORR_PUSH(comments->members, member);
    give_waiting(reader, own, ORR_COMMENT_ABOVE);
    if (*start == '{' || *start == '[')
        read_members(reader, member.value, own);
    else if (*start == '"')
        reader->at = orr_json_string_end(start);
    else
        reader->at += strcspn(start, " \t\r\n,]}/");
    /* An object on one line will be on several, and its comment is of most use at the top. */
    bool will_spread =
        json_is_object(member.value) && !memchr(start, '\n', (size_t)(reader->at - start));
    read_gap(reader, own, will_spread ? ORR_COMMENT_OPENING : ORR_COMMENT_TRAILING);
    if (reader->first_waiting == given) {
        comments->members.count--;
    } else {
        json_incref(member.value);
        comments->members.items[own - 1].key = member.key ? orr_strdup(member.key) : NULL;
    }
}

OrrJsonComments *orr_json_comments_read(const char *text, json_t *root) {
    Reader reader = {orr_alloc(1, sizeof *reader.comments), .at = text};
    read_gap(&reader, 0, ORR_COMMENT_ABOVE);
    read_value(&reader, (Member){.value = root});
    give_waiting(&reader, 0, ORR_COMMENT_ABOVE);
    return reader.comments;
}

void orr_json_comments_free(OrrJsonComments *comments) {
    if (!comments)
        return;
    for (size_t i = 0; i < comments->members.count; i++) {
        json_decref(comments->members.items[i].value);
        free((void *)comments->members.items[i].key);
    }
    for (size_t i = 0; i < comments->list.count; i++)
        free(comments->list.items[i].given.text);
    free(comments->members.items);
    free(comments->list.items);
    orr_map_free(&comments->spots);
    orr_map_free(&comments->holders);
    orr_map_free(&comments->firsts);
    orr_map_free(&comments->within);
    free(comments);
}

/* Never 0. */
static uint64_t hash_of(OrrJsonSpot spot) {
    uint64_t hash = orr_hash_mix(0, (uintptr_t)spot.container);
    return (spot.key ? orr_hash_string(hash, spot.key) : orr_hash_mix(hash, spot.index)) | 1;
}

static void note_spots(OrrJsonComments *comments, OrrJsonSpot spot, json_t *value) {
    if (!is_container(value))
        return;
    *orr_map_at(&comments->spots, (uintptr_t)value) = hash_of(spot);
    *orr_map_at(&comments->holders, (uintptr_t)value) = (uintptr_t)spot.container;
    ORR_JSON_EACH_MEMBER(value, key, item) {
        note_spots(comments, (OrrJsonSpot){value, .key = key}, item);
    }
    ORR_JSON_EACH_ITEM(value, i, item) {
        note_spots(comments, (OrrJsonSpot){value, .index = i}, item);
    }
}

typedef struct Placement {
    uint64_t spot;
    OrrCommentSide side;
    uint64_t holder; /* The address of the innermost container that the comment is inside. */
} Placement;

/* A list or an object is followed wherever it has been moved; else its key is. */
static Placement find_placement(const OrrJsonComments *comments, const Comment *comment) {
    OrrCommentSide side = comment->side;
    for (size_t at = comment->member; at; side = ORR_COMMENT_CLOSING) {
        const Member *member = &comments->members.items[at - 1];
        bool is_inside = side == ORR_COMMENT_OPENING || side == ORR_COMMENT_CLOSING;
        uint64_t address = (uintptr_t)member->value, spot = orr_map_get(&comments->spots, address);
        if (spot)
            return (Placement){spot, side,
                               is_inside ? address : orr_map_get(&comments->holders, address)};
        json_t *holder = (at = member->outer) ? comments->members.items[at - 1].value : NULL;
        bool is_there =
            member->key ? json_object_get(holder, member->key) != NULL
                        : !is_container(member->value) && member->index < json_array_size(holder);
        if (is_there && orr_map_get(&comments->spots, (uintptr_t)holder))
            return (Placement){hash_of((OrrJsonSpot){holder, member->key, member->index}),
                               is_inside ? ORR_COMMENT_ABOVE : side, (uintptr_t)holder};
    }
    return (Placement){hash_of((OrrJsonSpot){.index = 1}), ORR_COMMENT_ABOVE, 0};
}

void orr_json_comments_place(OrrJsonComments *comments, json_t *root) {
    if (!comments)
        return;
    OrrMap *maps[] = {&comments->spots, &comments->holders, &comments->firsts, &comments->within};
    for (size_t i = 0; i < ORR_COUNT(maps); i++)
        orr_map_clear(maps[i]);
    note_spots(comments, (OrrJsonSpot){0}, root);
    for (size_t i = comments->list.count; i-- > 0;) {
        Comment *comment = &comments->list.items[i];
        Placement place = find_placement(comments, comment);
        uint64_t *first = orr_map_at(&comments->firsts, orr_hash_mix(place.spot, place.side));
        comment->given.next = *first ? &comments->list.items[*first - 1].given : NULL;
        *first = i + 1;
        for (uint64_t at = place.holder; at && !(*orr_map_at(&comments->within, at))++;)
            at = orr_map_get(&comments->holders, at);
    }
}

const OrrJsonComment *orr_json_comments_at(const OrrJsonComments *comments, OrrJsonSpot spot,
                                           OrrCommentSide side) {
    uint64_t first =
        comments ? orr_map_get(&comments->firsts, orr_hash_mix(hash_of(spot), side)) : 0;
    return first ? &comments->list.items[first - 1].given : NULL;
}

bool orr_json_comments_within(const OrrJsonComments *comments, const json_t *container) {
    return comments && orr_map_get(&comments->within, (uintptr_t)container);
}
