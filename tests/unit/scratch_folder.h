/* A temporary folder that is the working folder while a test runs. */
#pragma once
#include "check.h"
#include "platform/files.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static inline int enter_scratch_folder(void **state) {
    char *path = orr_strdup("/tmp/orrery-test-XXXXXX");
    *state = path;
    return mkdtemp(path) ? chdir(path) : -1;
}

static inline int remove_entry(const char *path, ORR_UNUSED const struct stat *info,
                               ORR_UNUSED int kind, ORR_UNUSED struct FTW *walk) {
    return remove(path);
}

static inline int remove_scratch_folder(void **state) {
    int status = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return status;
}

#define IN_SCRATCH_FOLDER(test)                                                                    \
    cmocka_unit_test_setup_teardown(test, enter_scratch_folder, remove_scratch_folder)

static inline void put_file(const char *path, const char *text) {
    OrrPath folder;
    OrrError err;
    orr_path_folder(&folder, path);
    assert_true(orr_folder_create(folder.text, &err));
    assert_true(orr_file_write(path, text, strlen(text), &err));
}
