/* What one request, and an engine as a whole, may use. */
#ifndef ENGINE_BASE_LIMITS_H
#define ENGINE_BASE_LIMITS_H

#include <stddef.h>

typedef struct engine_limits {
    size_t body_bytes;
    size_t reply_bytes;
    size_t batch_items;
    size_t nesting;
    size_t map_edges; /* of a map, or of the walls and shapes in one query */
    size_t entities;  /* of a world or a query */
    size_t maps;
    size_t worlds;
    size_t history_bytes; /* of one world */
    size_t work;          /* in one request: see sl_context_set_work */
    size_t request_bytes; /* working memory of one request */
    size_t memory_bytes;  /* of all maps, worlds and requests together */
} engine_limits;

/* The defaults are macros so that the daemon's --help can print them. */
#define DEFAULT_BODY_MIB 64
#define DEFAULT_REPLY_MIB 128
#define DEFAULT_BATCH_ITEMS 1000000
#define DEFAULT_NESTING 64
#define DEFAULT_MAP_EDGES 2000000
#define DEFAULT_ENTITIES 1000000
#define DEFAULT_MAPS 10000
#define DEFAULT_WORLDS 10000
#define DEFAULT_HISTORY_MIB 256
#define DEFAULT_WORK 300000000
#define DEFAULT_REQUEST_MIB 512
#define DEFAULT_MEMORY_MIB 1024

#endif
