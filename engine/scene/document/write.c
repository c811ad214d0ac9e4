/* One member a line, in an order that depends on nothing but the contents, so that two saves differ
 * only where something was edited. */
#include "reflect/field.h"
#include "scene/document/document.h"

#include <stdlib.h>
#include <string.h>

/* What an object is, which decides the order of its members. */
typedef enum Shape { AS_GIVEN, NODE, SECTIONS, FIELDS, SCRIPTS, OVERRIDES } Shape;

typedef struct Context {
    const OrrWorld *world;
    Shape shape;
    const OrrComponentType *type; /* For FIELDS; NULL for a script's. */
} Context;

typedef struct Ranked {
    size_t rank; /* Those of one rank go by name. */
    const char *key;
    json_t *value;
    Context inner;
} Ranked;

static const struct {
    const char *key;
    Shape shape;
} node_keys[] = {{"$schema", AS_GIVEN},   {"format", AS_GIVEN},     {"name", AS_GIVEN},
                 {"extends", AS_GIVEN},   {"template", AS_GIVEN},   {"model", AS_GIVEN},
                 {"settings", SECTIONS},  {ORR_TWEAKS_KEY, FIELDS}, {"components", SECTIONS},
                 {"scripts", SCRIPTS},    {"entities", NODE},       {"children", NODE},
                 {"overrides", OVERRIDES}};

static void rank_section(const OrrWorld *world, Ranked *member, size_t place) {
    bool is_section = !orr_override_key_is_structural(member->key, member->value);
    member->inner.shape = FIELDS;
    member->rank = is_section ? 1 + ORR_MAX_COMPONENTS : 0;
    if (orr_ends_with(member->key, ".lua")) /* Scripts are attached in the order given. */
        member->rank += 1 + place;
    for (OrrComponentId id = 0; id < world->pool_count; id++) {
        if (strcmp(world->pools[id].type->name, member->key) == 0) {
            member->rank = 1 + id;
            member->inner.type = world->pools[id].type;
        }
    }
}

static void rank(const Context *context, Ranked *member, size_t place) {
    const OrrComponentType *type = context->type;
    const OrrField *field;
    member->inner = (Context){.world = context->world};
    member->rank = place;
    switch (context->shape) {
    case NODE:
        member->rank += ORR_COUNT(node_keys);
        for (size_t i = 0; i < ORR_COUNT(node_keys); i++) {
            if (strcmp(node_keys[i].key, member->key) == 0) {
                member->rank = i;
                member->inner.shape = node_keys[i].shape;
            }
        }
        break;
    case SECTIONS:
        rank_section(context->world, member, place);
        break;
    case FIELDS:
        field = type ? orr_field_find(type->fields, type->field_count, member->key) : NULL;
        member->rank = field ? (size_t)(field - type->fields) : SIZE_MAX;
        break;
    case SCRIPTS:
        member->inner.shape = FIELDS;
        break;
    case OVERRIDES:
        member->rank = 0;
        member->inner.shape = SECTIONS;
        break;
    case AS_GIVEN:
        break;
    }
}

static int compare_members(const void *a, const void *b) {
    const Ranked *x = a, *y = b;
    return x->rank != y->rank ? (x->rank > y->rank) - (x->rank < y->rank) : strcmp(x->key, y->key);
}

static void write_real(double number, OrrText *out) {
    size_t start = out->length;
    orr_text_number(out, number, false);
    orr_text_put(out, strpbrk(out->data + start, ".e") ? "" : ".0");
}

typedef struct Writer {
    const OrrJsonComments *comments;
    OrrText *out;
} Writer;

/* A `depth` below 0 keeps to one line, here and in what follows. */
static void start_line(const Writer *writer, int depth) {
    static const char blanks[] = "                ";
    if (depth >= 0)
        orr_text_add(writer->out, "\n", 1);
    for (int left = 2 * depth; left > 0; left -= (int)sizeof blanks - 1)
        orr_text_add(writer->out, blanks, ORR_MIN((size_t)left, sizeof blanks - 1));
}

