/* The driver's sampler objects for materials' maps, each made when it is first used. */
#pragma once
#include "core/map.h"
#include "render/device.h"
#include "scene/components/material.h"

/* Zeroed is empty. */
typedef OrrMap OrrSamplers;

void orr_samplers_bind(OrrDevice *device, OrrSamplers *samplers, int unit, OrrSampler sampler);
void orr_samplers_free(OrrDevice *device, OrrSamplers *samplers);
