/* The body of a tick, decoded. */
#ifndef ENGINE_ROUTES_TICK_REQUEST_H
#define ENGINE_ROUTES_TICK_REQUEST_H

#include <sightline/world.h>

#include "schema/decoder.h"

typedef struct tick_request {
    sl_tick tick;
    const value *epoch_json, *number_json; /* NULL if not given */
    sl_id epoch;
    uint64_t number;
    const value *upsert_walls; /* still to be read, with read_wall_changes; or NULL */
    const value *queries;      /* a list, or NULL */
} tick_request;

/* Reads the decoder's root. It needs no world, so the caller need hold no lock. */
bool tick_request_read(decoder *in, tick_request *request);

/* Passes on a failure of sl_world_tick, with the path of what caused it. Returns false. */
bool tick_request_refuse(decoder *in);

#endif
