/* A timer that sends its thread a signal, whose handler yields. */
#include "platform/yield_timer.h"

#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include "platform/thread.h"

/* glibc before 2.41 lacks the documented name. */
#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

/* Nothing else in the daemon uses SIGURG, and debuggers let it pass. */
enum { YIELD_SIGNAL = SIGURG, PERIOD_NANOSECONDS = 500 * 1000 };

static void yield(int signal_number)
{
    (void)signal_number;
    sched_yield();
}

yield_timer yield_timer_create(int niceness)
{
    yield_timer timer = {0};
    if (niceness < THREAD_LOWEST_PRIORITY) {
        return timer;
    }
    const struct sigaction action = {.sa_handler = yield, .sa_flags = SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = YIELD_SIGNAL};
    event.sigev_notify_thread_id = gettid();
    timer.exists = sigaction(YIELD_SIGNAL, &action, NULL) == 0 &&
                   timer_create(CLOCK_MONOTONIC, &event, &timer.id) == 0;
    if (timer.exists) {
        /* A thread that yields loses the rest of its turn, so a long turn would starve it. */
        thread_prefer_short_turns();
    }
    return timer;
}

void yield_timer_destroy(const yield_timer *timer)
{
    if (timer->exists) {
        timer_delete(timer->id);
    }
}

static void set_period(const yield_timer *timer, long nanoseconds)
{
    if (timer->exists) {
        const struct timespec period = {.tv_nsec = nanoseconds};
        timer_settime(timer->id, 0, &(struct itimerspec){period, period}, NULL);
    }
}

void yield_timer_start(const yield_timer *timer)
{
    set_period(timer, PERIOD_NANOSECONDS);
}

void yield_timer_stop(const yield_timer *timer)
{
    set_period(timer, 0);
}

static void change_signal_mask(int how)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, YIELD_SIGNAL);
    pthread_sigmask(how, &signals, NULL);
}

void yield_timer_block_signal(void)
{
    change_signal_mask(SIG_BLOCK);
}

void yield_timer_unblock_signal(void)
{
    change_signal_mask(SIG_UNBLOCK);
}
