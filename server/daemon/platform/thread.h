/* Starts the daemon's threads, all with the same settings. */
#ifndef DAEMON_PLATFORM_THREAD_H
#define DAEMON_PLATFORM_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* `name` shows in top and perf, and has at most 15 characters. The caller joins the thread. */
bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument);

/* When cores are short, makes the calling thread give way to those with less added niceness. */
void thread_lower_priority(int niceness);

#endif
