/* The routes that return a file compiled into the daemon. */
#ifndef SERVER_API_PAGES_H
#define SERVER_API_PAGES_H

#include "api/call.h"

route_handler pages_front;      /* GET / */
route_handler pages_playground; /* GET /playground/{name} */
route_handler pages_openapi;    /* GET /openapi.json */

#endif
