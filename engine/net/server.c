#include "net/server.h"
#include "net/datablocks/upload.h"
#include "net/replication/ghosts.h"
#include "net/transport/link.h"
#include "scene/components/components.h"

#include <math.h>
#include <stdlib.h>

#define SAVED_SECONDS 5      /* Of its limit, that a client may save up. */
#define FRAMING_SECONDS 0.25 /* The least between two, since they are outside the rate. */

enum { MOST_BACKLOG = 1 << 20 };

typedef enum Phase {
    GREETING,   /* Until it asks to join. */
    DATABLOCKS, /* Until it has loaded the first offer. */
    WAITING,    /* Until the server's owner says what it is to see. */
    OBJECTS,    /* Until it has acknowledged its ghosts. */
    STARTING,   /* Until its script is set up. */
    PLAYING,
    STOPPING, /* Until its script has ended. */
    STOPPED,  /* Then it goes back to OBJECTS. */
} Phase;

struct OrrSession {
    OrrServer *server;
    OrrPipe pipe;
    OrrLink *link; /* NULL for one that was added by hand. */
    uint32_t client;
    Phase phase;
    bool has_started;   /* At some time. */
    bool must_stop;     /* The scene that it has loaded, or is loading, is no more. */
    OrrFraming framing; /* The last that it was sent. */
    double framed_at;
    OrrUpload upload;
    OrrGhosts *ghosts;
    OrrRateLimiter budget;
    OrrEventQueue events;
    bool is_overrun;
    double credit, credited_at; /* Seconds' worth that it may still send. */
};

struct OrrServer {
    OrrServerDesc desc;
    OrrEndpoint *host;
    OrrSchema schema;
    OrrChangeTracker tracker;
    OrrScope scope;
    OrrCatalog catalog;
    ORR_ARRAY(OrrSession *) sessions;
    uint32_t last_client;
    uint32_t reviewed_client; /* These two, when all assets were last reviewed. */
    uint64_t reviewed_checks;
    double now, started_at, ticked_at;
    OrrWire wire;
    OrrUpdate update;
};

OrrSession *orr_server_add(OrrServer *server, OrrPipe pipe) {
    OrrSession *session = orr_alloc(1, sizeof *session);
    *session = (OrrSession){server, pipe, .credit = SAVED_SECONDS, .credited_at = server->now};
    ORR_PUSH(server->sessions, session);
    return session;
}

static void free_session(OrrSession *session) {
    orr_upload_free(&session->upload);
    orr_ghosts_destroy(session->ghosts);
    orr_event_queue_free(&session->events);
    free(session);
}

void orr_session_remove(OrrSession *session) {
    OrrServer *server = session->server;
    size_t place = 0;
    while (server->sessions.items[place] != session)
        place++;
    for (server->sessions.count--; place < server->sessions.count; place++)
        server->sessions.items[place] = server->sessions.items[place + 1];
    free_session(session);
}

static OrrDisconnectReason join(OrrSession *session, const OrrMessage *message) {
    OrrServer *server = session->server;
    size_t count = 0;
    for (size_t i = 0; i < server->sessions.count; i++)
        count += server->sessions.items[i]->phase != GREETING;
    if (message->number != server->schema.hash)
        return ORR_DISCONNECT_VERSION;
    if (count == ORR_MAX_CLIENTS)
        return ORR_DISCONNECT_FULL;
    session->client = ++server->last_client;
    session->phase = DATABLOCKS;
    if (session->link)
        orr_log(server->desc.log, ORR_LOG_INFO, "client %u joined from %s", session->client,
                orr_link_address(session->link));
    return ORR_DISCONNECT_NONE;
}

static OrrDisconnectReason take_message(OrrSession *session, OrrWire *wire) {
    OrrMessage message = {0};
    orr_wire_message(wire, &message);
    if (!orr_wire_is_done(wire) ||
        (message.kind == ORR_MESSAGE_JOIN) != (session->phase == GREETING))
        return ORR_DISCONNECT_MALFORMED;
    if (message.kind == ORR_MESSAGE_JOIN)
        return join(session, &message);
    if (message.kind == ORR_MESSAGE_STARTED && session->phase == STARTING)
        session->phase = PLAYING;
    else if (message.kind == ORR_MESSAGE_STOPPED && session->phase == STOPPING)
        session->phase = STOPPED;
    else if (!orr_upload_receive(&session->upload, &message))
        return ORR_DISCONNECT_MALFORMED;
    else if (message.kind == ORR_MESSAGE_READY && session->phase == DATABLOCKS)
        session->phase = WAITING;
    return ORR_DISCONNECT_NONE;
}

