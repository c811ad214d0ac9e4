/* What ghosts promise, on a simulated clock. */
#include "network_fixture.h"

/* Cubes that move along x at 1 m/s. Each is named by its number, from 1. */
#define CONVOY(count)                                                                              \
    "cubes, speed, x = {}, 1, 0\n"                                                                 \
    "for i = 1, " #count " do cubes[i] = CreateCube(tostring(i)) end\n"                            \
    "function Update(dt)\n"                                                                        \
    "  x = x + speed * dt\n"                                                                       \
    "  for i, cube in ipairs(cubes) do cube:SetPosition(x, 0, i / 10) end\n"                       \
    "end\n"

static double x_of(const OrrWorld *world, const char *name) {
    OrrEntity entity = named(world, name);
    assert_int_not_equal(entity.index, 0);
    return world->locals[entity.index].position[0];
}

static double mean_lag(Lab *lab, const Peer *peer, const char *name) {
    double sum = 0;
    for (int frame = 0; frame < 300; frame++) {
        lab_frame(lab);
        sum += x_of(lab->scene->world, name) - x_of(peer->world, name);
    }
    return sum / 300;
}

static double turn_between(const Lab *lab, const char *name) {
    const OrrWorld *own = lab->scene->world, *copy = lab->peers[0].world;
    assert_int_not_equal(named(copy, name).index, 0);
    return degrees_apart(own, named(own, name), copy, named(copy, name));
}

static size_t bytes_over(Lab *lab, double seconds) {
    double start = lab->now;
    lab_run(lab, seconds);
    return bytes_since(&lab->peers[0].down, start, seconds);
}

static void assert_in_step_once_paused(Lab *lab) {
    lab->is_paused = true;
    lab_run(lab, 1);
    assert_near(turn_between(lab, "top"), 0, 0.2);
    assert_near(turn_between(lab, "elbow"), 0, 0.2);
    lab->is_paused = false;
    lab_run(lab, 1);
}

static void rotators_and_animations_cost_nothing_and_stay_in_step(ORR_UNUSED void **state) {
    enum { QUIET = 2 * (HEADERS + 20) }; /* Bytes a second, of packets with no updates. */
    Lab lab;
    lab_open(&lab,
             "for i = 1, 50 do\n"
             "  local top = CreateCube(i == 1 and 'top' or nil)\n"
             "  top:SetRotationSpeed(90 + i); top:SetRotationAxis(1, 2, i)\n"
             "end\n"
             "CreateModel('models/arm.gltf'):PlayAnimation('Wave')\n",
             4000, 1);
    lab.delay = 0.05;
    lab_join(&lab);
    OrrSavedState early = orr_simulation_save(lab.scene, NULL);
    assert_in_range(bytes_over(&lab, 20), 1, 21 * QUIET);
    assert_near(turn_between(&lab, "top"), 91 * 0.12, 91 * 0.03); /* The lag, and no more. */
    assert_in_step_once_paused(&lab);

    lab_say(&lab, "SetTimeScale(3)");
    lab_run(&lab, 1);
    assert_in_range(bytes_over(&lab, 5), 1, 6 * QUIET);
    assert_near(turn_between(&lab, "top"), 3 * 91 * 0.12, 3 * 91 * 0.03);
    assert_in_step_once_paused(&lab);

    orr_simulation_restore(lab.scene, &early);
    assert_in_step_once_paused(&lab);
    orr_saved_state_free(&early);
    lab_close(&lab);
}

static void a_rotator_starts_turns_back_and_stops_without_a_jump(ORR_UNUSED void **state) {
    const char *lines[] = {"top:SetRotationSpeed(60)", "top:SetRotationSpeed(-60)",
                           "top:SetRotationSpeed(0)"};
    Lab lab;
    lab_open(&lab, "top = CreateCube('top')", 4000, 1);
    const Peer *peer = lab_join(&lab);
    float was[3] = {0}, is[3];
    for (int frame = 0; frame < 180; frame++) {
        if (frame % 60 == 0)
            lab_say(&lab, lines[frame / 60]);
        lab_frame(&lab);
        orr_entity_euler(peer->world, named(peer->world, "top"), is);
        assert_near(is[1], was[1], 5); /* The change is known only to the nearest tick. */
        was[1] = is[1];
    }
    assert_near(turn_between(&lab, "top"), 0, 0.1);
    lab_close(&lab);
}

