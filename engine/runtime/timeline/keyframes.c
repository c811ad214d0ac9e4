#include "runtime/timeline/keyframes.h"
#include "core/map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How many are at or before the frame. */
static size_t count_up_to(const OrrKeyframes *keyframes, int64_t frame) {
    size_t count = keyframes->count;
    while (count && keyframes->items[count - 1].frame > frame)
        count--;
    return count;
}

static bool is_forced_at(const OrrKeyframes *keyframes, size_t place) {
    return place == 0 || keyframes->items[place - 1].reach < keyframes->items[place].frame;
}

static size_t count_forced(const OrrKeyframes *keyframes) {
    size_t count = 0;
    for (size_t i = 0; i < keyframes->count; i++)
        count += is_forced_at(keyframes, i);
    return count;
}

static void drop(OrrKeyframes *keyframes, size_t place) {
    OrrKeyframe *item = &keyframes->items[place];
    if (!is_forced_at(keyframes, place))
        item[-1].reach = item->reach;
    if (--*item->owners == 0) {
        orr_saved_state_free(&item->state);
        free(item->owners);
    }
    memmove(item, item + 1, (--keyframes->count - place) * sizeof *item);
}

/* The one that would be missed least: the gap that it leaves is the smallest for its distance from
 * the present. The first and the present's own are spared, and 0 means that there is no other. */
static size_t least_missed(const OrrKeyframes *keyframes, int64_t present, bool forced) {
    size_t best = 0;
    double best_loss = INFINITY;
    for (size_t i = 1; i < keyframes->count; i++) {
        const OrrKeyframe *item = &keyframes->items[i];
        if (item->frame == present || is_forced_at(keyframes, i) != forced)
            continue;
        int64_t end = i + 1 < keyframes->count ? item[1].frame : item->frame + 1;
        int64_t gap = end - (forced ? item->frame : item[-1].frame);
        double loss = (double)gap / (double)llabs(present - item->frame);
        if (loss < best_loss) {
            best = i;
            best_loss = loss;
        }
    }
    return best;
}

static void thin(OrrKeyframes *keyframes, int64_t present) {
    while (count_forced(keyframes) > ORR_MAX_FORCED_KEYFRAMES)
        drop(keyframes, least_missed(keyframes, present, true));
    while (keyframes->count > ORR_MAX_KEYFRAMES ||
           (keyframes->count > 1 && orr_keyframes_bytes(keyframes) > ORR_KEYFRAME_BUDGET)) {
        size_t place = least_missed(keyframes, present, false);
        if (!place)
            place = least_missed(keyframes, present, true);
        drop(keyframes, place);
    }
}

bool orr_keyframes_can_fit(const OrrKeyframes *keyframes) {
    const OrrArenaList *arenas = &keyframes->simulation->arenas;
    size_t bytes = 0;
    for (size_t i = 0; i < arenas->count; i++)
        bytes += arenas->items[i]->used;
    return bytes <= ORR_KEYFRAME_BUDGET / 2;
}

void orr_keyframes_add(OrrKeyframes *keyframes, int64_t frame, size_t lines, bool is_forced) {
    OrrSimulation *simulation = keyframes->simulation;
    size_t place = count_up_to(keyframes, frame);
    const OrrKeyframe *before = orr_keyframes_find(keyframes, frame);
    OrrKeyframe added = {.frame = frame,
                         .reach = before && !is_forced ? before->reach : INT64_MAX,
                         .lines = lines,
                         .state = orr_simulation_save(simulation, before ? &before->state : NULL),
                         .owners = orr_alloc(1, sizeof *added.owners)};
    *added.owners = 1;
    if (before && before->frame == frame)
        drop(keyframes, --place);
    OrrKeyframe *item = &keyframes->items[place];
    if (place && is_forced)
        item[-1].reach = ORR_MIN(item[-1].reach, frame - 1);
    memmove(item + 1, item, (keyframes->count++ - place) * sizeof *item);
    *item = added;
    thin(keyframes, frame);
}

const OrrKeyframe *orr_keyframes_find(const OrrKeyframes *keyframes, int64_t frame) {
    size_t count = count_up_to(keyframes, frame);
    return count ? &keyframes->items[count - 1] : NULL;
}

void orr_keyframes_share(OrrKeyframes *to, const OrrKeyframes *from) {
    *to = *from;
    for (size_t i = 0; i < to->count; i++)
        ++*to->items[i].owners;
}

void orr_keyframes_drop_before(OrrKeyframes *keyframes, int64_t frame) {
    while (keyframes->count && keyframes->items[0].frame < frame)
        drop(keyframes, 0);
}

void orr_keyframes_drop_after(OrrKeyframes *keyframes, int64_t frame) {
    size_t count = count_up_to(keyframes, frame);
    while (keyframes->count > count)
        drop(keyframes, keyframes->count - 1);
    if (count && keyframes->items[count - 1].reach >= frame)
        keyframes->items[count - 1].reach = INT64_MAX;
}

/* The size of those not seen before. */
static size_t count_assets(OrrMap *seen, const OrrAssetPins *pins) {
    size_t bytes = 0;
    for (size_t i = 0; i < pins->count; i++)
        if ((*orr_map_at(seen, (uintptr_t)pins->items[i]))++ == 0)
            bytes += pins->items[i]->size;
    return bytes;
}

size_t orr_keyframes_bytes(const OrrKeyframes *keyframes) {
    OrrMap seen = {0};
    OrrAssetPins in_use = orr_assets_pin(keyframes->simulation->assets);
    count_assets(&seen, &in_use);
    orr_assets_unpin(&in_use);
    size_t bytes = keyframes->simulation->snapshot_bytes;
    for (size_t i = 0; i < keyframes->count; i++) {
        const OrrAssetPins *pins = &keyframes->items[i].state.assets;
        bytes += count_assets(&seen, pins) + pins->capacity * sizeof(OrrAsset *);
    }
    orr_map_free(&seen);
    return bytes;
}
