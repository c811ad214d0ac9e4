#include "features/particles/emitter.h"
#include "core/lanes.h"

#include <string.h>

/* Gravity and linear drag, solved exactly, so that the frame rate changes no path. The fourth
 * lanes age a particle. */
typedef struct Step {
    OrrLanes travel, fall, kept, gained;
} Step;

static Step step_of(const OrrParticles *settings, double dt) {
    double drag = settings->drag, loss = drag * dt;
    double travel = loss < 1e-4 ? dt * (1 - loss / 2) : -expm1(-loss) / drag;
    double fall = loss < 1e-4 ? dt * dt / 2 : (dt - travel) / drag;
    OrrLanes gravity = orr_lanes_of(settings->gravity);
    return (Step){orr_lanes_with(orr_lanes((float)travel), (float)dt), gravity * (float)fall,
                  orr_lanes_with(orr_lanes((float)(1 - drag * travel)), 1),
                  gravity * (float)travel};
}

/* Steps the particles from `first` on, and drops those that die. */
static void move(OrrEmitter *emitter, OrrParticleRoom room, size_t first, Step step) {
    const float oldest = 0.9999F; /* So that rounding adds no frame to a life. */
    OrrSprite *particles = emitter->particles.items;
    OrrLanes low = orr_lanes_of(emitter->bounds.min), high = orr_lanes_of(emitter->bounds.max);
    size_t kept = first, count = emitter->particles.count;
    for (size_t i = first; i < count; i++) {
        OrrLanes state[2];
        memcpy(state, &particles[i], sizeof state);
        state[0] += state[1] * step.travel + step.fall;
        state[1] = state[1] * step.kept + step.gained;
        low = orr_lanes_min(state[0], low);
        high = orr_lanes_max(state[0], high);
        memcpy(&particles[kept], state, sizeof state);
        kept += state[0][3] < oldest;
    }
    memcpy(emitter->bounds.min, &low, sizeof emitter->bounds.min);
    memcpy(emitter->bounds.max, &high, sizeof emitter->bounds.max);
    *room.living -= count - kept;
    emitter->particles.count = kept;
}

void orr_emitter_advance(OrrEmitter *emitter, OrrParticleRoom room, double dt) {
    emitter->bounds = orr_box_empty;
    move(emitter, room, 0, step_of(&emitter->settings, dt));
}

void orr_emitter_hasten(OrrEmitter *emitter, float seconds) {
    for (size_t i = 0; i < emitter->particles.count; i++) {
        OrrLanes state[2];
        memcpy(state, &emitter->particles.items[i], sizeof state);
        state[1][3] = fmaxf(state[1][3], (1 - state[0][3]) / seconds);
        memcpy(&emitter->particles.items[i], state, sizeof state);
    }
}

/* Returns how many there is room for. */
static size_t make_room(OrrEmitter *emitter, OrrParticleRoom room, size_t wanted) {
    wanted = ORR_MIN(wanted, ORR_MAX_PARTICLES - *room.living);
    return ORR_HEAP_RESERVE(room.heap, emitter->particles, emitter->particles.count + wanted)
               ? wanted
               : 0;
}

typedef struct Nozzle {
    OrrLanes origin, axes[3];
    float lowest_cosine, speed_range;
} Nozzle;

/* A narrow jet is even, and a wide burst is ragged. */
static Nozzle nozzle_of(const OrrParticles *settings, const OrrMatrix *place) {
    Nozzle nozzle = {.lowest_cosine = cosf(settings->spread * (float)ORR_PI / 180),
                     .speed_range = 0.75F * fminf(settings->spread / 60, 1)};
    for (int row = 0; row < 3; row++) {
        nozzle.origin[row] = place->rows[row][3];
        for (int axis = 0; axis < 3; axis++)
            nozzle.axes[axis][row] = place->rows[row][axis];
    }
    for (int axis = 0; axis < 3; axis++)
        nozzle.axes[axis] = orr_lanes_unit(nozzle.axes[axis]);
    return nozzle;
}

/* Three numbers from 0 to 1. */
static OrrLanes draw_three(OrrRandom *random) {
    enum { BITS = 21, MASK = (1 << BITS) - 1 };
    uint64_t bits = orr_random_bits(random);
    return (OrrLanes){(float)(bits & MASK), (float)(bits >> BITS & MASK),
                      (float)(bits >> 2 * BITS & MASK)} /
           (float)MASK;
}

static void give_birth(OrrEmitter *emitter, OrrParticleRoom room, const Nozzle *nozzle,
                       OrrLanes origin) {
    const OrrParticles *settings = &emitter->settings;
    OrrLanes aim = draw_three(&emitter->random);
    OrrLanes offset = (draw_three(&emitter->random) - 0.5F) * orr_lanes_of(settings->area);
    float up = 1 - aim[0] * (1 - nozzle->lowest_cosine), out = sqrtf(ORR_MAX(1 - up * up, 0));
    float turn = aim[1] * 2 * (float)ORR_PI;
    OrrLanes way = nozzle->axes[0] * (out * cosf(turn)) + nozzle->axes[1] * up +
                   nozzle->axes[2] * (out * sinf(turn));
    for (int axis = 0; axis < 3; axis++)
        origin += nozzle->axes[axis] * offset[axis];
    const OrrLanes state[] = {
        orr_lanes_with(origin, 0),
        orr_lanes_with(way * (settings->speed * (1 - aim[2] * nozzle->speed_range)),
                       1 / settings->lifetime)};
    memcpy(&emitter->particles.items[emitter->particles.count++], state, sizeof state);
    ++*room.living;
}

void orr_emitter_burst(OrrEmitter *emitter, OrrParticleRoom room, const OrrMatrix *place,
                       size_t count) {
    Nozzle nozzle = nozzle_of(&emitter->settings, place);
    size_t first = emitter->particles.count;
    for (size_t left = make_room(emitter, room, count); left > 0; left--)
        give_birth(emitter, room, &nozzle, nozzle.origin);
    move(emitter, room, first, step_of(&emitter->settings, 0));
}

void orr_emitter_stream(OrrEmitter *emitter, OrrParticleRoom room, const OrrMatrix *place,
                        double dt) {
    const OrrParticles *settings = &emitter->settings;
    Nozzle nozzle = nozzle_of(settings, place);
    double owed = emitter->owed + settings->rate * dt, due = floor(owed + 1e-6);
    OrrLanes back = orr_lanes_of(emitter->origin) - nozzle.origin;
    emitter->owed = owed - due;
    memcpy(emitter->origin, &nozzle.origin, sizeof emitter->origin);
    due = fmin(due, fmin(ceil((double)settings->rate * settings->lifetime), ORR_MAX_PARTICLES));
    for (size_t left = make_room(emitter, room, (size_t)due); left-- > 0;) {
        double age = fmax(emitter->owed + (double)left, 0) / settings->rate;
        give_birth(emitter, room, &nozzle, nozzle.origin + back * (float)fmin(age / dt, 1));
        move(emitter, room, emitter->particles.count - 1, step_of(settings, age));
    }
}