static OrrEntity keep_if_seen(void *session, OrrEntity entity) {
    return orr_ghosts_presence(((OrrSession *)session)->ghosts, entity) ? entity : ORR_ROOT;
}

static OrrDisconnectReason take_event(OrrSession *session, OrrString packed) {
    const OrrServerDesc *desc = &session->server->desc;
    OrrWire checked = {0};
    size_t values = orr_event_translate(packed, &(OrrTranslator){keep_if_seen, session}, &checked);
    session->credit -= (double)values / ORR_CLIENT_BYTES;
    if (values)
        desc->on_event(desc->user, session->client, orr_wire_written(&checked));
    orr_wire_free(&checked);
    return values ? ORR_DISCONNECT_NONE : ORR_DISCONNECT_MALFORMED;
}

OrrDisconnectReason orr_session_receive(OrrSession *session, int channel, OrrString message) {
    double now = session->server->now;
    OrrWire wire = orr_wire_reader(message.text, message.length);
    OrrAck ack = {0};
    session->credit = fmin(session->credit + now - session->credited_at, SAVED_SECONDS) -
                      fmax(1.0 / ORR_CLIENT_MESSAGES, (double)message.length / ORR_CLIENT_BYTES);
    session->credited_at = now;
    if (session->credit < 0)
        return ORR_DISCONNECT_FLOOD;
    if (channel == ORR_CHANNEL_CONTROL)
        return take_message(session, &wire);
    if (channel != ORR_CHANNEL_STATE)
        return session->has_started ? take_event(session, message) : ORR_DISCONNECT_MALFORMED;
    orr_wire_ack(&wire, &ack);
    return session->ghosts && orr_wire_is_done(&wire) &&
                   orr_ghosts_acknowledge(session->ghosts, &ack, now)
               ? ORR_DISCONNECT_NONE
               : ORR_DISCONNECT_MALFORMED;
}

static void on_open(void *server, OrrLink *link) {
    OrrSession *session = *orr_link_user(link) = orr_server_add(server, orr_link_pipe(link));
    session->link = link;
}

static OrrDisconnectReason on_message(ORR_UNUSED void *server, OrrLink *link, int channel,
                                      OrrString message) {
    return orr_session_receive(*orr_link_user(link), channel, message);
}

static void on_close(void *user, OrrLink *link, OrrDisconnectReason why) {
    const OrrServer *server = user;
    OrrSession *session = *orr_link_user(link);
    if (session && session->client)
        orr_log(server->desc.log, ORR_LOG_INFO, "client %u left: %s", session->client,
                orr_disconnect_reason_text(why));
    else
        orr_log(server->desc.log, ORR_LOG_INFO, "refused %s: %s", orr_link_address(link),
                orr_disconnect_reason_text(why));
    if (session)
        orr_session_remove(session);
}

OrrServer *orr_server_create(const OrrServerDesc *desc, OrrError *err) {
    OrrServer *server = orr_alloc(1, sizeof *server);
    OrrEndpointDesc host = {.network = desc->network,
                            .most_links = ORR_MAX_CLIENTS,
                            .user = server,
                            .on_open = on_open,
                            .on_message = on_message,
                            .on_close = on_close};
    server->desc = *desc;
    server->tracker = (OrrChangeTracker){&server->schema, desc->world, .assets = desc->assets};
    orr_schema_init(&server->schema, desc->world);
    if ((desc->network.address && !(server->host = orr_endpoint_create(&host, err)))) {
        orr_server_destroy(server);
        return NULL;
    }
    orr_update_init(&server->update, &server->schema);
    return server;
}

void orr_server_destroy(OrrServer *server) {
    if (!server)
        return;
    orr_endpoint_destroy(server->host, ORR_LONGEST_LEAVE_SECONDS);
    for (size_t i = 0; i < server->sessions.count; i++)
        free_session(server->sessions.items[i]);
    free(server->sessions.items);
    orr_update_free(&server->update);
    orr_wire_free(&server->wire);
    orr_catalog_free(&server->catalog);
    orr_scope_free(&server->scope);
    orr_tracker_free(&server->tracker);
    orr_schema_free(&server->schema);
    free(server);
}

