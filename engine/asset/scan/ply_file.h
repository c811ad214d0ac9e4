/* Private to asset/scan/. The header of a PLY file, and the numbers that follow it. */
#pragma once
#include "asset/model/model.h"
#include "asset/text/span.h"

enum { ORR_PLY_MOST_PROPERTIES = 1024, ORR_PLY_MOST_ELEMENTS = 64 };

typedef struct OrrPlyType {
    uint8_t size; /* 0: none. */
    bool is_signed, is_float;
} OrrPlyType;

typedef struct OrrPlyProperty {
    OrrSpan name;
    OrrPlyType type, count_type; /* Only a list has the second. */
} OrrPlyProperty;

typedef struct OrrPlyElement {
    OrrSpan name;
    uint32_t count; /* The file is long enough for so many. */
    size_t first_property, property_count;
} OrrPlyElement;

typedef struct OrrPlyFile {
    const OrrModelSource *source;
    OrrSpan rest, texture; /* The second is a file's name, or empty. */
    bool is_text, is_big_endian;
    ORR_ARRAY(OrrPlyElement) elements;
    ORR_ARRAY(OrrPlyProperty) properties;
} OrrPlyFile;

/* Close it whether or not this succeeds. */
bool orr_ply_open(OrrPlyFile *file, const OrrModelSource *source, OrrError *err);
bool orr_ply_next(OrrPlyFile *file, OrrPlyType type, double *out, OrrError *err);
bool orr_ply_end_row(OrrPlyFile *file); /* False if that passes over anything. */
void orr_ply_close(OrrPlyFile *file);
