#include "core/side_effects.h"

#include <stdlib.h>

void orr_side_effects_post(OrrSideEffects *effects, OrrSideEffect effect) {
    if (effects->discarded & effect.kind)
        return;
    if (!(effects->held & effect.kind)) {
        effect.perform(&effect);
        return;
    }
    effect.data = orr_bytes_copy(effect.data);
    effects->bytes += sizeof effect + effect.data.size;
    ORR_PUSH(effects->queue, effect);
}

void orr_side_effects_flush(OrrSideEffects *effects, unsigned kept) {
    for (size_t i = 0; i < effects->queue.count; i++) {
        OrrSideEffect *effect = &effects->queue.items[i];
        if (effect->kind & kept)
            effect->perform(effect);
        orr_bytes_free(&effect->data);
    }
    free(effects->queue.items);
    *effects = (OrrSideEffects){.discarded = effects->discarded, .held = effects->held};
}
