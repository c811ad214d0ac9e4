/* News of folders, from inotify. */
#include "platform/system.h"

#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

struct OrrFolderEvents {
    int descriptor;
};

OrrFolderEvents *orr_folder_events_create(void) {
    OrrFolderEvents *events = orr_alloc(1, sizeof *events);
    events->descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    return events;
}

void orr_folder_events_destroy(OrrFolderEvents *events) {
    if (events->descriptor >= 0)
        close(events->descriptor);
    free(events);
}

int orr_folder_events_listen(OrrFolderEvents *events, const char *folder) {
    return inotify_add_watch(events->descriptor, folder,
                             IN_MODIFY | IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE |
                                 IN_MOVE_SELF | IN_ONLYDIR);
}

void orr_folder_events_ignore(OrrFolderEvents *events, int folder) {
    inotify_rm_watch(events->descriptor, folder);
}

void orr_folder_events_read(OrrFolderEvents *events,
                            void (*handle)(void *user, const OrrFolderEvent *event), void *user) {
    _Alignas(struct inotify_event) char buffer[8192];
    for (ssize_t size; (size = read(events->descriptor, buffer, sizeof buffer)) > 0;) {
        for (const char *at = buffer; at < buffer + size;) {
            const struct inotify_event *news = (const struct inotify_event *)at;
            OrrFolderEvent event = {news->mask & IN_Q_OVERFLOW ? ORR_EVENT_VAGUE
                                    : news->mask & (IN_IGNORED | IN_MOVE_SELF)
                                        ? ORR_EVENT_FOLDER_LOST
                                    : news->mask & IN_MODIFY      ? ORR_EVENT_WRITING
                                    : news->mask & IN_CLOSE_WRITE ? ORR_EVENT_WRITTEN
                                                                  : ORR_EVENT_NAME,
                                    news->wd, news->name};
            if (news->len || event.kind <= ORR_EVENT_FOLDER_LOST)
                handle(user, &event);
            at += sizeof *news + news->len;
        }
    }
}