uint16_t orr_server_port(const OrrServer *server) {
    return orr_endpoint_port(server->host);
}

void orr_server_poll(OrrServer *server, double now) {
    server->now = now;
    if (server->host)
        orr_endpoint_serve(server->host);
    for (size_t i = 0; i < server->sessions.count; i++)
        orr_upload_send(&server->sessions.items[i]->upload, &server->sessions.items[i]->pipe);
    if (server->host)
        orr_endpoint_flush(server->host);
}

size_t orr_server_clients(const OrrServer *server, uint32_t out[ORR_MAX_CLIENTS]) {
    size_t count = 0;
    for (size_t i = 0; i < server->sessions.count; i++)
        if (server->sessions.items[i]->phase >= WAITING)
            out[count++] = server->sessions.items[i]->client;
    return count;
}

void orr_server_reset_client(OrrServer *server, uint32_t client) {
    for (size_t i = 0; i < server->sessions.count; i++)
        server->sessions.items[i]->must_stop |= server->sessions.items[i]->client == client;
}

static double bytes_a_second(const OrrServer *server) {
    return (double)server->desc.network.rate * 1000 / 8;
}

/* An unreliable event is better lost than kept waiting for seconds. */
static void post_events(const OrrServer *server, OrrEventQueue *outbox) {
    for (size_t i = 0; i < outbox->list.count; i++) {
        const OrrQueuedEvent *event = &outbox->list.items[i];
        for (size_t j = 0; j < server->sessions.count; j++) {
            OrrSession *session = server->sessions.items[j];
            if (event->delivery == ORR_UNRELIABLE && session->has_started &&
                (double)session->events.bytes > bytes_a_second(server))
                continue;
            if (session->ghosts && (!event->to || event->to == session->client) &&
                !orr_event_queue_add(&session->events, 0, event->delivery,
                                     orr_queued_event_bytes(event)))
                session->is_overrun = true;
        }
    }
    orr_event_queue_drop(outbox, 0, outbox->list.count);
}

typedef struct Waiting {
    const OrrGhosts *ghosts;
    bool must_wait;
} Waiting;

static OrrEntity note_if_coming(void *user, OrrEntity entity) {
    Waiting *waiting = user;
    waiting->must_wait |= orr_ghosts_presence(waiting->ghosts, entity) == ORR_GHOST_COMING;
    return entity;
}

/* How much of the budget events may have. */
typedef enum Share { OWN_HALF, LEFTOVERS, UNLIMITED } Share;

/* An event that names an entity waits for that to arrive, and so do the ordered ones behind it.
 * False if the next is due, and must be saved up for. */
static bool deliver_events(OrrSession *session, Share share) {
    OrrEventQueue *events = &session->events;
    OrrRateLimiter *budget = &session->budget;
    const OrrPipe *pipe = &session->pipe;
    bool is_held = false, fits = true;
    size_t done = 0, kept = 0;
    for (; done < events->list.count && pipe->backlog(pipe->user) < MOST_BACKLOG; done++) {
        OrrQueuedEvent event = events->list.items[done];
        if (share != UNLIMITED &&
            (budget->debt > 0 || (share == OWN_HALF && budget->for_events <= 0)))
            break;
        Waiting waiting = {session->ghosts, is_held && event.delivery == ORR_ORDERED};
        if (!waiting.must_wait && share != UNLIMITED)
            orr_event_translate(orr_queued_event_bytes(&event),
                                &(OrrTranslator){note_if_coming, &waiting}, NULL);
        if (waiting.must_wait) {
            is_held |= event.delivery == ORR_ORDERED;
            events->list.items[done] = events->list.items[kept];
            events->list.items[kept++] = event;
            continue;
        }
        if (!(fits = share == UNLIMITED || orr_rate_limiter_allows(budget, event.packed.size)))
            break;
        size_t cost =
            pipe->send(pipe->user, (int)event.delivery, event.packed.data, event.packed.size);
        orr_rate_limiter_spend(budget, cost);
        budget->for_events -= share == OWN_HALF ? (double)cost - budget->debt : 0;
    }
    orr_event_queue_drop(events, kept, done);
    return fits;
}

/* A client that sees only part of a large scene frames its scope, and catches up with that once its
 * scope object is half way out. */
