/* Runs a server and its clients in one process, so that both ends can be read at the same moment.
 * They talk over sockets on loopback. tests/bench/networking.py drives it.
 *
 *     bench-network SCENE CLIENTS KBIT FRAMES_A_SECOND SECONDS
 *
 * It prints the server's port, reads the port that clients are to join, and prints JSON. */
#include "platform/clock.h"
#include "runtime/network.h"
#include "runtime/timeline/timeline.h"
#include "world/names.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define WARM_UP_SECONDS 3
#define AGREED 0.002 /* Metres. */

typedef struct Bench {
    OrrEngine *server;
    ORR_ARRAY(OrrEngine *) clients;
    double dt, due;
    ORR_ARRAY(double) costs; /* Of each of the server's frames, in seconds of its thread's time. */
    double scene_cost;
    double error_sum, error_count, worst_error;
    double checksum, moved_at, differed_at;
} Bench;

static void require(bool ok, const OrrError *err) {
    if (ok)
        return;
    fprintf(stderr, "bench-network: %s\n", err->message);
    exit(1);
}

static void write_log(ORR_UNUSED void *user, OrrLogKind kind, const char *message) {
    if (strstr(message, "serving on") == message)
        printf("%s\n", strrchr(message, ':') + 1);
    else if (kind != ORR_LOG_INFO)
        fprintf(stderr, "%s\n", message);
    fflush(stdout);
}

static OrrEngine *create_engine(void) {
    OrrError err;
    OrrEngine *engine =
        orr_engine_create(&(OrrEngineDesc){.log.write = write_log, .time_limit_ms = 60000}, &err);
    require(engine, &err);
    return engine;
}

static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* As the player does. It returns the seconds that scripts, transforms and the timeline took. */
static double run_frame(OrrEngine *engine, double dt) {
    OrrNetwork *network = engine->network;
    OrrError err;
    if (!engine->is_started) {
        require(network->idle(network, false, &err), &err);
        return 0;
    }
    require(network->before_frame(network, dt, &err), &err);
    double start = thread_seconds();
    orr_engine_run_frame(engine, dt, &(OrrInput){0});
    double cost = thread_seconds() - start;
    require(network->after_frame(network, &err), &err);
    return cost;
}

static double run_all(Bench *bench) {
    bench->due = fmax(bench->due + bench->dt, orr_clock_now());
    orr_clock_sleep(fmax(bench->due - orr_clock_now(), 0));
    double start = thread_seconds();
    bench->scene_cost += run_frame(bench->server, bench->dt);
    double cost = thread_seconds() - start;
    for (size_t i = 0; i < bench->clients.count; i++)
        run_frame(bench->clients.items[i], bench->dt);
    return cost;
}

static bool keep_first(void *found, OrrEntity entity) {
    *(OrrEntity *)found = entity;
    return false;
}

/* Of the entities that have names, between the server and the first client. */
static void measure_errors(Bench *bench) {
    const OrrWorld *world = bench->server->simulation->world;
    const OrrWorld *copy = bench->clients.items[0]->simulation->world;
    double checksum = 0, now = orr_clock_now();
    for (uint32_t at = 1; at < world->state->index_count && world->nodes[at].name; at++) {
        OrrEntity ghost = ORR_ROOT;
        double square = 0;
        orr_world_find(copy, ORR_ROOT, orr_entity_name(world, orr_entity_at(world, at)), keep_first,
                       &ghost);
        for (int axis = 0; axis < 3; axis++) {
            double own = world->matrices[at].rows[axis][3];
            square += pow(own - copy->matrices[ghost.index].rows[axis][3], 2);
            checksum += own * (at + axis);
        }
        bench->error_sum += sqrt(square);
        bench->error_count++;
        bench->worst_error = fmax(bench->worst_error, sqrt(square));
        bench->differed_at = sqrt(square) > AGREED ? now : bench->differed_at;
    }
    bench->moved_at = checksum != bench->checksum ? now : bench->moved_at;
    bench->checksum = checksum;
}

static void load(Bench *bench) {
    for (size_t i = 0; i < bench->clients.count; i++)
        while (!bench->clients.items[i]->is_started)
            run_all(bench);
    for (double end = orr_clock_now() + WARM_UP_SECONDS; orr_clock_now() < end;)
        run_all(bench);
}

static void report(const Bench *bench, double start) {
    double seen = 0;
    for (size_t i = 0; i < bench->clients.count; i++)
        seen += bench->clients.items[i]->simulation->world->state->entity_count;
    printf("{\"start\": %f, \"end\": %f, \"seen\": %f, \"mean_error\": %f, \"worst_error\": %f, "
           "\"moved_at\": %f, \"differed_at\": %f, \"costs\": [",
           start, orr_clock_now(), seen / (double)bench->clients.count,
           bench->error_sum / fmax(bench->error_count, 1), bench->worst_error, bench->moved_at,
           bench->differed_at);
    for (size_t i = 0; i < bench->costs.count; i++)
        printf("%s%f", i ? ", " : "", bench->costs.items[i]);
    printf("], \"scene_cost\": %f}\n", bench->scene_cost / (double)bench->costs.count);
    fflush(stdout);
}

int main(int argc, char **argv) {
    OrrError err = {.message = "it takes five arguments, and a port on standard input"};
    char port[16];
    require(argc == 6, &err);
    Bench bench = {create_engine(), .dt = 1 / strtod(argv[4], NULL)};
    OrrNetworkDesc desc = {"127.0.0.1", .rate = strtol(argv[3], NULL, 10)};
    require(orr_engine_serve(bench.server, &desc, &err) &&
                orr_engine_load(bench.server, argv[1], &err) && fgets(port, sizeof port, stdin),
            &err);
    orr_engine_keep_timeline(bench.server);
    desc.port = (uint16_t)strtol(port, NULL, 10);
    do {
        OrrEngine *client = create_engine();
        require(orr_engine_join(client, &desc, &err), &err);
        ORR_PUSH(bench.clients, client);
    } while (bench.clients.count < strtoul(argv[2], NULL, 10));
    load(&bench);
    /* The scene may have been waiting for this. */
    require(orr_engine_run_line(bench.server, "start = GetTime()", 17, &err), &err);
    double start = orr_clock_now();
    bench.scene_cost = 0;
    while (orr_clock_now() < start + strtod(argv[5], NULL)) {
        double cost = run_all(&bench);
        ORR_PUSH(bench.costs, cost);
        measure_errors(&bench);
    }
    report(&bench, start);
    orr_engine_destroy(bench.server);
    for (size_t i = 0; i < bench.clients.count; i++)
        orr_engine_destroy(bench.clients.items[i]);
    free(bench.clients.items);
    free(bench.costs.items);
    return 0;
}
