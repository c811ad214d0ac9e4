#include "player/output_file.h"

#include <string.h>

bool orr_output_file_is_apart(const OrrOutputFile *file) {
    return strcmp(file->partial.text, file->path.text) != 0;
}

bool orr_output_file_open(OrrOutputFile *file, const char *name, OrrError *err) {
    OrrPath folder;
    *file = (OrrOutputFile){name};
    orr_path_folder(&folder, name);
    if (!orr_path_real(&folder, folder.text) ||
        !orr_path_join(&file->path, folder.text, orr_path_name(name)))
        return ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "cannot find the folder of '%s'", name);
    file->partial = file->path;
    OrrFileKind kind = orr_file_kind(file->path.text);
    if (kind == ORR_FILE_SPECIAL) /* A pipe or a device is never replaced. */
        return true;
    if (kind == ORR_FILE_FOLDER)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "cannot write '%s': it is a folder", name);
    orr_path_real(&file->path, file->path.text); /* Write through a link, and keep the link. */
    if (orr_partial_create(&file->partial, file->path.text, strrchr(name, '.'), err))
        return true;
    file->partial = file->path;
    return ORR_FAIL_IN(err, "cannot write '%s'", name);
}

bool orr_output_file_keep(OrrOutputFile *file, OrrError *err) {
    if (orr_output_file_is_apart(file) && !orr_partial_keep(&file->partial, file->path.text, err))
        return false;
    file->partial = file->path; /* Its name is free for another run to take. */
    return true;
}

void orr_output_file_close(OrrOutputFile *file) {
    if (file->name && orr_output_file_is_apart(file))
        orr_partial_remove(&file->partial);
}
