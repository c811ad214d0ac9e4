/* Dynamic quality, on a simulated machine, and when a window draws. */
#include "check.h"
#include "render/pacing.h"

static const float budget = 1 / 30.0F;

typedef struct Run {
    int changes;
    double settled_at; /* Seconds until the last change. */
    float last;        /* The last frame's time. */
} Run;

/* A frame takes `fixed` seconds, and `full` more at full quality, give or take a tenth. */
static Run run(OrrGovernor *governor, float fixed, float full, double seconds) {
    Run run = {0};
    double now = 0;
    for (int frame = 0; now < seconds; frame++) {
        int level = governor->level;
        const OrrQuality *quality = &orr_qualities[level];
        run.last = fixed + full * (quality->has_msaa ? 1 : 0.6F * quality->scale * quality->scale);
        float time = run.last * (1 + 0.1F * sinf((float)frame * 2.4F));
        orr_governor_add(governor, time, budget);
        now += fmaxf(time, 1 / 60.0F);
        if (governor->level != level) {
            run.changes++;
            run.settled_at = now;
        }
    }
    return run;
}

static void a_fast_machine_gives_up_nothing_even_for_a_hitch(ORR_UNUSED void **state) {
    OrrGovernor governor = {0};
    assert_int_equal(run(&governor, 0.002F, 0.02F, 10).changes, 0);
    orr_governor_add(&governor, 1, budget);
    assert_int_equal(run(&governor, 0.002F, 0.02F, 10).changes, 0);
    assert_int_equal(governor.level, 0);
}

static void a_slow_one_keeps_the_rate_within_a_second_and_does_not_pump(ORR_UNUSED void **state) {
    for (int ms = 36; ms <= 300; ms += 3) {
        OrrGovernor governor = {0};
        assert_true(run(&governor, 0.005F, (float)ms / 1000, 1).last < budget * 1.05F);
        run(&governor, 0.005F, (float)ms / 1000, 9);
        Run later = run(&governor, 0.005F, (float)ms / 1000, 120);
        assert_true(later.changes <= 4); /* Two trials of the level above. */
        assert_true(later.last < budget * 1.05F);
        assert_true(later.last > budget * 0.45F);
    }
}

static void it_steps_up_when_the_scene_gets_cheaper(ORR_UNUSED void **state) {
    OrrGovernor governor = {0};
    run(&governor, 0.005F, 2, 10);
    assert_near(orr_qualities[governor.level].scale, 1 / 3.0, 1e-6);
    assert_true(run(&governor, 0.001F, 0.01F, 30).settled_at < 1);
    assert_int_equal(governor.level, 0);
}

static void from_the_last_step_it_climbs_within_a_second(ORR_UNUSED void **state) {
    for (int ms = 3; ms <= 300; ms += 3) {
        OrrGovernor governor = {.level = ORR_QUALITY_LEVELS - 1};
        Run first = run(&governor, 0.005F, (float)ms / 1000, 1);
        assert_true(first.last < budget * 1.05F);
        assert_true(governor.level == 0 || first.last > budget * 0.55F);
        run(&governor, 0.005F, (float)ms / 1000, 9);
        assert_true(run(&governor, 0.005F, (float)ms / 1000, 120).changes <= 4);
    }
}

static void it_climbs_past_steps_that_save_nothing(ORR_UNUSED void **state) {
    OrrGovernor governor = {.level = ORR_QUALITY_LEVELS - 1};
    assert_true(run(&governor, 0.026F, 0, 5).settled_at < 1);
    assert_int_equal(governor.level, 0);
    run(&governor, 0.04F, 0, 0.3);
    assert_true(governor.level > 0);
    run(&governor, 0.026F, 0, 25);
    assert_int_equal(governor.level, 0);
}

