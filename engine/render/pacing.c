#include "render/pacing.h"

static const double still_seconds = 0.3;

int orr_pacing_choose(OrrPacing *pacing, double now, bool has_changed, bool has_news) {
    pacing->has_rested |= !has_changed;
    bool was_still = pacing->has_rested && now - pacing->changed_at > still_seconds;
    pacing->is_measurable = false;
    pacing->is_still = was_still && !has_changed;
    /* It is at rest before its motion could be timed, so the first edit must not blur it. */
    if (pacing->is_still && !pacing->governor.has_verdict)
        pacing->governor.level = ORR_MIN(pacing->governor.level, 1);
    if (has_changed) {
        /* Lone changes, such as a clock's ticks or a user's edits, would flicker between qualities.
         */
        bool is_lone = was_still && pacing->changes_in_a_row == 1;
        pacing->changes_in_a_row = was_still ? 1 : 2;
        pacing->is_measurable = !is_lone;
        pacing->has_rested = false;
        return is_lone ? 0 : pacing->governor.level;
    }
    bool can_improve = pacing->is_settling || (pacing->is_lacking && has_news);
    if (was_still && (pacing->shown_level > 0 || can_improve))
        return 0;
    return can_improve ? pacing->shown_level : ORR_DRAW_NOTHING;
}
