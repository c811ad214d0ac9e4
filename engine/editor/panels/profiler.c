#include "editor/panels/profiler.h"
#include "editor/widgets/theme.h"
#include "platform/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BARS = 600 };

#define AVERAGING_SECONDS 0.5
#define SIXTY_HERTZ (1000.0F / 60)
#define MARGIN 10.0F
#define ROW 20.0F
#define BAR_WIDTH 2.0F
#define COLUMN 50.0F
#define LEAST_NAME 100.0F
#define TINT_UPDATE ORR_TINT_VIOLET
#define TINT_DRAW 0x3F7BCCFFU

/* Milliseconds a frame. */
typedef struct OrrProfilerRow {
    char name[256];
    size_t instances;
    double total, parts[ORR_COST_PART_COUNT];
} Row;

void orr_profiler_free(OrrProfiler *profile, const OrrSimulation *simulation) {
    orr_scripts_measure(simulation->scripts, NULL);
    orr_costs_free(&profile->costs);
    free(profile->rows.items);
}

static int compare_rows(const void *a, const void *b) {
    const Row *x = a, *y = b;
    return x->total == y->total ? strcmp(x->name, y->name) : x->total < y->total ? 1 : -1;
}

static void average(OrrProfiler *profile, const OrrSimulation *simulation) {
    OrrCosts *costs = &profile->costs;
    orr_costs_count_instances(costs, simulation->scripts);
    profile->rows.count = 0;
    for (size_t i = 0; i < costs->files.count; i++) {
        const OrrFileCost *cost = &costs->files.items[i];
        Row row = {.instances = cost->instances};
        snprintf(row.name, sizeof row.name, "%s", orr_assets_name(simulation->assets, cost->file));
        for (int part = 0; part < ORR_COST_PART_COUNT; part++)
            row.total += row.parts[part] = cost->seconds[part] * 1000 / (double)costs->frames;
        ORR_PUSH(profile->rows, row);
    }
    if (profile->rows.count)
        qsort(profile->rows.items, profile->rows.count, sizeof(Row), compare_rows);
    orr_costs_clear(costs);
}

void orr_profiler_update(OrrProfiler *profile, const OrrSimulation *simulation) {
    double now = orr_clock_now();
    if (profile->costs.frames && now > profile->averaged_at + AVERAGING_SECONDS) {
        average(profile, simulation);
        profile->averaged_at = now;
    }
    orr_scripts_measure(simulation->scripts, profile->was_shown ? &profile->costs : NULL);
    profile->was_shown = false;
}

/* Of the frame that was `age` before the latest. */
static float timing(const OrrStats *stats, OrrTiming which, size_t age) {
    return stats->milliseconds[which][(stats->frames - 1 - age) % ORR_STATS_KEPT];
}

static void sort_timings(const OrrStats *stats, OrrTiming which, size_t count, float *out) {
    for (size_t age = 0; age < count; age++)
        out[age] = timing(stats, which, age);
    orr_timings_sort(out, count);
}

/* Writes a figure at the left of `line`, if there is room, and takes that much off it. */
static void put_figure(OrrUi *ui, OrrRect *line, OrrUiColor key, const char *name, float ms) {
    char number[32];
    snprintf(number, sizeof number, "%.*f ms", ms < 1 ? 2 : 1, ms);
    float indent = key ? 13 : 0, name_width = orr_ui_text_width(ui, ORR_FONT_SMALL, name) + 5;
    float width = indent + name_width + 52; /* Whatever its digits, so that nothing jiggles. */
    if (width > line->width)
        return;
    if (key)
        orr_ui_fill(ui, (OrrRect){line->x, line->y + 6, 8, 8}, 2, key);
    OrrRect rect = {line->x + indent, line->y, 200, line->height};
    orr_ui_text(ui, rect, ORR_FONT_SMALL, 0, ORR_TINT_DIM, name);
    rect.x += name_width;
    orr_ui_text(ui, rect, ORR_FONT_SMALL, 0, ORR_TINT_BRIGHT, number);
    line->x += width + 4;
    line->width -= width + 4;
}