static void nothing_starves_beside_far_higher_priorities(ORR_UNUSED void **state) {
    Lab lab;
    lab_open(&lab, CONVOY(300) "for i = 2, 300 do AddComponent(cubes[i], 'Net').priority = 1e4 end",
             64, 1);
    const Peer *peer = lab_join(&lab);
    lab_run(&lab, 60);
    assert_near(x_of(peer->world, "1"), x_of(lab.scene->world, "1"), 35);
    lab_close(&lab);
}

static void priority_and_nearness_count(ORR_UNUSED void **state) {
    Lab lab;
    /* They creep by fits and starts, so that nothing can be predicted. */
    lab_open(&lab,
             "cubes = {}\n"
             "for i = 1, 600 do cubes[i] = CreateCube(tostring(i)) end\n"
             "AddComponent(cubes[599], 'Net').priority = 8\n"
             "function Update()\n"
             "  for i, cube in ipairs(cubes) do\n"
             "    cube:SetPosition(GetTime(), math.random() * 9, i < 10 and 0 or 90)\n"
             "  end\n"
             "end",
             64, 1);
    lab.scope_requests[0] =
        (OrrScopeRequest){.object = named(lab.scene->world, "1"), .radius = 100};
    const Peer *peer = lab_join(&lab);
    lab_run(&lab, 3);
    double far = mean_lag(&lab, peer, "600");
    assert_true(mean_lag(&lab, peer, "599") < far / 2.5);
    assert_true(mean_lag(&lab, peer, "2") < far / 2);
    lab_close(&lab);
}

static void the_rate_is_kept_and_used_in_every_second(ORR_UNUSED void **state) {
    const int64_t rates[] = {8, 16, 64, 256};
    for (size_t i = 0; i < 2 * ORR_COUNT(rates); i++) {
        Lab lab;
        size_t limit = (size_t)rates[i / 2] * 1000 / 8;
        lab_open(&lab, CONVOY(300), rates[i / 2], i);
        lab_spoil(&lab);
        const Peer *peer = lab_join(&lab);
        if (i % 2)
            lab_say(&lab, "for i = 1, 2000 do SendEvent('e', ('x'):rep(i % 5 * 100)) end");
        double before = x_of(peer->world, "150");
        assert_in_range(bytes_over(&lab, 12), 12 * (limit - 150) * (i % 2 ? 8 : 9) / 10,
                        12 * limit);
        assert_in_range(busiest_second(&peer->down), 1, limit);
        assert_true(x_of(peer->world, "150") > before);
        assert_true(i % 2 == 0 || peer->events >= 12 * limit / 3 / 250);
        lab_close(&lab);
    }
}

static void an_event_too_big_for_the_rate_is_paid_for_afterwards(ORR_UNUSED void **state) {
    Lab lab;
    lab_open(&lab, CONVOY(300), 64, 1);
    const Peer *peer = lab_join(&lab);
    lab_say(&lab, "for _ = 1, 2 do SendEvent('big', ('x'):rep(40000)) end");
    size_t bytes = bytes_over(&lab, 8);
    assert_int_equal(peer->events, 1);
    assert_near(x_of(peer->world, "150"), x_of(lab.scene->world, "150"), 1.5);
    bytes += bytes_over(&lab, 14);
    assert_int_equal(peer->events, 2);
    assert_in_range(bytes, 80000, 22 * 8000);
    lab_close(&lab);
}

static void what_is_in_scope_stays_until_it_is_well_outside(ORR_UNUSED void **state) {
    const struct {
        const char *line;
        bool is_seen;
    } steps[] = {{"it:SetPosition(10.1, 0, 0)", false}, {"it:SetPosition(9.9, 0, 0)", true},
                 {"it:SetPosition(11.4, 0, 0)", true},  {"it:SetPosition(11.6, 0, 0)", false},
                 {"it:SetPosition(10.1, 0, 0)", false}, {"it:SetPosition(0, -7, 7)", true}};
    Lab lab;
    lab_open(&lab, "CreateEntity('eye'); it = CreateCube('it'); it:SetPosition(50, 0, 0)", 4000, 1);
    lab.scope_requests[0] =
        (OrrScopeRequest){.object = named(lab.scene->world, "eye"), .radius = 10};
    const Peer *peer = lab_join(&lab);
    for (size_t i = 0; i < ORR_COUNT(steps); i++) {
        lab_say(&lab, steps[i].line);
        lab_run(&lab, 0.2);
        assert_int_equal(named(peer->world, "it").index != 0, steps[i].is_seen);
    }
    lab_close(&lab);
}

