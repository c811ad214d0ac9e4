#include "text/layout.h"
#include "core/hash.h"
#include "core/map.h"
#include "core/text.h"
#include "platform/library.h"
#include "text/line_breaks.h"

#include <fribidi.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    TAB_SPACES = 4,
    LONGEST_BIDI = 4096, /* Letters that are ordered together, which bounds the time it takes. */
    LONGEST_RUN = 512,   /* Likewise, that are shaped together. */
    MOST_KEPT_GLYPHS = 1 << 18,
    MOST_KEPT_LAYOUTS = 1 << 14,
};

#define BIDI_FUNCTIONS(X)                                                                          \
    X(fribidi_get_bidi_types) X(fribidi_get_bracket_types) X(fribidi_get_par_embedding_levels_ex)

typedef struct Letter {
    OrrFace *face;
    uint32_t script;
    float advance; /* Of the cluster that it starts. */
    bool starts_cluster;
} Letter;

typedef struct Span {
    size_t first, end;
} Span;

struct OrrTypesetter {
    OrrFonts *fonts;
    struct {
        BIDI_FUNCTIONS(ORR_LIBRARY_MEMBER)
    } bidi;
    bool has_tried_bidi, has_bidi;
    ORR_ARRAY(OrrTextLayout) kept;
    OrrMap by_desc; /* A place in `kept`, from 1. */
    size_t kept_glyphs;

    /* The paragraph in hand. */
    const OrrLayoutDesc *desc;
    ORR_ARRAY(uint32_t) code_points;
    ORR_ARRAY(FriBidiLevel) levels; /* Odd ones run from right to left. */
    ORR_ARRAY(Letter) letters;
    ORR_ARRAY(Span) runs;
    OrrShapedGlyphs shaped;
};

OrrTypesetter *orr_typesetter_create(const char *data_dir, const OrrLog *log) {
    OrrTypesetter *setter = orr_alloc(1, sizeof *setter);
    setter->fonts = orr_fonts_create(data_dir, log);
    return setter;
}

static void forget_layouts(OrrTypesetter *setter) {
    for (size_t i = 0; i < setter->kept.count; i++)
        free(setter->kept.items[i].glyphs.items);
    setter->kept.count = setter->kept_glyphs = 0;
    orr_map_clear(&setter->by_desc);
}

void orr_typesetter_destroy(OrrTypesetter *setter) {
    if (!setter)
        return;
    forget_layouts(setter);
    orr_fonts_destroy(setter->fonts);
    orr_map_free(&setter->by_desc);
    free(setter->kept.items);
    free(setter->code_points.items);
    free(setter->levels.items);
    free(setter->letters.items);
    free(setter->runs.items);
    free(setter->shaped.items);
    free(setter);
}

OrrFonts *orr_typesetter_fonts(OrrTypesetter *setter) {
    return setter->fonts;
}

static bool may_run_leftwards(uint32_t c) {
    return (c >= 0x590 && c < 0x900) || (c >= 0xFB1D && c < 0xFF00) || c == 0x200F || c == 0x202B ||
           c == 0x202E || c == 0x2067 || c >> 11 == 0x10800 >> 11 || c >> 11 == 0x1E800 >> 11;
}

/* By Unicode's bidirectional algorithm (UAX 9). */
static void find_levels(OrrTypesetter *setter) {
    const uint32_t *text = setter->code_points.items;
    size_t count = setter->code_points.count;
    bool is_mixed = false;
    ORR_RESERVE(setter->levels, count);
    memset(setter->levels.items, 0, count);
    for (size_t i = 0; i < count; i++)
        is_mixed |= may_run_leftwards(text[i]);
    if (is_mixed && !setter->has_tried_bidi)
        setter->has_bidi =
            ORR_LIBRARY_BIND(&setter->bidi, BIDI_FUNCTIONS, "fribidi", 0, &(OrrError){0});
    setter->has_tried_bidi |= is_mixed;
    FriBidiParType direction = FRIBIDI_PAR_ON;
    for (size_t first = 0; is_mixed && setter->has_bidi && first < count; first += LONGEST_BIDI) {
        FriBidiCharType types[LONGEST_BIDI];
        FriBidiBracketType brackets[LONGEST_BIDI];
        FriBidiStrIndex length = (FriBidiStrIndex)ORR_MIN(count - first, LONGEST_BIDI);
        setter->bidi.fribidi_get_bidi_types(text + first, length, types);
        setter->bidi.fribidi_get_bracket_types(text + first, length, types, brackets);
        if (!setter->bidi.fribidi_get_par_embedding_levels_ex(types, brackets, length, &direction,
                                                              setter->levels.items + first))
            return;
    }
}