static OrrFraming framing_for(const OrrSession *session, const OrrFraming *scene) {
    const OrrWorld *world = session->server->desc.world;
    const OrrObserver *observer = orr_ghosts_observer(session->ghosts);
    if (!orr_entity_is_alive(world, observer->object) || scene->radius <= observer->radius)
        return *scene;
    float place[3];
    bool is_near = session->framing.radius == observer->radius && session->phase != OBJECTS;
    orr_matrix_column(&world->matrices[observer->object.index], 3, place);
    for (int axis = 0; axis < 3; axis++)
        is_near &= fabsf(place[axis] - session->framing.centre[axis]) <= observer->radius / 2;
    return is_near || !orr_all_finite(place, 3) ? session->framing
                                                : orr_framing_of_sphere(place, observer->radius);
}

/* One that the Render settings choose comes with those. */
static void send_framing(OrrSession *session, const OrrServerFrame *frame) {
    OrrFraming framing = framing_for(session, &frame->framing);
    if (orr_framing_equal(&framing, &session->framing) ||
        orr_framing_is_chosen(session->server->desc.world))
        return;
    orr_pipe_say(&session->pipe, &(OrrMessage){ORR_MESSAGE_FRAMING, .framing = framing});
    session->framing = framing;
    session->framed_at = frame->now;
}

/* A script that is being set up is stopped only once it has been. */
static void stop_if_need_be(OrrSession *session) {
    if (!session->must_stop || session->phase == STARTING)
        return;
    session->must_stop = false;
    if (session->phase == PLAYING) {
        orr_pipe_say(&session->pipe, &(OrrMessage){.kind = ORR_MESSAGE_STOP});
        session->phase = STOPPING;
    } else if (session->phase == OBJECTS) {
        session->phase = STOPPED;
    }
}

/* Later revisions do not matter, or a texture that is replaced every frame would hold all up. */
static bool has_script(const OrrSession *session) {
    return session->upload.ready_revision >= session->server->catalog.script_revision;
}

static void move_loading_on(OrrSession *session, const OrrServerFrame *frame) {
    if (session->phase == WAITING || session->phase == STOPPED) {
        orr_ghosts_begin_loading(session->ghosts, frame->now);
        size_t count = orr_ghosts_unloaded(session->ghosts) - 1; /* Less the settings. */
        if (session->phase == WAITING)
            orr_pipe_say(&session->pipe, &(OrrMessage){ORR_MESSAGE_OBJECTS, .number = count});
        session->phase = OBJECTS;
    } else if (session->phase == OBJECTS && !orr_ghosts_unloaded(session->ghosts) &&
               has_script(session)) {
        send_framing(session, frame);
        orr_pipe_say(&session->pipe, &(OrrMessage){.kind = ORR_MESSAGE_START});
        session->phase = STARTING;
        session->has_started = true;
    } else if (session->phase == PLAYING && frame->now - session->framed_at >= FRAMING_SECONDS) {
        send_framing(session, frame);
    }
}

static void tick_session(OrrSession *session, const OrrTick *tick, const OrrServerFrame *frame) {
    orr_ghosts_prioritise(session->ghosts, tick);
    orr_rate_limiter_refill(&session->budget, bytes_a_second(session->server), tick->now, tick->dt);
    move_loading_on(session, frame);
    /* A script must end before the ghosts that it knows do. */
    bool is_held = session->must_stop || session->phase == STOPPING;
    bool is_listening = session->phase == PLAYING && has_script(session);
    bool has_leftovers = !is_held && (!is_listening || deliver_events(session, OWN_HALF)) &&
                         orr_ghosts_send(session->ghosts, tick, session->upload.ready_end,
                                         &session->budget, &session->pipe);
    if (frame->is_last ? session->phase == PLAYING : is_listening && has_leftovers)
        deliver_events(session, frame->is_last ? UNLIMITED : LEFTOVERS);
}

static const OrrScopeRequest *scope_request_of(const OrrServerFrame *frame,
                                               const OrrSession *session) {
    for (size_t i = 0; session->phase >= WAITING && i < frame->scope_request_count; i++)
        if (frame->scope_requests[i].client == session->client)
            return &frame->scope_requests[i];
    return NULL;
}

