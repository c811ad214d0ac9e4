/* The built-in components and settings. Each is declared in the file of its name, and a companion
 * beside the code that uses it. */
#pragma once
#include "scene/components/material.h"
#include "world/components.h"

/* Every world lists these first, in this order, so that their ids are constants. */
#define ORR_BUILTIN_COMPONENTS(X)                                                                  \
    X(TRANSFORM, transform)                                                                        \
    X(MESH, mesh)                                                                                  \
    X(MATERIAL, material)                                                                          \
    X(MATERIAL_LAYERS, material_layers)                                                            \
    X(MATERIAL_MAPPINGS, material_mappings)                                                        \
    X(MATERIAL_SHADER, material_shader)                                                            \
    X(MODEL_LINK, model_link)                                                                      \
    X(MORPH, morph)                                                                                \
    X(LIGHT, light)                                                                                \
    X(CAMERA, camera)                                                                              \
    X(NET, net)                                                                                    \
    X(ENVIRONMENT, environment)                                                                    \
    X(RENDER, render)                                                                              \
    X(CLIENT_SCRIPT, client_script)

#define ORR_COMPONENT_ID(ID, name) ORR_COMPONENT_##ID,
enum { ORR_BUILTIN_COMPONENTS(ORR_COMPONENT_ID) ORR_BUILTIN_COMPONENT_COUNT };
#undef ORR_COMPONENT_ID

#define ORR_COMPONENT_EXTERN(ID, name) extern const OrrComponentType orr_##name##_type;
ORR_BUILTIN_COMPONENTS(ORR_COMPONENT_EXTERN)
#undef ORR_COMPONENT_EXTERN

extern const OrrModule orr_components_module;

typedef enum OrrShadowFlags { ORR_SHADOW_CAST = 1, ORR_SHADOW_RECEIVE = 2 } OrrShadowFlags;

typedef struct OrrMesh {
    OrrAssetId source;
    uint32_t shadows; /* OrrShadowFlags */
    bool visible;
} OrrMesh;

typedef enum OrrLightType { ORR_LIGHT_DIRECTIONAL, ORR_LIGHT_POINT, ORR_LIGHT_SPOT } OrrLightType;

/* Units and falloff are those of KHR_lights_punctual. It shines along its entity's -Z. */
typedef struct OrrLight {
    uint32_t type; /* OrrLightType */
    float color[4];
    float intensity;
    float range;                    /* 0: no limit. */
    float inner_angle, outer_angle; /* Degrees from the axis. The inner may be the larger. */
    bool shadows;
} OrrLight;

typedef struct OrrCamera {
    float fov, near, far; /* `far` may be less than `near`; scene/view/view.h puts that right. */
    float height;         /* Above 0, the view is orthographic. */
} OrrCamera;

typedef enum OrrNetScope { ORR_SCOPE_DISTANCE, ORR_SCOPE_ALWAYS, ORR_SCOPE_NEVER } OrrNetScope;

typedef struct OrrNet {
    uint32_t scope; /* OrrNetScope */
    float priority;
} OrrNet;

typedef struct OrrEnvironment {
    OrrAssetId map; /* 0: none. */
    float intensity;
    float rotation; /* Degrees about +Y, turning the surroundings as it would turn an entity. */
    float ambient;  /* Radiance from every direction, beside the map's; `intensity` leaves it be. */
    float background[4];
    float fog_color[4];
    float fog_density; /* For each metre. 0: no fog. */
    bool skybox;
} OrrEnvironment;

typedef enum OrrToneMap { ORR_TONE_NEUTRAL, ORR_TONE_ACES, ORR_TONE_NONE } OrrToneMap;
typedef enum OrrEncoding { ORR_ENCODING_SRGB, ORR_ENCODING_GAMMA22 } OrrEncoding;

typedef struct OrrRenderSettings {
    uint32_t tone_map; /* OrrToneMap */
    uint32_t encoding; /* OrrEncoding */
    float exposure;    /* Multiplies light before tone mapping. */
    OrrEntity camera;  /* May be stale, or lack a Camera: ask scene/view/view.h. */
    float bloom;       /* The share of the light above white that spreads. */
    bool occlusion;
    float focus[3], focus_radius;
} OrrRenderSettings;

extern const OrrEnum orr_light_type_enum;
extern const OrrField *const orr_mesh_source_field;
