/* Making and listing folders, and new files in them. */
#include "platform/system.h"

#include <stdlib.h>
#include <string.h>

bool orr_folder_create(const char *path, OrrError *err) {
    OrrPath part;
    if (!path[0] || snprintf(part.text, sizeof part.text, "%s/", path) >= (int)sizeof part.text)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the folder's name is empty or too long");
    for (char *slash = part.text + orr_path_root_length(part.text); (slash = strchr(slash, '/'));
         *slash++ = '/') {
        *slash = '\0';
        /* Another process may make it first. */
        if (orr_file_kind(part.text) != ORR_FILE_FOLDER &&
            !orr_system_create_folder(part.text, err) &&
            orr_file_kind(part.text) != ORR_FILE_FOLDER)
            return ORR_FAIL_IN(err, "cannot make the folder '%s'", part.text);
    }
    return true;
}

static void note_name(void *user, const char *name, bool is_hidden) {
    OrrStrings *listing = user;
    if (!is_hidden && name[0] != '.')
        ORR_PUSH(*listing, orr_strdup(name));
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void orr_folder_list(const char *path, void (*visit)(void *user, const char *name), void *user) {
    OrrStrings listing = {0};
    orr_system_list(path, note_name, &listing);
    if (listing.count)
        qsort((void *)listing.items, listing.count, sizeof(char *), compare_names);
    for (size_t i = 0; i < listing.count; i++)
        visit(user, listing.items[i]);
    orr_strings_free(&listing);
}

static void count_name(void *count, ORR_UNUSED const char *name, ORR_UNUSED bool is_hidden) {
    ++*(size_t *)count;
}

bool orr_folder_is_empty(const char *path) {
    size_t count = 0;
    orr_system_list(path, count_name, &count);
    return count == 0;
}

static void remove_entry(void *folder, const char *name, ORR_UNUSED bool is_hidden) {
    OrrPath path;
    if (!orr_path_join(&path, folder, name))
        return;
    if (orr_file_kind(path.text) == ORR_FILE_FOLDER && !orr_file_is_link(path.text))
        orr_temporary_folder_remove(&path);
    else
        orr_file_remove(path.text);
}

void orr_temporary_folder_remove(const OrrPath *folder) {
    orr_system_list(folder->text, remove_entry, (void *)folder->text);
    orr_folder_remove_if_empty(folder->text);
}

bool orr_path_cache(OrrPath *out) {
    return orr_system_user_folder(ORR_USER_CACHE, out) && orr_path_join(out, out->text, "orrery") &&
           orr_folder_create(out->text, &(OrrError){0});
}

bool orr_path_user_data(OrrPath *out) {
    return orr_system_user_folder(ORR_USER_DATA, out) && orr_path_join(out, out->text, "orrery");
}

/* The first that is free of `stem`, `infix`, a number and `suffix`. With no `infix`, the first has
 * no number, and the others a dot before it. */
static bool create_numbered(OrrPath *out, const char *stem, const char *infix, const char *suffix,
                            const char *like, OrrError *err) {
    OrrCreation result = ORR_ALREADY_THERE;
    for (int number = 1; result == ORR_ALREADY_THERE; number++) {
        int length = infix || number > 1 ? snprintf(out->text, ORR_PATH_MAX, "%s.%s%d%s", stem,
                                                    infix ? infix : "", number, suffix)
                                         : snprintf(out->text, ORR_PATH_MAX, "%s%s", stem, suffix);
        if (length >= ORR_PATH_MAX)
            return ORR_FAIL(err, ORR_ERROR_SYSTEM, "File name too long");
        result = orr_system_create_file(out->text, like, err);
    }
    return result == ORR_CREATED;
}

static bool cannot(const char *what, const char *path, OrrError *err) {
    return ORR_FAIL_IN(err, "cannot %s '%s'", what, path);
}

bool orr_file_create_unique(OrrPath *out, const char *stem, const char *suffix, const char *like,
                            OrrError *err) {
    return create_numbered(out, stem, NULL, suffix, like, err) || cannot("write", out->text, err);
}

bool orr_partial_create(OrrPath *partial, const char *path, const char *suffix, OrrError *err) {
    return create_numbered(partial, path, "partial", suffix, path, err);
}

bool orr_partial_keep(const OrrPath *partial, const char *path, OrrError *err) {
    return orr_system_move(partial->text, path, err) || cannot("write", path, err);
}

void orr_partial_remove(const OrrPath *partial) {
    orr_file_remove(partial->text);
}

bool orr_file_move(const char *from, const char *to, OrrError *err) {
    return orr_system_move(from, to, err) || cannot("move", from, err);
}
