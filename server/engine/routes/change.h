/*
 * The last step of a PUT or a DELETE of a map or a world. Once the change is made nothing may fail,
 * so the room for the whole reply is found first.
 */
#ifndef ENGINE_ROUTES_CHANGE_H
#define ENGINE_ROUTES_CHANGE_H

#include "routes/call.h"

/* Puts the entry in the registry, and ends the reply's open object with `stored`. */
bool change_put(route_call *call, registry *things, registry_entry *entry);

/* Answers a DELETE of the call's name. */
bool change_delete(route_call *call, registry *things);

#endif
