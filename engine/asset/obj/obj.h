/* Wavefront OBJ, with its MTL material libraries. docs/models.md says how they are understood. */
#pragma once
#include "asset/model/model.h"

OrrModelReader orr_obj_read;
