/* One emitter's living particles. They are in the world's space, and in the system's heap. */
#pragma once
#include "core/heap.h"
#include "core/random.h"
#include "scene/view/sprites.h"

enum { ORR_MAX_PARTICLES = 2000000 }; /* In all. */

/* The Particles component. */
typedef struct OrrParticles {
    float rate, lifetime, speed, spread, gravity[3], drag, area[3];
    OrrSpriteLook look;
    uint32_t count;
    bool is_visible;
} OrrParticles;

typedef struct OrrEmitter {
    OrrEntity entity;      /* None once that has lost its component. */
    OrrEntity level;       /* That it was last in, if any. */
    OrrParticles settings; /* As they last were. */
    uint64_t texture_hash;
    OrrRandom random;
    ORR_ARRAY(OrrSprite) particles; /* The oldest first. */
    OrrBox bounds;
    float origin[3];       /* Where it was at the last step. */
    double owed;           /* The part of a particle that `rate` has yet to give. */
    int32_t bursts_seen;   /* Of a ghost's. */
    uint32_t unsent;       /* Particles in this frame's bursts, */
    OrrMatrix burst_place; /* and where the last was. */
    float since_burst;     /* Seconds. */
} OrrEmitter;

/* What an emitter draws on. */
typedef struct OrrParticleRoom {
    OrrHeap *heap;
    size_t *living; /* In all emitters. Those that would be over the limit are never born. */
} OrrParticleRoom;

void orr_emitter_burst(OrrEmitter *emitter, OrrParticleRoom room, const OrrMatrix *place,
                       size_t count);
/* Has those that it has die within so many seconds. */
void orr_emitter_hasten(OrrEmitter *emitter, float seconds);
/* Moves and ages its particles. */
void orr_emitter_advance(OrrEmitter *emitter, OrrParticleRoom room, double dt);
/* Adds those that its rate gave in that time, along its way to `place`. */
void orr_emitter_stream(OrrEmitter *emitter, OrrParticleRoom room, const OrrMatrix *place,
                        double dt);
