/* How much of a uniform light one bounce off a GGX surface reflects: f0 * factor + offset. */
#pragma once
#include "core/base.h"

enum { ORR_BRDF_TABLE_SIZE = 32 };

/* Rows are by roughness and columns by sqrt(n.v), both from 0 to 1 inclusive. An entry is the
 * factor and the offset, in 65535ths. */
void orr_brdf_table_fill(uint16_t table[ORR_BRDF_TABLE_SIZE][ORR_BRDF_TABLE_SIZE][2]);
