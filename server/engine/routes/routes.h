/* The route table. */
#ifndef SERVER_API_ROUTES_H
#define SERVER_API_ROUTES_H

#include "api/call.h"

/*
 * The handler for the request's method and path. Sets the call's `name` and `query`, and the
 * reply's `route` and `allow`. NULL sets the problem.
 */
route_handler *route_find(api_call *call, api_reply *reply);

#endif
