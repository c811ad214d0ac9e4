/* Reads glTF's animations. Channels that name one accessor share its track. */
#include "asset/gltf/reader.h"
#include "core/map.h"

#include <math.h>
#include <stdlib.h>

static const float *read_track(OrrGltf *gltf, OrrGltfAccessor *accessor) {
    if (accessor->track)
        return accessor->track;
    float *track = orr_gltf_alloc(gltf, accessor->count, accessor->width * sizeof(float));
    if (!track)
        return NULL;
    ORR_PUSH(gltf->model->tracks, track);
    if (orr_gltf_get_floats(gltf, accessor, NULL, accessor->count, track, accessor->width))
        accessor->track = track;
    return accessor->track;
}

static bool read_times(OrrGltf *gltf, const json_t *sampler, OrrModelChannel *channel) {
    OrrGltfAccessor *input = orr_gltf_accessor(gltf, sampler, "input", 1, 1);
    orr_gltf_require(gltf, sampler, "input");
    if (!input || !(channel->times = read_track(gltf, input)))
        return false;
    for (uint32_t i = 1; !input->is_ordered && i < input->count; i++)
        if (channel->times[i] < channel->times[i - 1])
            return orr_gltf_fail(gltf, "the times in accessors[%u] go back at key %u", input->index,
                                 i);
    input->is_ordered = true;
    channel->key_count = input->count;
    return true;
}

static bool read_values(OrrGltf *gltf, const json_t *sampler, OrrModelChannel *channel) {
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    uint32_t interpolation = orr_gltf_choice(gltf, sampler, "interpolation", interpolations);
    if (interpolation == ORR_MODEL_NONE && json_object_get(sampler, "interpolation"))
        return orr_gltf_fail(gltf, "an 'interpolation' must be LINEAR, STEP or CUBICSPLINE");
    channel->interpolation =
        interpolation == ORR_MODEL_NONE ? ORR_INTERPOLATE_LINEAR : interpolation;
    uint32_t width = channel->path == ORR_CHANNEL_WEIGHTS ? 1 : channel->width;
    OrrGltfAccessor *output = orr_gltf_accessor(gltf, sampler, "output", width, width);
    if (!orr_gltf_require(gltf, sampler, "output") || !output)
        return false;
    size_t wanted = (size_t)channel->key_count * (channel->width / width) *
                    (channel->interpolation == ORR_INTERPOLATE_CUBIC ? 3 : 1);
    if (output->count < wanted)
        return orr_gltf_fail(gltf, "%u keys need %zu values, and accessors[%u] has %u",
                             channel->key_count, wanted, output->index, output->count);
    return (channel->values = read_track(gltf, output));
}

/* False if there is nothing to move: the target may be one that an extension defines. */
static bool read_target(OrrGltf *gltf, const json_t *target, OrrModelChannel *channel) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
    const OrrModel *model = gltf->model;
    uint32_t node = orr_gltf_index(gltf, target, "node", "nodes");
    uint32_t path = orr_gltf_choice(gltf, target, "path", paths);
    if (node == ORR_MODEL_NONE || path == ORR_MODEL_NONE)
        return false;
    channel->node = gltf->node_places[node];
    channel->path = path;
    channel->width = path == ORR_CHANNEL_ROTATION ? 4 : 3;
    if (path == ORR_CHANNEL_WEIGHTS) {
        uint32_t mesh = model->nodes.items[channel->node].mesh;
        channel->width = mesh == ORR_MODEL_NONE ? 0 : model->meshes.items[mesh].target_count;
    }
    return channel->width > 0;
}

static uint64_t key_of(const OrrModelChannel *channel) {
    return (uint64_t)channel->node * 4 + channel->path;
}

static int compare_channels(const void *a, const void *b) {
    return (key_of(a) > key_of(b)) - (key_of(a) < key_of(b));
}

static void read_animation(OrrGltf *gltf, const json_t *object) {
    const json_t *channels = orr_gltf_array(gltf, object, "channels");
    const json_t *samplers = orr_gltf_array(gltf, object, "samplers");
    OrrModelAnimation animation = {.name = orr_gltf_name(object)};
    OrrMap taken = {0};
    orr_gltf_spend(gltf, json_array_size(channels) + 16, sizeof(OrrModelChannel));
    for (size_t i = 0; i < json_array_size(channels) && !gltf->failed; i++) {
        const json_t *entry = json_array_get(channels, i);
        const json_t *sampler =
            json_array_get(samplers, orr_gltf_integer(gltf, entry, "sampler", ORR_MODEL_NONE));
        OrrModelChannel channel = {0};
        if (!sampler)
            orr_gltf_fail(gltf, "channel %zu names none of its %zu samplers", i,
                          json_array_size(samplers));
        if (read_times(gltf, sampler, &channel))
            animation.duration = fmaxf(animation.duration, channel.times[channel.key_count - 1]);
        if (!gltf->failed && read_target(gltf, orr_gltf_object(gltf, entry, "target"), &channel) &&
            read_values(gltf, sampler, &channel) && !(*orr_map_at(&taken, key_of(&channel)))++)
            ORR_PUSH(animation.channels, channel);
        orr_gltf_forgive(gltf, "that channel is left out");
    }
    if (animation.channels.count)
        qsort(animation.channels.items, animation.channels.count, sizeof(OrrModelChannel),
              compare_channels);
    ORR_PUSH(gltf->model->animations, animation);
    orr_map_free(&taken);
}

void orr_gltf_read_animations(OrrGltf *gltf) {
    for (uint32_t i = 0; i < orr_gltf_count(gltf, "animations") && !gltf->failed; i++)
        read_animation(gltf, orr_gltf_enter(gltf, "animations", i));
}
