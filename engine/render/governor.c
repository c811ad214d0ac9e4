#include "render/governor.h"

/* Levels of detail may stray by half a pixel at best, since their errors are measured at points of
 * the surface and not all over it. */
const OrrQuality orr_qualities[ORR_QUALITY_LEVELS] = {
    {true, 1024, 8, 0.5F, 1, 1.7F},
    {false, 1024, 8, 0.5F, 1, 1},
    {false, 512, 4, 0.75F, 1, 0.88F},
    {false, 512, 4, 0.75F, 0.8F, 0.7F},
    {false, 512, 4, 0.75F, 2 / 3.0F, 0.54F},
    {false, 512, 4, 0.75F, 0.56F, 0.43F},
    {false, 512, 3, 0.75F, 0.47F, 0.35F},
    {false, 512, 3, 0.75F, 0.4F, 0.29F},
    {false, 256, 2, 0.75F, 1 / 3.0F, 0.23F, true},
};

/* Shares of the budget: a step down aims below it, and a step up must promise to stay lower still.
 */
static const float aim = 0.9F, climbing_aim = 0.8F, disturbed_limit = 1.5F;
static const double climb_wait = 1.5, probation = 4, first_back_off = 20;

static float median(const OrrGovernor *governor, int count) {
    float sorted[ORR_GOVERNOR_SAMPLES];
    for (int i = 0; i < count; i++) {
        int at = i;
        for (; at > 0 && sorted[at - 1] > governor->times[i]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = governor->times[i];
    }
    return sorted[(count - 1) / 2];
}

/* The best that a scene of this cost is drawn at in so many seconds, or else the worst. */
static int level_for(float cost, float seconds) {
    int level = 0;
    while (level + 1 < ORR_QUALITY_LEVELS && cost * orr_qualities[level].cost > seconds)
        level++;
    return level;
}

static void move_to(OrrGovernor *governor, int level) {
    governor->has_fallen = level > governor->level;
    governor->level = level;
    governor->count = 0;
    governor->elapsed = 0;
}

static void fall(OrrGovernor *governor, float cost, float budget) {
    bool is_short =
        cost * orr_qualities[governor->level].cost < budget * (governor->level ? 1.4F : 2.5F);
    bool has_failed = governor->cost_before_climb > 0;
    if (has_failed || (is_short && !governor->has_fallen)) {
        governor->barred_cost = (has_failed ? governor->cost_before_climb : cost) * 0.75F;
        governor->barred_level = governor->level;
        governor->barred_for = governor->back_off = ORR_MAX(2 * governor->back_off, first_back_off);
    }
    governor->is_at_limit = is_short && (has_failed || governor->is_at_limit);
    governor->cost_before_climb = 0;
    governor->has_verdict = true;
    int level = has_failed && is_short ? 0 : level_for(cost, budget * aim);
    move_to(governor, ORR_MAX(level, governor->level + 1));
}

void orr_governor_disturb(OrrGovernor *governor, bool is_disturbed) {
    if (is_disturbed != governor->is_disturbed)
        governor->count = 0;
    governor->is_disturbed = is_disturbed;
}

void orr_governor_add(OrrGovernor *governor, float seconds, float budget) {
    governor->times[governor->count++ % ORR_GOVERNOR_SAMPLES] = seconds;
    governor->elapsed += ORR_MAX(seconds, 1 / 60.0);
    governor->barred_for -= ORR_MAX(seconds, 1 / 60.0);
    if (governor->elapsed > probation)
        governor->cost_before_climb = 0;
    int count = ORR_MIN(governor->count, ORR_GOVERNOR_SAMPLES);
    float usual = median(governor, count), cost = usual / orr_qualities[governor->level].cost;
    /* Given time, a lucky run of frames would pass the higher mark. */
    bool has_room =
        usual < budget * (governor->level == 1 || governor->elapsed < 0.2 ? aim : climbing_aim);
    /* One slow frame may be an upload. Far too slow or fast a window need not be watched for long.
     */
    int needed = has_room && !governor->has_fallen ? 3 : ORR_GOVERNOR_SAMPLES;
    if (count < (usual > 2 * budget || usual < budget / 2 ? 2 : needed))
        return;
    int better = level_for(cost, budget * climbing_aim);
    /* Where pixels are not what takes the time, a step saves nothing, and only a trial can tell.
     * Depth of field is never free. */
    bool is_dear = governor->has_lens && orr_qualities[governor->level].is_all_in_focus;
    if (has_room && (governor->level == 1 || !(governor->is_at_limit || is_dear)))
        better = ORR_CLAMP(governor->level - 1, 0, better);
    if (governor->barred_for > 0 && cost >= governor->barred_cost)
        better = ORR_MAX(better, governor->barred_level + 1);
    if (usual > budget * (governor->is_disturbed ? disturbed_limit : 1) &&
        governor->level + 1 < ORR_QUALITY_LEVELS) {
        fall(governor, cost, budget);
    } else if (better < governor->level && !governor->is_disturbed &&
               (!governor->has_fallen || governor->elapsed > climb_wait)) {
        governor->cost_before_climb = cost;
        move_to(governor, better);
    } else {
        governor->has_verdict |= !governor->is_disturbed;
    }
}
