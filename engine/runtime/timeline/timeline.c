#include "platform/clock.h"
#include "platform/interrupt.h"
#include "runtime/simulation/net_events.h"
#include "runtime/timeline/state.h"

#include <stdlib.h>
#include <string.h>

/* What optional snapshots may cost, for each second of simulating. A seek spends more, so that the
 * next one nearby has little to replay. */
#define PLAYING_SHARE 0.015
#define SEEKING_SHARE 0.2
/* Bytes. Any one more fits the log. */
#define MOST_TENTATIVE (ORR_COMMAND_LOG_BUDGET - 2 * ORR_MB)

static int64_t scene_frame(const OrrTimeline *timeline) {
    return orr_scripts_clock(timeline->simulation->scripts)->frame;
}

OrrTimeline *orr_timeline_create(const OrrTimelineDesc *desc) {
    OrrTimeline *timeline = orr_alloc(1, sizeof *timeline);
    timeline->desc = *desc;
    timeline->keyframes.simulation = timeline->simulation = desc->simulation;
    orr_timeline_reset(timeline);
    return timeline;
}

static int64_t newest(const OrrTimeline *timeline) {
    return orr_recording_newest(&timeline->recording);
}

static void forget_states(OrrTimeline *timeline) {
    orr_keyframes_drop_before(&timeline->keyframes, INT64_MAX);
    orr_keyframes_drop_before(&timeline->former, INT64_MAX);
    orr_command_log_free(&timeline->tentative);
    orr_command_log_free(&timeline->owed);
    timeline->present = scene_frame(timeline);
    timeline->loaded = 0;
    timeline->error_count = 0;
    timeline->must_save = true;
    timeline->is_provisional = false;
    timeline->reload_count = *timeline->desc.reload_count;
}

void orr_timeline_reset(OrrTimeline *timeline) {
    OrrRecording *recording = &timeline->recording;
    orr_recording_drop_after(recording, timeline->present);
    timeline->desc.before_reset(timeline->desc.user);
    orr_recording_free(recording);
    forget_states(timeline);
    recording->dropped = timeline->present;
    recording->width = timeline->simulation->frame->input.width;
    recording->height = timeline->simulation->frame->input.height;
}

void orr_timeline_destroy(OrrTimeline *timeline) {
    if (!timeline)
        return;
    forget_states(timeline);
    orr_recording_free(&timeline->recording);
    free(timeline);
}

/* From here on, history is whatever follows from the present state. */
static void branch(OrrTimeline *timeline) {
    for (size_t i = 0; !timeline->is_provisional && i < timeline->tentative.lines.count; i++) {
        const OrrLoggedCommand *line = &timeline->tentative.lines.items[i];
        timeline->must_save |= !orr_recording_add_line(&timeline->recording, timeline->present,
                                                       line->text, line->length, line->kind);
    }
    orr_command_log_free(&timeline->tentative);
    timeline->must_save |= timeline->is_provisional;
    timeline->is_provisional = false;
    if (timeline->present < newest(timeline) && !timeline->former.count)
        orr_keyframes_share(&timeline->former, &timeline->keyframes);
    orr_keyframes_drop_after(&timeline->keyframes, timeline->present);
    while (timeline->error_count && timeline->errors[timeline->error_count - 1] > timeline->present)
        timeline->error_count--;
}

static void branch_beyond_replay(OrrTimeline *timeline) {
    timeline->must_save = true;
    branch(timeline);
}

/* Notices reloads, which include those that had to start the scene afresh. */
static void catch_up(OrrTimeline *timeline) {
    if (scene_frame(timeline) != timeline->present)
        orr_timeline_reset(timeline);
    if (timeline->reload_count != *timeline->desc.reload_count)
        branch_beyond_replay(timeline);
    timeline->reload_count = *timeline->desc.reload_count;
}

