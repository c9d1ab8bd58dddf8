/* The body of a query's POST: one query, or a list of them. */
#ifndef SERVER_API_BATCH_H
#define SERVER_API_BATCH_H

#include "api/call.h"
#include "api/query.h"

/* Answers the call's body with `call->query`, against scenes from `source`. */
bool batch_answer(api_call *call, const scene_source *source);

/* For answering the call's queries into its reply, with this worker's context. */
query_call query_call_for(api_call *call, api_worker *worker, const scene_source *source);

#endif
