#include "api/service.h"

#include <stdlib.h>

#include "api/storage.h"
#include "base/memory.h"
#include "store/history_budget.h"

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
    parallel_destroy(service->pool);
    for (size_t i = 0; i < service->helper_count; i++) {
        api_worker_destroy(service->helpers[i]);
    }
    free((void *)service->helpers);
    memory_set_reclaimer(NULL, NULL);
    registry_clear(&service->worlds);
    registry_clear(&service->maps);
    free(service);
}

void api_service_use_simd(api_service *service, bool enabled)
{
    service->simd = enabled;
}

bool api_service_start_helpers(api_service *service, size_t count)
{
    if (count == 0) {
        return true;
    }
    service->helpers = (api_worker **)calloc(count, sizeof(api_worker *));
    for (; service->helpers && service->helper_count < count; service->helper_count++) {
        service->helpers[service->helper_count] = api_worker_create(service);
        if (!service->helpers[service->helper_count]) {
            return false;
        }
    }
    service->pool = service->helpers ? parallel_create(count) : NULL;
    return service->pool != NULL;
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

void worker_rest(api_worker *worker)
{
    api_worker *fresh = memory_contexts_hold_much() ? api_worker_create(worker->service) : NULL;
    if (fresh) {
        api_worker used = *worker;
        *worker = *fresh;
        *fresh = used;
        api_worker_destroy(fresh);
    }
}
