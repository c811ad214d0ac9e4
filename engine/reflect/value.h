/* The values that pass between scripts, bindings and fields. */
#pragma once
#include "core/base.h"

/* Safe to keep: a handle to a destroyed entity is refused, never followed. Zero means none. */
typedef struct OrrEntity {
    uint32_t index, generation;
} OrrEntity;

/* An asset's place in its engine's store. Zero means none. */
typedef uint32_t OrrAssetId;

/* Each names the member of OrrValue that holds it and, after the semicolon, the C type of a field
 * stored in place. Types with none cannot be stored in place. */
typedef enum OrrType {
    ORR_TYPE_NONE,        /* nil, or an optional argument that was left out */
    ORR_TYPE_BOOL,        /* boolean; bool */
    ORR_TYPE_INT,         /* integer; int32_t */
    ORR_TYPE_FLOAT,       /* f32, always finite; float */
    ORR_TYPE_DOUBLE,      /* f64, always finite; double */
    ORR_TYPE_STRING,      /* string */
    ORR_TYPE_VEC3,        /* vec[0..2]; float[3] */
    ORR_TYPE_QUAT,        /* vec: x, y, z, w; float[4] */
    ORR_TYPE_COLOR,       /* vec: sRGB and alpha, from 0 to 1; float[4] */
    ORR_TYPE_ENUM,        /* choice, the value's index; uint32_t */
    ORR_TYPE_FLAGS,       /* flags, a bit for each value's index; uint32_t */
    ORR_TYPE_ENTITY,      /* entity; OrrEntity */
    ORR_TYPE_TEXTURE,     /* asset; OrrAssetId */
    ORR_TYPE_MESH,        /* asset, which scripts give and read by name; OrrAssetId */
    ORR_TYPE_ENVIRONMENT, /* asset, which scripts give and read by name; OrrAssetId */
    ORR_TYPE_SHADER,      /* asset, a text that scripts give and read by name; OrrAssetId */
    ORR_TYPE_ASSET,       /* asset, likewise, of a kind that a feature declares; OrrAssetId */
    ORR_TYPE_OBJECT,      /* object: the struct of the declared OrrObjectType */
    ORR_TYPE_RECORD,      /* list: a table with the named fields of the declared OrrObjectType */
    ORR_TYPE_LIST,        /* list: a sequence of the declared `item` */
    ORR_TYPE_FUNCTION,    /* ref */
    ORR_TYPE_TABLE,       /* ref */
    ORR_TYPE_ANY,         /* ref */
} OrrType;

typedef struct OrrString {
    const char *text; /* Followed by a NUL. */
    size_t length;
} OrrString;

/* A script's own value. It is valid only until the binding that received it returns. */
typedef int OrrRef;

/* What a value points to is borrowed, and lasts until the binding that received it returns. */
typedef struct OrrValue {
    union {
        bool boolean;
        int64_t integer;
        float f32;
        double f64;
        OrrString string;
        float vec[4];
        uint32_t choice, flags;
        OrrEntity entity;
        OrrAssetId asset;
        void *object;
        struct {
            const struct OrrValue *items;
            size_t count;
        } list;
        OrrRef ref;
    };
    OrrType type;
} OrrValue;

static inline bool orr_entity_is_none(OrrEntity entity) {
    return entity.generation == 0;
}

static inline bool orr_entity_equal(OrrEntity a, OrrEntity b) {
    return a.index == b.index && a.generation == b.generation;
}

OrrValue orr_string_value(const char *text);
OrrValue orr_vec3_value(const float vector[3]);
