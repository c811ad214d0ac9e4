/* Private to asset/. What an OBJ file says, between obj.c, which reads it, mesh.c, which makes
 * its geometry, and mtl.c, material.c and texture.c, which make its materials. */
#pragma once
#include "asset/model/model.h"
#include "asset/obj/lexer.h"
#include "core/map.h"

typedef enum OrrObjList { ORR_OBJ_POSITION, ORR_OBJ_UV, ORR_OBJ_NORMAL, ORR_OBJ_LISTS } OrrObjList;

typedef struct OrrObjVector {
    float values[4];
} OrrObjVector;

typedef struct OrrObjCorner {
    uint32_t indices[ORR_OBJ_LISTS]; /* From 0. Only the position is never ORR_MODEL_NONE. */
} OrrObjCorner;

/* A face, a chain of lines or some points. */
typedef struct OrrObjElement {
    uint32_t first_corner, corner_count;
    uint32_t line;
    uint32_t smoothing; /* Its smoothing group, or 0. */
    uint32_t next;      /* Of its part, or none. */
} OrrObjElement;

/* The elements that make one primitive. */
typedef struct OrrObjPart {
    uint32_t node, material;
    OrrDrawMode mode;
    uint32_t first_element, last_element;
} OrrObjPart;

typedef struct OrrObjName {
    char *text;
    uint32_t line; /* Where the file first says it. */
} OrrObjName;

typedef struct OrrObj {
    OrrModelSource *source;
    OrrModel *model;
    ORR_ARRAY(OrrObjVector) lists[ORR_OBJ_LISTS];
    ORR_ARRAY(OrrObjVector) colors; /* By position, as far as the last. Alpha is 0 for none. */
    ORR_ARRAY(OrrObjCorner) corners;
    ORR_ARRAY(OrrObjElement) elements;
    ORR_ARRAY(OrrObjPart) parts;
    ORR_ARRAY(OrrObjName) materials; /* Those in use. The text is NULL for faces that name none. */
    ORR_ARRAY(OrrObjName) libraries;
    OrrMap images; /* By the hash of how each was made: its index in the model, plus 1. */
} OrrObj;

/* Fills the model's meshes and primitives. */
bool orr_obj_make_meshes(OrrObj *obj, OrrError *err);
/* Fills the model's materials and images. What is missing or damaged is a warning. */
bool orr_obj_make_materials(OrrObj *obj, OrrError *err);

/* A map statement of a material library. */
typedef struct OrrObjMap {
    char *file;          /* NULL if there is none. */
    const char *library; /* The path from the model's folder. */
    uint32_t line;
    float offset[3], scale[3], bump;
    bool clamps;
} OrrObjMap;

/* These leave the material's slot empty if the image cannot be had, and fail only for lack of room.
 * A bump map may hold normals or heights. An opacity map joins the colour map, so it comes last. */
bool orr_obj_set_map(OrrObj *obj, const OrrObjMap *map, OrrModelMap *out, OrrError *err);
bool orr_obj_set_bump(OrrObj *obj, const OrrObjMap *map, OrrModelMaterial *out, OrrError *err);
bool orr_obj_set_opacity(OrrObj *obj, const OrrObjMap *map, OrrModelMaterial *out, OrrError *err);
