/*
 * Slows bulk transfers while ticks are arriving. A connection thread moves both at one priority. If
 * it copied megabytes without a break, it would use up its share of the core, and the system would
 * then make it wait for milliseconds, with its ticks.
 */
#ifndef DAEMON_HTTP_PACING_H
#define DAEMON_HTTP_PACING_H

#include <stdatomic.h>
#include <stddef.h>

/* Each connection thread has one. */
typedef struct transfer_pacer {
    _Atomic double *latest_tick_time; /* shared by all of them */
    size_t bytes_since_pause;
} transfer_pacer;

void pacer_note_tick(transfer_pacer *pacer, double time);

/* Counts part of a bulk transfer, unless no tick has arrived since the transfer `began`. */
void pacer_count(transfer_pacer *pacer, size_t bytes, double began);

/* Sleeps for a moment if enough has been counted. */
void pacer_pause_if_due(transfer_pacer *pacer);

#endif
