/* What an embedded engine needs from where it runs. native/ and wasm/ each implement this. */
#ifndef EMBED_PLATFORM_H
#define EMBED_PLATFORM_H

/* Seconds on a clock that never steps back. */
double platform_now(void);

/*
 * Runs the task in the C locale and the default floating-point environment, whatever the calling
 * thread has set, and restores the thread's own afterwards. Without memory for that, does nothing.
 */
void platform_run(void (*task)(void *subject), void *subject);

#endif
