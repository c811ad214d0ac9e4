/* Joins an engine to a server: its files are the datablocks, and its scene script the client
 * script. */
#include "platform/clock.h"
#include "runtime/network.h"
#include "runtime/simulation/net_events.h"

#include <stdlib.h>
#include <string.h>

#define NO_SCRIPT "<no client script>"

typedef struct Joining {
    OrrNetwork network;
    OrrEngine *engine;
    OrrClient *client;
    OrrPack pack;
    OrrEventQueue outbox;
    bool awaits_script; /* The server has named one that has yet to work. */
    bool is_stopped;    /* It has no script, until the ghosts of a new scene are there. */
    OrrEventQueue held; /* The events that have come during either. */
    bool is_framed;     /* By the server. */
} Joining;

static OrrPath path_of_script(const char *name) {
    OrrPath path;
    return orr_pack_join(&path, "", name) ? path : (OrrPath){NO_SCRIPT};
}

static OrrEntity keep_if_alive(void *world, OrrEntity entity) {
    return orr_entity_is_alive(world, entity) ? entity : ORR_ROOT;
}

static void tell_held_events(Joining *joining) {
    for (size_t i = 0; i < joining->held.list.count; i++) {
        OrrString packed = orr_queued_event_bytes(&joining->held.list.items[i]);
        OrrWire wire = orr_wire_reader(packed.text, packed.length);
        OrrEvent event = {0};
        orr_wire_event(&wire, &event,
                       &(OrrTranslator){keep_if_alive, joining->engine->simulation->world});
        orr_net_event_tell_event(joining->engine->simulation, &event, 0);
        orr_event_free(&event);
    }
    orr_event_queue_free(&joining->held);
}

static bool is_no_script(const OrrPath *path) {
    return strcmp(path->text, NO_SCRIPT) == 0;
}

/* If it fails, the script before it goes on, or else none, until the next files come. */
static void start_script(Joining *joining, OrrPath path) {
    OrrEngine *engine = joining->engine;
    OrrPath *chosen = &engine->simulation->scene_path, before = *chosen;
    /* From none to none, what was typed at the console may stay. */
    bool stays = engine->is_started && is_no_script(&before) && is_no_script(&path);
    if (engine->simulation->frame->wants_quit) /* A set-up would forget that. */
        return;
    *chosen = path;
    if (stays ? orr_engine_apply_files(engine, false) : orr_engine_restart(engine, true)) {
        joining->awaits_script = false;
        tell_held_events(joining);
        return;
    }
    OrrError refusal = engine->refusal;
    *chosen = before;
    joining->awaits_script = is_no_script(&before);
    if (engine->is_started)
        orr_engine_apply_files(engine, false);
    else
        orr_engine_restart(engine, false);
    engine->refusal = refusal;
}

static void on_files(void *user, const char *client_script) {
    Joining *joining = user;
    OrrEngine *engine = joining->engine;
    OrrPath path = path_of_script(client_script);
    if (!engine->is_started)
        orr_assets_refresh(engine->simulation->assets);
    else if (!joining->is_stopped && (joining->awaits_script ||
                                      strcmp(path.text, engine->simulation->scene_path.text) != 0))
        start_script(joining, path);
    else
        orr_engine_apply_files(engine, false);
}

static void on_start(void *user, const char *client_script) {
    Joining *joining = user;
    joining->is_stopped = false;
    start_script(joining, path_of_script(client_script));
}

static void on_stop(void *user) {
    Joining *joining = user;
    OrrSimulation *simulation = joining->engine->simulation;
    joining->is_stopped = true;
    if (is_no_script(&simulation->scene_path) || simulation->frame->wants_quit)
        return;
    simulation->scene_path = (OrrPath){NO_SCRIPT};
    orr_engine_restart(joining->engine, false);
}

static void on_event(void *user, const OrrEvent *event) {
    Joining *joining = user;
    OrrWire wire = {0};
    if (!joining->awaits_script && !joining->is_stopped) {
        orr_net_event_tell_event(joining->engine->simulation, event, 0);
        return;
    }
    OrrEvent copy = *event;
    orr_wire_event(&wire, &copy, NULL);
    if (!wire.has_failed) /* Once there are too many, the newest are dropped. */
        orr_event_queue_add(&joining->held, 0, ORR_ORDERED, orr_wire_written(&wire));
    orr_wire_free(&wire);
}

