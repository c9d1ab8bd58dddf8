/* Answers the queries that come with a tick. */
#ifndef ENGINE_ROUTES_TICK_QUERIES_H
#define ENGINE_ROUTES_TICK_QUERIES_H

#include "queries/query.h"
#include "routes/call.h"

/*
 * Writes the member "results" for the list, which may be NULL. It uses and resets the workspace's
 * `context`, and spends the work of the call's own. A bad query fails alone; false means that the
 * whole tick must be tried again, with more time or more memory.
 */
bool tick_queries_answer(route_call *call, const value *queries, const scene_source *source);

#endif
