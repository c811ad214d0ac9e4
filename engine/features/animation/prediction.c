/* A client plays a model's animation itself. One predictor keeps the clocks on its root in step,
 * and another leaves its nodes unsent for as long as the animation moves them. */
#include "features/animation/animation.h"
#include "world/hierarchy.h"
#include "world/transform.h"

#include <math.h>
#include <string.h>

#define TIME_TOLERANCE 0.002

_Static_assert(1 << ORR_CHANNEL_POSITION == ORR_PART_POSITION &&
                   1 << ORR_CHANNEL_ROTATION == ORR_PART_ROTATION &&
                   1 << ORR_CHANNEL_SCALE == ORR_PART_SCALE &&
                   1 << ORR_CHANNEL_WEIGHTS == ORR_PART_FIELDS,
               "a channel's path is a part");

/* A root's clocks, at one time of the scene. */
typedef struct Clocks {
    bool has_animation, has_fade;
    OrrAnimation animation;
    OrrAnimationFade fade;
    double time;
} Clocks;

static const OrrModel *model_of(const OrrPrediction *prediction) {
    const OrrModelLink *link;
    return orr_rig_model(prediction->world, prediction->assets, prediction->entity, &link);
}

static OrrAnimation *edit_animation(const OrrPrediction *prediction) {
    return orr_component_edit(prediction->world, prediction->entity,
                              orr_animation_id(prediction->world));
}

static Clocks clocks_of(const OrrPrediction *prediction) {
    const OrrWorld *world = prediction->world;
    OrrComponentId id = orr_animation_id(world), fade_id = orr_animation_fade_id(world);
    return (Clocks){
        orr_component_has(world, prediction->entity, id),
        orr_component_has(world, prediction->entity, fade_id),
        *(const OrrAnimation *)orr_component_or_defaults(world, prediction->entity, id),
        *(const OrrAnimationFade *)orr_component_or_defaults(world, prediction->entity, fade_id),
        prediction->time};
}

static bool is_same_playback(const OrrClipPlayback *a, const OrrClipPlayback *b) {
    return a->index == b->index && a->speed == b->speed && a->loop == b->loop &&
           a->playing == b->playing && fabs(a->time - b->time) < TIME_TOLERANCE;
}

static bool is_same_fade(const OrrAnimationFade *a, const OrrAnimationFade *b) {
    for (int i = 0; i < ORR_MAX_FADING; i++)
        if (!is_same_playback(&a->earlier[i], &b->earlier[i]) || a->shares[i] != b->shares[i])
            return false;
    return a->duration == b->duration && fabsf(a->elapsed - b->elapsed) < TIME_TOLERANCE;
}

/* Plays a copy on, as a client does, and tells whether that has kept up. One that has ended cannot
 * be played backwards, so after a rewind none has. */
static OrrPredictedParts check_clocks(const OrrPrediction *prediction) {
    Clocks *copy = prediction->state, actual = clocks_of(prediction);
    const OrrModel *model = model_of(prediction);
    if (copy->has_animation && model)
        orr_animation_advance(model, &copy->animation, copy->has_fade ? &copy->fade : NULL,
                              actual.time - copy->time);
    bool follows = actual.time >= copy->time && copy->has_animation && actual.has_animation &&
                   is_same_playback(&copy->animation.now, &actual.animation.now) &&
                   (actual.has_fade ? copy->has_fade && is_same_fade(&copy->fade, &actual.fade)
                                    : !copy->has_fade || copy->fade.elapsed >
                                                             copy->fade.duration - TIME_TOLERANCE);
    if (!follows)
        *copy = actual;
    copy->has_fade =
        actual.has_fade; /* A client that joins now never hears of one that has ended. */
    copy->time = actual.time;
    return (OrrPredictedParts){ORR_PART_FIELDS, follows ? 0 : ORR_PART_FIELDS};
}

/* Nodes that it no longer moves are sent, since a script may have moved them. */
static void mark_shown(OrrAnimation *animation) {
    animation->shown_index = animation->now.index;
    animation->shown_time = animation->now.time;
}

static unsigned receive_clocks(OrrPrediction *prediction, const OrrGhostUpdate *update) {
    OrrAnimation *animation = edit_animation(prediction);
    Clocks *sent = prediction->state;
    prediction->is_active &= animation != NULL;
    if (animation && (update->is_new || update->parts & ORR_PART_FIELDS)) {
        *sent = clocks_of(prediction);
        mark_shown(animation);
        prediction->is_active = animation->now.playing || sent->fade.elapsed < sent->fade.duration;
    }
    return 0;
}

/* Heedless of its ends, so that the frame brings it back to just where it was. */
static void wind_back(OrrClipPlayback *playback, double lead) {
    playback->time -= playback->playing ? lead * playback->speed : 0;
}

