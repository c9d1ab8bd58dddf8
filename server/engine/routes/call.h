/* The state of one request, which a route's handler is given. */
#ifndef ENGINE_ROUTES_CALL_H
#define ENGINE_ROUTES_CALL_H

#include "registry/instance.h"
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

    decoder in; /* with the workspace's context, the URL's options and the call's error_info */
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

/*
 * Returns true if the call may take its time. Otherwise the handler should fail, and the request
 * will be repeated where it can.
 */
bool call_may_take_long(route_call *call);

/* True if the failure may be due to this attempt's allowance, so the call will be repeated. */
bool call_is_deferred_by(const route_call *call, const error_info *failure);

/*
 * Some work spends up to half of the allowance, and settles for a rougher result when that runs
 * out. Call this after such work. It fails, so that the request is repeated, if a small allowance
 * may have affected the result.
 */
bool call_check_work_to_spare(route_call *call);

/* Sets `source`, taking a packed body apart. The reply is then packed too. */
bool call_open_body(route_call *call);

/*
 * Reads `source` whole into the context, and makes it the decoder's root. On failure it returns
 * NULL and sets the error.
 */
const value *call_read_source(route_call *call);

/* Does as call_read_source for an object of optional fields, and takes an empty body as {}. */
const value *call_read_object(route_call *call);

/* Fails if the reply ran out of room. Call this before making a change final. */
bool call_check_reply(route_call *call);

/*
 * Puts the reply in its final form, and checks it. If a handler does not call this, its caller
 * does.
 */
bool call_finish_reply(route_call *call);

/* Returns the buffer for the data of columns, or NULL unless the reply is packed. */
static inline buffer *call_column_data(route_call *call)
{
    return call->in.data ? &call->out_data : NULL;
}

#endif
