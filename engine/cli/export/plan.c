#include "cli/export/plan.h"

#include <stdlib.h>
#include <string.h>

void orr_export_plan_add(OrrExportPlan *plan, const char *from, const char *folder,
                         const char *name, OrrCopyKind kind) {
    OrrText path = {0};
    orr_text_printf(&path, "%s%s%s", folder, folder[0] ? "/" : "", name);
    for (size_t i = 0; kind != ORR_COPY_ASSET && i < plan->count; i++) {
        if (strcmp(plan->items[i].name, path.data) == 0) {
            orr_text_free(&path);
            return;
        }
    }
    ORR_PUSH(*plan, (OrrCopy){orr_strdup(from), path.data, kind});
}

typedef struct Walk {
    OrrExportPlan *plan;
    const char *from, *to;
} Walk;

static void add_entry(void *user, const char *name) {
    const Walk *walk = user;
    OrrPath from, to;
    if (!orr_path_join(&from, walk->from, name) || !orr_path_join(&to, walk->to, name))
        return;
    if (orr_file_kind(from.text) == ORR_FILE_REGULAR)
        orr_export_plan_add(walk->plan, from.text, walk->to, name, ORR_COPY_PLAIN);
    else if (strcmp(name, "tools") != 0 && strcmp(name, "demos") != 0)
        orr_export_plan_add_folder(walk->plan, from.text, to.text);
}

void orr_export_plan_add_folder(OrrExportPlan *plan, const char *from, const char *to) {
    orr_folder_list(from, add_entry, &(Walk){plan, from, to});
}

void orr_export_plan_free(OrrExportPlan *plan) {
    for (size_t i = 0; i < plan->count; i++) {
        free(plan->items[i].from);
        free(plan->items[i].name);
    }
    free(plan->items);
}

static int compare_any_case(const void *a, const void *b) {
    return orr_compare_any_case(*(const char *const *)a, *(const char *const *)b, SIZE_MAX);
}

bool orr_export_plan_check_for_windows(const OrrExportPlan *plan, OrrError *err) {
    const char **names = (const char **)orr_alloc(plan->count, sizeof *names);
    bool ok = true;
    for (size_t i = 0; ok && i < plan->count; i++) {
        const char *fault = orr_path_fault_on_windows(names[i] = plan->items[i].name);
        if (fault)
            ok = ORR_FAIL(err, ORR_ERROR_VALUE, "Windows cannot hold '%s': %s", names[i], fault);
    }
    if (ok)
        qsort((void *)names, plan->count, sizeof *names, compare_any_case);
    for (size_t i = 1; ok && i < plan->count; i++)
        if (compare_any_case((const void *)&names[i - 1], (const void *)&names[i]) == 0)
            ok = ORR_FAIL(err, ORR_ERROR_VALUE,
                          "Windows takes '%s' and '%s' for one file: rename one", names[i - 1],
                          names[i]);
    free((void *)names);
    return ok;
}