static void draw_mark(OrrUi *ui, OrrRect plot, float top, float ms, OrrUiColor tint) {
    char label[32];
    snprintf(label, sizeof label, "%.*f Hz", ms > 200, 1000 / ms);
    float y = roundf(plot.y + plot.height * (1 - ms / top));
    OrrRect tag = {plot.x + 3, y - 7, orr_ui_text_width(ui, ORR_FONT_SMALL, label) + 8, 14};
    tag.y = fminf(tag.y, plot.y + plot.height - tag.height);
    orr_ui_fill(ui, (OrrRect){plot.x, y, plot.width, 1}, 0, tint & ~0x70U);
    orr_ui_fill(ui, tag, 4, ORR_TINT_WELL);
    orr_ui_text(ui, tag, ORR_FONT_SMALL, 0.5F, tint, label);
}

/* A frame that is over the top has a red cap. */
static void draw_bars(OrrUi *ui, const OrrStats *stats, OrrRect plot, size_t count, float top) {
    float floor = plot.y + plot.height, x = plot.x + plot.width;
    for (size_t age = 0; age < count; age++) {
        float whole = timing(stats, ORR_TIMING_FRAME, age) / top * plot.height;
        float update = timing(stats, ORR_TIMING_UPDATE, age) / top * plot.height;
        float high = fminf(whole, plot.height), low = fminf(update, high);
        x -= BAR_WIDTH;
        orr_ui_fill(ui, (OrrRect){x, floor - high, BAR_WIDTH, high - low}, 0, TINT_DRAW);
        orr_ui_fill(ui, (OrrRect){x, floor - low, BAR_WIDTH, low}, 0, TINT_UPDATE);
        if (whole > high)
            orr_ui_fill(ui, (OrrRect){x, plot.y, BAR_WIDTH, 3}, 0, ORR_TINT_RED);
    }
}

static void draw_graph(OrrUi *ui, const OrrStats *stats, OrrRect rect) {
    OrrRect plot = {rect.x, rect.y + ROW + 2, rect.width, rect.height - 2 * ROW - 4};
    size_t count = ORR_MIN(ORR_MIN(stats->frames, MOST_BARS), (size_t)(plot.width / BAR_WIDTH));
    orr_ui_fill(ui, plot, 3, ORR_TINT_WELL);
    if (!count) {
        orr_ui_text(ui, plot, ORR_FONT_SMALL, 0.5F, ORR_TINT_FAINT, "No frame has run yet");
        return;
    }
    float sorted[MOST_BARS];
    OrrRect head = {rect.x, rect.y, rect.width, ROW};
    OrrRect foot = {rect.x, rect.y + rect.height - ROW, rect.width, ROW};
    sort_timings(stats, ORR_TIMING_UPDATE, count, sorted);
    put_figure(ui, &foot, TINT_UPDATE, "Update", sorted[count / 2]);
    sort_timings(stats, ORR_TIMING_RENDER, count, sorted);
    put_figure(ui, &foot, TINT_DRAW, "Draw", sorted[count / 2]);
    sort_timings(stats, ORR_TIMING_FRAME, count, sorted);
    put_figure(ui, &head, 0, "Median", sorted[count / 2]);
    put_figure(ui, &head, 0, "Worst", sorted[count - 1]);

    /* The scale doubles until all but the worst few fit. */
    float mark = SIXTY_HERTZ;
    while (mark * 1.3F < sorted[count * 9 / 10])
        mark *= 2;
    draw_bars(ui, stats, plot, count, mark * 1.4F);
    if (mark > SIXTY_HERTZ)
        draw_mark(ui, plot, mark * 1.4F, mark, ORR_TINT_DIM);
    draw_mark(ui, plot, mark * 1.4F, SIXTY_HERTZ, ORR_TINT_GREEN);
}

