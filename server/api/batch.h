/* The body of a query's POST: one query, or a list of them. */
#ifndef SERVER_API_BATCH_H
#define SERVER_API_BATCH_H

#include "api/call.h"
#include "api/query.h"

/* Answers the call's body with `call->query`, against scenes from `source`. */
bool batch_answer(api_call *call, const scene_source *source);

#endif
