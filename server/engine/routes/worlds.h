/* The routes under /worlds. */
#ifndef SERVER_API_WORLDS_H
#define SERVER_API_WORLDS_H

#include "api/call.h"

route_handler worlds_list, worlds_get, worlds_put, worlds_delete, worlds_query, worlds_tick;

#endif
