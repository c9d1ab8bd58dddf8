/* A monotonic clock, for deadlines and measurements. No query's result depends on it. */
#ifndef DAEMON_PLATFORM_CLOCK_H
#define DAEMON_PLATFORM_CLOCK_H

#include <time.h>

/* Seconds since some moment in the past. */
static inline double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