static void hierarchies_enter_and_leave_whole(ORR_UNUSED void **state) {
    const int64_t rates[] = {16, 64, 4000};
    for (size_t i = 0; i < ORR_COUNT(rates); i++) {
        Lab lab;
        lab_open(&lab,
                 "local eye = CreateEntity('eye')\n"
                 "for x = 1, 200 do\n"
                 "  local last = CreateCube(); last:SetPosition(x * 2, 0, 0)\n"
                 "  for _ = 2, 10 do\n"
                 "    local part = CreateCube(); part:SetParent(last); part:SetPosition(0, 9, 0)\n"
                 "    last = part\n"
                 "  end\n"
                 "end\n"
                 "function Update() eye:SetPosition(GetTime() * 9, 45, 0) end",
                 rates[i], i);
        lab_spoil(&lab);
        lab.scope_requests[0] =
            (OrrScopeRequest){.object = named(lab.scene->world, "eye"), .radius = 12};
        const Peer *peer = lab_join(&lab);
        for (int frame = 0; frame < 900; frame++) {
            lab_frame(&lab);
            assert_int_equal(peer->world->state->entity_count % 10, 1);
        }
        assert_true(peer->kills > 200);
        lab_close(&lab);
    }
}

typedef struct Conditions {
    int64_t rate;
    double loss, jitter;
    int frames_a_tick;
    double tolerance; /* Of a frame's step, as a share of the true one. */
} Conditions;

static void steady_movement_is_shown_smoothly(ORR_UNUSED void **state) {
    const Conditions all[] = {{4000, 0, 0, 2, 0.1},      {4000, 0, 0.03, 2, 0.25},
                              {4000, 0.2, 0.03, 2, 0.6}, {64, 0, 0, 2, 0.25},
                              {64, 0, 0.03, 2, 0.3},     {4000, 0, 0, 6, 0.25}};
    for (const Conditions *with = all; with < all + ORR_COUNT(all); with++) {
        Lab lab;
        lab_open(&lab, CONVOY(300) "speed = 3", with->rate, 1);
        lab.delay = 0.1;
        lab.loss = with->loss;
        lab.jitter = with->jitter;
        lab.frames_a_tick = with->frames_a_tick;
        const Peer *peer = lab_join(&lab);
        lab_run(&lab, 4);
        double worst = 0;
        for (int frame = 0; frame < 600; frame++) {
            double was = x_of(peer->world, "150");
            lab_frame(&lab);
            worst = fmax(worst, fabs((x_of(peer->world, "150") - was) / (3 * FRAME) - 1));
        }
        assert_near(worst, 0, with->tolerance);
        lab_close(&lab);
    }
}

static void only_a_starved_ghost_runs_on_when_it_stops(ORR_UNUSED void **state) {
    for (int is_starved = 0; is_starved < 2; is_starved++) {
        Lab lab;
        lab_open(&lab, CONVOY(300), is_starved ? 64 : 4000, 1);
        const Peer *peer = lab_join(&lab);
        lab_run(&lab, 2);
        assert_near(mean_lag(&lab, peer, "150"), 0.04, 0.04);
        lab_say(&lab, "speed = 0");
        double end = x_of(lab.scene->world, "150");
        for (int frame = 0; frame < 150; frame++) {
            lab_frame(&lab);
            assert_true(x_of(peer->world, "150") < end + (is_starved ? 0.4 : 0.0011));
        }
        assert_near(x_of(peer->world, "150"), end, 0.0011);
        lab_close(&lab);
    }
}

static void a_starved_scene_converges_within_three_seconds_of_rest(ORR_UNUSED void **state) {
    for (uint64_t seed = 1; seed <= 12; seed++) {
        Lab lab;
        lab_open(&lab, CONVOY(901) "speed = 5", 256, seed);
        const Peer *peer = lab_join(&lab);
        lab_spoil(&lab);
        lab_run(&lab, 3);
        lab_say(&lab, "speed = 0");
        lab_run(&lab, 3);
        assert_int_equal(peer->world->state->entity_count, 901);
        for (uint32_t at = 1; at <= 901; at++)
            assert_near(peer->world->locals[at].position[0], x_of(lab.scene->world, "1"), 0.0011);
        lab_close(&lab);
    }
}

