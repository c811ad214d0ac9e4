/* The trails of the selected entity, while the scene is paused in the past. */
#include "core/hash.h"
#include "editor/viewport/state.h"
#include "editor/widgets/theme.h"
#include "platform/clock.h"

#define TINT_TAKEN 0xF5F7FFD0U
#define TINT_FORESEEN 0x3FE0C5FFU
#define TINT_SHADE 0x00000060U

enum { FRAMES_A_DOT = 6, LONGEST_RUN = 128 };

/* 0 if there are to be none. */
static uint64_t hash_wanted(const OrrEditor *editor) {
    OrrEngine *engine = editor->engine;
    if (!engine->timeline || !engine->is_started || engine->network ||
        !editor->playback->is_paused ||
        !orr_entity_is_alive(engine->simulation->world, editor->selected))
        return 0;
    OrrTimelineSummary summary = orr_timeline_summarise(engine->timeline);
    const uint64_t causes[] = {orr_entity_bits(editor->selected), (uint64_t)summary.present,
                               engine->reload_count,
                               orr_timeline_recording(engine->timeline)->revision};
    return summary.present < summary.recorded.last ? orr_hash_bytes(0, causes, sizeof causes) | 1
                                                   : 0;
}

/* While it keeps changing, tracing gets a third of the time. */
static void update(OrrViewport *viewport) {
    const OrrEditor *editor = viewport->editor;
    uint64_t wanted = hash_wanted(editor);
    double start = orr_clock_now();
    if (!wanted)
        viewport->traced = viewport->trails.taken.count = viewport->trails.foreseen.count = 0;
    if (wanted == viewport->traced || start < viewport->traced_until)
        return;
    orr_trails_trace(editor->engine->timeline, editor->selected, &viewport->trails);
    viewport->traced = wanted;
    viewport->traced_until = 3 * orr_clock_now() - 2 * start;
}

static void draw_trail(const OrrViewport *viewport, const OrrTrail *trail, float thickness,
                       OrrUiColor tint) {
    OrrUi *ui = viewport->editor->ui;
    OrrPoint run[LONGEST_RUN];
    size_t count = 0;
    for (size_t i = 0; i < trail->count; i++) {
        const OrrTrailPoint *point = &trail->items[i];
        OrrPoint at;
        bool is_seen = orr_projection_project(&viewport->projection, point->position, &at) > 0;
        if (is_seen && (!count || at.x != run[count - 1].x || at.y != run[count - 1].y))
            run[count++] = at;
        if (is_seen && point->frame % FRAMES_A_DOT == 0)
            orr_ui_circle(ui, at, thickness / 2 + 1.3F, 0, tint);
        bool goes_on = is_seen && i + 1 < trail->count && point[1].frame == point->frame + 1;
        if (goes_on && count < LONGEST_RUN)
            continue;
        if (count > 1)
            orr_ui_line(ui, run, count, false, thickness, tint);
        run[0] = at;
        count = goes_on;
    }
}

static bool has_strayed(const OrrTrails *trails) {
    size_t at = 0;
    for (const OrrTrailPoint *point = trails->foreseen.items;
         point && point < trails->foreseen.items + trails->foreseen.count; point++) {
        while (at < trails->taken.count && trails->taken.items[at].frame < point->frame)
            at++;
        for (int i = 0; i < 3; i++)
            if (at == trails->taken.count ||
                trails->taken.items[at].position[i] != point->position[i])
                return true;
    }
    return false;
}

static void draw_legend(OrrUi *ui, OrrRect picture) {
    OrrRect rect = {picture.x + 10, picture.y + picture.height - 98, 140, 44};
    orr_ui_fill(ui, rect, 6, ORR_TINT_PANEL & ~0x30U);
    for (int i = 0; i < 2; i++) {
        float y = rect.y + 4 + 18 * (float)i;
        orr_ui_fill(ui, (OrrRect){rect.x + 10, y + 8, 16, 2}, 1, i ? TINT_FORESEEN : TINT_TAKEN);
        orr_ui_text(ui, (OrrRect){rect.x + 34, y, 104, 18}, ORR_FONT_SMALL, 0, ORR_TINT_TEXT,
                    i ? "With the edits" : "As it was played");
    }
}

void orr_trails_draw(OrrViewport *viewport) {
    update(viewport);
    draw_trail(viewport, &viewport->trails.taken, 3.5F, TINT_SHADE);
    draw_trail(viewport, &viewport->trails.taken, 1.5F, TINT_TAKEN);
    if (!has_strayed(&viewport->trails))
        return;
    draw_trail(viewport, &viewport->trails.foreseen, 4, TINT_SHADE);
    draw_trail(viewport, &viewport->trails.foreseen, 2, TINT_FORESEEN);
    draw_legend(viewport->editor->ui, viewport->editor->picture);
}
