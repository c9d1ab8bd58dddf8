/* The options in a URL's query string. */
#ifndef ENGINE_ROUTES_PARAMETERS_H
#define ENGINE_ROUTES_PARAMETERS_H

#include "levels/level.h"
#include "routes/call.h"

/* Gives `plane` and `unknown` to the call's decoder, and refuses names that mean nothing. */
bool parameters_read(route_call *call);

/* Reads `solid` and `level`. The texts point into the request, and the list is in the context. */
bool parameters_read_level(route_call *call, level_options *options);

#endif