static void go_without(OrrTimeline *timeline) {
    orr_keyframes_drop_before(&timeline->keyframes, INT64_MAX);
    timeline->must_save = true;
    if (!timeline->has_said_too_big)
        orr_log(&timeline->simulation->log, ORR_LOG_WARNING,
                "orrery: the scene's state is over %zu MB, so it runs without a timeline",
                ORR_KEYFRAME_BUDGET / 2 / ORR_MB);
    timeline->has_said_too_big = true;
}

static void save(OrrTimeline *timeline) {
    double start = orr_clock_now();
    if (!orr_keyframes_can_fit(&timeline->keyframes)) {
        go_without(timeline);
        return;
    }
    if (timeline->simulation->snapshot_bytes > ORR_KEYFRAME_BUDGET / 2)
        orr_keyframes_drop_before(&timeline->former, INT64_MAX);
    orr_keyframes_add(&timeline->keyframes, timeline->present,
                      orr_command_log_find(&timeline->recording.lines, timeline->present, NULL),
                      timeline->must_save);
    timeline->price = orr_clock_now() - start;
    /* One that was dearer than expected leaves a debt. */
    timeline->savings = timeline->must_save ? 0 : ORR_MIN(timeline->savings - timeline->price, 0);
    timeline->must_save = false;
}

static void mark_error(OrrTimeline *timeline) {
    int64_t *errors = timeline->errors;
    size_t place = timeline->error_count;
    while (place && errors[place - 1] > timeline->present)
        place--;
    if ((place && errors[place - 1] == timeline->present) ||
        timeline->error_count == ORR_MAX_ERROR_MARKS)
        return;
    memmove(errors + place + 1, errors + place, (timeline->error_count++ - place) * sizeof *errors);
    errors[place] = timeline->present;
}

/* Goes up with whatever a replay could not be trusted to repeat. */
static uint64_t count_accidents(const OrrSimulation *simulation) {
    return orr_scripts_unrepeatable_events(simulation->scripts) +
           orr_assets_disk_reads(simulation->assets);
}

void orr_timeline_run_frame(OrrTimeline *timeline, int64_t frame) {
    OrrFrameInput input;
    if (!orr_recording_get(&timeline->recording, frame, &input))
        orr_simulation_aim(timeline->simulation, &input);
    orr_simulation_step(timeline->simulation, &input);
}

/* Runs the next frame from its record. */
static void advance(OrrTimeline *timeline, double share) {
    OrrSimulation *simulation = timeline->simulation;
    uint64_t accidents = count_accidents(simulation);
    size_t problems = orr_scripts_problems(simulation->scripts)->count;
    double start = orr_clock_now();
    orr_timeline_run_frame(timeline, ++timeline->present);
    orr_recording_set_ray(&timeline->recording, timeline->present, &simulation->frame->input);
    timeline->savings += (orr_clock_now() - start) * share;
    if (count_accidents(simulation) != accidents)
        branch_beyond_replay(timeline);
    if (orr_scripts_problems(simulation->scripts)->count > problems)
        mark_error(timeline);
}

static void save_if_due(OrrTimeline *timeline) {
    if (timeline->must_save || timeline->savings > timeline->price)
        save(timeline);
}

static void forget_before(OrrTimeline *timeline, int64_t frame) {
    OrrKeyframes *keyframes = &timeline->keyframes;
    orr_keyframes_drop_before(keyframes, frame);
    timeline->must_save |= keyframes->count == 0;
    int64_t first = keyframes->count ? keyframes->items[0].frame : timeline->present;
    OrrRecording *recording = &timeline->recording;
    size_t bytes = recording->lines.bytes;
    if (bytes > ORR_COMMAND_LOG_BUDGET / 2)
        orr_recording_drop_lines(recording, 0, keyframes->count ? first - 1 : first);
    recording->lacks_lines |= recording->lines.bytes != bytes;
    while (timeline->error_count && timeline->errors[0] < first)
        memmove(timeline->errors, timeline->errors + 1, --timeline->error_count * sizeof(int64_t));
}

