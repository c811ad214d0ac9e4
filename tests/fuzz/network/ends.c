#include "ends.h"
#include "runtime/simulation/net_events.h"
#include "script/lint.h"

#define CLIENT_SCRIPT "player.lua"

bool take_record(OrrString *rest, Record *out) {
    const uint8_t *at = (const uint8_t *)rest->text;
    if (rest->length < 3)
        return false;
    size_t length = ORR_MIN((size_t)(at[1] | at[2] << 8), rest->length - 3);
    *out = (Record){at[0], {rest->text + 3, length}};
    *rest = (OrrString){rest->text + 3 + length, rest->length - 3 - length};
    return true;
}

void add_record(OrrText *out, Record record) {
    size_t length = ORR_MIN(record.bytes.length, UINT16_MAX);
    orr_text_add(out, (char[]){(char)record.kind, (char)length, (char)(length >> 8)}, 3);
    orr_text_add(out, length ? record.bytes.text : "", length);
}

bool read_message(Record record, OrrMessage *out) {
    OrrWire wire = orr_wire_reader(record.bytes.text, record.bytes.length);
    if ((record.kind & RECORD_KINDS) != ORR_CHANNEL_CONTROL)
        return false;
    *out = (OrrMessage){0};
    orr_wire_message(&wire, out);
    return orr_wire_is_done(&wire);
}

size_t no_backlog(ORR_UNUSED void *user) {
    return 0;
}

static void ignore_file(ORR_UNUSED void *user, ORR_UNUSED const OrrAsset *source) {
}

static void refuse_fault(ORR_UNUSED void *user, const char *message, ORR_UNUSED const char *what) {
    require(false, "the client script is sound", message);
}

static void open_scene(End *end, const char *scene) {
    OrrSimulation *simulation = end->engine->simulation;
    OrrError err = {0};
    OrrPath path;
    OrrAssetId script = 0;
    simulation->roots.keeps_files = true;
    simulation->api.outbox = &end->outbox;
    orr_path_join(&path, FUZZ_SCENES, scene);
    require(orr_simulation_open(simulation, path.text, &err) &&
                orr_simulation_set_up(simulation, &err) &&
                (end->client_files = orr_simulation_create_scratch(simulation, &err)) &&
                orr_assets_load(end->client_files->assets, ORR_ASSET_TEXT, NULL, CLIENT_SCRIPT,
                                &script, &err),
            "a scene", err.message);
    orr_scripts_inspect(end->client_files->scripts, script,
                        &(OrrLinter){NULL, ignore_file, refuse_fault, true});
}

void end_create(End *end, const char *scene) {
    OrrError err = {0};
    OrrSimulationDesc desc = {.log = orr_log_silent,
                              .time_limit_ms = 100,
                              .memory_limit = 32 * ORR_MB,
                              .is_reloadable = !scene,
                              .width = 32,
                              .height = 32};
    *end = (End){.engine = orr_engine_new(&desc, &err)};
    require(end->engine, "an engine", err.message);
    orr_schema_init(&end->schema, end->engine->simulation->world);
    if (scene)
        open_scene(end, scene);
    end->start = orr_simulation_save(end->engine->simulation, NULL);
}

static void stop(End *end) {
    OrrEngine *engine = end->engine;
    if (engine->network)
        engine->network->destroy(engine->network);
    orr_server_destroy(end->server);
    orr_event_queue_free(&end->outbox);
    engine->network = NULL;
    engine->is_started = false;
    end->server = NULL;
    end->now = end->ticks = 0;
    orr_simulation_restore(engine->simulation, &end->start);
}

void end_destroy(End *end) {
    stop(end);
    orr_saved_state_free(&end->start);
    orr_schema_free(&end->schema);
    orr_simulation_destroy(end->client_files);
    orr_engine_destroy(end->engine);
}

static void tell(End *end, OrrNetEvent kind, uint32_t client, OrrString event) {
    OrrText net_event = {0};
    orr_net_event_write(&net_event, (OrrNetEventHeader){kind, .client = client}, event);
    orr_engine_tell(end->engine, net_event.data, net_event.length);
    orr_text_free(&net_event);
}

static void on_event(void *end, uint32_t client, OrrString packed) {
    tell(end, ORR_NET_EVENT_EVENT, client, packed);
}

void server_start(End *end) {
    OrrSimulation *simulation = end->engine->simulation;
    OrrError err = {0};
    stop(end);
    end->server = orr_server_create(&(OrrServerDesc){.network.rate = ORR_DEFAULT_RATE,
                                                     .world = simulation->world,
                                                     .assets = simulation->assets,
                                                     .log = &simulation->log,
                                                     .user = end,
                                                     .on_event = on_event},
                                    &err);
    require(end->server, "a server", err.message);
}

void client_start(End *end, OrrPipe pipe) {
    OrrError err = {0};
    stop(end);
    require(orr_engine_join(end->engine, &(OrrNetworkDesc){0}, &err), "a client", err.message);
    orr_client_open(orr_engine_client(end->engine), pipe);
}

void server_tick(End *end, double dt) {
    OrrSimulation *simulation = end->engine->simulation;
    const OrrScriptClients *clients = &simulation->frame->clients;
    uint32_t connected[ORR_MAX_CLIENTS];
    OrrScopeRequest scope_requests[ORR_MAX_CLIENTS];
    orr_server_poll(end->server, end->now += dt);
    if (++end->ticks == RESTART_TICK)
        orr_server_reset_client(end->server, 1);
    if (clients->count) /* So that a client sees the whole story. */
        orr_engine_run_frame(end->engine, dt, &(OrrInput){0});
    for (size_t i = 0, count = orr_server_clients(end->server, connected); i < count; i++)
        tell(end, ORR_NET_EVENT_CONNECT, connected[i], (OrrString){"", 0});
    for (size_t i = 0; i < clients->count; i++) {
        const OrrScriptClient *member = &clients->members[i];
        scope_requests[i] =
            (OrrScopeRequest){member->client, member->object, .radius = member->radius};
    }
    const OrrAssetId *script =
        orr_component_or_defaults(simulation->world, ORR_ROOT, ORR_COMPONENT_CLIENT_SCRIPT);
    orr_simulation_settle(simulation);
    orr_server_tick(end->server,
                    &(OrrServerFrame){.now = end->now,
                                      .time = orr_scripts_clock(simulation->scripts)->time,
                                      .pace = 1,
                                      .scope_requests = scope_requests,
                                      .scope_request_count = clients->count,
                                      .outbox = &end->outbox,
                                      .client_assets = *script ? end->client_files->assets : NULL,
                                      .client_script = *script ? CLIENT_SCRIPT : "",
                                      .framing = simulation->frame->framing});
}

bool client_tick(End *end, double dt, OrrError *err) {
    OrrEngine *engine = end->engine;
    OrrClient *client = orr_engine_client(engine);
    if (!orr_client_poll(client, end->now += dt, engine->simulation->api.outbox, err))
        return false;
    if (engine->is_started) {
        orr_client_show(client, end->now, dt);
        orr_engine_run_frame(engine, dt, &(OrrInput){0});
    }
    return true;
}
