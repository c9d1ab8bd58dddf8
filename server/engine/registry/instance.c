/* Creates and destroys engines, and the workspaces in which threads answer requests. */
#include "registry/instance.h"

#include <assert.h>
#include <stdlib.h>

#include "registry/history_budget.h"
#include "registry/prepared.h"

/* Large requests leave one part in this many of the memory free, so that ticks can go on. */
enum { TICK_RESERVE_SHARE = 16 };

static bool drop_caches(void *subject)
{
    engine_instance *engine = subject;
    return prepared_drop_all(&engine->maps, &engine->worlds);
}

engine_instance *engine_create(const engine_limits *limits, const engine_host *host)
{
    assert(host->now);
    engine_instance *engine = malloc(sizeof *engine);
    if (engine) {
        *engine = (engine_instance){.limits = *limits, .host = *host, .simd = true};
        memory_init(&engine->budget, limits->memory_bytes);
        engine->budget.reclaim = history_give_way_at_once;
        engine->budget.reclaim_subject = &engine->worlds;
        engine->budget.drop_caches = drop_caches;
        engine->budget.caches_subject = engine;
        memory_init_part(&engine->bulk_budget, &engine->budget,
                         limits->memory_bytes / TICK_RESERVE_SHARE);
        registry_init(&engine->maps, ENTRY_MAP, limits->maps, &engine->host, &engine->budget);
        registry_init(&engine->worlds, ENTRY_WORLD, limits->worlds, &engine->host, &engine->budget);
    }
    return engine;
}

void engine_destroy(engine_instance *engine)
{
    if (engine) {
        registry_clear(&engine->worlds);
        registry_clear(&engine->maps);
        assert(atomic_load(&engine->budget.in_use) == 0);
        free(engine);
    }
}

memory_budget *engine_budget(engine_instance *engine)
{
    return &engine->budget;
}

bool engine_expire_worlds(engine_instance *engine, error_info *failure)
{
    return reap_all(&engine->worlds, failure);
}

void engine_use_simd(engine_instance *engine, bool enabled)
{
    engine->simd = enabled;
}

engine_totals engine_count(engine_instance *engine)
{
    return (engine_totals){.maps = registry_count(&engine->maps),
                           .worlds = registry_count(&engine->worlds)};
}

engine_workspace *workspace_create(engine_instance *engine)
{
    engine_workspace *workspace = malloc(sizeof *workspace);
    if (!workspace) {
        return NULL;
    }
    *workspace = (engine_workspace){
        .engine = engine,
        .reader = reader_create(&engine->limits),
        .context = memory_context_create(&engine->budget, engine->limits.request_bytes),
        .request_context = memory_context_create(&engine->budget, engine->limits.request_bytes)};
    if (!workspace->reader || !workspace->context || !workspace->request_context) {
        workspace_destroy(workspace);
        return NULL;
    }
    sl_context_use_simd(workspace->context, engine->simd);
    sl_context_use_simd(workspace->request_context, engine->simd);
    return workspace;
}

void workspace_destroy(engine_workspace *workspace)
{
    if (workspace) {
        reader_destroy(workspace->reader);
        sl_context_destroy(workspace->context);
        sl_context_destroy(workspace->request_context);
        free(workspace);
    }
}

engine_helpers *engine_helpers_create(engine_instance *engine, void *threads, size_t count)
{
    assert(engine->host.parallel_for);
    engine_helpers *helpers = calloc(1, sizeof *helpers + count * sizeof(engine_workspace *));
    if (!helpers) {
        return NULL;
    }
    helpers->threads = threads;
    for (; helpers->count < count; helpers->count++) {
        helpers->workers[helpers->count] = workspace_create(engine);
        if (!helpers->workers[helpers->count]) {
            engine_helpers_destroy(helpers);
            return NULL;
        }
    }
    return helpers;
}

void engine_helpers_destroy(engine_helpers *helpers)
{
    for (size_t i = 0; helpers && i < helpers->count; i++) {
        workspace_destroy(helpers->workers[i]);
    }
    free(helpers);
}

void workspace_use_helpers(engine_workspace *workspace, engine_helpers *helpers)
{
    workspace->helpers = helpers;
}

void workspace_parallel_for(engine_workspace *caller, size_t count, parallel_task *task,
                            void *subject)
{
    if (caller->helpers) {
        caller->engine->host.parallel_for(caller->helpers->threads, count, task, subject);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        task(subject, i, 0);
    }
}

engine_workspace *workspace_of_thread(engine_workspace *caller, size_t thread)
{
    if (thread == 0) {
        return caller;
    }
    engine_workspace *helper = caller->helpers->workers[thread - 1];
    workspace_use_budget(helper, memory_budget_of(caller->request_context));
    return helper;
}

void workspace_use_budget(engine_workspace *workspace, memory_budget *budget)
{
    /* A budget and its parts share their counts, so the contexts can keep what they hold. */
    sl_context_set_budget(workspace->context, &budget->for_contexts);
    sl_context_set_budget(workspace->request_context, &budget->for_contexts);
}

void workspace_shrink(engine_workspace *workspace)
{
    engine_workspace *fresh = memory_contexts_hold_much(&workspace->engine->budget)
                                  ? workspace_create(workspace->engine)
                                  : NULL;
    if (fresh) {
        fresh->helpers = workspace->helpers;
        engine_workspace used = *workspace;
        *workspace = *fresh;
        *fresh = used;
        workspace_destroy(fresh);
    }
}