static void record(OrrTimeline *timeline, const OrrFrameInput *input) {
    orr_recording_add(&timeline->recording, input);
    int64_t oldest = newest(timeline) - ORR_RECORDED_FRAMES;
    if (oldest <= timeline->recording.dropped)
        return;
    forget_before(timeline, oldest);
    if (orr_recording_bytes(&timeline->recording) > ORR_RECORDING_BUDGET)
        orr_recording_drop_through(&timeline->recording, oldest);
}

bool orr_timeline_run_command(OrrTimeline *timeline, const OrrLoggedCommand *command,
                              OrrError *err) {
    if (command->kind == ORR_LINE_LUA)
        return orr_simulation_run_line(timeline->simulation, command->text, command->length, err);
    if (command->kind == ORR_LINE_PREVIEW)
        return timeline->desc.play_preview(timeline->desc.user, command->text, err);
    orr_net_event_tell(timeline->simulation, command->text, command->length);
    return true;
}

static bool evaluate(OrrTimeline *timeline, const char *line, size_t length, OrrCommandKind kind,
                     OrrError *err) {
    uint64_t accidents = count_accidents(timeline->simulation);
    bool ok =
        orr_timeline_run_command(timeline, &(OrrLoggedCommand){0, (char *)line, length, kind}, err);
    if (count_accidents(timeline->simulation) != accidents)
        branch_beyond_replay(timeline);
    return ok;
}

/* Runs the present frame's lines, but for the first few. */
static void replay_lines(OrrTimeline *timeline, size_t skipped) {
    OrrError ignored;
    size_t first,
        count = orr_command_log_find(&timeline->recording.lines, timeline->present, &first);
    for (size_t i = skipped; i < count; i++) {
        const OrrLoggedCommand *line = &timeline->recording.lines.lines.items[first + i];
        evaluate(timeline, line->text, line->length, line->kind, &ignored);
    }
}

static void run_loaded_lines(OrrTimeline *timeline) {
    OrrSideEffects *effects = &timeline->simulation->side_effects;
    unsigned discarded = effects->discarded;
    effects->discarded |= ORR_SIDE_EFFECT_PRINT;
    replay_lines(timeline, 0);
    effects->discarded = discarded;
}

void orr_timeline_step(OrrTimeline *timeline, const OrrFrameInput *input) {
    catch_up(timeline);
    branch(timeline);
    orr_keyframes_drop_before(&timeline->former, INT64_MAX);
    save_if_due(timeline);
    if (timeline->present == newest(timeline))
        record(timeline, input);
    timeline->desc.before_frame(timeline->desc.user);
    advance(timeline, PLAYING_SHARE);
    orr_keyframes_drop_before(&timeline->former, INT64_MAX);
    if (timeline->present <= timeline->loaded)
        run_loaded_lines(timeline);
    else
        orr_recording_drop_lines(&timeline->recording, timeline->present, timeline->present);
}

void orr_timeline_load(OrrTimeline *timeline, OrrRecording *recording) {
    OrrRecording taken = *recording;
    *recording = (OrrRecording){0};
    taken.revision += timeline->recording.revision + 1;
    orr_recording_free(&timeline->recording);
    timeline->recording = taken;
    forget_states(timeline);
    timeline->loaded = newest(timeline);
    run_loaded_lines(timeline);
}

OrrRecording *orr_timeline_recording(OrrTimeline *timeline) {
    return &timeline->recording;
}

bool orr_timeline_run_line(OrrTimeline *timeline, const char *line, size_t length, OrrError *err) {
    catch_up(timeline);
    /* A line that only looks at the past leaves the future as it was. */
    uint64_t before, after;
    OrrError ignored;
    bool may_only_look = timeline->present < newest(timeline) &&
                         orr_simulation_hash(timeline->simulation, &before, &ignored);
    bool ok = evaluate(timeline, line, length, ORR_LINE_LUA, err);
    if (!may_only_look || !orr_simulation_hash(timeline->simulation, &after, &ignored) ||
        before != after)
        branch(timeline);
    /* A seek would not come to this state, and there the line might do more than look. */
    if (!orr_timeline_has_tentative(timeline))
        timeline->must_save |= !orr_recording_add_line(&timeline->recording, timeline->present,
                                                       line, length, ORR_LINE_LUA);
    return ok;
}

