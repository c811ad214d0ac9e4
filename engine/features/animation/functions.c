/* Playing a model's animations, and weighting its morph targets. */
#include "core/suggest.h"
#include "features/animation/animation.h"
#include "world/hierarchy.h"

#include <math.h>
#include <string.h>

#define ARM "local arm = CreateModel(\"models/arm.gltf\")\n"
#define MODEL_PARAM ORR_ENTITY_PARAM("What CreateModel returned, or one of its nodes.")

/* The model that an entity is the root or a node of. */
static const OrrModel *find_model(OrrCall *call, OrrEntity entity, OrrEntity *root, OrrError *err) {
    for (OrrEntity at = entity; at.index; at = orr_entity_parent(call->world, at)) {
        const OrrModelLink *link;
        const OrrModel *model = orr_rig_model(call->world, orr_call_assets(call), at, &link);
        if (model && orr_entity_is_alive(call->world, link->root)) {
            *root = link->root;
            return model;
        }
    }
    orr_error_set(err, ORR_ERROR_VALUE, "the entity is not part of a model: see CreateModel");
    return NULL;
}

/* The names of a model's animations, or of a mesh's morph targets. */
typedef struct Names {
    const char *noun;
    const void *list;
    size_t count;
    const char *(*at)(const void *list, size_t index); /* May give NULL. */
} Names;

/* `out` counts from 0. */
static bool choose(const Names *names, const OrrValue *which, size_t *out, OrrError *err) {
    if (names->count == 0)
        return ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "it has no %ss", names->noun);
    if (which->type == ORR_TYPE_INT) {
        *out = (size_t)which->integer - 1;
        return *out < names->count ||
               ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "there is no %s %lld: they go from 1 to %zu",
                        names->noun, (long long)which->integer, names->count);
    }
    for (*out = 0; *out < names->count; ++*out)
        if (names->at(names->list, *out) &&
            !strcmp(names->at(names->list, *out), which->string.text))
            return true;
    OrrSuggestion suggestion = {.wrong = which->string.text};
    orr_error_set(err, ORR_ERROR_NOT_FOUND, "there is no %s \"%.60s\" among ", names->noun,
                  which->string.text);
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->at(names->list, i);
        if (name)
            orr_suggest_offer(&suggestion, name);
        if (i < 10 && name)
            orr_error_append(err, "%s\"%.60s\"", i ? ", " : "", name);
        else if (i < 10)
            orr_error_append(err, "%s%zu", i ? ", " : "", i + 1);
    }
    orr_error_append(err, "%s", names->count > 10 ? ", ..." : "");
    orr_suggest_append(&suggestion, err);
    return false;
}

static const char *animation_name(const void *list, size_t index) {
    return ((const OrrModelAnimation *)list)[index].name;
}

enum { LOOP, SPEED, FADE, TIME };

#define FADE_FIELD(text)                                                                           \
    ORR_FIELD("fade", FLOAT, text, ORR_RANGE(0, 1e6), .unit = "s", ORR_DEFAULT(.f32 = 0))

static const OrrField option_fields[] = {
    [LOOP] = ORR_FIELD("loop", BOOL, "False plays it once, and holds its last pose.",
                       ORR_DEFAULT(.boolean = true)),
    [SPEED] = ORR_FIELD("speed", FLOAT, "2 is twice as fast. Below 0, it plays from its end.",
                        .limits = &orr_animation_speeds, ORR_DEFAULT(.f32 = 1)),
    [FADE] = FADE_FIELD("How long it takes to blend in, from what was playing or from rest."),
    [TIME] = ORR_FIELD("time", DOUBLE, "Where it starts, even if it is playing already.",
                       .flags = ORR_FIELD_OPTIONAL, ORR_RANGE(-1e15, 1e15), .unit = "s"),
};

static const OrrObjectType options_type = {
    .name = "AnimationOptions",
    .doc = "How PlayAnimation plays.",
    .example = ARM "arm:PlayAnimation(\"Flex\", {loop = false, speed = 2, fade = 0.3})",
    .see = "PlayAnimation",
    ORR_FIELDS(option_fields),
};

