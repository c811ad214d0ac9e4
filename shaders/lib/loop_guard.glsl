// Counts the rounds of a scene's own loops: see engine/render/shader/loop_guard.h, which has the limit.
#ifdef MAX_LOOP_ROUNDS
int loop_rounds = 0, runaway_line = 0;

#ifdef LOOP_COUNTERS
layout(binding = 0, offset = 0) uniform atomic_uint runaway_count;
layout(binding = 0, offset = 4) uniform atomic_uint runaway_line_high;
layout(binding = 0, offset = 8) uniform atomic_uint runaway_line_low;

// A shader that writes to memory would otherwise be run for hidden pixels too.
#if defined(EARLY_TESTS) && defined(FRAGMENT_STAGE) && !defined(STROKED) && !defined(ALPHA_MASK) && !defined(ALPHA_BLEND) && !defined(LATE_DEPTH)
layout(early_fragment_tests) in;
#endif
#endif

// Once one pixel has passed the limit, the others stop far short of it. Short loops of known length
// never come to ask, so the driver drops all of this.
bool is_runaway(int line) {
    loop_rounds++;
#ifdef LOOP_COUNTERS
    if (loop_rounds == 128 && atomicCounter(runaway_count) != 0u)
        loop_rounds = MAX_LOOP_ROUNDS + 2;
#endif
    runaway_line = loop_rounds == MAX_LOOP_ROUNDS + 1 ? line + 1 : runaway_line;
    return loop_rounds > MAX_LOOP_ROUNDS;
}

// A counter cannot be set, so the first pixel counts out the two digits of the line. Always false.
bool report_runaway() {
#ifdef LOOP_COUNTERS
    if (runaway_line == 0 || atomicCounterIncrement(runaway_count) != 0u)
        return false;
    for (int i = 0; i < (runaway_line - 1) / 1024; i++)
        atomicCounterIncrement(runaway_line_high);
    for (int i = 0; i < (runaway_line - 1) % 1024; i++)
        atomicCounterIncrement(runaway_line_low);
#endif
    return false;
}
#endif
