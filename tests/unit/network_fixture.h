/* A server and its clients in one process, on a simulated clock, with a bad network between. */
#pragma once
#include "core/random.h"
#include "features/animation/animation.h"
#include "net/client.h"
#include "net/server.h"
#include "runtime/engine.h"
#include "scene/components/components.h"
#include "scratch_folder.h"
#include "world/hierarchy.h"
#include "world/names.h"
#include "world/transform.h"

#define FRAME (1.0 / 60)

enum { MOST_PEERS = 3, HEADERS = 40 };

typedef struct Lab Lab;

typedef struct Datagram {
    double due;
    int channel;
    OrrBytes bytes;
} Datagram;

typedef struct Sent {
    double at;
    size_t cost;
} Sent;

/* One direction of a link. */
typedef struct Way {
    Lab *lab;
    ORR_ARRAY(Datagram) flying;
    ORR_ARRAY(Sent) sent;
    double last_due[ORR_CHANNEL_COUNT];
} Way;

typedef struct Peer {
    OrrEngine *engine;
    OrrWorld *world;
    OrrPack pack;
    OrrClient *client;
    OrrSession *session;
    Way up, down;
    bool is_stalled;
    size_t kills, events;
} Peer;

struct Lab {
    OrrEngine *engine;
    OrrSimulation *scene;
    OrrServer *server;
    OrrEventQueue outbox;
    Peer peers[MOST_PEERS];
    OrrScopeRequest scope_requests[MOST_PEERS];
    size_t peer_count;
    OrrRandom random;
    double now, loss, delay, jitter;
    int frame, frames_a_tick;
    bool is_paused;
    const OrrFeature *const *features;
    const OrrModule *const *modules;
};

/* What is reliable is late, rather than lost, and stays in order. */
static inline size_t send_on_way(void *user, int channel, const void *data, size_t size) {
    Way *way = user;
    Lab *lab = way->lab;
    double due = lab->now + lab->delay + lab->jitter * (2 * orr_random_unit(&lab->random) - 1);
    bool is_lost = orr_random_unit(&lab->random) < lab->loss;
    if (orr_channel_is_reliable(channel))
        due = way->last_due[channel] = fmax(due + (is_lost ? 0.3 : 0), way->last_due[channel]);
    if (!is_lost || orr_channel_is_reliable(channel))
        ORR_PUSH(way->flying,
                 (Datagram){due, channel, orr_bytes_copy((OrrBytes){(uint8_t *)data, size})});
    if (channel != ORR_CHANNEL_CONTROL)
        ORR_PUSH(way->sent, (Sent){lab->now, size + HEADERS});
    return size + HEADERS;
}

static inline size_t no_backlog(ORR_UNUSED void *user) {
    return 0;
}

static inline void deliver(Peer *peer, Way *way) {
    size_t kept = 0;
    for (size_t i = 0; i < way->flying.count; i++) {
        Datagram item = way->flying.items[i];
        OrrString text = {(const char *)item.bytes.data, item.bytes.size};
        if (item.due > way->lab->now) {
            way->flying.items[kept++] = item;
            continue;
        }
        assert_int_equal(way == &peer->up ? orr_session_receive(peer->session, item.channel, text)
                                          : orr_client_receive(peer->client, item.channel, text),
                         ORR_DISCONNECT_NONE);
        orr_bytes_free(&item.bytes);
    }
    way->flying.count = kept;
}

static inline void refresh_files(void *peer, ORR_UNUSED const char *script) {
    orr_assets_refresh(((Peer *)peer)->engine->simulation->assets);
}

static inline void count_event(void *peer, ORR_UNUSED const OrrEvent *event) {
    ((Peer *)peer)->events++;
}

static inline void destroy_ghost(void *user, OrrEntity entity) {
    Peer *peer = user;
    peer->kills++;
    orr_entity_destroy(peer->world, entity);
}

static inline void lab_say(Lab *lab, const char *line) {
    OrrError err;
    if (!orr_simulation_run_line(lab->scene, line, strlen(line), &err))
        fail_msg("%s: %s", line, err.message);
}

static inline OrrEngine *lab_engine(const Lab *lab, uint64_t seed) {
    OrrError err;
    OrrEngine *engine = orr_engine_create_with(
        &(OrrEngineDesc){.seed = (int64_t)seed, .time_limit_ms = 100000, .modules = lab->modules},
        &(OrrSimulationDesc){.features = lab->features}, &err);
    if (!engine) {
        fail_msg("%s", err.message);
        abort();
    }
    return engine;
}

/* The lab is zeroed, but for its features and modules. */
static inline void lab_start(Lab *lab, const char *lua, int64_t rate, uint64_t seed) {
    OrrError err;
    lab->random = orr_random_seeded(seed, 0);
    lab->now = 100;
    lab->frames_a_tick = 2;
    put_file("main.lua", lua);
    lab->engine = lab_engine(lab, seed);
    lab->scene = lab->engine->simulation;
    lab->scene->roots.keeps_files = true;
    lab->scene->api.outbox = &lab->outbox;
    if (!orr_engine_load(lab->engine, "main.lua", &err))
        fail_msg("%s", err.message);
    OrrServerDesc desc = {.network.rate = rate,
                          .world = lab->scene->world,
                          .assets = lab->scene->assets,
                          .log = &lab->scene->log};
    assert_non_null(lab->server = orr_server_create(&desc, &err));
}

static inline void lab_open(Lab *lab, const char *lua, int64_t rate, uint64_t seed) {
    *lab = (Lab){0};
    lab_start(lab, lua, rate, seed);
}

/* The network of the figures in docs/performance.md. */
static inline void lab_spoil(Lab *lab) {
    lab->loss = 0.2;
    lab->delay = 0.1;
    lab->jitter = 0.03;
}

