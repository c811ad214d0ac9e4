/* Random edits. Each does what it says and no more, survives a relaunch, and can be undone.
 * `test_edits_property FIRST COUNT` runs other seeds. */
#include "core/hash.h"
#include "edits_fixture.h"

enum { EDITS = 24, MOST_ENTITIES = 60 };

typedef struct Seeds {
    uint64_t first, count;
} Seeds;

typedef struct Round {
    Level level;
    uint64_t seed, dice;
    bool is_restless,
        is_lenient; /* What an edit does to a scene that has strayed is not checked. */
    OrrText story;
} Round;

static size_t roll(Round *round, size_t sides) {
    round->dice = orr_hash_mix(round->dice, 1);
    return round->dice % sides;
}

#define PICK(round, list) (list)[roll(round, ORR_COUNT(list))]

static void expect(Round *round, bool is_true, const char *promise) {
    if (is_true || round->is_lenient)
        return;
    fprintf(stderr, "%s\n%s\n%s", orr_text_string(&round->story),
            orr_text_string(&round->level.said), dump_level(&round->level));
    fail_msg("seed %llu: not so: %s", (unsigned long long)round->seed, promise);
}

static OrrSubject pick_entity(Round *round) {
    const OrrWorld *world = world_of(&round->level);
    OrrEntity entity = ORR_ROOT;
    while (world->state->entity_count && !orr_entity_is_alive(world, entity))
        entity = orr_entity_at(world, (uint32_t)roll(round, world->state->index_count));
    orr_text_put(&round->story, " ");
    orr_edits_write_path(round->level.engine, entity, &round->story);
    return (OrrSubject){.entity = entity};
}

static OrrSubject pick_part(Round *round, uint32_t template) {
    size_t count;
    const OrrTemplateOutline *outlines = orr_edits_templates(round->level.engine, &count);
    template = template ? template : 1 + (uint32_t)roll(round, count);
    const OrrTemplateOutline *outline = &outlines[template - 1];
    uint32_t part = (uint32_t)roll(round, outline->part_count);
    orr_text_printf(&round->story, " %s:%u(%s)", outline->name, part, outline->parts[part].name);
    return (OrrSubject){.template = template, .part = part};
}

static uint64_t hash_position(const Level *level, OrrEntity entity, uint64_t hash) {
    float position[3];
    position_of(level, entity, position);
    for (int axis = 0; axis < 3; axis++)
        hash = orr_hash_mix(hash, (uint64_t)lroundf(position[axis]));
    return hash;
}

/* A sum, over the entity's tree, of where each is and what it has: no name or parent counts. */
static uint64_t weigh(Level *level, OrrEntity entity, bool with_references) {
    const OrrWorld *world = world_of(level);
    const OrrInspectorModel *inspected =
        orr_edits_inspected(level->engine, (OrrSubject){.entity = entity});
    uint64_t own = 0, sum = 0;
    assert_non_null(inspected);
    for (size_t i = 1; entity.index && i < inspected->section_count; i++) {
        const OrrInspectorSection *section = &inspected->sections[i];
        uint64_t hash = orr_hash_string(0, section->name);
        for (const OrrInspectorRow *row = section->rows; row < section->rows + section->row_count;
             row++) {
            OrrEntity other;
            if (row->field.type != ORR_TYPE_ENTITY)
                hash = orr_hash_string(hash, row->definition);
            else if (with_references && row->value.type &&
                     orr_edits_find(level->engine, row->value.string.text, &other, &level->err))
                hash = hash_position(level, other, hash);
        }
        own += hash;
    }
    for (uint32_t at = world->nodes[entity.index].first_child; at;
         at = world->nodes[at].next_sibling)
        sum += weigh(level, orr_entity_at(world, at), with_references);
    return entity.index ? sum + hash_position(level, entity, own) : sum;
}

