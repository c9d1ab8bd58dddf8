/* The routes for maps, and for queries that need no world. */
#ifndef ENGINE_ROUTES_MAPS_H
#define ENGINE_ROUTES_MAPS_H

#include "routes/call.h"

route_handler post_query;  /* POST /{query} */
route_handler maps_query;  /* POST /maps/{name}/{query} */
route_handler maps_list;   /* GET /maps */
route_handler maps_get;    /* GET /maps/{name} */
route_handler maps_put;    /* PUT /maps/{name} */
route_handler maps_delete; /* DELETE /maps/{name} */
route_handler maps_import; /* POST /import */

#endif
