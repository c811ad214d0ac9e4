#include "features/animation/animation.h"
#include "asset/model/sample.h"
#include "world/transform.h"

#include <math.h>
#include <string.h>

static const OrrField fields[] = {
    ORR_MEMBER(OrrAnimation, now.index, "index", INT,
               "Which of the model's animations, from 1. 0 is the rest pose.",
               ORR_RANGE(0, INT32_MAX)),
    ORR_MEMBER(OrrAnimation, now.time, "time", DOUBLE,
               "How far it has got. Setting it shows that moment, even while it is stopped.",
               ORR_RANGE(-1e15, 1e15), .unit = "s"),
    ORR_MEMBER(OrrAnimation, now.speed, "speed", FLOAT, "2 is twice as fast, and -1 is backwards.",
               .limits = &orr_animation_speeds),
    ORR_MEMBER(OrrAnimation, now.loop, "loop", BOOL, "Whether it starts again at its end."),
    ORR_MEMBER(OrrAnimation, now.playing, "playing", BOOL,
               "False holds the pose. It becomes false when one that does not loop has ended."),
};

const OrrLimits orr_animation_speeds = {-1e6, 1e6};

const OrrComponentType orr_animation_type = {
    .name = "Animation",
    .doc = "What a model is playing. PlayAnimation puts it on the model's root, and it does "
           "nothing elsewhere.",
    .example = "local arm = CreateModel(\"models/arm.gltf\")\narm:PlayAnimation(\"Wave\")\n"
               "arm.Animation.time = 0.5",
    .see = "PlayAnimation StopAnimation GetAnimations",
    .size = sizeof(OrrAnimation),
    .defaults = &(const OrrAnimation){.now = {.speed = 1, .loop = true, .playing = true}},
    ORR_FIELDS(fields),
    .predictors =
        ORR_LIST_OF(OrrPredictor, &orr_animation_node_predictor, &orr_animation_clock_predictor),
};

#define FADE_FIELD(TYPE, member) ORR_MEMBER(OrrAnimationFade, member, #member, TYPE, NULL)
#define EARLIER_FIELDS(i)                                                                          \
    FADE_FIELD(DOUBLE, earlier[i].time), FADE_FIELD(INT, earlier[i].index),                        \
        FADE_FIELD(FLOAT, earlier[i].speed), FADE_FIELD(BOOL, earlier[i].loop),                    \
        FADE_FIELD(BOOL, earlier[i].playing), FADE_FIELD(FLOAT, shares[i])

static const OrrField fade_fields[] = {EARLIER_FIELDS(0), EARLIER_FIELDS(1), EARLIER_FIELDS(2),
                                       FADE_FIELD(FLOAT, elapsed), FADE_FIELD(FLOAT, duration)};

const OrrComponentType orr_animation_fade_type = {
    .name = "AnimationFade",
    .primary = &orr_animation_type,
    .size = sizeof(OrrAnimationFade),
    .defaults = &(const OrrAnimationFade){.elapsed = 0},
    ORR_FIELDS(fade_fields),
};

/* An animation's part in a pose. Whatever only the other layers move, it holds at rest. */
typedef struct Layer {
    const OrrModelChannel *next, *end;
    double time;
    float weight;
} Layer;

typedef struct Blend {
    OrrWorld *world;
    OrrRigs *rigs;
    OrrEntity root;
    const OrrModel *model;
    Layer layers[ORR_MAX_FADING + 2];
    size_t count;
} Blend;

static const OrrModelAnimation *animation_at(const OrrModel *model, int32_t index) {
    return index >= 1 && (size_t)index <= model->animations.count
               ? &model->animations.items[index - 1]
               : NULL;
}

static void advance(const OrrModel *model, OrrClipPlayback *playback, double dt) {
    const OrrModelAnimation *animation = animation_at(model, playback->index);
    if (!animation || !playback->playing)
        return;
    double end = animation->duration, time = playback->time + dt * playback->speed;
    if (playback->loop && end > 0) {
        time = fmod(time, end);
        playback->time = time < 0 ? time + end : time;
        return;
    }
    bool has_ended = playback->speed < 0 ? time <= 0 : time >= end * (1 - 1e-7);
    playback->time = has_ended && playback->speed >= 0 ? end : ORR_CLAMP(time, 0, end);
    playback->playing = playback->loop || !has_ended;
}

static void add_layer(Blend *blend, int32_t index, double time, float weight) {
    const OrrModelAnimation *animation = animation_at(blend->model, index);
    Layer *layer = &blend->layers[blend->count++];
    *layer = (Layer){.time = time, .weight = weight};
    if (animation && animation->channels.count) {
        layer->next = animation->channels.items;
        layer->end = layer->next + animation->channels.count;
    }
}

