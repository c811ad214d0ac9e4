/* The modules of api/, and what declarations share, there and in features. */
#pragma once
#include "api/api.h"
#include "reflect/field.h"
#include "scene/components/components.h"
#include "scene/query/query.h"
#include "script/calls.h"

extern const OrrModule orr_create_module, orr_transform_module, orr_hierarchy_module,
    orr_material_module, orr_scripts_module, orr_time_module, orr_general_module, orr_values_module;
extern const OrrModule orr_network_module;
extern const OrrModule orr_input_module, orr_overlay_module, orr_random_module, orr_data_module;

extern const OrrFunction orr_api_create_mesh, orr_api_create_points, orr_api_create_line,
    orr_api_update_mesh, orr_api_create_view_texture, orr_api_set_effect_uniform,
    orr_api_create_model, orr_api_set_variant, orr_api_get_variants, orr_api_spawn,
    orr_api_create_texture, orr_api_set_texture_mapping, orr_api_set_uniform, orr_api_help;
extern const OrrObjectType orr_mesh_data_type, orr_points_data_type, orr_line_data_type,
    orr_mesh_change_type, orr_vec3_type, orr_color_type, orr_texture_type, orr_texture_mapping_type;

/* The head of a binding's body, which needs only some of its parameters. */
#define ORR_BINDING(name)                                                                          \
    static bool name(ORR_UNUSED OrrCall *call, ORR_UNUSED const OrrValue *args,                    \
                     ORR_UNUSED OrrError *err)

#define ORR_LIST_OF(Type, ...)                                                                     \
    (const Type *const[]) {                                                                        \
        __VA_ARGS__, NULL                                                                          \
    }

#define ORR_ENTITY_PARAM(text) ORR_FIELD("entity", ENTITY, text)
#define ORR_NAME_PARAM                                                                             \
    ORR_FIELD("name", STRING, "For Find. It holds no `/`.", .flags = ORR_FIELD_OPTIONAL)
#define ORR_NEW_ENTITY ORR_FIELD("entity", ENTITY, "The new entity.")

#define ORR_OPTIONS_PARAM(param_name, record_type, text)                                           \
    ORR_FIELD(param_name, RECORD, text, .object = &(record_type), .flags = ORR_FIELD_OPTIONAL)

/* A field of a record that may have been left out. With no default either, it is zeroed. */
static inline const OrrValue *orr_record_part(const OrrValue *record, const OrrField *fields,
                                              int part) {
    static const OrrValue absent = {0};
    return record->type                 ? &record->list.items[part]
           : fields[part].default_value ? fields[part].default_value
                                        : &absent;
}

static inline OrrApi *orr_api(const OrrCall *call) {
    return call->user;
}

/* Call it before asking anything of the world's meshes. */
static inline void orr_api_derive(const OrrCall *call) {
    orr_api(call)->derive(orr_api(call)->systems, call->world);
}

/* Makes an entity that draws a mesh with the default material, as the call's result. */
bool orr_api_create_shape(OrrCall *call, OrrAssetId mesh, const OrrValue *name, OrrError *err);

static inline bool orr_api_has_time(void *call) {
    OrrError unused;
    return orr_call_check_time(call, &unused);
}

/* Ends a query once the script is over its time; orr_call_check_time then gives the error. */
static inline OrrTimeCheck orr_api_time_check(OrrCall *call) {
    return (OrrTimeCheck){orr_api_has_time, call};
}
