/* The comments of a JSON text, kept with the members that they stand beside while the value is
 * edited, so that a writer can put them back. None is ever dropped: one whose member is gone moves
 * to the end of the list or object that held it. */
#pragma once
#include "core/base.h"

#include <jansson.h>

/* A member of an object, by its key, or an item of a list, by its index. With no container, index 0
 * is the whole value, and 1 is the end of the text. */
typedef struct OrrJsonSpot {
    const json_t *container;
    const char *key;
    size_t index;
} OrrJsonSpot;

typedef enum OrrCommentSide {
    ORR_COMMENT_ABOVE,
    ORR_COMMENT_TRAILING, /* On the line where the member ends. */
    ORR_COMMENT_OPENING,  /* On the line of its opening bracket. */
    ORR_COMMENT_CLOSING,  /* Above its closing bracket. */
} OrrCommentSide;

typedef struct OrrJsonComment {
    char *text; /* With its delimiters. */
    const struct OrrJsonComment *next;
} OrrJsonComment;

/* NULL stands for none, in every function here. */
typedef struct OrrJsonComments OrrJsonComments;

/* `root` is what orr_json_parse made of the text, or a deep copy of that. Edit it in place. */
OrrJsonComments *orr_json_comments_read(const char *text, json_t *root);
void orr_json_comments_free(OrrJsonComments *comments);

/* Finds each comment's spot in `root` as it is now. Call it before the two below. */
void orr_json_comments_place(OrrJsonComments *comments, json_t *root);
const OrrJsonComment *orr_json_comments_at(const OrrJsonComments *comments, OrrJsonSpot spot,
                                           OrrCommentSide side);
bool orr_json_comments_within(const OrrJsonComments *comments, const json_t *container);
