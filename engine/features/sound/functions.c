/* PlaySound, its handles, and CreateSound. */
#include "audio/clip.h"
#include "features/sound/sound.h"
#include "world/hierarchy.h"
#include "world/transform.h"

#include <string.h>

enum { LONGEST_MADE = 600 }; /* Seconds. */

/* A handle is the entity's. Once that has gone, it reads as a sound that has ended. */
static void *part_of(OrrWorld *world, const void *handle, const OrrComponentType *type) {
    OrrEntity entity = *(const OrrEntity *)handle;
    return orr_entity_is_alive(world, entity)
               ? orr_component_edit(world, entity, orr_component_id(world, type))
               : NULL;
}

static OrrSound *sound_of(OrrOwner owner, OrrSound *otherwise) {
    OrrSound *sound = part_of(owner.world, owner.data, &orr_sound_type);
    return sound ? sound : otherwise;
}

#define ACCESSORS(member, part)                                                                    \
    static void get_##member(OrrOwner owner, OrrValue *out) {                                      \
        out->part = sound_of(owner, &(OrrSound){.pitch = 1})->member;                              \
    }                                                                                              \
    static bool set_##member(OrrOwner owner, const OrrValue *value, ORR_UNUSED OrrError *err) {    \
        sound_of(owner, &(OrrSound){0})->member = value->part;                                     \
        return true;                                                                               \
    }

ACCESSORS(volume, f32)
ACCESSORS(pitch, f32)
ACCESSORS(time, f64)

static void get_playing(OrrOwner owner, OrrValue *out) {
    out->boolean = sound_of(owner, &(OrrSound){0})->is_playing;
}

static const OrrField handle_fields[] = {
    ORR_FIELD("volume", FLOAT, "Multiplies its samples.", .limits = &orr_volume_limits,
              .get = get_volume, .set = set_volume),
    ORR_FIELD("pitch", FLOAT, "2 is an octave higher, and twice as fast.",
              .limits = &orr_pitch_limits, .get = get_pitch, .set = set_pitch),
    ORR_FIELD("time", DOUBLE, "How far into the sound it is. Set it to skip.", ORR_RANGE(0, 1e9),
              .unit = "s", .get = get_time, .set = set_time),
    ORR_FIELD("playing", BOOL, "False once it has ended or been stopped.", .get = get_playing),
};

ORR_BINDING(stop_sound) {
    OrrPlayback *playback = part_of(call->world, args[0].object, &orr_playback_type);
    OrrSound *sound = part_of(call->world, args[0].object, &orr_sound_type);
    if (playback && args[1].f32 > 1e-4F) {
        playback->fade = fmaxf(playback->fade, playback->level / args[1].f32);
    } else if (playback && sound) {
        playback->level = 0;
        sound->is_playing = false;
    }
    return true;
}

static const OrrFunction stop = {
    .name = "Stop",
    .call = stop_sound,
    .doc = "Ends it. That is harmless if it has ended already.",
    .example =
        "local hum = CreateSound(1, function(t) return math.sin(t * 200 * math.pi) / 4 end)\n"
        "local drone = PlaySound(hum, { loop = true })\nAfter(2, function() drone:Stop(0.5) end)",
    .params = {ORR_FIELD("handle", OBJECT, "From PlaySound.", .object = &orr_sound_handle_type),
               ORR_FIELD("fade", FLOAT, "How long it takes to die away.", ORR_RANGE(0, 1e6),
                         .unit = "s", ORR_DEFAULT(.f32 = 0))},
};

#define BEEP                                                                                       \
    "local beep = CreateSound(0.3, function(t)\n  return math.sin(t * 880 * math.pi) * "           \
    "math.exp(-t * 15)\nend)\n"

const OrrObjectType orr_sound_handle_type = {
    .name = "SoundHandle",
    .doc = "A sound that is playing. Once it has ended, setting its fields does nothing.",
    .example = BEEP "PlaySound(beep).pitch = 1.5",
    .see = "PlaySound",
    .size = sizeof(OrrEntity),
    ORR_FIELDS(handle_fields),
    .methods = (const OrrFunction *const[]){&stop},
    .method_count = 1,
};

enum { VOLUME, PITCH, LOOP, AT, RADIUS };

