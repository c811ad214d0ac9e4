#include "runtime/timeline/trail.h"
#include "platform/clock.h"
#include "runtime/timeline/state.h"
#include "world/transform.h"

#include <stdlib.h>

#define SECONDS_BEHIND 1.5
#define SECONDS_AHEAD 3.0
#define PATIENCE 0.2 /* Real seconds, for each path. */

typedef struct Tracing {
    OrrTimeline *timeline;
    OrrEntity entity;
    int64_t frame; /* That the simulation is at. */
    double deadline;
} Tracing;

/* The frame that is so many seconds from the present, or the nearest that is recorded. */
static int64_t frame_after(const OrrTimeline *timeline, double seconds) {
    const OrrRecording *recording = &timeline->recording;
    size_t place = (size_t)(timeline->present - recording->dropped);
    for (double left = seconds; left > 0 && place < recording->frames.count;)
        left -= recording->frames.items[place++].dt;
    for (double left = -seconds; left > 0 && place;)
        left -= recording->frames.items[--place].dt;
    return recording->dropped + (int64_t)place;
}

static void run_lines(const Tracing *job, size_t skipped) {
    const OrrCommandLog *log = &job->timeline->recording.lines;
    size_t first, count = orr_command_log_find(log, job->frame, &first);
    for (size_t i = skipped; i < count; i++)
        orr_timeline_run_command(job->timeline, &log->lines.items[first + i], &(OrrError){0});
}

/* False if time ran out, or the scene would have ended. */
static bool add_point(Tracing *job, int64_t frame, OrrTrail *trail) {
    OrrSimulation *simulation = job->timeline->simulation;
    while (job->frame < frame) {
        if (orr_clock_now() > job->deadline || simulation->frame->wants_restart ||
            simulation->frame->wants_quit)
            return false;
        orr_timeline_run_frame(job->timeline, ++job->frame);
        run_lines(job, 0);
    }
    OrrTrailPoint point = {.frame = frame};
    if (orr_entity_is_alive(simulation->world, job->entity)) {
        orr_matrix_column(orr_entity_matrix(simulation->world, job->entity), 3, point.position);
        ORR_PUSH(*trail, point);
    }
    return true;
}

static void trace_taken(Tracing *job, int64_t last, OrrTrail *trail) {
    OrrTimeline *timeline = job->timeline;
    const OrrKeyframes *keyframes =
        timeline->former.count ? &timeline->former : &timeline->keyframes;
    const OrrKeyframe *from = NULL;
    for (int64_t frame = frame_after(timeline, -SECONDS_BEHIND); frame <= last; frame++) {
        if (!from || frame > from->reach) {
            if (!(from = orr_keyframes_find(keyframes, frame)) || frame > from->reach)
                continue;
            orr_simulation_restore(timeline->simulation, &from->state);
            job->frame = from->frame;
            run_lines(job, from->lines);
        }
        if (!add_point(job, frame, trail))
            break;
    }
}

void orr_trails_trace(OrrTimeline *timeline, OrrEntity entity, OrrTrails *trails) {
    OrrSimulation *simulation = timeline->simulation;
    int64_t present = orr_timeline_summarise(timeline).present;
    int64_t last = frame_after(timeline, SECONDS_AHEAD);
    const OrrKeyframe *near = orr_keyframes_find(&timeline->keyframes, present);
    OrrSavedState before = orr_simulation_save(simulation, near ? &near->state : NULL);
    unsigned discarded = simulation->side_effects.discarded;
    uint64_t round = orr_assets_retry_failures(simulation->assets, 0);
    simulation->side_effects.discarded = ORR_SIDE_EFFECT_ALL;
    trails->taken.count = trails->foreseen.count = 0;

    Tracing job = {timeline, entity, present, orr_clock_now() + PATIENCE};
    for (int64_t frame = present; frame <= last && add_point(&job, frame, &trails->foreseen);)
        frame++;
    job.deadline = orr_clock_now() + PATIENCE;
    trace_taken(&job, last, &trails->taken);

    orr_simulation_restore(simulation, &before);
    orr_saved_state_free(&before);
    orr_assets_retry_failures(simulation->assets, round);
    simulation->side_effects.discarded = discarded;
}

void orr_trails_free(OrrTrails *trails) {
    free(trails->taken.items);
    free(trails->foreseen.items);
    *trails = (OrrTrails){0};
}
