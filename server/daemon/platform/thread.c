/* Starts threads, and lowers a thread's priority. */
#include "platform/thread.h"

#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * The size is stated because C libraries differ, from 128 KiB, which is too little for jansson's
 * nesting, to 8 MiB.
 */
enum { STACK_BYTES = 2 * 1024 * 1024 };

bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    if (started) {
        pthread_setname_np(*thread, name);
    }
    return started;
}

/* The argument of the sched_setattr system call, which few C libraries declare. */
typedef struct scheduling_attributes {
    uint32_t size, policy;
    uint64_t flags;
    int32_t niceness;
    uint32_t priority;
    uint64_t slice_nanoseconds, deadline, period;
} scheduling_attributes;

/*
 * Since Linux 6.12, a thread that wakes preempts any that has a longer time slice. Older kernels
 * ignore the slice.
 */
static void set_time_slice(uint64_t nanoseconds)
{
    scheduling_attributes attributes = {0};
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) == 0) {
        attributes.slice_nanoseconds = nanoseconds;
        syscall(SYS_sched_setattr, 0, &attributes, 0);
    }
}

/* On Linux each thread has a niceness of its own, which sets its share of a core. */
void thread_lower_priority(int niceness)
{
    enum { SLICE_NANOSECONDS_PER_STEP = 2 * 1000 * 1000 };
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + niceness);
    set_time_slice((uint64_t)niceness * SLICE_NANOSECONDS_PER_STEP);
}

void thread_prefer_short_turns(void)
{
    enum { SLICE_NANOSECONDS = 300 * 1000 };
    set_time_slice(SLICE_NANOSECONDS);
}