bool orr_timeline_has_tentative(const OrrTimeline *timeline) {
    return timeline->is_provisional || timeline->tentative.lines.count;
}

static bool add_net_event(OrrCommandLog *log, const char *net_event, size_t length) {
    return orr_command_log_add(log, 0, net_event, length, ORR_LINE_NET_EVENT);
}

/* Empties `from`. */
static void move_events(OrrCommandLog *to, OrrCommandLog *from) {
    for (size_t i = 0; i < from->lines.count; i++) {
        const OrrLoggedCommand *line = &from->lines.items[i];
        if (orr_net_event_header(line->text).kind == ORR_NET_EVENT_EVENT)
            add_net_event(to, line->text, line->length);
    }
    orr_command_log_free(from);
}

/* False if there is no room, so that it has to become history. */
static bool tell_tentatively(OrrTimeline *timeline, const char *net_event, size_t length) {
    if (timeline->must_save && !orr_timeline_has_tentative(timeline))
        save(timeline);
    if (timeline->tentative.bytes + timeline->owed.bytes > MOST_TENTATIVE) {
        /* A snapshot can stand for all but the events. */
        OrrCommandLog events = {0};
        move_events(&events, &timeline->tentative);
        timeline->tentative = events;
        timeline->is_provisional = true;
    }
    if (timeline->tentative.bytes + timeline->owed.bytes > MOST_TENTATIVE)
        return false;
    add_net_event(&timeline->tentative, net_event, length);
    uint64_t accidents = count_accidents(timeline->simulation);
    orr_net_event_tell(timeline->simulation, net_event, length);
    timeline->is_provisional |= count_accidents(timeline->simulation) != accidents;
    return true;
}

/* A busy server fills the log, and then gives up the older half of its past. One that has only been
 * paused for long need not. */
static void make_room_for_net_events(OrrTimeline *timeline) {
    OrrCommandLog *lines = &timeline->recording.lines;
    int64_t middle = lines->lines.count ? lines->lines.items[lines->lines.count / 2].frame : 0;
    if (middle == timeline->present)
        orr_recording_drop_lines(&timeline->recording, middle, middle);
    else
        forget_before(timeline, ORR_MIN(middle, timeline->present) + 1);
    timeline->must_save = true;
}

void orr_timeline_tell(OrrTimeline *timeline, const char *net_event, size_t length) {
    catch_up(timeline);
    if (timeline->present < newest(timeline) && tell_tentatively(timeline, net_event, length))
        return;
    branch(timeline);
    if (!orr_recording_add_line(&timeline->recording, timeline->present, net_event, length,
                                ORR_LINE_NET_EVENT))
        make_room_for_net_events(timeline);
    evaluate(timeline, net_event, length, ORR_LINE_NET_EVENT, &(OrrError){0});
}

bool orr_timeline_owes_events(const OrrTimeline *timeline) {
    return timeline->owed.lines.count;
}

void orr_timeline_replay_pending_events(OrrTimeline *timeline, uint32_t client) {
    OrrSideEffects *effects = &timeline->simulation->side_effects;
    OrrCommandLog owed = timeline->owed;
    timeline->owed = (OrrCommandLog){0};
    effects->discarded = ~(unsigned)ORR_SIDE_EFFECT_ERROR;
    for (size_t i = 0; i < owed.lines.count; i++) {
        const OrrLoggedCommand *line = &owed.lines.items[i];
        if (!client || orr_net_event_header(line->text).client == client)
            orr_timeline_tell(timeline, line->text, line->length);
        else
            add_net_event(&timeline->owed, line->text, line->length);
    }
    effects->discarded = 0;
    orr_command_log_free(&owed);
}

bool orr_timeline_preview(OrrTimeline *timeline, const char *preview, OrrError *err) {
    size_t length = strlen(preview);
    catch_up(timeline);
    branch(timeline);
    timeline->must_save |= !orr_recording_add_line(&timeline->recording, timeline->present, preview,
                                                   length, ORR_LINE_PREVIEW);
    return evaluate(timeline, preview, length, ORR_LINE_PREVIEW, err);
}

