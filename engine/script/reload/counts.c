#include "script/reload/counts.h"
#include "core/hash.h"
#include "scene/components/editor_hints.h"

#include <stdio.h>
#include <string.h>

static struct OrrEntityCount *count_of(OrrReload *reload, const OrrWorld *world, OrrEntity entity,
                                       bool adds) {
    const char *name = orr_entity_label(world, entity);
    size_t length = strlen(name);
    while (length && strchr("0123456789", name[length - 1]))
        length--;
    uint64_t label = orr_hash_bytes(0, name, length);
    for (size_t i = 0; i < reload->count_total; i++)
        if (reload->counts[i].label == label)
            return &reload->counts[i];
    if (!adds || reload->count_total == ORR_COUNT(reload->counts))
        return NULL;
    reload->counts[reload->count_total] = (struct OrrEntityCount){label};
    return &reload->counts[reload->count_total++];
}

/* Those that have been destroyed come first, since there is room for only a few labels. */
static void count_the_old(OrrReload *reload, const OrrStageRef *old) {
    const OrrWorld *running = reload->running.world;
    struct OrrEntityCount *count;
    for (int of_gone = 1; of_gone >= 0; of_gone--) {
        EACH_MADE(made, old->stage, ORR_MADE_ENTITY) {
            if (orr_entity_is_alive(old->world, made->entity) &&
                orr_entity_is_alive(running, made->entity) != of_gone &&
                (count = count_of(reload, old->world, made->entity, true))) {
                count->defined++;
                count->gone += of_gone;
            }
        }
    }
    for (OrrEntity entity = ORR_ROOT; orr_world_next_entity(running, &entity);)
        if ((count = count_of(reload, running, entity, false)))
            count->living++;
}

void orr_counts_take(const OrrComparison *comparison) {
    OrrReload *reload = comparison->reload;
    const OrrStageRef *old = &comparison->old, *new = &comparison->new;
    struct OrrEntityCount *count;
    reload->count_total = 0;
    for (int side = ORR_OLD; side <= ORR_NEW; side++) {
        const OrrStageRef *own = side == ORR_OLD ? old : new, *other = side == ORR_OLD ? new : old;
        EACH_MADE(made, own->stage, ORR_MADE_ENTITY) {
            if (!orr_entity_is_alive(own->world, made->entity) ||
                orr_entity_is_alive(other->world, made->entity) ||
                !(count = count_of(reload, own->world, made->entity, true)))
                continue;
            count->gained += side == ORR_NEW ? 1 : -1;
            count->removed_when_gone +=
                side == ORR_OLD && !orr_entity_is_alive(reload->running.world, made->entity);
        }
    }
    if (reload->count_total)
        count_the_old(reload, old);
}

/* To any variable or field, if there is no `name`. */
static size_t assignments_of(const OrrTokens *tokens, const char *name, const char *number) {
    size_t count = 0;
    for (size_t i = 2; i < tokens->count; i++)
        count += orr_token_is(&tokens->items[i], number) &&
                 orr_token_is(&tokens->items[i - 1], "=") &&
                 (!name || orr_token_is(&tokens->items[i - 2], name));
    return count;
}

static bool was_typed(const OrrReload *reload, const char *name, lua_Integer value) {
    char number[32];
    snprintf(number, sizeof number, "%lld", (long long)value);
    for (size_t i = 0; i < reload->scripts.count; i++) {
        const OrrTokens *tokens = reload->scripts.items[i].tokens;
        if (assignments_of(&tokens[ORR_NEW], name, number) >
            assignments_of(&tokens[ORR_OLD], name, number))
            return true;
    }
    return false;
}

static bool is_small_integer(lua_State *L, int index) {
    return lua_isinteger(L, index) && lua_tointeger(L, index) >= 0 &&
           lua_tointeger(L, index) <= INT32_MAX;
}

static struct OrrEntityCount sum_of(const OrrReload *reload, unsigned labels) {
    struct OrrEntityCount sum = {0};
    for (; labels; labels &= labels - 1) {
        const struct OrrEntityCount *count = &reload->counts[__builtin_ctz(labels)];
        sum.defined += count->defined;
        sum.gained += count->gained;
        sum.living += count->living;
        sum.gone += count->gone;
        sum.removed_when_gone += count->removed_when_gone;
    }
    return sum;
}

bool orr_counts_carry_over(const OrrReload *reload, const char *name, int old, int running) {
    lua_State *L = reload->L;
    if (!reload->count_total || !is_small_integer(L, old) || !is_small_integer(L, running) ||
        !is_small_integer(L, -1) || lua_rawequal(L, old, running))
        return false;
    lua_Integer was = lua_tointeger(L, old), now = lua_tointeger(L, running),
                new = lua_tointeger(L, -1);
    for (unsigned labels = 1; labels < 1U << reload->count_total; labels++) {
        struct OrrEntityCount sum = sum_of(reload, labels);
        bool has_followed = was - now == sum.gone;
        /* It may count those of other set-ups too, unless the user has just typed it. */
        if (new - was == sum.gained && (new != was || sum.removed_when_gone) &&
            (was == sum.defined
                 ? has_followed || now == sum.living
                 : has_followed && !(labels & (labels - 1)) && !was_typed(reload, NULL, new))) {
            if (name && was_typed(reload, name, new))
                return false;
            lua_pop(L, 1);
            lua_pushinteger(L, ORR_MAX(now + sum.gained + sum.removed_when_gone, 0));
            return true;
        }
    }
    return false;
}
