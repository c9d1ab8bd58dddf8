/* What one request, and the daemon as a whole, may use. The defaults are in config.c. */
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

#endif
