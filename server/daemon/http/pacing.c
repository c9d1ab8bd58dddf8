/* Decides when a connection thread pauses between the blocks of bulk transfers. */
#include "http/pacing.h"

#include <time.h>

/* A pause is longer than a burst takes, and both are short beside a tick's deadline. */
enum { BURST_BYTES = 64 * 1024, PAUSE_NANOSECONDS = 200 * 1000 };

void pacer_note_tick(transfer_pacer *pacer, double time)
{
    atomic_store_explicit(pacer->latest_tick_time, time, memory_order_relaxed);
}

void pacer_count(transfer_pacer *pacer, size_t bytes, double began)
{
    if (atomic_load_explicit(pacer->latest_tick_time, memory_order_relaxed) > began) {
        pacer->bytes_since_pause += bytes;
    }
}

void pacer_pause_if_due(transfer_pacer *pacer)
{
    if (pacer->bytes_since_pause >= BURST_BYTES) {
        pacer->bytes_since_pause = 0;
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    }
}