static bool edit_field(Round *round, OrrSubject subject) {
    static const struct Choice {
        OrrFieldName name;
        const char *before, *after; /* A digit goes between. NULL: the value is an entity. */
    } choices[] = {{{"Transform", "position"}, "[", ", 1, 0]"},
                   {{"Material", "metallic"}, "0.", "5"},
                   {{"Light", "range"}, "1", ""},
                   {{"tag", "size"}, "", ".5"},
                   {{"mark", "size"}, "", ".5"},
                   {{"tag", "other"}, NULL, NULL}};
    OrrEngine *engine = round->level.engine;
    OrrError *err = &round->level.err;
    struct Choice choice = PICK(round, choices);
    size_t action = roll(round, 5);
    OrrText value = {0};
    orr_text_printf(&round->story, " %s.%s", choice.name.section, choice.name.field);
    if (action < 2) {
        orr_text_put(&round->story, action ? " unset" : " override");
        uint64_t before = weigh(&round->level, ORR_ROOT, true);
        bool ok = (action ? orr_edit_unset : orr_edit_override)(engine, subject, choice.name, err);
        expect(round, action || subject.template || weigh(&round->level, ORR_ROOT, true) == before,
               "overriding changes no value");
        return ok;
    }
    if (choice.before) {
        orr_text_printf(&value, "%s%zu%s", choice.before, roll(round, 9), choice.after);
    } else if (subject.template) {
        return false;
    } else {
        orr_text_put(&value, "\"");
        orr_edits_write_path(engine, pick_entity(round).entity, &value);
        orr_text_put(&value, "\"");
    }
    orr_text_printf(&round->story, " = %s", value.data);
    bool ok = orr_edit_set_json(engine, subject, choice.name, value.data, err), is_set = false;
    const OrrInspectorModel *inspected = orr_edits_inspected(engine, subject);
    expect(round, inspected, "an entity keeps its handle when a field is set");
    for (size_t i = 0; inspected && i < inspected->section_count; i++)
        for (size_t j = 0; j < inspected->sections[i].row_count; j++)
            is_set |= inspected->sections[i].rows[j].is_override &&
                      strcmp(inspected->sections[i].rows[j].definition, value.data) == 0;
    orr_text_free(&value);
    expect(round, is_set || !ok, "the field has the value");
    return ok;
}

static bool edit_section(Round *round, OrrSubject subject) {
    static const char *const sections[][2] = {
        {"Light", "Light"}, {"Material", "Material"}, {"tag.lua", "tag"}, {"mark.lua", "mark"}};
    const char *const *section = PICK(round, sections);
    bool adds = roll(round, 2), has = false;
    orr_text_printf(&round->story, " %s %s", adds ? "add" : "remove", section[0]);
    if (!(adds ? orr_edit_add_section : orr_edit_remove_section)(round->level.engine, subject,
                                                                 section[0], &round->level.err))
        return false;
    const OrrInspectorModel *inspected = orr_edits_inspected(round->level.engine, subject);
    expect(round, inspected, "an entity keeps its handle when a section comes or goes");
    for (size_t i = 0; inspected && i < inspected->section_count; i++)
        has |= strcmp(inspected->sections[i].name, section[1]) == 0;
    expect(round, has == adds, "the section has come or gone");
    return true;
}

static OrrSubject pick_parent(Round *round, OrrSubject subject) {
    return subject.template ? pick_part(round, subject.template)
           : roll(round, 4) ? pick_entity(round)
                            : (OrrSubject){0};
}

static bool rearrange(Round *round, OrrSubject subject) {
    static const char *const names[] = {"a", "b", "bulb", "box", "left", "a#2"};
    Level *level = &round->level;
    const OrrWorld *world = world_of(level);
    uint64_t before = weigh(level, ORR_ROOT, true);
    const char *name = PICK(round, names);
    OrrSubject out, parent;
    bool ok;
    size_t action = roll(round, 7);
    if (action < 2) {
        orr_text_printf(&round->story, " rename %s", name);
        ok = orr_edit_rename(level->engine, subject, name, &out, &level->err);
        expect(round, !ok || strcmp(orr_edits_inspected(level->engine, out)->name, name) == 0,
               "it has the name");
    } else if (action < 6) {
        orr_text_put(&round->story, " move under");
        parent = pick_parent(round, subject);
        uint64_t there = hash_position(level, parent.entity, 0);
        ok = orr_edit_reparent(level->engine, subject, parent, &out, &level->err);
        expect(round,
               !ok || subject.template ||
                   (out.entity.index &&
                    hash_position(level, orr_entity_parent(world, out.entity), 0) == there),
               "it is under the parent");
    } else {
        orr_text_printf(&round->story, " make template %s", name);
        ok = orr_edit_make_template(level->engine, subject, name, &level->err);
    }
    expect(round, subject.template || weigh(level, ORR_ROOT, true) == before,
           "all is where it was, as it was");
    return ok;
}

static bool add_or_delete(Round *round, OrrSubject subject) {
    static const char *const kinds[] = {"entity", "cube", "spot", LAMP};
    Level *level = &round->level;
    uint64_t before = weigh(level, ORR_ROOT, false), own = weigh(level, subject.entity, false);
    size_t action = world_of(level)->state->entity_count > MOST_ENTITIES ? 0 : roll(round, 4);
    OrrSubject out;
    bool ok;
    orr_text_put(&round->story, action == 0   ? " delete"
                                : action == 1 ? " create in"
                                              : " duplicate");
    if (action == 0) {
        ok = orr_edit_delete(level->engine, subject, &level->err);
        own = -own;
    } else if (action == 1) {
        ok = orr_edit_create(level->engine, subject, PICK(round, kinds), &out, &level->err);
        own = ok ? weigh(level, out.entity, false) : 0;
    } else {
        ok = orr_edit_duplicate(level->engine, subject, &out, &level->err);
    }
    expect(round, !ok || subject.template || weigh(level, ORR_ROOT, false) == before + own,
           "just that has come or gone");
    return ok;
}

