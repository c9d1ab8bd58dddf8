/* The clock, threads and pages that the daemon gives its engine. storage_open adds the disk. */
#ifndef DAEMON_HOST_H
#define DAEMON_HOST_H

#include "base/host.h"

/* The `threads` of its parallel_for are a parallel_pool. */
extern const engine_host daemon_host;

#endif
