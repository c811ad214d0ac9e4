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

#define USAGE                                                                                      \
    "usage: orrery-fuzz [--seed FIRST] [--rounds N | --seconds N] [--draw] [--verbose]"            \
    " [--no-fast-path | --both-paths]\n"

enum { FRAMES = 40, WIDTH = 24, HEIGHT = 16, ROUNDS_TO_REACH_ALL = 16 };

typedef struct Fuzzer {
    int64_t seed, rounds, seconds;
    bool draws_always, has_no_fast_path, compares_paths, is_repeatable;
    uint64_t outcome; /* A hash of the last round: of what it accepted, and of how it ended. */
    Targets targets;
    char folder[32];
    OrrPath edition_path;
    size_t reloads, refused_reloads;
} Fuzzer;

static void write_log(void *targets, ORR_UNUSED OrrLogKind kind, const char *message) {
    if (((const Targets *)targets)->is_verbose)
        printf("  log: %.400s\n", message);
}

static uint64_t below(OrrRandom *random, uint64_t end) {
    return orr_random_bits(random) % end;
}

static void run_frame(OrrEngine *engine, OrrRandom *random, bool fails_allocation) {
    static const double steps[] = {1.0 / 60, 1.0 / 60, 1.0 / 60, 0.1, 0, 1e-300, 2};
    OrrInput input = {.mouse = {(float)below(random, WIDTH), (float)below(random, HEIGHT)}};
    orr_keys_set(&input.pressed, (OrrKey)below(random, ORR_KEY_COUNT), below(random, 4) == 0);
    input.down = input.pressed;
    input.buttons_down = input.buttons_clicked = (uint8_t)below(random, 1 << ORR_BUTTON_COUNT);
    OrrScripts *scripts = engine->simulation->scripts;
    orr_scripts_fail_allocation(scripts, fails_allocation ? 1 + below(random, 3000) : 0);
    orr_engine_run_frame(engine, steps[below(random, ORR_COUNT(steps))], &input);
    orr_scripts_fail_allocation(scripts, 0);
}

/* A software driver takes about a second over each new kind of material, so pictures are rare. */
static bool draws(const Fuzzer *fuzzer, int64_t seed, int frame) {
    return fuzzer->draws_always || (seed % 16 == 0 && frame == 1) ||
           (seed % 256 == 0 && frame % 10 == 0);
}

/* Set-ups of one edition make the same calls. `frame` only makes the file differ. */
static bool save_edition(const Fuzzer *fuzzer, int edition, int frame, OrrError *err) {
    char text[FRAMES + 16];
    int length = snprintf(text, sizeof text, "%d%*s", edition, frame, "");
    return orr_file_write(fuzzer->edition_path.text, text, (size_t)length, err);
}

static bool reload(Fuzzer *fuzzer, OrrEngine *engine, OrrRandom *random, int frame, OrrError *err) {
    if (!save_edition(fuzzer, (int)below(random, 3), frame, err))
        return false;
    fuzzer->reloads++;
    fuzzer->refused_reloads += !orr_engine_reload(engine, err);
    return check_invariants(engine, err);
}

static bool run_frames(Fuzzer *fuzzer, OrrEngine *engine, int64_t seed, OrrError *err) {
    OrrRandom random = orr_random_seeded((uint64_t)seed, 1);
    uint8_t pixels[WIDTH * HEIGHT * 4];
    OrrSavedState saved = {0};
    bool ok = check_invariants(engine, err);
    for (int frame = 1; ok && frame <= FRAMES; frame++) {
        if (frame == FRAMES / 4)
            saved = orr_simulation_save(engine->simulation, NULL);
        if (frame == FRAMES / 2)
            orr_simulation_restore(engine->simulation, &saved);
        /* Lua seeds its hashes afresh, which moves allocations, so most rounds fail none. */
        run_frame(engine, &random, seed % 4 == 3);
        ok = check_invariants(engine, err) &&
             (seed % 2 || below(&random, 8) || reload(fuzzer, engine, &random, frame, err)) &&
             (!draws(fuzzer, seed, frame) || orr_engine_read_pixels(engine, pixels, err));
        if (!ok)
            orr_error_prefix(err, "step %d", frame);
    }
    orr_saved_state_free(&saved);
    return ok;
}

static uint64_t count_accepted(const Targets *targets) {
    uint64_t count = 0;
    for (size_t i = 0; i < targets->list.count; i++)
        count += targets->list.items[i].accepted;
    return count;
}

