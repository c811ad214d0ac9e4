/* Lines that occur once in each text anchor the rest, as in Heckel's "A technique for isolating
 * differences between files" (1978). What is left between matches is aligned by resemblance. */
#include "core/line_map.h"
#include "core/hash.h"
#include "core/map.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_GAP = 400, LEAST_RESEMBLANCE = 50 };

typedef struct Line {
    uint64_t hash;
    uint64_t pairs[4]; /* A bit for each pair of neighbouring characters. */
    uint32_t number;
    uint32_t match; /* The other text's line, as an index; 0 if none yet. */
} Line;

/* Its first and last items stand for the two ends of the text, and match the other's. */
typedef ORR_ARRAY(Line) Lines;

/* Reads the line at `*at` and steps past it. False if it says nothing. */
static bool read_line(const char **at, Line *out) {
    const char *start = *at + strspn(*at, " \t"), *end = start + strcspn(start, "\n");
    *at = end + (*end == '\n');
    while (end > start && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    bool is_comment = strncmp(start, "--", 2) == 0 && strncmp(start, "--[[", 4) != 0;
    if (end == start || is_comment)
        return false;
    *out = (Line){.hash = orr_hash_bytes(0, start, (size_t)(end - start))};
    for (; start < end; start++) {
        uint8_t bit = (uint8_t)(start[0] * 31 + (start + 1 < end ? start[1] : 0) * 7);
        out->pairs[bit / 64] |= (uint64_t)1 << bit % 64;
    }
    return true;
}

static Lines split(const char *text, uint32_t *total) {
    Lines lines = {0};
    Line line;
    ORR_PUSH(lines, (Line){0});
    for (*total = 1; *text; ++*total) {
        if (read_line(&text, &line)) {
            line.number = *total;
            ORR_PUSH(lines, line);
        }
    }
    ORR_PUSH(lines, (Line){.hash = 1});
    return lines;
}

static void match(Lines *old, Lines *new, size_t i, size_t j) {
    old->items[i].match = (uint32_t)j;
    new->items[j].match = (uint32_t)i;
}

static void match_unique(Lines *old, Lines *new) {
    const uint64_t several = UINT32_MAX;
    OrrMap in_old = {0}, in_new = {0};
    for (size_t i = 1; i < old->count; i++) {
        uint64_t *place = orr_map_at(&in_old, old->items[i].hash);
        *place = *place ? several : i;
    }
    for (size_t j = 1; j < new->count; j++) {
        uint64_t *place = orr_map_at(&in_new, new->items[j].hash);
        *place = *place ? several : j;
    }
    for (size_t i = 1; i < old->count; i++) {
        uint64_t j = orr_map_get(&in_new, old->items[i].hash);
        if (j && j != several && orr_map_get(&in_old, old->items[i].hash) == i)
            match(old, new, i, j);
    }
    orr_map_free(&in_old);
    orr_map_free(&in_new);
}

static bool are_free_and_equal(const Lines *old, const Lines *new, size_t i, size_t j) {
    return i > 0 && j > 0 && !old->items[i].match && !new->items[j].match &&
           old->items[i].hash == new->items[j].hash;
}

/* Backwards comes first, since a line that makes an entity comes before those that dress it. But a
 * run of identical lines is left to the forward pass, so that one more is one at its end. */
static void extend_backwards(Lines *old, Lines *new, bool enter_runs) {
    for (size_t i = old->count - 1; i > 1; i--) {
        size_t j = old->items[i].match;
        if (j < 2 || !are_free_and_equal(old, new, i - 1, j - 1))
            continue;
        uint64_t hash = old->items[i - 1].hash;
        if (enter_runs || (old->items[i - 2].hash != hash && new->items[j - 2].hash != hash))
            match(old, new, i - 1, j - 1);
    }
}

static void extend_forwards(Lines *old, Lines *new) {
    for (size_t i = 0; i + 1 < old->count; i++) {
        size_t j = old->items[i].match;
        if ((j || !i) && j + 1 < new->count && are_free_and_equal(old, new, i + 1, j + 1))
            match(old, new, i + 1, j + 1);
    }
}

/* From 0 to 100, and more for equal lines. */
static int resemblance(const Line *a, const Line *b) {
    int shared = 0, all = 0;
    for (size_t i = 0; i < ORR_COUNT(a->pairs); i++) {
        shared += __builtin_popcountll(a->pairs[i] & b->pairs[i]);
        all += __builtin_popcountll(a->pairs[i]) + __builtin_popcountll(b->pairs[i]);
    }
    return a->hash == b->hash ? 150 : 200 * shared / ORR_MAX(all, 1);
}

/* Matches `height` old lines from `i` with `width` new ones from `j`, in order. */
static void align(Lines *old, Lines *new, size_t i, size_t height, size_t j, size_t width) {
    if (height > LARGEST_GAP || width > LARGEST_GAP || (height == 1 && width == 1)) {
        for (size_t k = 0; k < ORR_MIN(height, width); k++)
            match(old, new, i + k, j + k);
        return;
    }
    size_t stride = width + 1;
    int *best = orr_alloc((height + 1) * stride, sizeof *best); /* For what follows each pair. */
    for (size_t y = height; y-- > 0;) {
        for (size_t x = width; x-- > 0;) {
            int *cell = &best[y * stride + x],
                score = resemblance(&old->items[i + y], &new->items[j + x]);
            *cell = ORR_MAX(cell[1], cell[stride]);
            if (score >= LEAST_RESEMBLANCE)
                *cell = ORR_MAX(*cell, cell[stride + 1] + score);
        }
    }
    for (size_t y = 0, x = 0; y < height && x < width;) {
        const int *cell = &best[y * stride + x];
        int score = resemblance(&old->items[i + y], &new->items[j + x]);
        if (score >= LEAST_RESEMBLANCE && *cell == cell[stride + 1] + score)
            match(old, new, i + y++, j + x++);
        else if (*cell == cell[1])
            x++;
        else
            y++;
    }
    free(best);
}

/* Aligns each run of unmatched old lines with the unmatched new ones after the match before it or,
 * if there are none, before the match after it. */
static void align_gaps(Lines *old, Lines *new) {
    for (size_t i = 1; i < old->count; i++) {
        size_t height = 0, width = 0, j = old->items[i - 1].match + 1;
        while (!old->items[i + height].match)
            height++;
        while (height && !new->items[j + width].match)
            width++;
        if (height && !width)
            for (j = old->items[i + height].match; j > 1 && !new->items[j - 1].match; j--)
                width++;
        if (width)
            align(old, new, i, height, j, width);
        i += height;
    }
}

OrrLineMap orr_lines_follow(const char *old_text, const char *new_text) {
    uint32_t old_total, new_total;
    Lines old = split(old_text, &old_total), new = split(new_text, &new_total);
    match_unique(&old, &new);
    extend_backwards(&old, &new, false);
    extend_forwards(&old, &new);
    extend_backwards(&old, &new, true);
    align_gaps(&old, &new);
    OrrLineMap map = {orr_alloc(old_total, sizeof *map.lines), old_total};
    for (size_t i = 1; i + 1 < old.count; i++)
        map.lines[old.items[i].number] = new.items[old.items[i].match].number;
    free(old.items);
    free(new.items);
    return map;
}

void orr_line_map_free(OrrLineMap *map) {
    free(map->lines);
    *map = (OrrLineMap){0};
}
