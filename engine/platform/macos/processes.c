#include "platform/spawn.h"

#include <fcntl.h>
#include <libproc.h>
#include <mach/mach_time.h>
#include <unistd.h>

/* Only its time is limited. */
void orr_posix_start_confined(OrrSpawn *spawn, ORR_UNUSED const OrrConfinement *limits) {
    spawn->start(spawn);
}

double orr_posix_group_seconds(pid_t group) {
    pid_t members[64];
    mach_timebase_info_data_t unit;
    double ticks = 0;
    for (int i = proc_listpgrppids(group, members, sizeof members); i-- > 0;) {
        struct proc_taskinfo task;
        if (proc_pidinfo(members[i], PROC_PIDTASKINFO, 0, &task, sizeof task) == sizeof task)
            ticks += (double)(task.pti_total_user + task.pti_total_system);
    }
    mach_timebase_info(&unit);
    return ticks * unit.numer / unit.denom * 1e-9;
}

int orr_posix_nameless_file(void) {
    FILE *file = tmpfile();
    int descriptor = file ? fcntl(fileno(file), F_DUPFD_CLOEXEC, 0) : -1;
    if (file)
        fclose(file);
    return descriptor;
}

size_t orr_own_memory(void) {
    struct proc_taskinfo task = {0};
    proc_pidinfo(getpid(), PROC_PIDTASKINFO, 0, &task, sizeof task);
    return task.pti_resident_size;
}