/* The first, in their common order, of the channels that any layer has left. */
static const OrrModelChannel *first_channel(const Blend *blend) {
    const OrrModelChannel *first = NULL;
    for (const Layer *layer = blend->layers; layer < blend->layers + blend->count; layer++) {
        const OrrModelChannel *own = layer->next == layer->end ? NULL : layer->next;
        if (own && (!first || own->node < first->node ||
                    (own->node == first->node && own->path < first->path)))
            first = own;
    }
    return first;
}

static const float *rest_value(const OrrModel *model, const OrrModelChannel *target) {
    const OrrModelNode *node = &model->nodes.items[target->node];
    const float *values[] = {node->rest.position, node->rest.rotation, node->rest.scale,
                             node->weights};
    return values[target->path];
}

/* Also steps the layers past this target. */
static void blend_target(Blend *blend, const OrrModelChannel *target, float *out) {
    float total = 0, other[ORR_MAX_MORPH_TARGETS];
    memcpy(out, rest_value(blend->model, target), target->width * sizeof *out);
    for (Layer *layer = blend->layers; layer < blend->layers + blend->count; layer++) {
        const OrrModelChannel *own = layer->next;
        bool moves_it = own != layer->end && own->node == target->node && own->path == target->path;
        if (moves_it)
            layer->next++;
        if (!(layer->weight > 0))
            continue;
        if (moves_it)
            orr_channel_sample(own, layer->time, total > 0 ? other : out);
        if (total > 0)
            orr_channel_mix(target->path, target->width, out,
                            moves_it ? other : rest_value(blend->model, target),
                            layer->weight / (total + layer->weight));
        total += layer->weight;
    }
}

static void write_target(const Blend *blend, const OrrModelChannel *target, const float *value) {
    OrrWorld *world = blend->world;
    OrrEntity entity = target->node < blend->model->scene_node_count
                           ? orr_rigs_find(blend->rigs, world, blend->root, target->node)
                           : ORR_ROOT;
    if (orr_entity_is_none(entity))
        return;
    if (target->path == ORR_CHANNEL_POSITION) {
        orr_entity_set_position(world, entity, value);
    } else if (target->path == ORR_CHANNEL_ROTATION) {
        orr_entity_set_quat(world, entity, value);
    } else if (target->path == ORR_CHANNEL_SCALE) {
        orr_entity_set_scale(world, entity, value);
    } else {
        OrrMorph *morph = orr_component_add(world, entity, ORR_COMPONENT_MORPH, &(OrrError){0});
        if (morph)
            memcpy(morph->weights, value, target->width * sizeof *value);
    }
}

static float progress_of(const OrrAnimationFade *fade) {
    return fade && fade->elapsed < fade->duration ? fmaxf(fade->elapsed / fade->duration, 0) : 1;
}

/* Layers of no weight are there to put back at rest what they had moved. */
static void apply(Blend *blend, OrrAnimation *animation) {
    const OrrAnimationFade *fade =
        orr_component_get(blend->world, blend->root, orr_animation_fade_id(blend->world));
    float progress = progress_of(fade), value[ORR_MAX_MORPH_TARGETS];
    blend->count = 0;
    add_layer(blend, animation->now.index, animation->now.time, progress);
    if (animation->shown_index != animation->now.index)
        add_layer(blend, animation->shown_index, 0, 0);
    for (int i = 0; fade && i < ORR_MAX_FADING; i++)
        add_layer(blend, fade->earlier[i].index, fade->earlier[i].time,
                  fade->shares[i] * (1 - progress));
    for (const OrrModelChannel *target; (target = first_channel(blend));) {
        blend_target(blend, target, value);
        write_target(blend, target, value);
    }
    animation->shown_index = animation->now.index;
    animation->shown_time = animation->now.time;
    if (progress >= 1)
        orr_component_remove(blend->world, blend->root, orr_animation_fade_id(blend->world));
}

/* What shows now, a fade under way included, becomes what fades out. The oldest may be dropped. */
static void begin_fade(Blend *blend, OrrAnimationFade *fade, const OrrAnimation *animation,
                       float seconds) {
    float progress = progress_of(fade),
          kept = 1 - fade->shares[ORR_MAX_FADING - 1] * (1 - progress);
    int32_t dropped = fade->earlier[ORR_MAX_FADING - 1].index;
    for (int i = ORR_MAX_FADING - 1; i > 0; i--) {
        fade->earlier[i] = fade->earlier[i - 1];
        fade->shares[i] = kept > 1e-6F ? fade->shares[i - 1] * (1 - progress) / kept : 0;
    }
    fade->earlier[0] = animation->now;
    fade->shares[0] = kept > 1e-6F ? progress / kept : 1;
    fade->elapsed = 0;
    fade->duration = seconds;
    OrrAnimation old = {.shown_index = dropped, .now = animation->now};
    if (dropped) /* What it alone had moved goes back to rest. */
        apply(blend, &old);
}

