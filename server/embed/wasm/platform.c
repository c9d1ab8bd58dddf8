/* The WebAssembly module's platform. It has one locale and one floating-point environment. */
#include "platform.h"

#include "imports.h"

double platform_now(void)
{
    return javascript_milliseconds() / 1000;
}

void platform_run(void (*task)(void *subject), void *subject)
{
    task(subject);
}
