/* What is replicated, as worked out from the components' declarations. */
#pragma once
#include "core/memory.h"
#include "world/world.h"

/* A *slot* is the least that is sent when something changes: a field, or a run of the fields of a
 * companion that scripts never see. The first three are the Transform's. */
enum {
    ORR_SLOT_POSITION,
    ORR_SLOT_ROTATION,
    ORR_SLOT_SCALE,
    ORR_MAX_FIELD_SLOTS = 125,
    ORR_SLOT_PARENT = ORR_MAX_FIELD_SLOTS,
    ORR_SLOT_NAME,
    ORR_SLOT_COMPONENTS,
};

__extension__ typedef unsigned __int128 OrrSlots; /* A bit for each. */

static inline OrrSlots orr_slot(int slot) {
    return (OrrSlots)1 << slot;
}

#define ORR_TRANSFORM_SLOTS (orr_slot(ORR_SLOT_SCALE + 1) - 1)
#define ORR_FIELD_SLOTS (orr_slot(ORR_MAX_FIELD_SLOTS) - 1)

/* Takes the lowest out of a set that is not empty. */
static inline int orr_slots_take(OrrSlots *slots) {
    uint64_t low = (uint64_t)*slots;
    int slot = low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(*slots >> 64));
    *slots &= *slots - 1;
    return slot;
}

typedef struct OrrSchemaField {
    const OrrField *field;
    OrrValue fallback;
} OrrSchemaField;

typedef struct OrrSchemaSlot {
    OrrComponentId component;
    uint32_t first, count; /* Among the fields. */
} OrrSchemaSlot;

typedef struct OrrSchema {
    ORR_ARRAY(OrrSchemaField) fields;
    OrrSchemaSlot slots[ORR_MAX_FIELD_SLOTS];
    int slot_count;
    OrrSlots of_component[ORR_MAX_COMPONENTS];
    OrrSlots with_entities, with_assets;
    uint32_t settings, referring; /* A bit for each component that is one, or names an entity. */
    uint64_t hash;                /* Two ends whose hashes agree understand each other. */
} OrrSchema;

bool orr_schema_init(OrrSchema *schema, OrrWorld *world, OrrError *err);
void orr_schema_free(OrrSchema *schema);
OrrSlots orr_schema_slots_of(const OrrSchema *schema, uint32_t components);
void orr_schema_fill_defaults(const OrrSchema *schema, OrrSlots slots, OrrValue *values);
