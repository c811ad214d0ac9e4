#include "player/loading_screen.h"

#include <stdio.h>
#include <string.h>

typedef struct Caption {
    char text[96];
    float share;
} Caption;

static Caption describe(OrrLoadProgress progress) {
    Caption caption = {"Connecting", progress.total
                                         ? ORR_MIN((float)progress.done / (float)progress.total, 1)
                                         : 0};
    if (progress.phase == ORR_LOAD_DATABLOCKS && progress.total < 1000000)
        snprintf(caption.text, sizeof caption.text, "Datablocks: %zu of %zu kB",
                 progress.done / 1000, progress.total / 1000);
    else if (progress.phase == ORR_LOAD_DATABLOCKS)
        snprintf(caption.text, sizeof caption.text, "Datablocks: %.1f of %.1f MB",
                 (double)progress.done / 1e6, (double)progress.total / 1e6);
    else if (progress.phase != ORR_LOAD_CONNECTING)
        snprintf(caption.text, sizeof caption.text, "Objects: %zu of %zu", progress.done,
                 progress.total);
    return caption;
}

void orr_loading_report(OrrLoading *loading, const OrrEngine *engine) {
    const OrrLog *log = &engine->simulation->log;
    OrrLoadProgress progress = orr_client_progress(orr_engine_client(engine));
    if (progress.phase != ORR_LOAD_DONE) {
        if (progress.phase != loading->reported)
            orr_progress_erase(&loading->progress);
        Caption caption = describe(progress);
        orr_progress_show(&loading->progress, caption.share, caption.text);
    } else if (loading->reported != ORR_LOAD_DONE) {
        orr_progress_erase(&loading->progress);
        orr_log(log, ORR_LOG_INFO, "datablocks: %zu bytes received, %zu files from the cache",
                progress.received, progress.cached_files);
        orr_log(log, ORR_LOG_INFO, "joined, with %zu object%s", progress.done,
                progress.done == 1 ? "" : "s");
    }
    loading->reported = progress.phase;
}

void orr_loading_build(OrrEngine *engine) {
    Caption caption = describe(orr_client_progress(orr_engine_client(engine)));
    float width = (float)engine->width, height = (float)engine->height, unit = 8 * engine->scale;
    float length = ORR_MIN(width * 0.8F, 52 * unit), x = (width - length) / 2, y = height / 2;
    const OrrOverlayItem panels[] = {
        {ORR_OVERLAY_PANEL, -1, -1, width + 2, height + 2, .color = {0.07F, 0.08F, 0.1F, 1}},
        {ORR_OVERLAY_PANEL, x, y, length, unit, unit / 2, .color = {0.2F, 0.22F, 0.26F, 1}},
        {ORR_OVERLAY_PANEL, x, y, ORR_MAX(length * caption.share, unit), unit, unit / 2,
         .color = {1, 0.76F, 0.3F, 1}},
    };
    OrrError ignored;
    orr_overlay_clear(&engine->notices);
    for (size_t i = 0; i < ORR_COUNT(panels); i++)
        orr_overlay_add(&engine->notices, panels[i], NULL, 0, &ignored);
    orr_overlay_add(&engine->notices,
                    (OrrOverlayItem){ORR_OVERLAY_TEXT, x, y - 3.5F * unit, .size = 2 * unit,
                                     .color = {0.9F, 0.9F, 0.92F, 1}},
                    caption.text, strlen(caption.text), &ignored);
}
