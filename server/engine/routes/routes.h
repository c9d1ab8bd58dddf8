/* The table of routes, which leads from a method and a path to a handler. */
#ifndef ENGINE_ROUTES_ROUTES_H
#define ENGINE_ROUTES_ROUTES_H

#include "routes/call.h"

/*
 * The handler for the request's method and path. Sets the call's `name` and `query`, and the
 * reply's `route` and `allow`. On failure it returns NULL and sets the error.
 */
route_handler *route_find(route_call *call, engine_reply *reply);

#endif
