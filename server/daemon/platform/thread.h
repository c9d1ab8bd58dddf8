/* Starts the daemon's threads, all with the same settings. */
#ifndef DAEMON_PLATFORM_THREAD_H
#define DAEMON_PLATFORM_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* `name` shows in top and perf, and has at most 15 characters. The caller joins the thread. */
bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument);

enum { THREAD_LOWEST_PRIORITY = 19 };

/* When cores are short, makes the calling thread give way to those with less added niceness. */
void thread_lower_priority(int niceness);

/* Lets the calling thread interrupt others when it wakes. Its share of a core stays the same. */
void thread_prefer_short_turns(void);

#endif