/* Its cells are the name, then the instances, the total and as many parts as there is room for. */
static void draw_cells(OrrUi *ui, OrrRect line, const char *name, char cells[][32], bool is_head) {
    int count = (int)ORR_CLAMP((line.width - LEAST_NAME) / COLUMN, 2, 2 + ORR_COST_PART_COUNT);
    OrrRect cell = {line.x + 6, line.y, line.width - (float)count * COLUMN - 12, ROW};
    orr_ui_text(ui, cell, ORR_FONT_SMALL, 0, is_head ? ORR_TINT_DIM : ORR_TINT_TEXT, name);
    for (int i = 0; i < count; i++) {
        cell = (OrrRect){cell.x + cell.width, line.y, COLUMN, ROW};
        orr_ui_text(ui, cell, ORR_FONT_SMALL, 1,
                    i == 1 && !is_head ? ORR_TINT_BRIGHT : ORR_TINT_DIM, cells[i]);
    }
}

static void write_cost(char cell[32], double ms) {
    if (ms == 0)
        snprintf(cell, 32, "–");
    else
        snprintf(cell, 32, "%.*f", ms < 10 ? 3 : 1, ms);
}

static void draw_row(OrrUi *ui, OrrRect line, const Row *row, double dearest) {
    char cells[2 + ORR_COST_PART_COUNT][32];
    snprintf(cells[0], sizeof cells[0], "%zu", row->instances);
    write_cost(cells[1], row->total);
    for (int part = 0; part < ORR_COST_PART_COUNT; part++)
        write_cost(cells[2 + part], row->parts[part]);
    float share = dearest > 0 ? (float)(row->total / dearest) : 0;
    orr_ui_fill(ui, (OrrRect){line.x, line.y + 1, line.width * share, ROW - 2}, 3,
                (TINT_UPDATE & ~0xFFU) | 0x28);
    draw_cells(ui, line, row->name, cells, false);
}

static void run_table(OrrProfiler *profile, OrrUi *ui, OrrRect rect) {
    char heads[][32] = {"Count", "ms", "Update", "Late", "Timers", "Input"};
    OrrRect line = {rect.x, rect.y, rect.width, ROW};
    draw_cells(ui, line, "Script", heads, true);
    orr_ui_fill(ui, (OrrRect){rect.x, rect.y + ROW, rect.width, 1}, 0, ORR_TINT_EDGE);

    float room = fmaxf(floorf((rect.height - 2) / ROW) - 1, 1), count = (float)profile->rows.count;
    float wheel = orr_ui_has_mouse(ui, rect) ? orr_ui_input(ui)->wheel : 0;
    profile->first_row = ORR_CLAMP(profile->first_row - 2 * wheel, 0, fmaxf(count - room, 0));
    size_t first = (size_t)profile->first_row;
    line.y += 2;
    for (size_t i = first; i < ORR_MIN(first + (size_t)room, profile->rows.count); i++) {
        line.y += ROW;
        draw_row(ui, line, &profile->rows.items[i], profile->rows.items[0].total);
    }
    if (count > room)
        orr_ui_fill(ui,
                    (OrrRect){rect.x + rect.width + 2,
                              rect.y + ROW + 2 + room * ROW * (float)first / count, 3,
                              room * ROW * room / count},
                    1.5F, ORR_TINT_FAINT);
    if (count == 0)
        orr_ui_text(ui, rect, ORR_FONT_SMALL, 0.5F, ORR_TINT_FAINT, "Measured while frames run");
}

void orr_profiler_run(OrrProfiler *profile, const OrrEditor *editor, OrrRect rect) {
    OrrUi *ui = editor->ui;
    float width = roundf(fmaxf(rect.width * 0.38F, rect.width - 480));
    float y = rect.y + 4, height = rect.height - 8;
    profile->was_shown = true;
    orr_ui_clip(ui, rect);
    draw_graph(ui, editor->stats, (OrrRect){rect.x + MARGIN, y, fmaxf(width - MARGIN, 0), height});
    run_table(
        profile, ui,
        (OrrRect){rect.x + width + 1.5F * MARGIN, y, rect.width - width - 2.5F * MARGIN, height});
    orr_ui_unclip(ui);
}