static void write_comments(const Writer *writer, OrrJsonSpot spot, OrrCommentSide side, int depth) {
    for (const OrrJsonComment *comment = orr_json_comments_at(writer->comments, spot, side);
         comment; comment = comment->next) {
        if (side == ORR_COMMENT_CLOSING)
            start_line(writer, depth);
        else if (side != ORR_COMMENT_ABOVE)
            orr_text_put(writer->out, " ");
        orr_text_put(writer->out, comment->text);
        if (side == ORR_COMMENT_ABOVE)
            start_line(writer, depth);
    }
}

static void write_json(const Writer *writer, const Context *context, OrrJsonSpot spot,
                       json_t *value, int depth);

static void write_member(const Writer *writer, const Context *context, OrrJsonSpot spot,
                         json_t *value, bool is_last, int depth) {
    write_comments(writer, spot, ORR_COMMENT_ABOVE, depth);
    if (spot.key) {
        orr_text_quote(writer->out, spot.key);
        orr_text_put(writer->out, ": ");
    }
    write_json(writer, context, spot, value, depth);
    if (!is_last)
        orr_text_add(writer->out, ", ", depth < 0 ? 2 : 1);
    write_comments(writer, spot, ORR_COMMENT_TRAILING, depth);
}

static void write_members(const Writer *writer, const Context *context, json_t *object, int depth) {
    Ranked *members = orr_alloc(json_object_size(object) + 1, sizeof *members);
    size_t count = 0;
    ORR_JSON_EACH_MEMBER(object, key, value) {
        members[count] = (Ranked){.key = key, .value = value};
        rank(context, &members[count], count);
        count++;
    }
    qsort(members, count, sizeof *members, compare_members);
    for (size_t i = 0; i < count; i++) {
        start_line(writer, depth);
        write_member(writer, &members[i].inner, (OrrJsonSpot){object, .key = members[i].key},
                     members[i].value, i + 1 == count, depth);
    }
    free(members);
}

static void write_container(const Writer *writer, const Context *context, OrrJsonSpot spot,
                            json_t *value, int depth) {
    if (!json_object_size(value) && !json_is_object(json_array_get(value, 0)) &&
        !orr_json_comments_within(writer->comments, value))
        depth = -1;
    int inner = depth < 0 ? depth : depth + 1;
    orr_text_put(writer->out, json_is_object(value) ? "{" : "[");
    write_comments(writer, spot, ORR_COMMENT_OPENING, inner);
    if (json_is_object(value))
        write_members(writer, context, value, inner);
    ORR_JSON_EACH_ITEM(value, i, item) {
        start_line(writer, inner);
        write_member(writer, context, (OrrJsonSpot){value, .index = i}, item,
                     i + 1 == json_array_size(value), inner);
    }
    write_comments(writer, spot, ORR_COMMENT_CLOSING, inner);
    start_line(writer, depth);
    orr_text_put(writer->out, json_is_object(value) ? "}" : "]");
}

static void write_json(const Writer *writer, const Context *context, OrrJsonSpot spot,
                       json_t *value, int depth) {
    OrrText *out = writer->out;
    if (json_is_object(value) || json_is_array(value))
        write_container(writer, context, spot, value, depth);
    else if (json_is_string(value))
        orr_text_quote(out, json_string_value(value));
    else if (json_is_integer(value))
        orr_text_printf(out, "%lld", (long long)json_integer_value(value));
    else if (json_is_real(value))
        write_real(json_real_value(value), out);
    else
        orr_text_put(out, orr_json_kind(value));
}

void orr_document_write(const OrrWorld *world, json_t *root, OrrJsonComments *comments,
                        OrrText *out) {
    Writer writer = {comments, out};
    orr_json_comments_place(comments, root);
    write_member(&writer, &(Context){.world = world, .shape = NODE}, (OrrJsonSpot){0}, root, true,
                 0);
    start_line(&writer, 0);
    write_comments(&writer, (OrrJsonSpot){.index = 1}, ORR_COMMENT_ABOVE, 0);
}

void orr_document_write_value(json_t *value, OrrText *out) {
    write_json(&(Writer){.out = out}, &(Context){0}, (OrrJsonSpot){0}, value, -1);
}
