/* Reads glTF 2.0, as text or in its binary container. docs/models.md lists what is covered. */
#pragma once
#include "asset/model/model.h"

OrrModelReader orr_gltf_read;
