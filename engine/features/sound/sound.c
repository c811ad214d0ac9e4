#include "features/sound/sound.h"
#include "audio/clip.h"
#include "scene/components/editor_hints.h"
#include "world/transform.h"

/* Seconds for which an entity outlasts its sound, which speakers and clients hear a little late. */
#define LINGER 1

/* OpenAL Soft, from version 1.20 on, takes at most 10 samples for each that it mixes. */
const OrrLimits orr_volume_limits = {0, 100}, orr_pitch_limits = {0.01, 8},
                orr_radius_limits = {0, 1e9};

static const OrrField fields[] = {
    ORR_MEMBER(OrrSound, source, "source", ASSET, "A WAV, Ogg, FLAC or MP3 file.",
               .asset_kind = &orr_sound_kind, .flags = ORR_FIELD_NULLABLE),
    ORR_MEMBER(OrrSound, volume, "volume", FLOAT, "Multiplies its samples.",
               .limits = &orr_volume_limits),
    ORR_MEMBER(OrrSound, pitch, "pitch", FLOAT, "2 is an octave higher, and twice as fast.",
               .limits = &orr_pitch_limits),
    ORR_MEMBER(OrrSound, radius, "radius", FLOAT,
               "It has its full volume this near, and half of that twice as far. At 0 it is in "
               "no place, as music is.",
               .limits = &orr_radius_limits, .unit = "m"),
    ORR_MEMBER(OrrSound, loops, "loop", BOOL, "It goes round and round."),
    ORR_MEMBER(OrrSound, is_playing, "playing", BOOL,
               "False pauses it. It becomes false at its end, and true then starts it again."),
    ORR_MEMBER(OrrSound, time, "time", DOUBLE, "How far into it.", ORR_RANGE(0, 1e9), .unit = "s"),
};

const OrrComponentType orr_sound_type = {
    .name = "Sound",
    .doc = "A sound that comes from the entity, such as a waterfall's in a scene file.",
    .example =
        "local hum = AddComponent(CreateSphere(), \"Sound\")\nhum.loop, hum.radius = true, 4",
    .see = "PlaySound",
    .size = sizeof(OrrSound),
    .defaults = &(const OrrSound){.volume = 1, .pitch = 1, .radius = 1, .is_playing = true},
    ORR_FIELDS(fields),
    .editor_hints = &(const OrrEditorHints){"sound", .position = {0, 1, 0}, .yields_to_mesh = true},
};

static const OrrField playback_fields[] = {
    ORR_MEMBER(OrrPlayback, at, "at", ENTITY, NULL, .flags = ORR_FIELD_NULLABLE),
    ORR_MEMBER(OrrPlayback, level, "level", FLOAT, NULL, ORR_RANGE(0, 1)),
    ORR_MEMBER(OrrPlayback, fade, "fade", FLOAT, NULL),
};

const OrrComponentType orr_playback_type = {
    .name = "Playback",
    .primary = &orr_sound_type,
    .size = sizeof(OrrPlayback),
    .defaults = &(const OrrPlayback){.level = 1},
    ORR_FIELDS(playback_fields),
    .hides_entity = true,
};

static const OrrField audio_fields[] = {
    ORR_FIELD("volume", FLOAT, "Multiplies every sound's.", .limits = &orr_volume_limits),
};

static const OrrComponentType audio_type = {
    .name = "Audio",
    .doc = "For all sounds.",
    .example = "Audio.volume = 0.5",
    .see = "PlaySound",
    .size = sizeof(float),
    .defaults = &(const float){1},
    ORR_FIELDS(audio_fields),
    .is_settings = true,
};

/* Past its end the time goes on for a while, so that a mixer can tell that from a pause. */
static void advance(OrrSound *sound, double seconds, double dt) {
    if (sound->is_playing && sound->has_ended && sound->time >= seconds - 1e-9)
        sound->time = 0;
    sound->frame_start = sound->time;
    sound->time += dt * sound->pitch;
    if (sound->loops && sound->is_playing)
        sound->time = fmod(sound->time, seconds);
    sound->has_ended = sound->time >= seconds - 1e-9;
    sound->is_playing &= !sound->has_ended;
}

/* It is playing, or has only just ended. */
static bool is_running(const OrrSound *sound, double seconds) {
    return sound->is_playing || (!sound->loops && sound->time >= seconds - 1e-9 &&
                                 sound->time < seconds + LINGER * sound->pitch);
}