static void a_level_that_did_not_hold_bars_no_other(ORR_UNUSED void **state) {
    OrrGovernor governor = {.level = 1};
    run(&governor, 0.002F, 0.036F, 6);
    assert_int_equal(governor.level, 1);
    run(&governor, 0.002F, 0.2F, 0.5);
    assert_true(governor.level > 3);
    run(&governor, 0.002F, 0.036F, 3);
    assert_int_equal(governor.level, 1);
}

static void depth_of_field_is_not_tried_on_the_off_chance(ORR_UNUSED void **state) {
    OrrGovernor governor = {.level = ORR_QUALITY_LEVELS - 1, .has_lens = true};
    assert_int_equal(run(&governor, 0.026F, 0, 5).changes, 0);
}

static void a_scene_that_starts_still_is_not_blurred_by_an_edit(ORR_UNUSED void **state) {
    OrrPacing pacing = {.governor.level = ORR_QUALITY_LEVELS - 1, .changed_at = 1};
    orr_pacing_choose(&pacing, 1, true, false);
    orr_pacing_choose(&pacing, 1.5, false, false);
    assert_near(orr_qualities[orr_pacing_choose(&pacing, 2, true, false)].scale, 1, 1e-6);
}

static void work_in_the_background_moves_it_only_when_far_too_slow(ORR_UNUSED void **state) {
    OrrGovernor governor = {.level = 3};
    orr_governor_disturb(&governor, true);
    assert_int_equal(run(&governor, 0.005F, 0, 2).changes, 0);
    assert_int_equal(run(&governor, 0.042F, 0, 2).changes, 0);
    orr_governor_disturb(&governor, false);
    assert_int_equal(run(&governor, 0.032F, 0, 0.1).changes, 0);
    orr_governor_disturb(&governor, true);
    run(&governor, 0.06F, 0, 0.5);
    assert_true(governor.level > 3);
}

static void a_still_picture_is_drawn_once_in_full(ORR_UNUSED void **state) {
    OrrPacing pacing = {.governor.level = 5, .changed_at = 1};
    assert_int_equal(pacing.shown_level = orr_pacing_choose(&pacing, 1.02, true, false), 5);
    assert_int_equal(orr_pacing_choose(&pacing, 1.1, false, false), ORR_DRAW_NOTHING);
    assert_int_equal(pacing.shown_level = orr_pacing_choose(&pacing, 1.5, false, false), 0);
    assert_int_equal(orr_pacing_choose(&pacing, 9, false, true), ORR_DRAW_NOTHING);
    pacing.is_lacking = true;
    assert_int_equal(orr_pacing_choose(&pacing, 9, false, false), ORR_DRAW_NOTHING);
    assert_int_equal(orr_pacing_choose(&pacing, 9, false, true), 0);
}

static void very_slow_frames_are_not_taken_for_lone_changes(ORR_UNUSED void **state) {
    OrrPacing pacing = {.governor.level = 5};
    for (int frame = 1; frame < 9; frame++) {
        assert_int_equal(orr_pacing_choose(&pacing, frame, true, false), 5);
        assert_true(pacing.is_measurable);
        pacing.changed_at = frame;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fast_machine_gives_up_nothing_even_for_a_hitch),
        cmocka_unit_test(a_slow_one_keeps_the_rate_within_a_second_and_does_not_pump),
        cmocka_unit_test(it_steps_up_when_the_scene_gets_cheaper),
        cmocka_unit_test(from_the_last_step_it_climbs_within_a_second),
        cmocka_unit_test(it_climbs_past_steps_that_save_nothing),
        cmocka_unit_test(a_level_that_did_not_hold_bars_no_other),
        cmocka_unit_test(depth_of_field_is_not_tried_on_the_off_chance),
        cmocka_unit_test(a_scene_that_starts_still_is_not_blurred_by_an_edit),
        cmocka_unit_test(work_in_the_background_moves_it_only_when_far_too_slow),
        cmocka_unit_test(very_slow_frames_are_not_taken_for_lone_changes),
        cmocka_unit_test(a_still_picture_is_drawn_once_in_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