static void loading_does_not_wait_for_the_updates_of_busy_ghosts(ORR_UNUSED void **state) {
    double seconds[2];
    for (int is_busy = 0; is_busy < 2; is_busy++) {
        Lab lab;
        lab_open(&lab,
                 "local cubes = {}\n"
                 "for i = 1, 300 do\n"
                 "  cubes[i] = CreateCube()\n"
                 "  cubes[i]:SetPosition(i, 1, 0)\n"
                 "  AddComponent(cubes[i], 'Net').priority = i <= 100 and 100 or 1\n"
                 "end\n"
                 "function Update()\n"
                 "  for i = 1, busy and 100 or 0 do cubes[i]:SetPosition(i, GetTime(), 0) end\n"
                 "end",
                 32, 1);
        lab_say(&lab, is_busy ? "busy = true" : "busy = false");
        double start = lab.now;
        lab_join(&lab);
        seconds[is_busy] = lab.now - start;
        lab_close(&lab);
    }
    assert_near(seconds[1], seconds[0], 0.2);
}

static void a_stalled_client_is_sent_nothing_and_then_catches_up(ORR_UNUSED void **state) {
    Lab lab;
    lab_open(&lab, CONVOY(100), 4000, 1);
    Peer *stalled = lab_join(&lab), *other = lab_join(&lab);
    stalled->is_stalled = true;
    lab_run(&lab, 2.2);
    assert_in_range(bytes_over(&lab, 5), 0, 12 * (HEADERS + 20));
    assert_near(x_of(other->world, "50"), x_of(lab.scene->world, "50"), 0.1);
    stalled->is_stalled = false;
    lab_run(&lab, 3);
    assert_near(x_of(stalled->world, "50"), x_of(lab.scene->world, "50"), 0.3);
    lab_close(&lab);
}

static void a_scope_object_at_infinity_blinds_no_other_client(ORR_UNUSED void **state) {
    Lab lab;
    lab_open(&lab,
             "local top, lost = CreateEntity(), CreateEntity('lost')\n"
             "top:SetScale(1e30); lost:SetParent(top); lost:SetPosition(1e30, 0, 0)\n"
             "CreateEntity('eye'); CreateCube('near')",
             4000, 1);
    lab.scope_requests[0] =
        (OrrScopeRequest){.object = named(lab.scene->world, "lost"), .radius = 5};
    lab.scope_requests[1] =
        (OrrScopeRequest){.object = named(lab.scene->world, "eye"), .radius = 5};
    lab_join(&lab);
    assert_int_not_equal(named(lab_join(&lab)->world, "near").index, 0);
    lab_close(&lab);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH_FOLDER(rotators_and_animations_cost_nothing_and_stay_in_step),
        IN_SCRATCH_FOLDER(a_rotator_starts_turns_back_and_stops_without_a_jump),
        IN_SCRATCH_FOLDER(nothing_starves_beside_far_higher_priorities),
        IN_SCRATCH_FOLDER(priority_and_nearness_count),
        IN_SCRATCH_FOLDER(the_rate_is_kept_and_used_in_every_second),
        IN_SCRATCH_FOLDER(an_event_too_big_for_the_rate_is_paid_for_afterwards),
        IN_SCRATCH_FOLDER(what_is_in_scope_stays_until_it_is_well_outside),
        IN_SCRATCH_FOLDER(hierarchies_enter_and_leave_whole),
        IN_SCRATCH_FOLDER(steady_movement_is_shown_smoothly),
        IN_SCRATCH_FOLDER(only_a_starved_ghost_runs_on_when_it_stops),
        IN_SCRATCH_FOLDER(a_starved_scene_converges_within_three_seconds_of_rest),
        IN_SCRATCH_FOLDER(loading_does_not_wait_for_the_updates_of_busy_ghosts),
        IN_SCRATCH_FOLDER(a_stalled_client_is_sent_nothing_and_then_catches_up),
        IN_SCRATCH_FOLDER(a_scope_object_at_infinity_blinds_no_other_client),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
