/* The routes that return one of the host's web pages. */
#ifndef ENGINE_ROUTES_PAGES_H
#define ENGINE_ROUTES_PAGES_H

#include "routes/call.h"

route_handler pages_front;      /* GET / */
route_handler pages_playground; /* GET /playground/{name} */
route_handler pages_openapi;    /* GET /openapi.json */

#endif