ORR_BINDING(play_animation) {
    OrrEntity root;
    size_t index;
    const OrrModel *model = find_model(call, args[0].entity, &root, err);
    if (!model || !choose(&(Names){"animation", model->animations.items, model->animations.count,
                                   animation_name},
                          &args[1], &index, err))
        return false;
    const OrrValue *time = orr_record_part(&args[2], option_fields, TIME);
    OrrClipPlayback next = {.time = time->type ? time->f64 : NAN,
                            .index = (int32_t)index + 1,
                            .speed = orr_record_part(&args[2], option_fields, SPEED)->f32,
                            .loop = orr_record_part(&args[2], option_fields, LOOP)->boolean,
                            .playing = true};
    return orr_animation_play(call->world, orr_call_assets(call), root, next,
                              orr_record_part(&args[2], option_fields, FADE)->f32, err);
}

#define OPTIONS_PARAM ORR_OPTIONS_PARAM("options", options_type, "Looping, speed, fade and start.")
#define INDEX_PARAM ORR_FIELD("index", INT, "Its place in the file, from 1.")
#define NAME_PARAM ORR_FIELD("name", STRING, "Its name in the file.")

static const OrrFunction play_by_index = {
    .name = "PlayAnimation",
    .call = play_animation,
    .doc = "Plays an animation by its number, for those that have no name.",
    .example = ARM "arm:PlayAnimation(1)",
    .params = {MODEL_PARAM, INDEX_PARAM, OPTIONS_PARAM},
};

static const OrrFunction play = {
    .name = "PlayAnimation",
    .call = play_animation,
    .doc = "Plays one of a model's animations from its start, in place of any other. If it is "
           "playing already it goes on, so this may be called every frame.",
    .example = ARM "arm:PlayAnimation(\"Wave\")\n"
                   "After(2, function() arm:PlayAnimation(\"Flex\", {fade = 0.5}) end)",
    .see = "GetAnimations StopAnimation Animation CreateModel",
    .params = {MODEL_PARAM, NAME_PARAM, OPTIONS_PARAM},
    .overload = &play_by_index,
};

ORR_BINDING(stop_animation) {
    OrrEntity root;
    return find_model(call, args[0].entity, &root, err) &&
           orr_animation_play(call->world, orr_call_assets(call), root,
                              (OrrClipPlayback){.time = NAN, .speed = 1, .loop = true}, args[1].f32,
                              err);
}

static const OrrFunction stop = {
    .name = "StopAnimation",
    .call = stop_animation,
    .doc = "Puts back at rest what a model's animation moved. To hold the pose instead, set "
           "`Animation.playing` to false.",
    .example = ARM "arm:PlayAnimation(\"Wave\")\nAfter(1, function() arm:StopAnimation(0.5) end)",
    .see = "PlayAnimation Animation",
    .params = {MODEL_PARAM, FADE_FIELD("How long that takes.")},
};

static const OrrField info_fields[] = {
    ORR_FIELD("name", STRING, "Nil if it has none.", .flags = ORR_FIELD_NULLABLE),
    ORR_FIELD("duration", FLOAT, "The time of its last key.", .unit = "s"),
};

static const OrrObjectType info_type = {
    .name = "AnimationInfo",
    .doc = "One of a model's animations.",
    .example = ARM "print(arm:GetAnimations()[1].duration)",
    .see = "GetAnimations",
    ORR_FIELDS(info_fields),
};

ORR_BINDING(get_animations) {
    OrrEntity root;
    const OrrModel *model = find_model(call, args[0].entity, &root, err);
    size_t count = model ? model->animations.count : 0, width = ORR_COUNT(info_fields);
    OrrValue *items =
        model ? orr_call_scratch(call, (count + 1) * (1 + width), sizeof *items, err) : NULL;
    for (size_t i = 0; items && i < count; i++) {
        const OrrModelAnimation *animation = &model->animations.items[i];
        OrrValue *info = items + count + i * width;
        if (animation->name)
            info[0] = orr_string_value(animation->name);
        info[1] = (OrrValue){.type = ORR_TYPE_FLOAT, .f32 = animation->duration};
        items[i] = (OrrValue){.type = ORR_TYPE_RECORD, .list = {info, width}};
    }
    call->results[0].list.items = items;
    call->results[0].list.count = count;
    return items;
}

