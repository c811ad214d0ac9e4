/* Paths as text. On every system their names are parted by slashes. */
#include "core/text.h"
#include "platform/files.h"
#include "platform/names.h"

#include <ctype.h>
#include <string.h>

size_t orr_path_root_length(const char *path) {
    if (ORR_HAS_DRIVES && isalpha((unsigned char)path[0]) && path[1] == ':' && path[2] == '/')
        return strlen("C:/");
    if (!ORR_HAS_DRIVES || path[0] != '/' || path[1] != '/')
        return path[0] == '/';
    const char *at = path + 2; /* At "server/share/". */
    for (int i = 0; i < 2; i++) {
        at += strcspn(at, "/");
        at += *at == '/';
    }
    return (size_t)(at - path);
}

void orr_path_use_slashes(char *path) {
    for (; ORR_HAS_DRIVES && *path; path++)
        *path = (char)(*path == '\\' ? '/' : *path);
}

bool orr_path_join(OrrPath *out, const char *folder, const char *name) {
    OrrPath joined;
    bool absolute = orr_path_root_length(name);
    bool is_root = folder[0] && !folder[orr_path_root_length(folder)] && orr_ends_with(folder, "/");
    int length = snprintf(joined.text, sizeof joined.text, "%s%s%s", absolute ? "" : folder,
                          absolute || is_root ? "" : "/", name);
    if (length >= (int)sizeof joined.text)
        return false;
    memcpy(out->text, joined.text, (size_t)length + 1);
    return true;
}

void orr_path_folder(OrrPath *out, const char *path) {
    const char *slash = strrchr(path, '/');
    size_t root = orr_path_root_length(path),
           length = slash ? ORR_MAX((size_t)(slash - path), root) : 1;
    length = ORR_MIN(length, sizeof out->text - 1);
    memmove(out->text, slash ? path : ".", length);
    out->text[length] = '\0';
}

const char *orr_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_device(const char *name, size_t length) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$"};
    size_t stem = ORR_MIN(strcspn(name, "."), length);
    while (stem && name[stem - 1] == ' ')
        stem--;
    char lower[8] = "";
    for (size_t i = 0; stem < sizeof lower && i < stem; i++)
        lower[i] = (char)tolower((unsigned char)name[i]);
    for (size_t i = 0; i < ORR_COUNT(devices); i++)
        if (strcmp(lower, devices[i]) == 0)
            return true;
    bool is_numbered =
        (stem == 4 && isdigit((unsigned char)lower[3])) ||
        (stem == 5 && name[3] == '\xC2' && strchr("\xB9\xB2\xB3", name[4])); /* Superscripts. */
    return is_numbered && (strncmp(lower, "com", 3) == 0 || strncmp(lower, "lpt", 3) == 0);
}

const char *orr_path_fault_on_windows(const char *path) {
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        bool is_dots = length <= 2 && strspn(path, ".") >= length;
        for (size_t i = 0; i < length; i++)
            if ((unsigned char)path[i] < ' ' || strchr("<>:\"\\|?*", path[i]))
                return "a name cannot hold any of < > : \" \\ | ? *";
        if (!is_dots && (path[length - 1] == '.' || path[length - 1] == ' '))
            return "a name cannot end in a dot or a space";
        if (is_device(path, length))
            return "that is the name of a device";
    }
    return NULL;
}
