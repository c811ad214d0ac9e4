/* Lua and the C library write numbers and compare strings by the thread's locale, and a program
 * that embeds the engine may have set any. So the engine runs in the "C" locale, and its host's
 * code in the host's. Each of these macros lasts until the end of its block. */
#pragma once

typedef struct OrrLocaleScope {
    void *previous, *previous_host;
} OrrLocaleScope;

OrrLocaleScope orr_locale_use_c(void);
OrrLocaleScope orr_locale_use_host(void);
void orr_locale_restore(const OrrLocaleScope *scope);

#define ORR_LOCALE_SCOPE __attribute__((cleanup(orr_locale_restore), unused)) OrrLocaleScope
#define ORR_USE_C_LOCALE() ORR_LOCALE_SCOPE locale_scope = orr_locale_use_c()
#define ORR_USE_HOST_LOCALE() ORR_LOCALE_SCOPE locale_scope = orr_locale_use_host()
