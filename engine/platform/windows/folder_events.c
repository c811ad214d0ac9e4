/* News of folders. It is always vague, since the system may name a file by any of its spellings. */
#include "platform/windows/win32.h"

#include <stdlib.h>

struct OrrFolderEvents {
    ORR_ARRAY(HANDLE) folders; /* Some are NULL. */
};

OrrFolderEvents *orr_folder_events_create(void) {
    return orr_alloc(1, sizeof(OrrFolderEvents));
}

void orr_folder_events_destroy(OrrFolderEvents *events) {
    for (size_t i = 0; i < events->folders.count; i++)
        orr_folder_events_ignore(events, (int)i);
    free(events->folders.items);
    free(events);
}

int orr_folder_events_listen(OrrFolderEvents *events, const char *folder) {
    HANDLE news =
        FindFirstChangeNotificationW(orr_wide_path(folder).text, FALSE,
                                     FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME |
                                         FILE_NOTIFY_CHANGE_SIZE | FILE_NOTIFY_CHANGE_LAST_WRITE);
    if (news == INVALID_HANDLE_VALUE)
        return -1;
    size_t place = 0;
    while (place < events->folders.count && events->folders.items[place])
        place++;
    if (place == events->folders.count)
        ORR_PUSH(events->folders, NULL);
    events->folders.items[place] = news;
    return (int)place;
}

void orr_folder_events_ignore(OrrFolderEvents *events, int folder) {
    if (events->folders.items[folder])
        FindCloseChangeNotification(events->folders.items[folder]);
    events->folders.items[folder] = NULL;
}

void orr_folder_events_read(OrrFolderEvents *events,
                            void (*handle)(void *user, const OrrFolderEvent *event), void *user) {
    for (size_t i = 0; i < events->folders.count; i++) {
        HANDLE news = events->folders.items[i];
        if (!news || WaitForSingleObject(news, 0) != WAIT_OBJECT_0)
            continue;
        bool is_there = FindNextChangeNotification(news);
        handle(user, &(OrrFolderEvent){is_there ? ORR_EVENT_VAGUE : ORR_EVENT_FOLDER_LOST, (int)i});
    }
}
