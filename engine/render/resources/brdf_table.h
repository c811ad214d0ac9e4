/* How much of a uniform light one bounce off a GGX surface reflects: f0 * factor + offset. */
#pragma once
#include "core/base.h"

enum { ORR_BRDF_TABLE_SIZE = 32 };

/* Rows are by roughness and columns by sqrt(n.v), both from 0 to 1 inclusive. An entry is the
 * factor, the offset, and what a white sheen reflects, in 65535ths. */
typedef uint16_t OrrBrdfTable[ORR_BRDF_TABLE_SIZE][ORR_BRDF_TABLE_SIZE][3];

void orr_brdf_table_fill(OrrBrdfTable table); /* The first two of each entry. */
void orr_brdf_table_fill_sheen(OrrBrdfTable table);
