/* The routes under /worlds. */
#ifndef ENGINE_ROUTES_WORLDS_H
#define ENGINE_ROUTES_WORLDS_H

#include "routes/call.h"

route_handler worlds_list, worlds_get, worlds_put, worlds_delete, worlds_query, worlds_tick;

#endif
