/*
 * Makes a thread of the lowest priority offer its core to others twice a millisecond.
 *
 * Linux sometimes picks such a thread while a connection thread is ready to run, and does not look
 * again until its own clock ticks, which can take 4 ms. Yielding makes it look sooner. A signal
 * prompts the yield, so that the engine needs no calls for it. Only the owning thread uses a timer.
 */
#ifndef DAEMON_PLATFORM_YIELD_TIMER_H
#define DAEMON_PLATFORM_YIELD_TIMER_H

#include <stdbool.h>
#include <time.h>

typedef struct yield_timer {
    bool exists; /* if not, the calls below do nothing */
    timer_t id;
} yield_timer;

/* Only a thread whose added niceness is THREAD_LOWEST_PRIORITY gets a timer. It starts stopped. */
yield_timer yield_timer_create(int niceness);
void yield_timer_destroy(const yield_timer *timer);

void yield_timer_start(const yield_timer *timer);
void yield_timer_stop(const yield_timer *timer);

/*
 * Block the signal while using files. On SMB and FUSE file systems it makes system calls fail with
 * EINTR, even with SA_RESTART. A retry would not help, because the next signal comes too soon.
 */
void yield_timer_block_signal(void);
void yield_timer_unblock_signal(void);

#endif
