/* Calls everything that is declared, from Lua, with right, wrong, stale and extreme arguments.
 * A round is a new engine that runs scene/ with one seed; the last seed printed is the one that
 * failed. */
#include "core/random.h"
#include "invariants.h"
#include "platform/clock.h"
#include "targets.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USAGE "usage: orrery-fuzz [--seed FIRST] [--rounds N | --seconds N] [--draw] [--verbose]\n"

enum { FRAMES = 40, WIDTH = 24, HEIGHT = 16, ROUNDS_TO_REACH_ALL = 16 };

typedef struct Options {
    int64_t seed, rounds, seconds;
    bool draws_always;
} Options;

static void write_log(void *targets, ORR_UNUSED OrrLogKind kind, const char *message) {
    if (((const Targets *)targets)->is_verbose)
        printf("  log: %.400s\n", message);
}

static uint64_t below(OrrRandom *random, uint64_t end) {
    return orr_random_bits(random) % end;
}

static void run_frame(OrrEngine *engine, OrrRandom *random) {
    static const double steps[] = {1.0 / 60, 1.0 / 60, 1.0 / 60, 0.1, 0, 1e-300, 2};
    OrrInput input = {.mouse = {(float)below(random, WIDTH), (float)below(random, HEIGHT)}};
    orr_keys_set(&input.pressed, (OrrKey)below(random, ORR_KEY_COUNT), below(random, 4) == 0);
    input.down = input.pressed;
    input.buttons_down = input.buttons_clicked = (uint8_t)below(random, 1 << ORR_BUTTON_COUNT);
    OrrScripts *scripts = engine->simulation->scripts;
    orr_scripts_fail_allocation(scripts, below(random, 3) ? 0 : 1 + below(random, 3000));
    orr_engine_run_frame(engine, steps[below(random, ORR_COUNT(steps))], &input);
    orr_scripts_fail_allocation(scripts, 0);
}

/* A software driver takes about a second over each new kind of material, so pictures are rare. */
static bool draws(const Options *options, int64_t seed, int frame) {
    return options->draws_always || (seed % 16 == 0 && frame == 1) ||
           (seed % 64 == 0 && frame % 10 == 0);
}

static bool run_frames(OrrEngine *engine, const Options *options, int64_t seed, OrrError *err) {
    OrrRandom random = orr_random_seeded((uint64_t)seed, 1);
    uint8_t pixels[WIDTH * HEIGHT * 4];
    OrrSavedState saved = {0};
    bool ok = check_invariants(engine, err);
    for (int frame = 1; ok && frame <= FRAMES; frame++) {
        if (frame == FRAMES / 4)
            saved = orr_simulation_save(engine->simulation, NULL);
        if (frame == FRAMES / 2)
            orr_simulation_restore(engine->simulation, &saved);
        run_frame(engine, &random);
        ok = check_invariants(engine, err) &&
             (!draws(options, seed, frame) || orr_engine_read_pixels(engine, pixels, err));
        if (!ok)
            orr_error_prefix(err, "step %d", frame);
    }
    orr_saved_state_free(&saved);
    return ok;
}

static bool run_round(Targets *targets, const Options *options, int64_t seed, OrrError *err) {
    bool has_runaways = seed % 8 == 3; /* Such a round depends on the clock, and may not replay. */
    OrrModule module = targets_module(targets);
    OrrEngineDesc desc = {.render = draws(options, seed, 1),
                          .width = WIDTH,
                          .height = HEIGHT,
                          .seed = seed,
                          .time_limit_ms = has_runaways ? 50 : 10000,
                          .memory_limit_mb = 16,
                          .modules = (const OrrModule *const[]){&module, NULL},
                          .log = {write_log, targets}};
    OrrEngine *engine = orr_engine_create(&desc, err);
    if (!engine)
        return false;
    targets_collect(targets, &engine->simulation->registry);
    bool ok = orr_engine_load(engine, FUZZ_SCENE, err) &&
              (!has_runaways ||
               orr_engine_call(engine, "AllowRunaways", NULL, 0, ORR_TYPE_NONE, NULL, err)) &&
              run_frames(engine, options, seed, err);
    orr_engine_destroy(engine);
    return ok;
}

/* A fuzzer whose calls are all refused at the door would find nothing, and must not pass. */
static bool report(const Targets *targets, int64_t rounds) {
    uint64_t calls = 0, accepted = 0;
    size_t aimed_at = 0, reached = 0, entered = 0;
    for (size_t i = 0; i < targets->list.count; i++) {
        const Target *target = &targets->list.items[i];
        if (strcmp(target->kind, "callback") == 0)
            continue;
        calls += target->calls;
        accepted += target->accepted;
        aimed_at++;
        reached += target->calls > 0;
        entered += target->accepted > 0;
        if (!target->accepted && rounds >= ROUNDS_TO_REACH_ALL)
            printf("never accepted: %s %s (%s)\n", target->kind, target->name, target->owner);
    }
    printf("%" PRId64 " rounds, %" PRIu64 " calls, %" PRIu64 " accepted; of %zu targets, %zu were "
           "called and %zu accepted a call\n",
           rounds, calls, accepted, aimed_at, reached, entered);
    return rounds < ROUNDS_TO_REACH_ALL || (reached == aimed_at && entered * 10 >= aimed_at * 8);
}

static bool read_options(char **args, Options *options, Targets *targets) {
    for (; *args; args++) {
        int64_t *number = strcmp(*args, "--seed") == 0      ? &options->seed
                          : strcmp(*args, "--rounds") == 0  ? &options->rounds
                          : strcmp(*args, "--seconds") == 0 ? &options->seconds
                                                            : NULL;
        char *end = NULL;
        if (number && args[1])
            *number = strtoll(*++args, &end, 10);
        else if (strcmp(*args, "--verbose") == 0)
            targets->is_verbose = true;
        else if (strcmp(*args, "--draw") == 0)
            options->draws_always = true;
        else
            return false;
        if (end && (*end || end == *args))
            return false;
    }
    return true;
}

int main(ORR_UNUSED int argc, char **argv) {
    Options options = {.seed = 1, .rounds = 1};
    Targets targets = {0};
    if (!read_options(argv + 1, &options, &targets)) {
        fputs(USAGE, stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    OrrError err;
    bool ok = true;
    int64_t round = 0;
    double end = orr_clock_now() + (double)options.seconds;
    for (; ok && (options.seconds ? orr_clock_now() < end : round < options.rounds); round++) {
        printf("seed %" PRId64 "\n", options.seed + round);
        ok = run_round(&targets, &options, options.seed + round, &err);
    }
    if (!ok)
        fprintf(stderr, "orrery-fuzz: %s\n", err.message);
    ok = ok && report(&targets, round);
    free(targets.list.items);
    return ok ? 0 : 1;
}
