/* The routes that return a file compiled into the daemon. */
#ifndef DAEMON_WEB_PAGES_H
#define DAEMON_WEB_PAGES_H

#include "routes/call.h"

route_handler pages_front;      /* GET / */
route_handler pages_playground; /* GET /playground/{name} */
route_handler pages_openapi;    /* GET /openapi.json */

#endif
