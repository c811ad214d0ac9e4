/* The last received state of one ghost, or of the settings. A client's script may change the entity
 * itself, and this is what it goes back to. */
#pragma once
#include "net/replication/update.h"

typedef struct OrrReceivedField {
    uint32_t place; /* Among the schema's fields. */
    OrrComponentId component;
    OrrValue value; /* As in an update. It owns a string. */
    double time;    /* The scene's. */
} OrrReceivedField;

/* Zeroed is empty. A field that is not listed has its default. */
typedef struct OrrReceivedState {
    OrrReceivedField *fields;
    uint32_t count;
    OrrIndexList components; /* In order. */
    OrrEntity parent;
    char *name; /* NULL if it has none. */
    double created_at;
} OrrReceivedState;

/* Takes all but the parent. `time` is the scene's. */
void orr_received_take(OrrReceivedState *state, const OrrSchema *schema, const OrrUpdate *update,
                       double time);
/* Gives the update the Transform and every group of `components`, with their values. */
void orr_received_recall(const OrrReceivedState *state, const OrrSchema *schema,
                         const OrrIndexList *components, OrrUpdate *update);
/* When the server last sent any of the component. */
double orr_received_time(const OrrReceivedState *state, OrrComponentId id);
void orr_received_free(OrrReceivedState *state);
