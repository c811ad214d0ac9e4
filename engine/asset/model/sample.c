#include "asset/model/sample.h"

#include <float.h>
#include <math.h>

static float as_float(double value) {
    return (float)ORR_CLAMP(value, -FLT_MAX, FLT_MAX);
}

static void slerp(float value[4], const float other[4], float share) {
    float dot = 0, own = 1 - share, others = share;
    for (int i = 0; i < 4; i++)
        dot += value[i] * other[i];
    if (fabsf(dot) < 0.9999F) { /* Over a smaller angle, a straight line is as good. */
        float angle = acosf(fabsf(dot));
        own = sinf(angle * own);
        others = sinf(angle * others);
    }
    for (int i = 0; i < 4; i++)
        value[i] = own * value[i] + (dot < 0 ? -others : others) * other[i];
    orr_quat_normalize(value);
}

void orr_channel_mix(OrrChannelPath path, uint32_t width, float *value, const float *other,
                     float share) {
    if (path == ORR_CHANNEL_ROTATION)
        slerp(value, other, share);
    for (uint32_t i = 0; path != ORR_CHANNEL_ROTATION && i < width; i++)
        value[i] = as_float(value[i] + ((double)other[i] - value[i]) * share);
}

/* The last key that is not after the time, or the first. */
static uint32_t key_before(const OrrModelChannel *channel, float time) {
    uint32_t low = 0, high = channel->key_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (channel->times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static const float *value_at(const OrrModelChannel *channel, size_t key) {
    return channel->values +
           (channel->interpolation == ORR_INTERPOLATE_CUBIC ? 3 * key + 1 : key) * channel->width;
}

static void hermite(const OrrModelChannel *channel, uint32_t key, double t, double span,
                    float *out) {
    const float *from = value_at(channel, key), *to = value_at(channel, key + 1);
    const float *leaving = from + channel->width, *arriving = to - channel->width;
    double t2 = t * t, t3 = t2 * t;
    for (uint32_t i = 0; i < channel->width; i++)
        out[i] = as_float((2 * t3 - 3 * t2 + 1) * from[i] + span * (t3 - 2 * t2 + t) * leaving[i] +
                          (3 * t2 - 2 * t3) * to[i] + span * (t3 - t2) * arriving[i]);
}

void orr_channel_sample(const OrrModelChannel *channel, double time, float *out) {
    /* Rounded as the keys are, so that a sum of frames that should meet a key does. */
    uint32_t key = key_before(channel, as_float(time));
    bool is_between = key + 1 < channel->key_count && time > channel->times[key] &&
                      channel->times[key + 1] > channel->times[key];
    double span = is_between ? (double)channel->times[key + 1] - channel->times[key] : 1;
    double share = fmin((time - channel->times[key]) / span, 1);
    bool is_rotation = channel->path == ORR_CHANNEL_ROTATION;
    const float *value = value_at(channel, key);
    for (uint32_t i = 0; i < channel->width; i++)
        out[i] = value[i];
    if (is_between && channel->interpolation == ORR_INTERPOLATE_CUBIC)
        hermite(channel, key, share, span, out);
    if (is_rotation)
        orr_quat_normalize(out);
    if (!is_between || channel->interpolation != ORR_INTERPOLATE_LINEAR)
        return;
    const float *next = value_at(channel, key + 1);
    if (is_rotation) { /* Quantised keys are only roughly of length 1. */
        float unit[4] = {next[0], next[1], next[2], next[3]};
        orr_quat_normalize(unit);
        slerp(out, unit, (float)share);
    } else {
        orr_channel_mix(channel->path, channel->width, out, next, (float)share);
    }
}
