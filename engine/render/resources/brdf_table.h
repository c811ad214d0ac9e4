/* How much of a uniform light one bounce off a GGX surface reflects: f0 * factor + offset. */
#pragma once
#include "core/base.h"

enum { ORR_BRDF_TABLE_SIZE = 32 };

/* Rows are by roughness and columns by sqrt(n.v), both from 0 to 1 inclusive. An entry is the
 * factor and the offset, in 65535ths. As many rows again hold what a white sheen reflects. */
typedef uint16_t OrrBrdfTable[2 * ORR_BRDF_TABLE_SIZE][ORR_BRDF_TABLE_SIZE][2];

void orr_brdf_table_fill(OrrBrdfTable table); /* The first half. */
void orr_brdf_table_fill_sheen(OrrBrdfTable table);
