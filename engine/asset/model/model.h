/* A model in memory, whatever format it came from. A reader fills one, and nothing changes it
 * afterwards. It owns all that it points to. Every index in it is in range, or is ORR_MODEL_NONE
 * where that is allowed, and every number is finite. Names may be NULL. Colours are linear. */
#pragma once
#include "asset/image/image.h"
#include "asset/mesh/geometry.h"

#define ORR_MODEL_NONE UINT32_MAX

enum { ORR_MAX_MODEL_ENTITIES = 1000000 }; /* Nodes, primitives and instances, in one copy. */

typedef enum OrrModelSlot {
    ORR_MODEL_MAP_COLOR,
    ORR_MODEL_MAP_NORMAL,
    ORR_MODEL_MAP_METALLIC_ROUGHNESS,
    ORR_MODEL_MAP_ROUGHNESS,
    ORR_MODEL_MAP_METALLIC,
    ORR_MODEL_MAP_OCCLUSION,
    ORR_MODEL_MAP_EMISSIVE,
    ORR_MODEL_MAP_SPECULAR,
    ORR_MODEL_MAP_SPECULAR_COLOR,
    ORR_MODEL_MAP_CLEARCOAT,
    ORR_MODEL_MAP_CLEARCOAT_ROUGHNESS,
    ORR_MODEL_MAP_CLEARCOAT_NORMAL,
    ORR_MODEL_MAP_SHEEN_COLOR,
    ORR_MODEL_MAP_SHEEN_ROUGHNESS,
    ORR_MODEL_MAP_TRANSMISSION,
    ORR_MODEL_MAP_THICKNESS,
    ORR_MODEL_MAP_ANISOTROPY,
    ORR_MODEL_MAP_IRIDESCENCE,
    ORR_MODEL_MAP_IRIDESCENCE_THICKNESS,
    ORR_MODEL_MAP_COUNT,
} OrrModelSlot;

typedef enum OrrModelWrap { ORR_MODEL_REPEAT, ORR_MODEL_CLAMP, ORR_MODEL_MIRROR } OrrModelWrap;
typedef enum OrrModelAlpha { ORR_MODEL_OPAQUE, ORR_MODEL_MASK, ORR_MODEL_BLEND } OrrModelAlpha;

typedef struct OrrModelMap {
    uint32_t image;                      /* May be none. */
    uint32_t uv_set;                     /* 0 or 1. */
    float offset[2], scale[2], rotation; /* As in KHR_texture_transform, so in radians. */
    OrrModelWrap wrap[2];
    bool is_nearest_magnified, is_nearest_minified, is_nearest_level, lacks_mipmaps;
} OrrModelMap;

/* glTF's material, with its extensions. Start from orr_model_default_material(). */
typedef struct OrrModelMaterial {
    float color[4], emissive[3], emissive_strength;
    float metallic, roughness, normal_scale, occlusion_strength;
    float ior, specular, specular_color[3];
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    float sheen_color[3], sheen_roughness;
    float transmission, thickness, attenuation_color[3];
    float attenuation_distance;                        /* 0: nothing is absorbed. */
    float dispersion, anisotropy, anisotropy_rotation; /* The last is in radians. */
    float iridescence, iridescence_ior,
        iridescence_thickness[2]; /* The least and the most, in nm. */
    OrrModelAlpha alpha_mode;
    float alpha_cutoff;
    bool unlit, double_sided;
    OrrModelMap maps[ORR_MODEL_MAP_COUNT];
} OrrModelMaterial;

typedef struct OrrModelPrimitive {
    char *name;
    OrrGeometry geometry;        /* Finished. */
    uint32_t material;           /* None: the default. */
    uint32_t *variant_materials; /* NULL, or one for each of the model's variants. */
    bool is_unlit; /* Whatever the material says: lines or points that had no normals. */
} OrrModelPrimitive;

/* A run of the model's primitives, which may be empty. */
typedef struct OrrModelMesh {
    uint32_t first_primitive, primitive_count;
    uint32_t target_count; /* The most morph targets that one of them has. */
    char **target_names;   /* NULL, or one for each target. */
} OrrModelMesh;

typedef struct OrrModelTransform {
    float position[3], rotation[4], scale[3]; /* The rotation is a unit quaternion. */
} OrrModelTransform;

/* Start from orr_model_default_node(). */
typedef struct OrrModelNode {
    char *name;
    uint32_t parent; /* An earlier node, or none. */
    OrrModelTransform rest;
    uint32_t mesh, skin, light, camera; /* Each may be none. */
    float *weights;                     /* At rest, one for each of the mesh's targets. */
    OrrModelTransform *instances;       /* If there are any, the mesh is drawn at each instead. */
    uint32_t instance_count;
} OrrModelNode;

/* It has at least as many joints as any geometry that it moves. */
typedef struct OrrModelSkin {
    uint32_t joint_count;
    uint32_t *joints; /* Nodes. */
    OrrMatrix *inverse_binds;
} OrrModelSkin;

typedef enum OrrChannelPath {
    ORR_CHANNEL_POSITION,
    ORR_CHANNEL_ROTATION,
    ORR_CHANNEL_SCALE,
    ORR_CHANNEL_WEIGHTS,
} OrrChannelPath;

typedef enum OrrInterpolation {
    ORR_INTERPOLATE_LINEAR,
    ORR_INTERPOLATE_STEP,
    ORR_INTERPOLATE_CUBIC, /* Each key is an in-tangent, a value and an out-tangent. */
} OrrInterpolation;

