/* What the machine, or the container, really gives this process. Any thread may call these. */
#ifndef DAEMON_PLATFORM_MACHINE_H
#define DAEMON_PLATFORM_MACHINE_H

#include <stddef.h>

/* The cores that the process may run on, or its control group's quota rounded up if less. */
size_t machine_cores(void);

/* The least of the machine's memory, the control group's limit and the address-space limit. */
size_t machine_memory(void);

/* Raises the limit on open files to `wanted`, or as near as is allowed, and returns it. */
size_t machine_raise_file_limit(size_t wanted);

/* Makes malloc keep blocks of a few megabytes, so that each large request reuses warm pages. */
void machine_tune_allocator(void);

size_t machine_resident_bytes(void);

/* Gives freed memory back to the system, if the process holds more than it is allowed. Slow. */
void machine_return_memory(size_t resident_bytes_allowed);

#endif
