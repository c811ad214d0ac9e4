/* What the server last said of one ghost, or of the settings. A client's script may change the
 * entity itself, and this is what it goes back to. */
#pragma once
#include "net/replication/update.h"

typedef struct OrrToldField {
    uint32_t place; /* Among the schema's fields. */
    OrrComponentId component;
    OrrValue value; /* As in an update. It owns a string. */
} OrrToldField;

/* Zeroed is empty. A field that is not listed has its default. */
typedef struct OrrTold {
    OrrToldField *fields;
    uint32_t count, components;
    OrrEntity parent;
    char *name;         /* NULL if it has none. */
    double animated_at; /* The scene's time, when its Animation was as told. */
} OrrTold;

/* Takes all but the parent. `time` is the scene's. */
void orr_told_take(OrrTold *told, const OrrSchema *schema, const OrrUpdate *update, double time);
/* Gives the update the slots of these components, with their values. */
void orr_told_recall(const OrrTold *told, const OrrSchema *schema, uint32_t components,
                     OrrUpdate *update);
void orr_told_free(OrrTold *told);