bool orr_animation_play(OrrWorld *world, OrrAssets *assets, OrrEntity root, OrrClipPlayback next,
                        float fade_seconds, OrrError *err) {
    const OrrModelLink *link;
    OrrRigs rigs = {0};
    Blend blend = {world, &rigs, root, .model = orr_rig_model(world, assets, root, &link)};
    OrrAnimation *animation = orr_component_add(world, root, orr_animation_id(world), err);
    if (!animation)
        return false;
    if (isnan(next.time) && animation->now.index == next.index &&
        (animation->now.playing || next.index == 0)) {
        animation->now.speed = next.speed;
        animation->now.loop = next.loop;
        return true;
    }
    OrrAnimationFade *fade = orr_component_add(world, root, orr_animation_fade_id(world), err);
    if (!fade)
        return false;
    const OrrModelAnimation *played = animation_at(blend.model, next.index);
    begin_fade(&blend, fade, animation, fade_seconds);
    animation->now = next;
    if (isnan(next.time))
        animation->now.time = played && next.speed < 0 ? played->duration : 0;
    else
        advance(blend.model, &animation->now, 0);
    apply(&blend, animation);
    orr_rigs_free(&rigs);
    return true;
}

void orr_animation_advance(const OrrModel *model, OrrAnimation *animation, OrrAnimationFade *fade,
                           double dt) {
    advance(model, &animation->now, dt);
    for (int layer = 0; fade && layer < ORR_MAX_FADING; layer++)
        advance(model, &fade->earlier[layer], dt);
    if (fade)
        fade->elapsed += (float)ORR_CLAMP(dt, -fade->duration, fade->duration);
}

static unsigned paths_moved(const OrrModelAnimation *animation, uint32_t node) {
    size_t low = 0, count = animation ? animation->channels.count : 0;
    unsigned paths = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (animation->channels.items[middle].node < node)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < count && animation->channels.items[low].node == node; low++)
        paths |= 1U << animation->channels.items[low].path;
    return paths;
}

unsigned orr_animation_paths(const OrrWorld *world, OrrAssets *assets, OrrEntity entity) {
    const OrrModelLink *link;
    const OrrModel *model = orr_rig_model(world, assets, entity, &link);
    if (!model || link->is_part || !orr_entity_is_alive(world, link->root))
        return 0;
    const OrrAnimation *animation = orr_component_get(world, link->root, orr_animation_id(world));
    const OrrAnimationFade *fade =
        orr_component_get(world, link->root, orr_animation_fade_id(world));
    if (!animation || !(animation->now.playing || fade))
        return 0;
    unsigned paths = paths_moved(animation_at(model, animation->now.index), link->node);
    for (int layer = 0; fade && layer < ORR_MAX_FADING; layer++)
        paths |= paths_moved(animation_at(model, fade->earlier[layer].index), link->node);
    return paths;
}

static void step(OrrSystemContext *context, double dt) {
    OrrWorld *world = context->world;
    OrrAssets *assets = context->assets;
    OrrRigs *rigs = context->cache;
    OrrComponentList list = orr_component_list(world, orr_animation_id(world));
    orr_rigs_clear(rigs);
    for (size_t i = 0; i < list.count; i++) {
        const OrrModelLink *link;
        Blend blend = {world, rigs, .root = orr_entity_at(world, list.owners[i])};
        OrrAnimation *animation = orr_component_edit(world, blend.root, orr_animation_id(world));
        blend.model = orr_rig_model(world, assets, blend.root, &link);
        OrrAnimationFade *fade =
            orr_component_edit(world, blend.root, orr_animation_fade_id(world));
        if (!blend.model || link->node != ORR_MODEL_NONE ||
            (!animation->now.playing && !fade && animation->shown_index == animation->now.index &&
             animation->shown_time == animation->now.time))
            continue;
        orr_animation_advance(blend.model, animation, fade, dt);
        apply(&blend, animation);
    }
}

static void free_rigs(OrrSystemContext *context) {
    orr_rigs_free(context->cache);
}

/* After whatever else moves entities, so that a node's animation wins. */
const OrrSystem orr_animation_system = {.order = 1,
                                        .step = step,
                                        .component = &orr_animation_type,
                                        .cache_size = sizeof(OrrRigs),
                                        .free_cache = free_rigs};
