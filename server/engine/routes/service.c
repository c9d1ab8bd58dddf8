#include "routes/service.h"

#include <stdlib.h>

#include "base/memory.h"
#include "registry/history_budget.h"
#include "storage/storage.h"

api_service *api_service_create(const server_limits *limits)
{
    memory_set_limit(limits->memory_bytes);
    api_service *service = calloc(1, sizeof *service);
    if (service) {
        service->limits = *limits;
        service->simd = true;
        registry_init(&service->maps, "map", limits->maps);
        registry_init(&service->worlds, "world", limits->worlds);
        reaper_init(&service->reaper, &service->worlds);
        memory_set_reclaimer(history_give_way_at_once, &service->worlds);
    }
    return service;
}

void api_service_destroy(api_service *service)
{
    if (!service) {
        return;
    }
    periodic_stop(&service->reaper);
    storage_close(service->storage);
    memory_set_reclaimer(NULL, NULL);
    registry_clear(&service->worlds);
    registry_clear(&service->maps);
    free(service);
}

void api_service_use_simd(api_service *service, bool enabled)
{
    service->simd = enabled;
}

api_totals api_service_totals(api_service *service)
{
    return (api_totals){.maps = registry_count(&service->maps),
                        .worlds = registry_count(&service->worlds)};
}

api_worker *api_worker_create(api_service *service)
{
    api_worker *worker = malloc(sizeof *worker);
    if (!worker) {
        return NULL;
    }
    *worker = (api_worker){.service = service,
                           .reader = reader_create(&service->limits),
                           .context = memory_context_create(service->limits.request_bytes),
                           .lasting = memory_context_create(service->limits.request_bytes)};
    if (!worker->reader || !worker->context || !worker->lasting) {
        api_worker_destroy(worker);
        return NULL;
    }
    sl_context_use_simd(worker->context, service->simd);
    sl_context_use_simd(worker->lasting, service->simd);
    return worker;
}

void api_worker_destroy(api_worker *worker)
{
    if (worker) {
        reader_destroy(worker->reader);
        sl_context_destroy(worker->context);
        sl_context_destroy(worker->lasting);
        free(worker);
    }
}

api_helpers *api_helpers_create(api_service *service, parallel_pool *threads, size_t count)
{
    api_helpers *helpers = calloc(1, sizeof *helpers + count * sizeof(api_worker *));
    if (!helpers) {
        return NULL;
    }
    helpers->threads = threads;
    for (; helpers->count < count; helpers->count++) {
        helpers->workers[helpers->count] = api_worker_create(service);
        if (!helpers->workers[helpers->count]) {
            api_helpers_destroy(helpers);
            return NULL;
        }
    }
    return helpers;
}

void api_helpers_destroy(api_helpers *helpers)
{
    for (size_t i = 0; helpers && i < helpers->count; i++) {
        api_worker_destroy(helpers->workers[i]);
    }
    free(helpers);
}

void api_worker_use_helpers(api_worker *worker, api_helpers *helpers)
{
    worker->helpers = helpers;
}

void worker_spread(api_worker *caller, size_t count, parallel_task *task, void *subject)
{
    parallel_for(caller->helpers ? caller->helpers->threads : NULL, count, task, subject);
}

void worker_rest(api_worker *worker)
{
    api_worker *fresh = memory_contexts_hold_much() ? api_worker_create(worker->service) : NULL;
    if (fresh) {
        fresh->helpers = worker->helpers;
        api_worker used = *worker;
        *worker = *fresh;
        *fresh = used;
        api_worker_destroy(fresh);
    }
}