/* A mark stays in its letter's font if it can, and takes its letter along if it cannot. */
static void choose_fonts(OrrTypesetter *setter) {
    const OrrLayoutDesc *desc = setter->desc;
    ORR_RESERVE(setter->letters, setter->code_points.count);
    Letter *letters = setter->letters.items;
    for (size_t i = 0; i < setter->code_points.count; i++) {
        uint32_t code_point = setter->code_points.items[i];
        OrrLetterClass class = orr_face_classify(desc->face, code_point);
        Letter *last = i ? &letters[i - 1] : &(Letter){desc->face};
        bool is_selector = code_point >= 0xFE00 && code_point <= 0xFE0F;
        bool follows = class.is_joined || (i && setter->code_points.items[i - 1] == 0x200D);
        bool asks_for_emoji = i + 1 < setter->code_points.count && !desc->needs_outlines &&
                              setter->code_points.items[i + 1] == 0xFE0F;
        OrrFace *emoji = asks_for_emoji ? orr_fonts_emoji(setter->fonts, code_point) : NULL;
        OrrFace *face =
            emoji ? emoji
            : code_point == '\t' || is_selector || (follows && orr_face_has(last->face, code_point))
                ? last->face
                : orr_fonts_choose(setter->fonts, desc->face, code_point, desc->needs_outlines);
        face = face ? face : class.is_joined ? last->face : desc->face;
        if (i && class.is_joined && orr_face_has(face, setter->code_points.items[i - 1]))
            last->face = face;
        letters[i] = (Letter){face, class.script ? class.script : last->script};
        for (size_t at = i; class.script && at > 0 && !letters[at - 1].script; at--)
            letters[at - 1].script = class.script;
    }
}

static void split_into_runs(OrrTypesetter *setter, Span span) {
    const Letter *letters = setter->letters.items;
    const uint32_t *text = setter->code_points.items;
    setter->runs.count = 0;
    for (size_t i = span.first; i < span.end; i++) {
        if (i == span.first ||
            i - setter->runs.items[setter->runs.count - 1].first == LONGEST_RUN ||
            text[i] == '\t' || text[i - 1] == '\t' || letters[i].face != letters[i - 1].face ||
            letters[i].script != letters[i - 1].script ||
            setter->levels.items[i] != setter->levels.items[i - 1])
            ORR_PUSH(setter->runs, (Span){i, i});
        setter->runs.items[setter->runs.count - 1].end++;
    }
}

/* From the highest level down, each stretch that is at least so high is reversed. */
static void order_runs(OrrTypesetter *setter) {
    Span *runs = setter->runs.items;
    const FriBidiLevel *levels = setter->levels.items;
    int highest = 0;
    for (size_t i = 0; i < setter->runs.count; i++)
        highest = ORR_MAX(highest, levels[runs[i].first]);
    for (int level = highest; level > 0; level--) {
        for (size_t first = 0, end; first < setter->runs.count; first = end + 1) {
            for (end = first; end < setter->runs.count && levels[runs[end].first] >= level;)
                end++;
            for (size_t i = 0; i < (end - first) / 2; i++)
                ORR_SWAP(runs[first + i], runs[end - 1 - i]);
        }
    }
}

/* Letters join only to those within `context`. A tab comes out as a space up to the next stop. */
static void shape(OrrTypesetter *setter, Span context, Span run, float x) {
    const Letter *letter = &setter->letters.items[run.first];
    bool is_tab = setter->code_points.items[run.first] == '\t';
    OrrTextRun desc = {setter->code_points.items + context.first,
                       context.end - context.first,
                       run.first - context.first,
                       run.end - run.first,
                       letter->script,
                       setter->levels.items[run.first] & 1,
                       setter->desc->is_fixed_width};
    orr_face_shape(letter->face, is_tab ? &(OrrTextRun){&(uint32_t){' '}, 1, 0, 1} : &desc,
                   &setter->shaped);
    if (is_tab && setter->shaped.count) {
        OrrShapedGlyph *space = setter->shaped.items;
        float stop = fmaxf(space->advance * TAB_SPACES, 0.1F);
        space->advance = (floorf(x / stop + 0.01F) + 1) * stop - x;
        space->cluster = (uint32_t)desc.first;
    }
}