static const OrrField option_fields[] = {
    ORR_FIELD("volume", FLOAT, "Multiplies its samples.", .limits = &orr_volume_limits,
              ORR_DEFAULT(.f32 = 1)),
    ORR_FIELD("pitch", FLOAT, "2 is an octave higher, and twice as fast.",
              .limits = &orr_pitch_limits, ORR_DEFAULT(.f32 = 1)),
    ORR_FIELD("loop", BOOL,
              "It goes on until it is stopped, or its level or its `at` is destroyed.",
              ORR_DEFAULT(.boolean = false)),
    ORR_FIELD("at", ANY,
              "An entity, which it follows, or a point. Absent: it is in no place, and keeps its "
              "stereo.",
              .flags = ORR_FIELD_OPTIONAL),
    ORR_FIELD("radius", FLOAT,
              "With `at`, it has its full volume this near, and half of that twice as far.",
              .limits = &orr_radius_limits, .unit = "m", ORR_DEFAULT(.f32 = 1)),
};

const OrrObjectType orr_sound_options_type = {
    .name = "SoundOptions",
    .doc = "How to play a sound.",
    .example = BEEP "PlaySound(beep, { at = CreateSphere(), radius = 5, loop = true })",
    .see = "PlaySound",
    ORR_FIELDS(option_fields),
};

static bool read_place(OrrCall *call, const OrrValue *at, OrrEntity *entity, float position[3],
                       OrrError *err) {
    OrrValue value;
    if (orr_call_convert(call, at->ref, &(OrrField){.type = ORR_TYPE_ENTITY}, &value, err)) {
        orr_matrix_column(orr_entity_matrix(call->world, *entity = value.entity), 3, position);
        return true;
    }
    if (err->code == ORR_ERROR_STALE ||
        !orr_call_convert(call, at->ref, &(OrrField){.type = ORR_TYPE_VEC3}, &value, err))
        return ORR_FAIL_IN(err, "field 'at' is an entity or a point");
    memcpy(position, value.vec, sizeof(float[3]));
    return true;
}

/* By ending the oldest that is no loop. */
static bool make_room(OrrCall *call, OrrComponentId playback_id, OrrError *err) {
    OrrWorld *world = call->world;
    OrrComponentList list = orr_component_list(world, playback_id);
    if (list.count < ORR_MAX_SOUNDS)
        return true;
    OrrEntity oldest = ORR_ROOT;
    for (size_t i = 0; i < list.count; i++) {
        OrrEntity entity = orr_entity_at(world, list.owners[i]);
        const OrrSound *sound =
            orr_component_or_defaults(world, entity, orr_call_component_id(call));
        if (!(sound->loops && sound->is_playing) && !orr_entity_is_ghost(world, entity) &&
            (!oldest.index ||
             world->nodes[entity.index].serial < world->nodes[oldest.index].serial))
            oldest = entity;
    }
    if (oldest.index)
        return orr_call_destroy_entity(call, oldest, err);
    return ORR_FAIL(err, ORR_ERROR_LIMIT, "over the limit of %d sounds that loop", ORR_MAX_SOUNDS);
}

/* What is no loop plays to its end, though its level goes. */
static bool start(OrrCall *call, OrrAssetId source, const OrrValue *options, OrrError *err) {
    OrrWorld *world = call->world;
    OrrComponentId playback_id = orr_component_id(world, &orr_playback_type);
    const OrrValue *at = orr_record_part(options, option_fields, AT);
    OrrSound sound = {source,
                      orr_record_part(options, option_fields, VOLUME)->f32,
                      orr_record_part(options, option_fields, PITCH)->f32,
                      at->type ? orr_record_part(options, option_fields, RADIUS)->f32 : 0,
                      orr_record_part(options, option_fields, LOOP)->boolean,
                      .is_playing = true};
    OrrPlayback playback = {.level = 1};
    float position[3] = {0};
    OrrEntity *entity = call->results[0].object = orr_call_scratch(call, 1, sizeof *entity, err);
    if (!entity || (at->type && !read_place(call, at, &playback.at, position, err)) ||
        !make_room(call, playback_id, err) || !orr_call_create_entity(call, NULL, entity, err))
        return false;
    if ((sound.loops || orr_entity_set_parent(world, *entity, ORR_ROOT, false, err)) &&
        orr_component_assign(world, *entity, orr_call_component_id(call), &sound, err) &&
        orr_component_assign(world, *entity, playback_id, &playback, err) &&
        (sound.radius > 0 || orr_component_assign(world, *entity, ORR_COMPONENT_NET,
                                                  &(OrrNet){ORR_SCOPE_ALWAYS, 1}, err))) {
        if (orr_all_finite(position, 3))
            orr_entity_set_world_position(world, *entity, position, &(OrrError){0});
        return true;
    }
    orr_entity_destroy(world, *entity);
    return false;
}

ORR_BINDING(play_file) {
    OrrAssetId source;
    return orr_call_load_asset(call, &orr_sound_kind, args[0].string.text, &source, err) &&
           start(call, source, &args[1], err);
}

enum { SAMPLES, DURATION };

