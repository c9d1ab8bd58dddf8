/* Defines the opaque types of engine.h: an engine with its registries, and each thread's workspace.
 */
#ifndef ENGINE_REGISTRY_INSTANCE_H
#define ENGINE_REGISTRY_INSTANCE_H

#include "engine.h"
#include "registry/expiry.h"
#include "registry/registry.h"
#include "json/reader.h"

struct engine_instance {
    engine_limits limits;
    engine_host host;
    memory_budget budget;
    memory_budget bulk_budget; /* the part of it for large requests that are not ticks */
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

/* Chooses the engine's budget, or a part of it, for what the workspace allocates from now on. */
void workspace_use_budget(engine_workspace *workspace, memory_budget *budget);

/* Frees the memory that an idle workspace has kept, if the engine is short of it. */
void workspace_shrink(engine_workspace *workspace);

/* Runs a parallel_for on the caller's thread and those of its helpers. */
void workspace_parallel_for(engine_workspace *caller, size_t count, parallel_task *task,
                            void *subject);

/* The workspace for a task of workspace_parallel_for that `caller` began, with the caller's budget.
 */
engine_workspace *workspace_of_thread(engine_workspace *caller, size_t thread);

#endif
