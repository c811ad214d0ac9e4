#include "player/stats.h"
#include "core/text.h"
#include "runtime/timeline/timeline.h"

#include <stdlib.h>

void orr_stats_add(OrrStats *stats, double update_seconds, double render_seconds, float scale) {
    size_t at = stats->frames++ % ORR_STATS_KEPT;
    stats->scales[at] = scale;
    stats->milliseconds[ORR_TIMING_FRAME][at] = (float)((update_seconds + render_seconds) * 1e3);
    stats->milliseconds[ORR_TIMING_UPDATE][at] = (float)(update_seconds * 1e3);
    stats->milliseconds[ORR_TIMING_RENDER][at] = (float)(render_seconds * 1e3);
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

void orr_timings_sort(float *timings, size_t count) {
    qsort(timings, count, sizeof *timings, compare_floats);
}

static void add_timing(OrrText *json, const char *name, float *samples, size_t count) {
    orr_timings_sort(samples, count);
    double median = count ? (samples[(count - 1) / 2] + samples[count / 2]) / 2 : 0;
    double p99 = count ? samples[(count * 99 + 99) / 100 - 1] : 0;
    orr_text_printf(json, ",\n  \"%s\": {\"median\": %.4f, \"p99\": %.4f}", name, median, p99);
}

bool orr_stats_write(OrrStats *stats, const OrrEngine *engine, const char *path, OrrError *err) {
    static const char *const names[] = {"frame_ms", "update_ms", "render_ms"};
    OrrRenderStats drawn = engine->renderer ? *orr_render_view_stats(engine->view)
                                            : (OrrRenderStats){.renderer = "none"};
    OrrText json = {0};
    orr_text_printf(&json,
                    "{\n  \"frames\": %zu,\n  \"entities\": %u,\n  \"draw_calls\": %u,\n"
                    "  \"triangles\": %llu,\n  \"gl_objects\": %u,\n  \"renderer\": ",
                    stats->frames + stats->skipped_frames,
                    engine->simulation->world->state->entity_count, drawn.draw_calls,
                    (unsigned long long)drawn.triangles, drawn.gl_objects);
    orr_text_quote(&json, drawn.renderer);
    if (engine->timeline) {
        const OrrKeyframes *keyframes = orr_timeline_keyframes(engine->timeline);
        orr_text_printf(&json, ",\n  \"snapshots\": %zu,\n  \"snapshot_bytes\": %zu",
                        keyframes->count, orr_keyframes_bytes(keyframes));
    }
    for (size_t i = 0; i < ORR_COUNT(names); i++)
        add_timing(&json, names[i], stats->milliseconds[i], ORR_MIN(stats->frames, ORR_STATS_KEPT));
    add_timing(&json, "scale", stats->scales, ORR_MIN(stats->frames, ORR_STATS_KEPT));
    orr_text_put(&json, "\n}\n");
    bool ok = orr_file_write(path, json.data, json.length, err);
    orr_text_free(&json);
    return ok;
}
