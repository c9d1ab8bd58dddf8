/*
 * The way in for the queries and ticks of JavaScript's typed methods; see wasm.ts. JavaScript has
 * written the request in the module's own memory, so nothing is copied.
 */
#include "embedded_engine.h"
#include "request.h"

enum {
    MAX_PARAMETERS = 2,          /* plane and unknown */
    CALLS_BETWEEN_EXPIRIES = 64, /* asking JavaScript the time would slow each small call */
};

/*
 * Posts JSON that has binary numbers and is followed by a NUL. Returns the reply's JSON, which has
 * them too, for the caller to free; or NULL when out of memory.
 */
char *typed_call(sl_engine *engine, const char *path, char *query, const char *body, size_t length)
{
    static unsigned call_count;
    if (call_count++ % CALLS_BETWEEN_EXPIRIES == 0) {
        embedded_expire_worlds(engine);
    }
    url_parameter parameters[MAX_PARAMETERS];
    engine_request request = {
        .method = "POST",
        .path = path,
        .parameters = parameters,
        .parameter_count = request_split_query(query, parameters, MAX_PARAMETERS),
        .body = body,
        .body_length = length,
        .has_binary_numbers = true,
    };
    engine_reply reply = {0};
    embedded_handle(engine, &request, &reply);
    return reply.body;
}
