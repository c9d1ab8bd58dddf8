/* What lies behind api.h's opaque types, for the files of this folder. */
#ifndef ENGINE_ROUTES_INSTANCE_H
#define ENGINE_ROUTES_INSTANCE_H

#include "engine.h"
#include "registry/expiry.h"
#include "registry/registry.h"
#include "json/reader.h"

struct engine_instance {
    engine_limits limits;
    engine_host host;
    memory_budget budget;
    bool simd;
    registry maps, worlds;
};

struct engine_helpers {
    void *threads; /* for the host's parallel_for */
    size_t count;
    engine_workspace *workers[]; /* one for each thread */
};

struct engine_workspace {
    engine_instance *engine;
    engine_helpers *helpers; /* or NULL */
    reader *reader;
    sl_context *context;         /* reset after each request, and after each item of a batch */
    sl_context *request_context; /* reset after each request */
};

/* After heavy work, frees what an idle worker holds if that is better used by others. */
void workspace_shrink(engine_workspace *workspace);

/* Runs a parallel_for on the caller's thread and those of its helpers. */
void workspace_parallel_for(engine_workspace *caller, size_t count, parallel_task *task,
                            void *subject);

/* The worker for a task of workspace_parallel_for that `caller` began. */
static inline engine_workspace *workspace_of_thread(engine_workspace *caller, size_t thread)
{
    return thread == 0 ? caller : caller->helpers->workers[thread - 1];
}

#endif