static bool run_round(Fuzzer *fuzzer, int64_t seed, OrrError *err) {
    bool has_runaways = seed % 8 == 3; /* Such a round depends on the clock, and may not replay. */
    OrrModule module = targets_module(&fuzzer->targets);
    OrrEngineDesc desc = {.render = draws(fuzzer, seed, 1),
                          .width = WIDTH,
                          .height = HEIGHT,
                          .seed = seed,
                          .time_limit_ms = has_runaways ? 50 : 10000,
                          .memory_limit_mb = 16,
                          .allow_read = (const char *const[]){fuzzer->folder, NULL},
                          .modules = (const OrrModule *const[]){&module, NULL},
                          .log = {write_log, &fuzzer->targets}};
    OrrEngine *engine =
        save_edition(fuzzer, 0, 0, err)
            ? orr_engine_create_with(
                  &desc, &(OrrSimulationDesc){.has_no_fast_path = fuzzer->has_no_fast_path}, err)
            : NULL;
    if (!engine)
        return false;
    targets_collect(&fuzzer->targets, &engine->simulation->registry);
    uint64_t accepted = count_accepted(&fuzzer->targets);
    bool ok;
    if (orr_engine_load(engine, FUZZ_SCENE, err))
        ok = (!has_runaways ||
              orr_engine_call(engine, "AllowRunaways", NULL, 0, ORR_TYPE_NONE, NULL, err)) &&
             run_frames(fuzzer, engine, seed, err);
    else /* A set-up may well hoard memory until it is stopped, or spawn a wrong typed.lua. */
        ok = (strstr(err->message, "memory limit") || strstr(err->message, ": Properties")) &&
             check_invariants(engine, err);
    ok = ok && (!fuzzer->compares_paths ||
                orr_simulation_hash(engine->simulation, &fuzzer->outcome, err));
    fuzzer->is_repeatable = !orr_scripts_unrepeatable_events(engine->simulation->scripts);
    fuzzer->outcome += count_accepted(&fuzzer->targets) - accepted;
    orr_engine_destroy(engine);
    return ok;
}

/* Rounds that meet a limit on time or memory differ in any case. */
static bool compare_paths(Fuzzer *fuzzer, int64_t seed, OrrError *err) {
    uint64_t fast = fuzzer->outcome;
    fuzzer->has_no_fast_path = true;
    bool ok = !fuzzer->is_repeatable ||
              (run_round(fuzzer, seed, err) &&
               (!fuzzer->is_repeatable || fuzzer->outcome == fast ||
                ORR_FAIL(err, ORR_ERROR_VALUE, "the round ends differently with no fast path")));
    fuzzer->has_no_fast_path = false;
    return ok;
}

/* A fuzzer whose calls are all refused at the door would find nothing, and must not pass. */
static bool report(const Fuzzer *fuzzer, int64_t rounds) {
    const Targets *targets = &fuzzer->targets;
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
    printf("%zu reloads, %zu refused\n", fuzzer->reloads, fuzzer->refused_reloads);
    return rounds < ROUNDS_TO_REACH_ALL || (reached == aimed_at && entered * 10 >= aimed_at * 8);
}

static bool read_options(char **args, Fuzzer *fuzzer) {
    for (; *args; args++) {
        int64_t *number = strcmp(*args, "--seed") == 0      ? &fuzzer->seed
                          : strcmp(*args, "--rounds") == 0  ? &fuzzer->rounds
                          : strcmp(*args, "--seconds") == 0 ? &fuzzer->seconds
                                                            : NULL;
        char *end = NULL;
        if (number && args[1])
            *number = strtoll(*++args, &end, 10);
        else if (strcmp(*args, "--verbose") == 0)
            fuzzer->targets.is_verbose = true;
        else if (strcmp(*args, "--draw") == 0)
            fuzzer->draws_always = true;
        else if (strcmp(*args, "--no-fast-path") == 0)
            fuzzer->has_no_fast_path = true;
        else if (strcmp(*args, "--both-paths") == 0)
            fuzzer->compares_paths = true;
        else
            return false;
        if (end && (*end || end == *args))
            return false;
    }
    return true;
}

int main(ORR_UNUSED int argc, char **argv) {
    Fuzzer fuzzer = {.seed = 1, .rounds = 1, .folder = "/tmp/orrery-fuzz-XXXXXX"};
    if (!read_options(argv + 1, &fuzzer)) {
        fputs(USAGE, stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    OrrError err = {.message = "cannot make a temporary folder"};
    bool ok =
        mkdtemp(fuzzer.folder) && orr_path_join(&fuzzer.edition_path, fuzzer.folder, "edition.txt");
    fuzzer.targets.edition_path = fuzzer.edition_path.text;
    int64_t round = 0;
    double end = orr_clock_now() + (double)fuzzer.seconds;
    for (; ok && (fuzzer.seconds ? orr_clock_now() < end : round < fuzzer.rounds); round++) {
        printf("seed %" PRId64 "\n", fuzzer.seed + round);
        ok = run_round(&fuzzer, fuzzer.seed + round, &err) &&
             (!fuzzer.compares_paths || compare_paths(&fuzzer, fuzzer.seed + round, &err));
    }
    if (!ok)
        fprintf(stderr, "orrery-fuzz: %s\n", err.message);
    ok = ok && report(&fuzzer, round);
    remove(fuzzer.edition_path.text);
    remove(fuzzer.folder);
    free(fuzzer.targets.list.items);
    return ok ? 0 : 1;
}
