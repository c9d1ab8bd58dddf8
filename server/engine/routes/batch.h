/* Answers the body of a query's POST, which is one query or a list of them. */
#ifndef ENGINE_ROUTES_BATCH_H
#define ENGINE_ROUTES_BATCH_H

#include "queries/query.h"
#include "routes/call.h"

/* Answers the call's body with `call->query`, against scenes from `source`. */
bool batch_answer(route_call *call, const scene_source *source);

/* Returns a query_call that writes to the call's reply and uses this workspace's context. */
query_call query_call_for(route_call *call, engine_workspace *workspace,
                          const scene_source *source);

#endif