static void destroy_ghost(void *user, OrrEntity entity) {
    orr_scripts_destroy_entity(((Joining *)user)->engine->simulation->scripts, entity);
}

/* While the server has none, the simulation measures its own. */
static void follow_framing(Joining *joining) {
    OrrSimulation *simulation = joining->engine->simulation;
    OrrFraming framing = orr_client_framing(joining->client);
    if ((framing.radius > 0 || joining->is_framed) && !orr_framing_is_chosen(simulation->world))
        simulation->frame->framing = framing;
    joining->is_framed = framing.radius > 0;
}

static bool poll(Joining *joining, OrrError *err) {
    OrrError why;
    joining->engine->is_picture_current = false;
    bool ok = orr_client_poll(joining->client, orr_clock_now(), &joining->outbox, &why);
    follow_framing(joining);
    /* A script that answers the server's last words with Quit has lost nothing. */
    if (ok || joining->engine->simulation->frame->wants_quit)
        return true;
    *err = why;
    return false;
}

static bool before_frame(OrrNetwork *network, double dt, OrrError *err) {
    Joining *joining = (Joining *)network;
    bool ok = poll(joining, err);
    orr_client_show(joining->client, orr_clock_now(),
                    dt * orr_scripts_clock(joining->engine->simulation->scripts)->scale);
    return ok;
}

static bool after_frame(OrrNetwork *network, OrrError *err) {
    Joining *joining = (Joining *)network;
    bool ok = poll(joining, err);
    orr_simulation_settle(joining->engine->simulation);
    return ok;
}

static bool idle(OrrNetwork *network, bool is_paused, OrrError *err) {
    Joining *joining = (Joining *)network;
    OrrSimulation *simulation = joining->engine->simulation;
    bool ok = poll(joining, err);
    if (is_paused) {
        orr_client_show(joining->client, orr_clock_now(), 0);
        orr_systems_run(&simulation->systems, ORR_PHASE_AFTER_UPDATE, 0);
    }
    if (joining->engine->is_started)
        orr_simulation_settle(simulation);
    return ok;
}

static void destroy(OrrNetwork *network) {
    Joining *joining = (Joining *)network;
    OrrSimulation *simulation = joining->engine->simulation;
    size_t lost = joining->client ? orr_client_drain(joining->client, &joining->outbox) : 0;
    if (lost)
        orr_log(&simulation->log, ORR_LOG_WARNING,
                "orrery: %zu events were still waiting to be sent, and are lost", lost);
    orr_client_destroy(joining->client);
    simulation->api.outbox = NULL;
    simulation->roots.pack = NULL;
    orr_event_queue_free(&joining->outbox);
    orr_event_queue_free(&joining->held);
    orr_pack_free(&joining->pack);
    free(joining);
}

bool orr_engine_join(OrrEngine *engine, const OrrNetworkDesc *desc, OrrError *err) {
    OrrSimulation *simulation = engine->simulation;
    Joining *joining = orr_alloc(1, sizeof *joining);
    joining->network = (OrrNetwork){before_frame, after_frame, idle, destroy};
    joining->engine = engine;
    engine->network = &joining->network;
    simulation->api.outbox = &joining->outbox;
    simulation->roots.pack = &joining->pack;
    simulation->scene_path = (OrrPath){NO_SCRIPT};
    orr_pack_put(&joining->pack, NO_SCRIPT, &(OrrBytes){(uint8_t *)orr_strdup(""), 0});
    OrrClientDesc client = {.network = *desc,
                            .world = simulation->world,
                            .assets = simulation->assets,
                            .pack = &joining->pack,
                            .user = joining,
                            .on_files = on_files,
                            .on_start = on_start,
                            .on_stop = on_stop,
                            .on_event = on_event,
                            .destroy = destroy_ghost};
    if (!(joining->client = orr_client_create(&client, err)))
        return false;
    orr_scripts_keep_entities(
        simulation->scripts,
        (OrrExternalOwner){orr_client_owns, orr_client_restore, joining->client});
    return true;
}

OrrClient *orr_engine_client(const OrrEngine *engine) {
    return ((const Joining *)engine->network)->client;
}