static void place_line(OrrTypesetter *setter, Span line, OrrTextLayout *out) {
    size_t first = out->glyphs.count;
    float baseline = out->height + ORR_LINE_HEIGHT / 2 + orr_face_middle(setter->desc->face);
    double x = 0;
    split_into_runs(setter, line);
    order_runs(setter);
    for (size_t i = 0; i < setter->runs.count; i++) {
        shape(setter, line, setter->runs.items[i], (float)x);
        for (size_t j = 0; j < setter->shaped.count; j++) {
            const OrrShapedGlyph *glyph = &setter->shaped.items[j];
            ORR_PUSH(out->glyphs,
                     (OrrPlacedGlyph){setter->letters.items[setter->runs.items[i].first].face,
                                      glyph->index, (float)x + glyph->offset[0],
                                      baseline - glyph->offset[1]});
            x += glyph->advance;
        }
    }
    for (size_t i = first; i < out->glyphs.count; i++)
        out->glyphs.items[i].x -= (float)(x * setter->desc->align / 2);
    out->width = fmaxf(out->width, (float)x);
    out->height += ORR_LINE_HEIGHT;
}

static void measure_letters(OrrTypesetter *setter, Span all) {
    split_into_runs(setter, all);
    for (size_t i = 0; i < setter->runs.count; i++) {
        shape(setter, all, setter->runs.items[i], 0);
        for (size_t j = 0; j < setter->shaped.count; j++) {
            Letter *letter = &setter->letters.items[setter->shaped.items[j].cluster];
            letter->advance += setter->shaped.items[j].advance;
            letter->starts_cluster = true;
        }
    }
}

/* As far as fits. A word that is wider than a line is cut between two clusters. */
static size_t find_break(const OrrTypesetter *setter, Span rest) {
    const uint32_t *text = setter->code_points.items;
    size_t word = 0, cluster = 0;
    float x = 0;
    for (size_t i = rest.first; i < rest.end; i++) {
        const Letter *letter = &setter->letters.items[i];
        if (i > rest.first && letter->starts_cluster) {
            cluster = i;
            word = orr_may_break_between(text[i - 1], text[i]) ? i : word;
        }
        x += letter->advance;
        if (x > setter->desc->width * 1.0001F && cluster && !orr_is_breaking_space(text[i]))
            return word ? word : cluster;
    }
    return rest.end;
}

static void place_paragraph(OrrTypesetter *setter, OrrTextLayout *out) {
    Span rest = {0, setter->code_points.count};
    bool wraps = setter->desc->width > 0;
    find_levels(setter);
    choose_fonts(setter);
    if (wraps)
        measure_letters(setter, rest);
    do {
        Span line = {rest.first, wraps ? find_break(setter, rest) : rest.end};
        rest.first = line.end;
        while (wraps && line.end > line.first &&
               orr_is_breaking_space(setter->code_points.items[line.end - 1]))
            line.end--;
        place_line(setter, line, out);
    } while (rest.first < rest.end);
}

static OrrTextLayout lay_out(OrrTypesetter *setter, const OrrLayoutDesc *desc) {
    OrrTextLayout layout = {0};
    setter->desc = desc;
    setter->code_points.count = 0;
    for (const char *at = desc->text, *end = at + desc->length; at < end;) {
        uint32_t code_point = orr_utf8_next(&at, end);
        bool is_control = code_point < ' ' || (code_point >= 0x7F && code_point < 0xA0);
        if (code_point == '\n') {
            place_paragraph(setter, &layout);
            setter->code_points.count = 0;
        } else if (!is_control || code_point == '\t') {
            ORR_PUSH(setter->code_points, code_point);
        }
    }
    place_paragraph(setter, &layout);
    return layout;
}

const OrrTextLayout *orr_typeset(OrrTypesetter *setter, const OrrLayoutDesc *desc) {
    uint64_t key = orr_hash_mix(orr_face_id(desc->face), (uintptr_t)desc->face);
    key = orr_hash_mix(key, desc->align << 2 | desc->is_fixed_width << 1 | desc->needs_outlines);
    key = orr_hash_bytes(orr_hash_bytes(key, &desc->width, sizeof desc->width), desc->text,
                         desc->length);
    uint64_t place = orr_map_get(&setter->by_desc, key);
    if (place)
        return &setter->kept.items[place - 1];
    if (setter->kept_glyphs > MOST_KEPT_GLYPHS || setter->kept.count == MOST_KEPT_LAYOUTS)
        forget_layouts(setter);
    OrrTextLayout layout = lay_out(setter, desc);
    setter->kept_glyphs += layout.glyphs.count;
    ORR_PUSH(setter->kept, layout);
    *orr_map_at(&setter->by_desc, key) = setter->kept.count;
    return &setter->kept.items[setter->kept.count - 1];
}
