/* The value of an animation's channel at a time, as appendix C of glTF 2.0 defines it. */
#pragma once
#include "asset/model/model.h"

/* Writes `channel->width` finite floats. A rotation has length 1. */
void orr_channel_sample(const OrrModelChannel *channel, double time, float *out);
/* Moves `value` a share of the way to `other`: a rotation, by the shorter arc. */
void orr_channel_mix(OrrChannelPath path, uint32_t width, float *value, const float *other,
                     float share);
