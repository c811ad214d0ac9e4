#include "core/c_locale.h"

#include <locale.h>
#include <pthread.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

/* NOLINTBEGIN(*-avoid-non-const-global-variables): a locale belongs to a thread. */
static locale_t c_locale;
static _Thread_local locale_t host_locale; /* With none, uselocale changes nothing. */
/* NOLINTEND(*-avoid-non-const-global-variables) */

static void create_c_locale(void) {
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

OrrLocaleScope orr_locale_use_c(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_c_locale);
    OrrLocaleScope scope = {uselocale(c_locale), host_locale};
    host_locale = scope.previous;
    return scope;
}

OrrLocaleScope orr_locale_use_host(void) {
    return (OrrLocaleScope){uselocale(host_locale), host_locale};
}

void orr_locale_restore(const OrrLocaleScope *scope) {
    uselocale(scope->previous);
    host_locale = scope->previous_host;
}