static const OrrField samples_fields[] = {
    ORR_FIELD("samples", STRING, "48,000 a second, each as `string.pack(\"<i2\")` has it.",
              .flags = ORR_FIELD_BINARY),
    ORR_FIELD("duration", DOUBLE, "Of those.", .flags = ORR_FIELD_OPTIONAL, .unit = "s"),
};

const OrrObjectType orr_sound_samples_type = {
    .name = "Samples",
    .doc = "A table that holds a sound that a script has made.",
    .example = BEEP "print(beep.duration)",
    .see = "CreateSound",
    ORR_FIELDS(samples_fields),
};

ORR_BINDING(play_samples) {
    OrrString samples = args[0].list.items[SAMPLES].string;
    OrrAssetId source;
    orr_call_sweep_assets(call);
    OrrBytes file = {orr_alloc(ORR_WAV_HEADER + samples.length + 1, 1),
                     ORR_WAV_HEADER + samples.length};
    orr_wav_header(file.data, 1, samples.length);
    memcpy(file.data + ORR_WAV_HEADER, samples.text, samples.length);
    return orr_assets_add_bytes(orr_call_assets(call), &orr_sound_kind, &file, &source, err) &&
           start(call, source, &args[1], err);
}

#define OPTIONS_PARAM ORR_OPTIONS_PARAM("options", orr_sound_options_type, "How, and where.")
#define HANDLE_RESULT                                                                              \
    ORR_FIELD("handle", OBJECT, "To change it or stop it with.", .object = &orr_sound_handle_type)

static const OrrFunction play_made = {
    .name = "PlaySound",
    .call = play_samples,
    .doc = "Plays a sound that CreateSound made.",
    .params = {ORR_FIELD("sound", RECORD, "From CreateSound.", .object = &orr_sound_samples_type),
               OPTIONS_PARAM},
    .results = {HANDLE_RESULT},
};

const OrrFunction orr_sound_play = {
    .name = "PlaySound",
    .call = play_file,
    .doc = "Plays a sound, from the start of this frame.",
    .example = BEEP "Every(1, function() PlaySound(beep, { volume = 0.5 }) end)",
    .see = "SoundOptions SoundHandle CreateSound Audio Sound",
    .params = {ORR_FIELD("path", STRING, "A WAV, Ogg, FLAC or MP3 file."), OPTIONS_PARAM},
    .results = {HANDLE_RESULT},
    .overload = &play_made,
};

ORR_BINDING(create_sound) {
    static const OrrField number = {.type = ORR_TYPE_DOUBLE};
    size_t count = (size_t)ORR_MAX(llround(args[0].f64 * ORR_MIX_RATE), 1);
    OrrValue *parts = orr_call_scratch(call, 2, sizeof *parts, err);
    uint8_t *bytes = parts ? orr_call_scratch(call, count + 1, 2, err) : NULL;
    if (!bytes)
        return false;
    for (size_t i = 0; i < count; i++) {
        OrrValue time = {.type = ORR_TYPE_DOUBLE, .f64 = (double)i / ORR_MIX_RATE}, sample;
        if (!orr_call_function(call, args[1].ref, &time, 1, &number, &sample, err)) {
            if (err->code != ORR_ERROR_SCRIPT)
                orr_error_prefix(err, "at %g s", time.f64);
            return false;
        }
        uint16_t bits = (uint16_t)lround(ORR_CLAMP(sample.f64, -1, 1) * INT16_MAX);
        bytes[2 * i] = (uint8_t)bits;
        bytes[2 * i + 1] = (uint8_t)(bits >> 8);
    }
    parts[SAMPLES] =
        (OrrValue){.type = ORR_TYPE_STRING, .string = {(const char *)bytes, 2 * count}};
    parts[DURATION] = (OrrValue){.type = ORR_TYPE_DOUBLE, .f64 = (double)count / ORR_MIX_RATE};
    call->results[0].list.items = parts;
    call->results[0].list.count = 2;
    return true;
}

const OrrFunction orr_sound_create = {
    .name = "CreateSound",
    .call = create_sound,
    .doc =
        "Makes a sound for PlaySound, by calling a function for each of 48,000 samples a second.",
    .example = BEEP "PlaySound(beep)",
    .see = "PlaySound Samples",
    .params = {ORR_FIELD("seconds", DOUBLE, "Its length.", ORR_RANGE(0, LONGEST_MADE)),
               ORR_FIELD("sample", FUNCTION, "From -1 to 1, at a time in seconds. More is clipped.",
                         .signature = "fun(t: number): number")},
    .results = {ORR_FIELD("sound", RECORD, "For PlaySound.", .object = &orr_sound_samples_type)},
};
