#include "script/vm/problems.h"
#include "core/hash.h"
#include "script/vm/guard.h"
#include "script/vm/stage_state.h"

#include <stdio.h>
#include <string.h>

/* Ten thousand instances may each fail at one line with a message of their own. */
enum { REPORTS_PER_PLACE = 8 };

static void report(OrrScripts *scripts, const char *message, size_t length) {
    OrrVmState *state = scripts->state;
    OrrProblems *problems = &state->problems;
    size_t line_length = strcspn(message, "\n");
    const char *place_end = strstr(message, ": ");
    uint64_t hash = orr_hash_bytes(0, message, line_length);
    uint64_t place = orr_hash_bytes(0, message, place_end ? (size_t)(place_end - message) : 0);
    size_t known = ORR_MIN(problems->count, ORR_REMEMBERED_PROBLEMS), at_place = 0;
    for (size_t i = 0; i < known; i++) {
        at_place += state->reported[i].place == place;
        if (state->reported[i].message == hash || at_place == REPORTS_PER_PLACE) {
            if (i < ORR_SHOWN_PROBLEMS)
                problems->shown[i].times++;
            return;
        }
    }
    if (problems->count == 0)
        problems->first_frame = orr_stage(scripts) ? orr_stage(scripts)->clock.frame : 0;
    if (known < ORR_SHOWN_PROBLEMS) {
        snprintf(problems->shown[known].text, sizeof problems->shown[known].text, "%s", message);
        problems->shown[known].times = 1;
    }
    if (known < ORR_REMEMBERED_PROBLEMS) {
        state->reported[known].message = hash;
        state->reported[known].place = place;
        orr_log_bytes(scripts->desc.log, ORR_LOG_ERROR, message, length);
    } else if (problems->count == known) {
        orr_log(scripts->desc.log, ORR_LOG_ERROR, "orrery: further errors are not shown");
    }
    problems->count++;
}

void orr_scripts_report(OrrScripts *scripts, const OrrError *err) {
    report(scripts, err->message, strlen(err->message));
}

void orr_problems_report_top(lua_State *L) {
    size_t length = 0;
    const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tolstring(L, -1, &length) : "";
    if (!orr_guard_is_stopping(orr_vm(L))) /* Else the stopped call reports it, when it ends. */
        report(orr_vm(L), message, length);
    lua_pop(L, 1);
}

void orr_problems_clear(OrrScripts *scripts) {
    memset(&scripts->state->problems, 0, sizeof scripts->state->problems);
}

const OrrProblems *orr_scripts_problems(const OrrScripts *scripts) {
    return &scripts->state->problems;
}
