/* One request on its way through this layer: what a route's handler is given. */
#ifndef ENGINE_ROUTES_CALL_H
#define ENGINE_ROUTES_CALL_H

#include "routes/instance.h"
#include "schema/decoder.h"
#include "json/writer.h"

/* The work that a call which must be quick may spend. */
enum { QUICK_WORK = 500 * 1000 };

typedef struct route_call {
    engine_instance *engine;
    engine_workspace *workspace;
    const engine_request *request;
    char name[NAME_SIZE];           /* of the map or world in the URL */
    const struct query_type *query; /* in the URL */

    decoder in; /* with the worker's context, the URL's options and the call's error_info */
    source_text source;
    buffer packed_json; /* holds `source` if the body is packed */

    unsigned status;
    buffer out;
    buffer out_data;       /* the columns of a packed reply */
    bool is_finished;      /* `out` holds the whole reply, as it is sent */
    const char *file_type; /* set if that is a file's content */
    size_t query_count, error_count;
} route_call;

/*
 * Writes one JSON value to `out`, or sets the error and returns false. A request that must be
 * quick, or has a work allowance, has less to spend, and if it fails as too_expensive it is
 * repeated with more; so a handler that fails must have changed nothing.
 */
typedef bool route_handler(route_call *call);

/* True if the call may take its time. Otherwise fail with this, and it will be repeated. */
bool call_may_take_long(route_call *call);

/* True if the failure may be due to this attempt's allowance, so the call will be repeated. */
bool call_is_deferred_by(const route_call *call, const error_info *failure);

/*
 * For work that takes half of what is left and settles for less when that runs out. Fail with this
 * afterwards, and the call will be repeated if its allowance may have affected the result.
 */
bool call_check_work_to_spare(route_call *call);

/* Sets `source`, taking a packed body apart. The reply is then packed too. */
bool call_open_body(route_call *call);

/* Reads `source` whole into the context, and makes it the decoder's root. NULL sets the error. */
const value *call_read_source(route_call *call);

/* The same for a body that is an object of optional fields: an empty body is taken as {}. */
const value *call_read_object(route_call *call);

/* Whether all that was written to the reply found room. Ask before making a change final. */
bool call_check_reply(route_call *call);

/* The same, once the reply is in its final form. It is called for a handler that does not. */
bool call_finish_reply(route_call *call);

/* Where column writers put their data: NULL unless the reply is packed. */
static inline buffer *call_column_data(route_call *call)
{
    return call->in.data ? &call->out_data : NULL;
}

#endif
