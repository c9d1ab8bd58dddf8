/* A tick's reply, and the receipt that repeats it when the tick is retried. */
#ifndef ENGINE_ROUTES_TICK_REPLY_H
#define ENGINE_ROUTES_TICK_REPLY_H

#include "registry/stored_world.h"
#include "routes/call.h"

/* Writes the reply's members between "tick" and "results". False sets the error. */
bool put_tick_report(route_call *call, const sl_tick *tick, const sl_tick_report *report);

/* A copy of the request and its finished reply: `bytes` from memory_allocate. NULL sets the
 * problem. */
tick_receipt *tick_receipt_create(const route_call *call, size_t *bytes);

/* Whether the call's request is the receipt's. */
bool tick_receipt_matches(const tick_receipt *receipt, const route_call *call);

/* Gives the call the receipt's reply. False sets the error. */
bool tick_receipt_repeat(const tick_receipt *receipt, route_call *call);

#endif