typedef struct OrrModelChannel {
    uint32_t node;
    OrrChannelPath path;
    OrrInterpolation interpolation;
    uint32_t key_count, width;   /* Both at least 1. `width` is the floats in one value. */
    const float *times, *values; /* Among the model's `tracks`. Times never decrease. */
} OrrModelChannel;

typedef struct OrrModelAnimation {
    char *name;
    float duration;                      /* Seconds. */
    ORR_ARRAY(OrrModelChannel) channels; /* In order of node, then path. No two share both. */
} OrrModelAnimation;

typedef enum OrrModelLightType {
    ORR_MODEL_DIRECTIONAL,
    ORR_MODEL_POINT,
    ORR_MODEL_SPOT,
} OrrModelLightType;

typedef struct OrrModelLight {
    OrrModelLightType type;
    float color[3], intensity, range; /* A range of 0 is no limit. */
    float inner_angle, outer_angle;   /* Radians. */
} OrrModelLight;

typedef struct OrrModelCamera {
    float fov;    /* Vertical, in radians. */
    float height; /* Of an orthographic view; 0 for a perspective one. */
    float near, far;
} OrrModelCamera;

typedef struct OrrModel {
    /* The first `scene_node_count` are the scene, and the joints that it needs. */
    ORR_ARRAY(OrrModelNode) nodes;
    uint32_t scene_node_count;
    ORR_ARRAY(OrrModelMesh) meshes;
    ORR_ARRAY(OrrModelPrimitive) primitives;
    ORR_ARRAY(OrrModelMaterial) materials;
    ORR_ARRAY(OrrImage) images; /* One that no material uses may be left empty. */
    ORR_ARRAY(OrrModelSkin) skins;
    ORR_ARRAY(OrrModelAnimation) animations;
    ORR_ARRAY(float *) tracks;
    ORR_ARRAY(OrrModelLight) lights;
    ORR_ARRAY(OrrModelCamera) cameras;
    OrrStrings variants; /* Their names, none of which is NULL. */
    char *first_flaw;
    size_t flaw_count;
    /* What was left out, and why; and, as errors, the images that have stand-ins. Each is logged
     * once, after the file's name. */
    OrrStrings warnings, losses;
} OrrModel;

/* What a reader is given. */
typedef struct OrrModelSource {
    const char *name; /* The file's, for places in a text format: "name:line: cause". */
    OrrBytes bytes;   /* The file, borrowed. */
    size_t room;      /* The bytes that the reader may still allocate: see orr_model_spend. */
    /* Reads a file that the model names, into bytes that the reader frees. `name` is a path with
     * forward slashes and no escapes. It is looked for beside the model, confined as
     * asset/files/roots.h says, and watched even if it is missing. The error gives the cause alone:
     * ORR_ERROR_NOT_FOUND if nothing is there. NULL if there are no files. */
    bool (*read)(void *user, const char *name, OrrBytes *out, OrrError *err);
    void *user;
    /* Another program wrote it, from a format whose paths are as loose as OBJ's. */
    bool is_converted;
} OrrModelSource;

/* A reader fills a zeroed model, which the caller frees whether or not it succeeds. Its error gives
 * the place and the cause, and not the model's name unless with a line. asset/model_loader.c lists
 * the readers. */
typedef bool OrrModelReader(OrrModelSource *source, OrrModel *model, OrrError *err);

/* Takes `count` times `size` bytes from the source's room, or fails. Call it before allocating
 * whatever a small file could make large. */
bool orr_model_spend(OrrModelSource *source, size_t count, size_t size, OrrError *err);
/* Calls the source's `read`, if it has one. */
bool orr_model_read_beside(OrrModelSource *source, const char *name, OrrBytes *out, OrrError *err);
/* Reads a file that the file `from` names, wherever an export or a move to another machine has left
 * it, and pays for it. `*found`, which the caller frees, is its path from the model's folder.
 * `found` may be NULL. */
bool orr_model_find_file(OrrModelSource *source, const char *from, const char *name, OrrBytes *out,
                         char **found, OrrError *err);
/* Finds an image's file in that way and decodes it, paid for from the source's room. */
bool orr_model_find_image(OrrModelSource *source, const char *from, const char *name, OrrImage *out,
                          OrrError *err);
/* For what is wrong in the file, and has been made good or left out. All make one warning. */
void orr_model_note_flaw(OrrModel *model, const char *format, ...) ORR_PRINTF(2, 3);
/* Only the first few are kept. */
void orr_model_warn(OrrModel *model, const char *format, ...) ORR_PRINTF(2, 3);
void orr_model_add_loss(OrrModel *model, const char *message); /* Likewise. */

/* Fails if one copy of it would be more than ORR_MAX_MODEL_ENTITIES. */
bool orr_model_check_entities(const OrrModel *model, OrrError *err);

OrrModelMaterial orr_model_default_material(void); /* glTF's: white, rough and metallic. */
OrrModelNode orr_model_default_node(void);
OrrMatrix orr_model_transform_matrix(const OrrModelTransform *transform);
void orr_model_free(OrrModel *model);

/* The triangles of the model's scene at rest, in its root's space. */
bool orr_model_flatten(OrrModelSource *source, const OrrModel *model, OrrGeometry *out,
                       OrrError *err);