/* False once its entity can go. A loop ends with what it came from, and the rest play on. */
static bool follow_playback(OrrWorld *world, OrrEntity entity, OrrSound *sound,
                            OrrPlayback *playback, float dt) {
    if (orr_entity_is_alive(world, playback->at)) {
        float position[3];
        orr_matrix_column(orr_entity_matrix(world, playback->at), 3, position);
        if (orr_all_finite(position, 3))
            orr_entity_set_world_position(world, entity, position, &(OrrError){0});
    } else if (playback->at.index && sound->loops) {
        playback->level = 0;
    }
    playback->level = ORR_CLAMP(playback->level - playback->fade * dt, 0, 1);
    sound->is_playing &= playback->level > 0;
    playback->idle = sound->is_playing ? 0 : playback->idle + dt;
    return playback->idle < LINGER;
}

/* Sounds keep to real time, so that a pause menu has its music. */
static void step(OrrSystemContext *context, ORR_UNUSED double scaled_dt) {
    OrrWorld *world = context->world;
    OrrComponentId playback_id = orr_component_id(world, &orr_playback_type);
    double dt = context->api->frame->input.dt;
    for (size_t i = orr_component_list(world, context->component).count; i-- > 0;) {
        OrrComponentList list = orr_component_list(world, context->component);
        OrrEntity entity = i < list.count ? orr_entity_at(world, list.owners[i]) : ORR_ROOT;
        if (!entity.index || !orr_system_runs_on(context, entity))
            continue;
        OrrSound *sound = orr_component_edit(world, entity, context->component);
        OrrPlayback *playback = orr_component_edit(world, entity, playback_id);
        const OrrAsset *source = orr_assets_get(context->assets, sound->source);
        if (source && is_running(sound, orr_clip_seconds(source)))
            advance(sound, orr_clip_seconds(source), dt);
        if (playback && !follow_playback(world, entity, sound, playback, (float)dt) &&
            !world->nodes[entity.index].first_child)
            orr_entity_destroy(world, entity);
    }
}

static void list_voices(const OrrSystemContext *context, OrrSoundscape *out) {
    OrrWorld *world = context->world;
    OrrComponentList list = orr_component_list(world, context->component);
    for (size_t i = 0; i < list.count; i++) {
        OrrEntity entity = orr_entity_at(world, list.owners[i]);
        const OrrSound *sound = (const OrrSound *)list.items + i;
        const OrrPlayback *playback =
            orr_component_or_defaults(world, entity, orr_component_id(world, &orr_playback_type));
        const float *volume =
            orr_component_get(world, ORR_ROOT, orr_component_id(world, &audio_type));
        bool is_remote = !orr_system_runs_on(context, entity);
        OrrVoice voice = {orr_entity_bits(entity),
                          orr_assets_get(context->assets, sound->source),
                          is_remote ? sound->time : sound->frame_start,
                          sound->time,
                          sound->volume * playback->level * *volume,
                          sound->pitch,
                          .radius = sound->radius,
                          .loops = sound->loops,
                          .is_remote = is_remote};
        orr_matrix_column(orr_entity_matrix(world, entity), 3, voice.position);
        if (voice.sound && playback->level > 0 && orr_all_finite(voice.position, 3) &&
            is_running(sound, orr_clip_seconds(voice.sound)))
            ORR_PUSH(out->voices, voice);
    }
}

const OrrFeature orr_sound_feature = {
    .module =
        &(const OrrModule){
            .group = "Sound",
            .doc =
                "Sounds are heard from the view. They keep to real time, whatever the time scale.",
            .functions = ORR_LIST_OF(OrrFunction, &orr_sound_play, &orr_sound_create),
            .types = ORR_LIST_OF(OrrObjectType, &orr_sound_handle_type, &orr_sound_options_type,
                                 &orr_sound_samples_type),
            .components =
                ORR_LIST_OF(OrrComponentType, &orr_sound_type, &orr_playback_type, &audio_type)},
    .system = &(const OrrSystem){.phase = ORR_PHASE_AFTER_LATE_UPDATE,
                                 .step = step,
                                 .component = &orr_sound_type,
                                 .list_voices = list_voices},
    .asset_kinds = ORR_LIST_OF(OrrAssetKind, &orr_sound_kind),
};
