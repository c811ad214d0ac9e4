#include "platform/links.h"

#include <string.h>

bool orr_path_absolute(OrrPath *out, const char *path) {
    OrrPath here = {"/"};
    return (orr_path_root_length(path) || orr_path_real(&here, ".")) &&
           orr_path_join(out, here.text, path);
}

/* Returns the rest. */
static const char *take_root(OrrPath *out, const char *path) {
    size_t length = orr_path_root_length(path);
    snprintf(out->text, sizeof out->text, "%.*s", (int)length, path);
    return path + length;
}

bool orr_links_follow(OrrPath *out, const char *path, void (*visit)(void *user, const char *link),
                      void *user) {
    OrrPath rest, name, target;
    int links = 0;
    snprintf(rest.text, sizeof rest.text, "%s", path);
    for (const char *at = take_root(out, rest.text); *(at += strspn(at, "/"));) {
        int length = (int)strcspn(at, "/");
        snprintf(name.text, sizeof name.text, "%.*s", length, at);
        at += length;
        if (strcmp(name.text, "..") == 0)
            orr_path_folder(out, out->text);
        else if (strcmp(name.text, ".") != 0 && !orr_path_join(out, out->text, name.text))
            return false;
        if (!orr_link_read(&target, out->text))
            continue;
        if (visit)
            visit(user, out->text);
        if (++links > ORR_MAX_LINKS || !orr_path_join(&rest, target.text, at + strspn(at, "/")))
            return false;
        at = take_root(out, rest.text);
    }
    return true;
}
