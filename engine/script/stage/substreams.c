#include "script/stage/substreams.h"
#include "core/hash.h"
#include "script/stage/instances.h"

#include <stdlib.h>

void orr_substreams_add(OrrSubstreams *substreams, const OrrSubstream *substream) {
    if (!substream->key)
        return;
    ORR_PUSH(substreams->ends, substream->end);
    *orr_map_at(&substreams->places, substream->key) = substreams->ends.count;
}

void orr_substreams_free(OrrSubstreams *substreams) {
    orr_map_free(&substreams->places);
    orr_map_free(&substreams->failed);
    free(substreams->ends.items);
    *substreams = (OrrSubstreams){0};
}

OrrSubstream orr_substream_run_init(lua_State *L, uint32_t number) {
    OrrStage *stage = orr_stage(orr_vm(L));
    const OrrSubstreams *substreams = orr_vm(L)->substreams;
    const OrrActor *actor = &stage->instances.items[number].actor;
    uint64_t key = orr_hash_bytes(0, actor, sizeof *actor);
    key = orr_hash_bytes(key, &stage->random, sizeof stage->random) | 1;
    uint64_t place = substreams ? orr_map_get(&substreams->places, key) : 0;
    OrrSubstream outer = stage->substream;
    if (place)
        stage->substream = (OrrSubstream){key, substreams->ends.items[place - 1]};
    if (!place || !stage->is_of_old_code || !orr_map_get(&substreams->failed, key))
        orr_instance_call(L, number, orr_init_callback.name, 0, false);
    if (place)
        stage->random = substreams->ends.items[place - 1];
    stage->substream = outer;
    /* A newcomer within another's substream stays a part of that. */
    return (OrrSubstream){place || !outer.key ? key : 0, stage->random};
}
