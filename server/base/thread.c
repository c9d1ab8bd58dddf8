#include "base/thread.h"

#include <sys/resource.h>

/* Stated, since C libraries give from 128 KiB, too little for jansson's nesting, to 8 MiB. */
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

/* On Linux each thread has a niceness of its own. Five more is about a third of the weight: enough
 * to let ticks in, and too little to starve large requests beside other busy programs. */
void thread_step_back(void)
{
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
}
