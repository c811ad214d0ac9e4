#include "script/stage/substreams.h"
#include "core/hash.h"
#include "script/stage/instances.h"

#include <stdlib.h>

void orr_shares_add(OrrShares *shares, const OrrShare *share) {
    if (!share->key)
        return;
    ORR_PUSH(shares->ends, share->end);
    *orr_map_at(&shares->places, share->key) = shares->ends.count;
}

void orr_shares_free(OrrShares *shares) {
    orr_map_free(&shares->places);
    free(shares->ends.items);
    *shares = (OrrShares){0};
}

OrrShare orr_share_run_init(lua_State *L, uint32_t number) {
    OrrStage *stage = orr_stage(orr_vm(L));
    const OrrShares *shares = orr_vm(L)->shares;
    const OrrActor *actor = &stage->instances.items[number].actor;
    uint64_t key = orr_hash_bytes(0, actor, sizeof *actor);
    key = orr_hash_bytes(key, &stage->random, sizeof stage->random) | 1;
    uint64_t place = shares ? orr_map_get(&shares->places, key) : 0;
    OrrShare outer = stage->share;
    if (place)
        stage->share = (OrrShare){key, shares->ends.items[place - 1]};
    orr_instance_call(L, number, orr_init_callback.name, 0, false);
    if (place)
        stage->random = shares->ends.items[place - 1];
    stage->share = outer;
    /* A newcomer within another's share stays a part of that. */
    return (OrrShare){place || !outer.key ? key : 0, stage->random};
}
