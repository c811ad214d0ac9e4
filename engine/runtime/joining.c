/* Joins an engine to a server: its files are the datablocks, and its scene script the client
 * script. */
#include "platform/clock.h"
#include "runtime/network.h"
#include "runtime/tidings.h"
#include "scene/animation.h"

#include <stdlib.h>
#include <string.h>

#define NO_SCRIPT "<no client script>"

typedef struct Joining {
    OrrNetwork network;
    OrrEngine *engine;
    OrrClient *client;
    OrrPack pack;
    OrrLetters outbox;
} Joining;

/* False if that is the script already. */
static bool choose_script(Joining *joining, const char *name) {
    OrrPath *chosen = &joining->engine->simulation->scene_path, path;
    if (!orr_pack_join(&path, "", name))
        orr_pack_join(&path, "", NO_SCRIPT);
    bool is_new = strcmp(path.text, chosen->text) != 0;
    *chosen = path;
    return is_new;
}

/* A script that fails leaves the world on show, and waits for a good save. */
static void start_script(Joining *joining) {
    OrrEngine *engine = joining->engine;
    if (!orr_engine_restart(engine, true) && !engine->is_started) {
        OrrError refusal = engine->refusal;
        choose_script(joining, "");
        orr_engine_restart(engine, false);
        engine->refusal = refusal;
    }
}

static void on_files(void *user, const char *client_script) {
    Joining *joining = user;
    if (!joining->engine->is_started)
        orr_assets_refresh(joining->engine->simulation->assets);
    else if (choose_script(joining, client_script))
        start_script(joining);
    else
        orr_engine_apply_files(joining->engine, false);
}

static void on_start(void *user, const char *client_script) {
    choose_script(user, client_script);
    start_script(user);
}

static void on_event(void *user, const OrrEvent *event) {
    Joining *joining = user;
    orr_tiding_tell_event(joining->engine->simulation, event, 0);
}

static void destroy_ghost(void *user, OrrEntity entity) {
    orr_scripts_destroy_entity(((Joining *)user)->engine->simulation->scripts, entity);
}

static bool is_ghost(void *user, OrrEntity entity) {
    return orr_client_owns(((const Joining *)user)->client, entity);
}

static bool poll(Joining *joining, OrrError *err) {
    OrrError why;
    joining->engine->is_picture_current = false;
    /* A script that answers the server's last words with Quit has lost nothing. */
    if (orr_client_poll(joining->client, orr_clock_now(), &joining->outbox, &why) ||
        joining->engine->simulation->frame->wants_quit)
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
        orr_animations_update(simulation->world, simulation->assets, &simulation->rigs, 0);
    }
    if (joining->engine->is_started)
        orr_simulation_settle(simulation);
    return ok;
}

static void destroy(OrrNetwork *network) {
    Joining *joining = (Joining *)network;
    OrrSimulation *simulation = joining->engine->simulation;
    if (joining->client && joining->outbox.list.count)
        poll(joining, &(OrrError){0});
    orr_client_destroy(joining->client);
    simulation->api.outbox = NULL;
    simulation->roots.pack = NULL;
    orr_letters_free(&joining->outbox);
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
    orr_pack_put(&joining->pack, NO_SCRIPT, &(OrrBytes){(uint8_t *)orr_strdup(""), 0});
    orr_scripts_keep_entities(simulation->scripts, is_ghost, joining);
    OrrClientDesc client = {desc->address,
                            desc->port,
                            desc->key,
                            simulation->world,
                            simulation->assets,
                            &joining->pack,
                            desc->address != NULL,
                            joining,
                            on_files,
                            on_start,
                            on_event,
                            destroy_ghost};
    return (joining->client = orr_client_create(&client, err));
}

OrrClient *orr_engine_client(const OrrEngine *engine) {
    return ((const Joining *)engine->network)->client;
}
