/* A tick's reply, and the receipt that repeats it when the tick is retried. */
#ifndef ENGINE_ROUTES_TICK_REPLY_H
#define ENGINE_ROUTES_TICK_REPLY_H

#include "registry/stored_world.h"
#include "routes/call.h"

/* Writes the reply's members between "tick" and "results". On failure it sets the error. */
bool put_tick_report(route_call *call, const sl_tick *tick, const sl_tick_report *report);

/*
 * Copies the request and its finished reply into `bytes` from memory_allocate. On failure it sets
 * the error and returns NULL.
 */
tick_receipt *tick_receipt_create(const route_call *call, size_t *bytes);

/* Returns whether the call repeats the request that the receipt holds. */
bool tick_receipt_matches(const tick_receipt *receipt, const route_call *call);

/* Gives the call the receipt's reply. On failure it sets the error. */
bool tick_receipt_repeat(const tick_receipt *receipt, route_call *call);

#endif