static bool edit(Round *round) {
    static bool (*const kinds[])(Round *, OrrSubject) = {
        edit_field, edit_field, edit_section, rearrange, add_or_delete, rearrange, add_or_delete};
    char *before = dump_level(&round->level);
    round->is_lenient = round->is_restless;
    OrrSubject subject = roll(round, 6) ? pick_entity(round) : pick_part(round, 0);
    bool ok = PICK(round, kinds)(round, subject);
    orr_text_printf(&round->story, "%s%s\n", ok ? "" : ": ", ok ? "" : round->level.err.message);
    round->is_lenient = false;
    char *after = dump_level(&round->level);
    expect(round, ok || strcmp(before, after) == 0, "an edit that fails changes nothing");
    free(before);
    free(after);
    return ok;
}

/* It frees `wanted`. */
static void expect_scene(Round *round, char *wanted, const char *promise) {
    char *now = dump_level(&round->level);
    expect(round, strcmp(now, wanted) == 0, promise);
    expect(round, survives_a_relaunch(&round->level), promise);
    free(now);
    free(wanted);
}

static void play(uint64_t seed) {
    Round round = {.seed = seed, .dice = seed};
    Level *level = &round.level;
    int done = 0;
    put_level();
    open_level(level);
    char *first = dump_level(level);
    for (int i = 0; i < EDITS; i++) {
        done += edit(&round);
        expect(&round, survives_a_relaunch(level), "a cold start is the same");
        if (roll(&round, 3) == 0)
            assert_done(level, orr_engine_reload(level->engine, &level->err));
    }
    expect(&round, done >= EDITS / 5, "edits are mostly possible");
    char *last = dump_level(level);
    while (orr_edits_status(level->engine).undo)
        expect(&round, orr_edits_undo(level->engine, &level->err), level->err.message);
    expect_scene(&round, first, "undoing all gives the first scene");
    while (orr_edits_status(level->engine).redo)
        expect(&round, orr_edits_redo(level->engine, &level->err), level->err.message);
    expect_scene(&round, last, "redoing all gives the last scene");
    orr_text_free(&round.story);
    close_level(level);
}

/* Scripts destroy, move and spawn between the edits, so what runs strays from what is defined. */
static void play_restlessly(uint64_t seed) {
    static const char *const lines[] = {"Destroy(e)",
                                        "Spawn('lamp'):SetParent(e)",
                                        "e:SetParent(nil)",
                                        "e:DetachScript('tag')",
                                        "e:AttachScript('mark.lua')",
                                        "e:RemoveComponent('Material')",
                                        "Find('box'):SetParent(e)",
                                        "CreateCube('a')",
                                        "e:AddComponent('Light')"};
    static const char *const names[] = {"left", "right", "bulb", "box", "cart", "wheel", "foot"};
    Round round = {.seed = seed, .dice = seed, .is_restless = true};
    Level *level = &round.level;
    put_level();
    open_level(level);
    char *first = dump_level(level), line[100];
    for (int i = 0; i < EDITS; i++) {
        const char *name = PICK(&round, names);
        snprintf(line, sizeof line, "local e = Find('%s') %s", name, PICK(&round, lines));
        orr_text_printf(&round.story, " %s\n", line);
        orr_engine_run_line(level->engine, line, strlen(line), &level->err);
        assert_done(level, orr_engine_step(level->engine, 0.1, &level->err));
        edit(&round);
    }
    assert_true(orr_engine_restart(level->engine, true));
    expect(&round, survives_a_relaunch(level), "a cold start is the same as a restart");
    while (orr_edits_status(level->engine).undo)
        expect(&round, orr_edits_undo(level->engine, &level->err), level->err.message);
    assert_true(orr_engine_restart(level->engine, true));
    expect_scene(&round, first, "undoing all gives the first scene");
    orr_text_free(&round.story);
    close_level(level);
}

static void random_edits_do_what_they_say_and_survive(void **state) {
    const Seeds *seeds = *state;
    for (uint64_t seed = seeds->first; seed < seeds->first + seeds->count; seed++) {
        void *folder;
        assert_int_equal(enter_scratch_folder(&folder), 0);
        (seed % 2 ? play : play_restlessly)(seed);
        assert_int_equal(remove_scratch_folder(&folder), 0);
    }
}

int main(int argc, char **argv) {
    Seeds seeds = {1, 8};
    if (argc == 3)
        seeds = (Seeds){strtoull(argv[1], NULL, 10), strtoull(argv[2], NULL, 10)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(random_edits_do_what_they_say_and_survive, &seeds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
