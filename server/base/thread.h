/* Starting the daemon's threads, all alike. */
#ifndef SERVER_BASE_THREAD_H
#define SERVER_BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* `name` shows in top and perf, and has at most 15 characters. The caller joins the thread. */
bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument);

/* Makes the calling thread give way to those that serve connections, when cores are short. */
void thread_step_back(void);

#endif
