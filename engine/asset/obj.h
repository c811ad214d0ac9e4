/* Wavefront OBJ, with its MTL material libraries. docs/models.md says how they are understood. */
#pragma once
#include "asset/model.h"

/* An OrrModelReader. */
bool orr_obj_read(OrrModelSource *source, OrrModel *model, OrrError *err);
