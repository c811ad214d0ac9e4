/* An update of one ghost, and how it is packed. */
#pragma once
#include "net/replication/schema.h"
#include "net/transport/wire.h"

enum {
    ORR_LONGEST_FIELD_STRING = 2048,
    ORR_MAX_GHOSTS = 2 * ORR_MAX_ENTITIES,
    ORR_MAX_QUANTISATION = 30,
};

/* Whether two values of a field would arrive as the same. A length's step is halved `quantisation`
 * times. */
bool orr_values_pack_alike(const OrrField *field, const OrrValue *a, const OrrValue *b,
                           int quantisation);

typedef enum OrrUpdateKind { ORR_UPDATE_CHANGE, ORR_UPDATE_CREATE, ORR_UPDATE_KILL } OrrUpdateKind;

/* Ghost 0 is the settings. Entities and assets are given by their numbers. */
typedef struct OrrUpdate {
    uint32_t ghost;
    OrrUpdateKind kind;
    OrrEntity handle; /* On the server. Only with ORR_UPDATE_CREATE. */
    uint32_t waited;  /* Ticks since it changed. */
    int quantisation;
    unsigned basics;     /* A bit for each group before ORR_FIRST_FIELD_GROUP that it has. */
    OrrIndexList groups; /* The others, in order. */
    uint32_t parent;
    OrrIndexList components; /* In order. */
    char name[ORR_MAX_NAME + 1];
    OrrValue *values; /* One for each of the schema's fields. */
} OrrUpdate;

void orr_update_init(OrrUpdate *update, const OrrSchema *schema);
void orr_update_free(OrrUpdate *update);

static inline bool orr_update_has(const OrrUpdate *update, int basic_group) {
    return update->basics >> basic_group & 1;
}

/* Whether it has any group of the component. */
bool orr_update_has_fields(const OrrUpdate *update, const OrrSchema *schema, OrrComponentId id);
/* Gives it the Transform and every group of `components`, with their defaults where it had none. */
void orr_update_complete(OrrUpdate *update, const OrrSchema *schema,
                         const OrrIndexList *components);

/* Of a list that is in order. */
bool orr_index_list_has(const OrrIndexList *list, uint32_t index);

/* `previous` is the ghost of the update before. What is read has been checked against its fields,
 * and a string in it is followed by no NUL. */
void orr_wire_update(OrrWire *wire, const OrrSchema *schema, uint32_t previous, OrrUpdate *update);
