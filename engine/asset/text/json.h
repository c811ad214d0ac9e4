/* JSON as people write it, with comments and trailing commas, and with the line of each part. */
#pragma once
#include "core/error.h"
#include "core/map.h"

#include <jansson.h>

/* Jansson's loops, with their variables declared for the loop alone. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define ORR_JSON_LOCAL(type, name)                                                                 \
    for (__typeof__(type) name, *name##_scope = &name; name##_scope; name##_scope = NULL)
/* NOLINTEND(bugprone-macro-parentheses) */
#define ORR_JSON_EACH_MEMBER(object, key, value)                                                   \
    ORR_JSON_LOCAL(const char *, key)                                                              \
    ORR_JSON_LOCAL(json_t *, value) json_object_foreach(object, key, value)
#define ORR_JSON_EACH_ITEM(array, index, value)                                                    \
    ORR_JSON_LOCAL(size_t, index)                                                                  \
    ORR_JSON_LOCAL(json_t *, value) json_array_foreach(array, index, value)

/* Zeroed, it holds nothing. */
typedef struct OrrJson {
    json_t *root; /* An empty object if the text is blank. */
    OrrMap lines; /* By the address of an object, or of a key as jansson holds it. */
    bool has_comments;
} OrrJson;

/* The error starts with `name` and the line. A key that an object has twice is an error. */
bool orr_json_parse(const char *name, const char *text, size_t length, OrrJson *out, OrrError *err);
/* Blanks out comments and trailing commas. The error is as above. */
bool orr_json_make_strict(const char *name, char *text, OrrError *err);
void orr_json_free(OrrJson *json);

/* What follows the string or the comment that starts at `at`; NULL for a comment with no end. */
const char *orr_json_string_end(const char *at);
const char *orr_json_comment_end(const char *at);

/* Of an object or a key within it; 1 for anything else. */
int orr_json_line(const OrrJson *json, const void *object_or_key);
/* The object's own copy of a key, which has a line; or NULL. */
const char *orr_json_key(json_t *object, const char *key);
/* The object, or the list, under a key, which is added, or replaces a null, if need be. */
json_t *orr_json_object_at(json_t *object, const char *key);
json_t *orr_json_list_at(json_t *object, const char *key);
/* Puts an object under the key; or if one is there, puts its members into that. */
void orr_json_add_merging(json_t *object, const char *key, json_t *value);
/* Takes the key away if it holds an empty object or list. */
void orr_json_drop_if_empty(json_t *object, const char *key);
/* An integer if it is whole, and NULL if it is not finite. */
json_t *orr_json_of_number(double number);
/* "a list", "a string", and so on. */
const char *orr_json_kind(const json_t *value);
uint64_t orr_json_hash(uint64_t hash, json_t *value);
