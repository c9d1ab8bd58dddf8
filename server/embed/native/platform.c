/*
 * The shared library's platform, on POSIX: a clock, and a standard locale and floating-point
 * environment for each call.
 */
#include "platform.h"

#include <fenv.h>
#include <locale.h>
#include <time.h>

double platform_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/*
 * A host's locale would put decimal commas in messages. Game engines often flush tiny numbers to
 * zero or trap on division, which would change results or crash. Both settings are per thread.
 */
void platform_run(void (*task)(void *subject), void *subject)
{
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale) {
        return;
    }
    locale_t host_locale = uselocale(c_locale);
    fenv_t host_arithmetic;
    fegetenv(&host_arithmetic);
    fesetenv(FE_DFL_ENV);

    task(subject);

    fesetenv(&host_arithmetic);
    uselocale(host_locale);
    freelocale(c_locale);
}
