/* The formats of scanners and printers, which hold one bare mesh. */
#pragma once
#include "asset/model/model.h"

OrrModelReader orr_stl_read, orr_ply_read;

/* Private. Mends and finishes a geometry, which it takes if it succeeds, and makes it the model's
 * one primitive. The reader has paid for the arrays that it has. */
bool orr_scan_finish(OrrModelSource *source, OrrModel *model, OrrGeometry *geometry,
                     bool is_faceted, OrrError *err);
