#include "script/reload/counts.h"
#include "core/hash.h"
#include "scene/components/editor_hints.h"

#include <stdio.h>

static struct OrrEntityCount *count_of(OrrReload *reload, const OrrWorld *world, OrrEntity entity,
                                       bool adds) {
    uint64_t label = orr_hash_string(0, orr_entity_label(world, entity));
    for (size_t i = 0; i < reload->count_total; i++)
        if (reload->counts[i].label == label)
            return &reload->counts[i];
    if (!adds || reload->count_total == ORR_COUNT(reload->counts))
        return NULL;
    reload->counts[reload->count_total] = (struct OrrEntityCount){label};
    return &reload->counts[reload->count_total++];
}

void orr_counts_take(const OrrComparison *comparison) {
    OrrReload *reload = comparison->reload;
    const OrrStageRef *old = &comparison->old, *new = &comparison->new;
    struct OrrEntityCount *count;
    reload->count_total = 0;
    for (int side = ORR_OLD; side <= ORR_NEW; side++) {
        const OrrStageRef *own = side == ORR_OLD ? old : new, *other = side == ORR_OLD ? new : old;
        for (size_t i = 0; i < own->stage->journal.count; i++) {
            const OrrJournalEntry *made = &own->stage->journal.items[i];
            if (made->kind != ORR_MADE_ENTITY || !orr_entity_is_alive(own->world, made->entity) ||
                orr_entity_is_alive(other->world, made->entity) ||
                !(count = count_of(reload, own->world, made->entity, true)))
                continue;
            count->gained += side == ORR_NEW ? 1 : -1;
            count->removed_when_gone +=
                side == ORR_OLD && !orr_entity_is_alive(reload->running.world, made->entity);
        }
    }
    for (size_t i = 0; reload->count_total && i < old->stage->journal.count; i++) {
        const OrrJournalEntry *made = &old->stage->journal.items[i];
        if (made->kind == ORR_MADE_ENTITY && orr_entity_is_alive(old->world, made->entity) &&
            !orr_entity_is_alive(reload->running.world, made->entity) &&
            (count = count_of(reload, old->world, made->entity, false)))
            count->gone++;
    }
}

static size_t assignments_of(const OrrTokens *tokens, const char *number) {
    size_t count = 0;
    for (size_t i = 1; i < tokens->count; i++)
        count +=
            orr_token_is(&tokens->items[i], number) && orr_token_is(&tokens->items[i - 1], "=");
    return count;
}

static bool was_typed(const OrrReload *reload, lua_Integer value) {
    char number[32];
    snprintf(number, sizeof number, "%lld", (long long)value);
    for (size_t i = 0; i < reload->scripts.count; i++) {
        const OrrTokens *tokens = reload->scripts.items[i].tokens;
        if (assignments_of(&tokens[ORR_NEW], number) > assignments_of(&tokens[ORR_OLD], number))
            return true;
    }
    return false;
}

static bool is_small_integer(lua_State *L, int index) {
    return lua_isinteger(L, index) && lua_tointeger(L, index) >= 0 &&
           lua_tointeger(L, index) <= INT32_MAX;
}

void orr_counts_carry_over(const OrrReload *reload, int old, int running, bool may_be_early) {
    lua_State *L = reload->L;
    if (!reload->count_total || !is_small_integer(L, old) || !is_small_integer(L, running) ||
        !is_small_integer(L, -1) || lua_rawequal(L, old, running))
        return;
    lua_Integer was = lua_tointeger(L, old), now = lua_tointeger(L, running),
                new = lua_tointeger(L, -1), carried = -1;
    for (size_t i = 0; i < reload->count_total; i++) {
        const struct OrrEntityCount *count = &reload->counts[i];
        /* Unless it has also gone down as they were destroyed, what the user typed is meant. */
        if (new - was == count->gained &&
            (was - now == count->gone ||
             (carried < 0 && !(may_be_early && now == new) && !was_typed(reload, new))))
            carried = ORR_MAX(now + count->gained + count->removed_when_gone, 0);
    }
    if (carried >= 0) {
        lua_pop(L, 1);
        lua_pushinteger(L, carried);
    }
}
