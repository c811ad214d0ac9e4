/* What is replicated, as worked out from the components' declarations. */
#pragma once
#include "scene/prediction.h"
#include "world/components.h"

/* A *group* is the least that is sent when something changes: a field, or a run of the fields of an
 * auxiliary component that scripts never see. The first three are the Transform's, and are numbered
 * as its fields and as OrrEntityParts are. The next three have no fields. */
enum {
    ORR_GROUP_POSITION,
    ORR_GROUP_ROTATION,
    ORR_GROUP_SCALE,
    ORR_GROUP_PARENT,
    ORR_GROUP_NAME,
    ORR_GROUP_COMPONENTS,
    ORR_FIRST_FIELD_GROUP,
    ORR_MASKED_GROUPS = 125,
};

/* A bit for each of the first groups. The last three stand for the rest: for all of them, for those
 * that name an entity or an asset, and for those that the change tracker knows to have changed. */
__extension__ typedef unsigned __int128 OrrDirtyMask;

#define ORR_DIRTY(group) ((OrrDirtyMask)1 << (group))
#define ORR_DIRTY_OTHERS ORR_DIRTY(ORR_MASKED_GROUPS)
#define ORR_DIRTY_OTHER_REFERENCES ORR_DIRTY(ORR_MASKED_GROUPS + 1)
#define ORR_DIRTY_OTHER_CHANGES ORR_DIRTY(ORR_MASKED_GROUPS + 2)

typedef struct OrrSchemaField {
    const OrrField *field;
    OrrValue fallback;
} OrrSchemaField;

typedef struct OrrSchemaGroup {
    OrrComponentId component;
    uint32_t first, count; /* Among the fields. */
    OrrDirtyMask mask;     /* The bits that may stand for it. */
} OrrSchemaGroup;

typedef struct OrrSchemaComponent {
    uint32_t first_group, end_group;
    OrrDirtyMask mask; /* Of those. */
    bool is_settings, is_predicted;
} OrrSchemaComponent;

typedef struct OrrSchemaPredictor {
    const OrrPredictor *predictor;
    OrrComponentId subject, fields_of;
    size_t server_offset, client_offset; /* Of its OrrPredictorState, among an entity's. */
} OrrSchemaPredictor;

typedef struct OrrPredictorState {
    bool is_active;
    bool has_fields; /* On the server: it last predicted ORR_PART_FIELDS. */
    _Alignas(8) uint8_t own[];
} OrrPredictorState;

typedef struct OrrSchema {
    ORR_ARRAY(OrrSchemaField) fields;
    ORR_ARRAY(OrrSchemaGroup) groups;
    ORR_ARRAY(OrrSchemaComponent) components; /* By id. */
    ORR_ARRAY(OrrSchemaPredictor) predictors;
    size_t server_state_size, client_state_size; /* Of all predictors together. */
    OrrDirtyMask with_entities, with_assets;
    uint64_t naming_entities; /* As orr_component_bit gives them. */
    uint64_t hash;            /* Two ends whose hashes agree understand each other. */
} OrrSchema;

#define ORR_EACH_GROUP(group, schema, id)                                                          \
    for (uint32_t group = (schema)->components.items[id].first_group;                              \
         (group) < (schema)->components.items[id].end_group; (group)++)
#define ORR_EACH_GROUP_FIELD(place, schema, group)                                                 \
    for (uint32_t place = (schema)->groups.items[group].first;                                     \
         (place) < (schema)->groups.items[group].first + (schema)->groups.items[group].count;      \
         (place)++)

void orr_schema_init(OrrSchema *schema, OrrWorld *world);
void orr_schema_free(OrrSchema *schema);
/* Of a live entity. If it lacks the component, that has its defaults. */
OrrValue orr_schema_read(const OrrSchema *schema, OrrWorld *world, OrrEntity entity, uint32_t group,
                         uint32_t place);