/* What is in scope for other reasons than being within the radius. */
static void widen_scope(const OrrSession *session, const OrrScopeRequest *scope_request) {
    OrrScope *scope = &session->server->scope;
    const OrrWorld *world = session->server->desc.world;
    const OrrRenderSettings *render = orr_component_get(world, ORR_ROOT, ORR_COMPONENT_RENDER);
    OrrObserver *observer = orr_ghosts_observer(session->ghosts);
    for (size_t i = 0; i < observer->fringe.count; i++)
        if (orr_ghosts_presence(session->ghosts, orr_entity_at(world, observer->fringe.items[i])))
            orr_scope_add(scope, world, observer, observer->fringe.items[i]);
    if (orr_entity_is_alive(world, render->camera))
        orr_scope_add(scope, world, observer, render->camera.index);
    for (size_t i = 0; scope_request && i < scope_request->extras.count; i++)
        if (orr_entity_is_alive(world, scope_request->extras.items[i]))
            orr_scope_add(scope, world, observer, scope_request->extras.items[i].index);
}

static void find_scopes(OrrServer *server, const OrrServerFrame *frame) {
    OrrObserver *observers[ORR_MAX_CLIENTS];
    size_t count = 0;
    for (size_t i = 0; i < server->sessions.count; i++) {
        OrrSession *session = server->sessions.items[i];
        const OrrScopeRequest *scope_request = scope_request_of(frame, session);
        if (!scope_request && !session->ghosts)
            continue;
        if (!session->ghosts)
            session->ghosts = orr_ghosts_create(&server->tracker);
        OrrObserver *observer = observers[count++] = orr_ghosts_observer(session->ghosts);
        session->must_stop |= !scope_request; /* A callback has just restarted the scene. */
        if (scope_request) {
            observer->object = scope_request->object;
            observer->radius = scope_request->radius;
        }
    }
    if (count)
        orr_scope_find(&server->scope, server->desc.world, observers, count);
    for (size_t i = 0; i < server->sessions.count; i++)
        if (server->sessions.items[i]->ghosts)
            widen_scope(server->sessions.items[i],
                        scope_request_of(frame, server->sessions.items[i]));
}

static void update_catalog(OrrServer *server, const OrrServerFrame *frame) {
    const OrrServerDesc *desc = &server->desc;
    bool reviews_all = server->reviewed_client != server->last_client ||
                       server->reviewed_checks != frame->file_checks;
    server->reviewed_client = server->last_client;
    server->reviewed_checks = frame->file_checks;
    if (desc->uses_asset)
        orr_catalog_withhold(&server->catalog, desc->assets,
                             (OrrAssetUse){desc->uses_asset, desc->before_review, desc->user},
                             reviews_all);
    orr_catalog_update(&server->catalog, desc->assets, frame->client_assets, frame->client_script);
}

void orr_server_tick(OrrServer *server, const OrrServerFrame *frame) {
    if (!server->tracker.tick)
        server->started_at = server->ticked_at = frame->now;
    /* A slow server skips numbers, so that they still measure time. */
    double elapsed = frame->now - server->started_at;
    uint32_t earliest = server->tracker.tick + 1;
    server->tracker.tick = ORR_MAX(earliest, (uint32_t)llround(elapsed * ORR_TICK_RATE) + 1);
    server->tracker.time = frame->time;
    OrrTick tick = {.catalog = &server->catalog,
                    .header = {.stamp = (uint64_t)llround(elapsed * 1000),
                               .time = frame->time,
                               .pace = frame->pace},
                    .now = frame->now,
                    .dt = frame->now - server->ticked_at,
                    .earliest = earliest,
                    .wire = &server->wire,
                    .update = &server->update};
    server->ticked_at = frame->now;
    if (server->sessions.count)
        update_catalog(server, frame);
    orr_tracker_begin_tick(&server->tracker);
    find_scopes(server, frame);
    post_events(server, frame->outbox);
    for (size_t i = server->sessions.count; i-- > 0;) {
        OrrSession *session = server->sessions.items[i];
        if (!frame->is_last)
            stop_if_need_be(session);
        if (session->phase != GREETING && !session->must_stop)
            orr_upload_offer(&session->upload, &server->catalog, &session->pipe, frame->now);
        if (session->ghosts)
            tick_session(session, &tick, frame);
        if (session->is_overrun && session->link)
            orr_link_drop(session->link, ORR_DISCONNECT_STALLED);
    }
    if (server->host)
        orr_endpoint_flush(server->host);
}
