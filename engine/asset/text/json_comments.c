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
    char *key;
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

/* A member while the text is being read. */
typedef struct Visit {
    struct Visit *outer;
    json_t *value;
    const char *key;
    size_t index;
    const char *start, *end; /* Of its value. */
    size_t member;           /* Plus one, once it has been kept. */
} Visit;

typedef struct Reader {
    OrrJsonComments *comments;
    const char *at;
    size_t first_waiting; /* The comments from here on belong to whatever comes next. */
} Reader;

static bool is_container(const json_t *value) {
    return json_is_object(value) || json_is_array(value);
}

static size_t keep(OrrJsonComments *comments, Visit *visit) {
    if (!visit || visit->member)
        return visit ? visit->member : 0;
    Member member = {json_incref(visit->value), visit->key ? orr_strdup(visit->key) : NULL,
                     visit->index, keep(comments, visit->outer)};
    ORR_PUSH(comments->members, member);
    return visit->member = comments->members.count;
}

static void give_waiting(Reader *reader, Visit *visit, OrrCommentSide side) {
    for (; reader->first_waiting < reader->comments->list.count; reader->first_waiting++) {
        Comment *comment = &reader->comments->list.items[reader->first_waiting];
        comment->member = keep(reader->comments, visit);
        comment->side = side;
    }
}

/* An object that was on one line will be on several, and its comment is of most use at the top. */
static void give_trailing(Reader *reader, Visit *last) {
    bool will_spread = last->end && json_is_object(last->value) &&
                       !memchr(last->start, '\n', (size_t)(last->end - last->start));
    give_waiting(reader, last,
                 !last->end || will_spread ? ORR_COMMENT_OPENING : ORR_COMMENT_TRAILING);
}

/* Steps to the next key, value or bracket. `last` is the member that has just ended or opened, if a
 * comment on this line may be about it. */
static void read_gap(Reader *reader, Visit *last) {
    for (;;) {
        size_t blanks = strspn(reader->at, " \t\r\n,:");
        last = memchr(reader->at, '\n', blanks) ? NULL : last;
        reader->at += blanks;
        if (*reader->at != '/')
            return;
        const char *end = orr_json_comment_end(reader->at);
        Comment comment = {.given.text = orr_span_copy((OrrSpan){reader->at, end})};
        ORR_PUSH(reader->comments->list, comment);
        reader->at = end;
        if (last && strchr("\r\n,]}/", end[strspn(end, " \t")]))
            give_trailing(reader, last);
    }
}

static void read_value(Reader *reader, Visit *visit);

/* Jansson keeps members in the order of the text. */
static void read_members(Reader *reader, Visit *outer) {
    void *member = json_object_iter(outer->value);
    size_t count = json_object_size(outer->value) + json_array_size(outer->value);
    reader->at++;
    read_gap(reader, outer);
    for (size_t i = 0; i < count; i++) {
        Visit visit = {outer, json_array_get(outer->value, i), .index = i};
        if (member) {
            visit =
                (Visit){outer, json_object_iter_value(member), .key = json_object_iter_key(member)};
            member = json_object_iter_next(outer->value, member);
            reader->at = orr_json_string_end(reader->at);
            read_gap(reader, NULL);
        }
        read_value(reader, &visit);
    }
    give_waiting(reader, outer, ORR_COMMENT_CLOSING);
    reader->at++;
}

static void read_value(Reader *reader, Visit *visit) {
    give_waiting(reader, visit, ORR_COMMENT_ABOVE);
    visit->start = reader->at;
    if (*reader->at == '{' || *reader->at == '[')
        read_members(reader, visit);
    else if (*reader->at == '"')
        reader->at = orr_json_string_end(reader->at);
    else
        reader->at += strcspn(reader->at, " \t\r\n,]}/");
    visit->end = reader->at;
    read_gap(reader, visit);
}

OrrJsonComments *orr_json_comments_read(const char *text, json_t *root) {
    Reader reader = {orr_alloc(1, sizeof *reader.comments), .at = text};
    read_gap(&reader, NULL);
    read_value(&reader, &(Visit){.value = root});
    give_waiting(&reader, NULL, ORR_COMMENT_ABOVE);
    return reader.comments;
}

void orr_json_comments_free(OrrJsonComments *comments) {
    if (!comments)
        return;
    for (size_t i = 0; i < comments->members.count; i++) {
        json_decref(comments->members.items[i].value);
        free(comments->members.items[i].key);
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
    const char *key;
    json_t *item;
    size_t i;
    if (!is_container(value))
        return;
    *orr_map_at(&comments->spots, (uintptr_t)value) = hash_of(spot);
    *orr_map_at(&comments->holders, (uintptr_t)value) = (uintptr_t)spot.container;
    json_object_foreach(value, key, item) {
        note_spots(comments, (OrrJsonSpot){value, .key = key}, item);
    }
    json_array_foreach(value, i, item) {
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
