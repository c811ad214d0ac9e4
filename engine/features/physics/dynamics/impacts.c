#include "features/physics/dynamics/impacts.h"
#include "features/physics/dynamics/pairs.h"

enum { MOST_BLOWS = 20000 }; /* In a step. */

#define LEAST_PASSED_ON 0.01 /* Metres a second. */

static bool is_whole_ball(const OrrFixture *fixture) {
    return fixture->actor->is_dynamic && fixture->desc.kind == ORR_SHAPE_SPHERE &&
           fixture->actor->fixtures == fixture && !fixture->next;
}

static double bounce_of(const OrrPair *pair) {
    return ORR_MAX(pair->fixtures[0]->desc.bounce, pair->fixtures[1]->desc.bounce);
}

static bool is_link(const OrrPair *pair) {
    return pair->contact_count && is_whole_ball(pair->fixtures[0]) &&
           is_whole_ball(pair->fixtures[1]) && bounce_of(pair) > 0;
}

/* How fast they close, or 0 if they will not meet in this step. */
static double speed_of_blow(const OrrPair *pair, double dt) {
    double closing =
        orr_dot(pair->fixtures[1]->actor->velocity - pair->fixtures[0]->actor->velocity,
                pair->contacts->normal);
    return pair->contacts->distance < closing * dt ? closing : 0;
}

static void queue_neighbours(OrrWorkspace *tools, const OrrPair *struck) {
    for (int side = 0; side < 2; side++) {
        ORR_EACH_PAIR(pair, struck->fixtures[side]) {
            if (pair != struck && is_link(pair))
                ORR_PUSH(tools->struck, pair);
        }
    }
}

static void strike(OrrPair *pair, double speed) {
    OrrRigidActor *a = pair->fixtures[0]->actor, *b = pair->fixtures[1]->actor;
    OrrVector impulse =
        pair->contacts->normal * ((1 + bounce_of(pair)) * speed / (1 / a->mass + 1 / b->mass));
    a->velocity += impulse / a->mass;
    b->velocity -= impulse / b->mass;
}

void orr_propagate_impacts(OrrSpace *space, double dt) {
    OrrWorkspace *tools = space->tools;
    size_t looked_at = 0;
    for (size_t i = 0; space->bouncy_balls && i < space->active.count; i++) {
        OrrFixture *ball = space->active.items[i]->fixtures;
        if (!ball || !is_whole_ball(ball))
            continue;
        ORR_EACH_PAIR(first, ball) {
            double speed = is_link(first) ? speed_of_blow(first, dt) : 0;
            if (speed <= ORR_LEAST_BOUNCE || looked_at >= MOST_BLOWS)
                continue;
            tools->struck.count = 0;
            queue_neighbours(tools, first);
            if (tools->struck.count)
                strike(first, speed);
            for (size_t at = 0; at < tools->struck.count && looked_at++ < MOST_BLOWS; at++) {
                OrrPair *pair = tools->struck.items[at];
                if ((speed = speed_of_blow(pair, dt)) > LEAST_PASSED_ON) {
                    strike(pair, speed);
                    queue_neighbours(tools, pair);
                }
            }
        }
    }
}