static const OrrFunction list = {
    .name = "GetAnimations",
    .call = get_animations,
    .doc = "Lists a model's animations, in the order of their indices.",
    .example = ARM "for index, animation in ipairs(arm:GetAnimations()) do\n"
                   "  print(index, animation.name, animation.duration)\nend",
    .see = "PlayAnimation",
    .params = {MODEL_PARAM},
    .results = {ORR_FIELD("animations", LIST, "Empty if it has none.",
                          .item =
                              &(const OrrField){.type = ORR_TYPE_RECORD, .object = &info_type})},
};

static const char *target_name(const void *names, size_t index) {
    return names ? ((char *const *)names)[index] : NULL;
}

static float *find_weight(OrrCall *call, const OrrValue *args, OrrError *err) {
    const OrrModelLink *link;
    const OrrModel *model =
        orr_rig_model(call->world, orr_call_assets(call), args[0].entity, &link);
    uint32_t mesh = model && !link->is_part && link->node < model->nodes.count
                        ? model->nodes.items[link->node].mesh
                        : ORR_MODEL_NONE;
    if (mesh == ORR_MODEL_NONE) {
        orr_error_set(err, ORR_ERROR_VALUE, "the entity is not a model's node with morph targets");
        return NULL;
    }
    const OrrModelMesh *from = &model->meshes.items[mesh];
    size_t index;
    if (!choose(&(Names){"morph target", from->target_names, from->target_count, target_name},
                &args[1], &index, err))
        return NULL;
    OrrMorph *morph = orr_component_add(call->world, args[0].entity, ORR_COMPONENT_MORPH, err);
    return morph ? &morph->weights[index] : NULL;
}

ORR_BINDING(set_morph_weight) {
    float *weight = find_weight(call, args, err);
    if (weight)
        *weight = args[2].f32;
    return weight;
}

ORR_BINDING(get_morph_weight) {
    const float *weight = find_weight(call, args, err);
    if (weight)
        call->results[0].f32 = *weight;
    return weight;
}

#define NODE_PARAM ORR_ENTITY_PARAM("A model's node whose mesh has morph targets.")
#define WEIGHT ORR_FIELD("weight", FLOAT, "0 is none of the target, and 1 is all.")

static const OrrFunction set_weight_by_index = {
    .name = "SetMorphWeight",
    .call = set_morph_weight,
    .doc = "Sets a morph target's weight by its number.",
    .example = ARM "Find(\"skin\"):SetMorphWeight(1, 0.5)",
    .params = {NODE_PARAM, INDEX_PARAM, WEIGHT},
};

static const OrrFunction set_weight = {
    .name = "SetMorphWeight",
    .call = set_morph_weight,
    .doc = "Blends a mesh towards one of its morph targets, such as a smile.",
    .example = ARM "Find(\"skin\"):SetMorphWeight(\"muscle\", 1)",
    .see = "GetMorphWeight PlayAnimation",
    .params = {NODE_PARAM, NAME_PARAM, WEIGHT},
    .overload = &set_weight_by_index,
};

static const OrrFunction get_weight_by_index = {
    .name = "GetMorphWeight",
    .call = get_morph_weight,
    .doc = "A morph target's weight, by its number.",
    .example = ARM "print(Find(\"skin\"):GetMorphWeight(1))",
    .params = {NODE_PARAM, INDEX_PARAM},
    .results = {WEIGHT},
};

static const OrrFunction get_weight = {
    .name = "GetMorphWeight",
    .call = get_morph_weight,
    .doc = "How much of a morph target shows.",
    .example = ARM "print(Find(\"skin\"):GetMorphWeight(\"muscle\"))",
    .see = "SetMorphWeight",
    .params = {NODE_PARAM, NAME_PARAM},
    .results = {WEIGHT},
    .overload = &get_weight_by_index,
};

static const OrrModule module = {
    .group = "Animation",
    .doc = "A model's animations move its nodes after every `Update` and before every "
           "`LateUpdate`, where a script may change the pose.",
    .functions = ORR_LIST_OF(OrrFunction, &play, &stop, &list, &set_weight, &get_weight),
    .types = ORR_LIST_OF(OrrObjectType, &options_type, &info_type),
    .components = ORR_LIST_OF(OrrComponentType, &orr_animation_type, &orr_animation_fade_type),
};

const OrrFeature orr_animation_feature = {.module = &module, .system = &orr_animation_system};
