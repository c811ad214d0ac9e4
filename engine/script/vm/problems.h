/* Private to script/. Reporting errors, each once. */
#pragma once
#include "script/vm/vm.h"

/* Pops an explained error and reports it. */
void orr_problems_report_top(lua_State *L);
void orr_problems_clear(OrrScripts *scripts);