static void show_clocks(OrrPrediction *prediction, const OrrGhostFrame *frame) {
    const Clocks *sent = prediction->state;
    const OrrModel *model = model_of(prediction);
    OrrAnimation *animation = edit_animation(prediction);
    OrrAnimationFade fade = sent->fade;
    if (!model || !animation)
        return;
    animation->now = sent->animation.now;
    orr_animation_advance(model, animation, &fade, frame->time - sent->time);
    bool is_fading = fade.duration > 0 && fade.elapsed < fade.duration;
    /* Its end is final only once the server has got that far, since that may have paused. */
    prediction->is_active = animation->now.playing || is_fading || frame->time > prediction->time;
    if (animation->now.index)
        wind_back(&animation->now, frame->lead);
    for (int i = 0; is_fading && i < ORR_MAX_FADING; i++)
        wind_back(&fade.earlier[i], frame->lead);
    fade.elapsed -= is_fading ? fminf((float)frame->lead, fade.duration) : 0;
    OrrComponentId id = orr_animation_fade_id(prediction->world);
    if (is_fading || orr_component_has(prediction->world, prediction->entity, id))
        orr_component_assign(prediction->world, prediction->entity, id, &fade, &(OrrError){0});
}

static void catch_up(const OrrPrediction *prediction, double now) {
    OrrWorld *world = prediction->world;
    OrrAnimation *animation = edit_animation(prediction);
    const OrrModel *model = model_of(prediction);
    if (!model)
        return;
    orr_animation_advance(
        model, animation,
        orr_component_edit(world, prediction->entity, orr_animation_fade_id(world)),
        now - prediction->time);
    mark_shown(animation);
}

const OrrPredictor orr_animation_clock_predictor = {
    .subject = &orr_animation_type,
    .fields_of = &orr_animation_type,
    .server_state_size = sizeof(Clocks),
    .client_state_size = sizeof(Clocks),
    .check = check_clocks,
    .receive = receive_clocks,
    .show = show_clocks,
    .catch_up = catch_up,
};

/* What an animation has moved is sent once that leaves it be. So is a node that has been taken out
 * of its model, since a client may see it alone. */
static OrrPredictedParts check_node(const OrrPrediction *prediction) {
    const OrrWorld *world = prediction->world;
    const OrrModelLink *link =
        orr_component_get(world, prediction->entity, ORR_COMPONENT_MODEL_LINK);
    unsigned *animated = prediction->state, before = *animated;
    *animated = orr_animation_paths(world, prediction->assets, prediction->entity);
    unsigned predicted =
        *animated && orr_hierarchy_is_within(world, prediction->entity.index, link->root.index)
            ? *animated
            : 0;
    return (OrrPredictedParts){predicted, before & ~predicted};
}

/* What the server said of a node. An animation that has stopped there may still be playing here, so
 * it is set again once that has. */
typedef struct Node {
    unsigned received, animated; /* Parts. */
    float transform[3][3];
    OrrMorph morph;
    bool has_morph;
} Node;

static unsigned receive_node(OrrPrediction *prediction, const OrrGhostUpdate *update) {
    Node *node = prediction->state;
    const OrrMorph *morph =
        orr_component_get(prediction->world, prediction->entity, ORR_COMPONENT_MORPH);
    for (int part = 0; part < 3; part++)
        if (update->parts >> part & 1)
            memcpy(node->transform[part], update->transform[part], sizeof node->transform[part]);
    node->received |= update->parts & ORR_PART_TRANSFORM;
    if (morph ? update->parts & ORR_PART_FIELDS : update->has_components) {
        node->received |= ORR_PART_FIELDS;
        if ((node->has_morph = morph))
            node->morph = *morph;
    }
    node->animated |= node->received;
    prediction->is_active = node->received;
    return 0;
}

/* An animation writes its nodes once more after it has stopped, so this waits a frame. */
static void show_node(OrrPrediction *prediction, const OrrGhostFrame *frame) {
    Node *node = prediction->state;
    OrrWorld *world = prediction->world;
    OrrEntity entity = prediction->entity;
    unsigned animated = orr_animation_paths(world, prediction->assets, entity);
    unsigned free = node->received & ~(animated | node->animated | frame->interpolated);
    node->animated = animated;
    prediction->is_active = node->received &= ~free;
    if (free & ORR_PART_POSITION)
        orr_entity_set_position(world, entity, node->transform[0]);
    if (free & ORR_PART_ROTATION)
        orr_entity_set_euler(world, entity, node->transform[1]);
    if (free & ORR_PART_SCALE)
        orr_entity_set_scale(world, entity, node->transform[2]);
    if (free & ORR_PART_FIELDS && node->has_morph)
        orr_component_assign(world, entity, ORR_COMPONENT_MORPH, &node->morph, &(OrrError){0});
    else if (free & ORR_PART_FIELDS)
        orr_component_remove(world, entity, ORR_COMPONENT_MORPH);
}

const OrrPredictor orr_animation_node_predictor = {
    .subject = &orr_model_link_type,
    .fields_of = &orr_morph_type,
    .server_state_size = sizeof(unsigned),
    .client_state_size = sizeof(Node),
    .check = check_node,
    .receive = receive_node,
    .show = show_node,
};
