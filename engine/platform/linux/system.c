/* What core/system.h asks of the operating system: pages of memory, and the number of cores. */
#include "core/system.h"

#include <sched.h>
#include <sys/mman.h>

void orr_pages_discard(void *start, size_t size) {
    madvise(start, size, MADV_DONTNEED);
}

void orr_pages_prefer_huge(void *start, size_t size) {
    madvise(start, size, MADV_HUGEPAGE);
}

int orr_core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}