void orr_timeline_drop_future(OrrTimeline *timeline) {
    catch_up(timeline);
    branch(timeline);
    orr_keyframes_drop_before(&timeline->former, INT64_MAX);
    orr_recording_drop_after(&timeline->recording, timeline->present);
    timeline->loaded = ORR_MIN(timeline->loaded, timeline->present);
}

static void replay(OrrTimeline *timeline, const OrrKeyframe *from, int64_t frame) {
    if (orr_timeline_has_tentative(timeline) || timeline->present < from->frame ||
        timeline->present > frame) {
        move_events(&timeline->owed, &timeline->tentative);
        orr_simulation_restore(timeline->simulation, &from->state);
        timeline->present = from->frame;
        timeline->is_provisional = false;
        replay_lines(timeline, from->lines);
    }
    while (timeline->present < frame && !orr_interrupt_is_pending()) {
        save_if_due(timeline);
        advance(timeline, SEEKING_SHARE);
        replay_lines(timeline, 0);
    }
    timeline->savings = ORR_MIN(timeline->savings, 0);
}

static void travel(OrrTimeline *timeline, const OrrKeyframe *from, int64_t frame) {
    OrrSideEffects *effects = &timeline->simulation->side_effects;
    effects->discarded = ORR_SIDE_EFFECT_ALL;
    uint64_t round = orr_assets_retry_failures(timeline->simulation->assets, 0);
    replay(timeline, from, frame);
    orr_assets_retry_failures(timeline->simulation->assets, round);
    effects->discarded = ORR_SIDE_EFFECT_PRINT | ORR_SIDE_EFFECT_NOTICE;
    timeline->desc.apply_files(timeline->desc.user);
    effects->discarded = 0;
    timeline->is_provisional = timeline->reload_count != *timeline->desc.reload_count;
    timeline->reload_count = *timeline->desc.reload_count;
}

bool orr_timeline_seek(OrrTimeline *timeline, int64_t frame, OrrError *err) {
    const OrrKeyframes *keyframes = &timeline->keyframes;
    if (!*timeline->desc.is_started)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the scene has not started");
    catch_up(timeline);
    if (timeline->must_save)
        save(timeline);
    if (!keyframes->count)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the scene is too big to have a timeline");
    const OrrKeyframe *from = orr_keyframes_find(keyframes, frame);
    if (!from || frame > newest(timeline))
        return ORR_FAIL(
            err, ORR_ERROR_VALUE, "there is no frame %lld: the timeline holds frames %lld to %lld",
            (long long)frame, (long long)keyframes->items[0].frame, (long long)newest(timeline));
    if (frame > from->reach)
        orr_log(&timeline->simulation->log, ORR_LOG_WARNING,
                "orrery: frame %lld is no longer kept; going to frame %lld, the nearest before it",
                (long long)frame, (long long)from->reach);
    travel(timeline, from, ORR_MIN(frame, from->reach));
    return true;
}

OrrTimelineSummary orr_timeline_summarise(OrrTimeline *timeline) {
    catch_up(timeline);
    const OrrKeyframes *keyframes = &timeline->keyframes;
    OrrTimelineSummary summary = {
        .present = timeline->present,
        .recorded = {keyframes->count ? keyframes->items[0].frame : timeline->present,
                     newest(timeline)},
        .errors = timeline->errors,
        .error_count = timeline->error_count};
    OrrFrameRange *range = NULL;
    for (size_t i = 0; i < keyframes->count; i++) {
        const OrrKeyframe *item = &keyframes->items[i];
        if (!range || item->frame > range->last + 1) {
            range = &summary.reachable[summary.reachable_count++];
            range->first = item->frame;
        }
        range->last = ORR_MIN(item->reach, newest(timeline));
    }
    return summary;
}

const OrrKeyframes *orr_timeline_keyframes(const OrrTimeline *timeline) {
    return &timeline->keyframes;
}