static inline Peer *lab_connect(Lab *lab) {
    OrrError err;
    Peer *peer = &lab->peers[lab->peer_count++];
    *peer = (Peer){lab_engine(lab, 0), .up.lab = lab, .down.lab = lab};
    OrrSimulation *simulation = peer->engine->simulation;
    simulation->roots.pack = &peer->pack;
    simulation->roots.scene = (OrrPath){"/"};
    OrrClientDesc desc = {.world = peer->world = simulation->world,
                          .assets = simulation->assets,
                          .pack = &peer->pack,
                          .user = peer,
                          .on_files = refresh_files,
                          .on_start = refresh_files,
                          .on_event = count_event,
                          .destroy = destroy_ghost};
    assert_non_null(peer->client = orr_client_create(&desc, &err));
    peer->session = orr_server_add(lab->server, (OrrPipe){&peer->down, send_on_way, no_backlog});
    orr_client_open(peer->client, (OrrPipe){&peer->up, send_on_way, no_backlog});
    lab->scope_requests[lab->peer_count - 1].client = (uint32_t)lab->peer_count;
    /* So that clients are numbered in the order of their peers. */
    peer->up.flying.items[0].due = lab->now;
    return peer;
}

static inline void run_peer(Lab *lab, Peer *peer) {
    OrrSimulation *simulation = peer->engine->simulation;
    OrrError err;
    assert_true(orr_client_poll(peer->client, lab->now, &(OrrEventQueue){0}, &err));
    deliver(peer, &peer->down);
    orr_client_show(peer->client, lab->now, FRAME);
    orr_systems_run(&simulation->systems, ORR_PHASE_AFTER_UPDATE, FRAME);
    orr_transforms_update(peer->world);
}

static inline void lab_frame(Lab *lab) {
    const OrrSceneClock *clock = orr_scripts_clock(lab->scene->scripts);
    lab->now += FRAME;
    orr_server_poll(lab->server, lab->now);
    for (size_t i = 0; i < lab->peer_count; i++)
        deliver(&lab->peers[i], &lab->peers[i].up);
    if (!lab->is_paused)
        orr_simulation_step(lab->scene, &(OrrFrameInput){.dt = FRAME, .width = 1, .height = 1});
    orr_simulation_settle(lab->scene);
    if (++lab->frame % lab->frames_a_tick == 0)
        orr_server_tick(lab->server,
                        &(OrrServerFrame){lab->now, clock->time, lab->is_paused ? 0 : clock->scale,
                                          lab->scope_requests, lab->peer_count, &lab->outbox,
                                          .client_script = ""});
    for (size_t i = 0; i < lab->peer_count; i++)
        if (!lab->peers[i].is_stalled)
            run_peer(lab, &lab->peers[i]);
}

static inline void lab_run(Lab *lab, double seconds) {
    for (long frames = lround(seconds / FRAME); frames > 0; frames--)
        lab_frame(lab);
}

/* Returns a second after the client has loaded. */
static inline Peer *lab_join(Lab *lab) {
    Peer *peer = lab_connect(lab);
    for (double end = lab->now + 600; orr_client_progress(peer->client).phase != ORR_LOAD_DONE;) {
        assert_true(lab->now < end);
        lab_frame(lab);
    }
    lab_run(lab, 1);
    return peer;
}

static inline size_t bytes_since(const Way *way, double start, double span) {
    size_t bytes = 0;
    for (const Sent *sent = way->sent.items; sent < way->sent.items + way->sent.count; sent++)
        bytes += sent->at >= start && sent->at <= start + span + 1e-6 ? sent->cost : 0;
    return bytes;
}

static inline size_t busiest_second(const Way *way) {
    size_t most = 0;
    for (size_t i = 0; i < way->sent.count; i++)
        most = ORR_MAX(most, bytes_since(way, way->sent.items[i].at, 1));
    return most;
}

/* None if there is no such entity. */
static inline OrrEntity named(const OrrWorld *world, const char *name) {
    for (uint32_t at = 1; at < world->state->index_count; at++)
        if ((world->generations[at] & 1) &&
            strcmp(orr_entity_name(world, orr_entity_at(world, at)), name) == 0)
            return orr_entity_at(world, at);
    return ORR_ROOT;
}

static inline double degrees_apart(const OrrWorld *a, OrrEntity in_a, const OrrWorld *b,
                                   OrrEntity in_b) {
    float p[4], q[4];
    double same = 0, opposite = 0;
    orr_entity_quat(a, in_a, p);
    orr_entity_quat(b, in_b, q);
    for (int i = 0; i < 4; i++) {
        same += (p[i] - q[i]) * (p[i] - q[i]);
        opposite += (p[i] + q[i]) * (p[i] + q[i]);
    }
    return 4 * asin(sqrt(fmin(same, opposite)) / 2) * 180 / M_PI;
}

static inline void free_way(Way *way) {
    for (size_t i = 0; i < way->flying.count; i++)
        orr_bytes_free(&way->flying.items[i].bytes);
    free(way->flying.items);
    free(way->sent.items);
}

static inline void lab_close(Lab *lab) {
    assert_int_equal(orr_scripts_problems(lab->scene->scripts)->count, 0);
    orr_server_destroy(lab->server);
    for (Peer *peer = lab->peers; peer < lab->peers + lab->peer_count; peer++) {
        orr_client_destroy(peer->client);
        orr_engine_destroy(peer->engine);
        orr_pack_free(&peer->pack);
        free_way(&peer->up);
        free_way(&peer->down);
    }
    orr_engine_destroy(lab->engine);
    orr_event_queue_free(&lab->outbox);
}
