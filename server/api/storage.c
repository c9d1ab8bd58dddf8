#include "api/storage.h"

#include <stdlib.h>

#include "api/checkpoint.h"
#include "api/service.h"
#include "api/world_record.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/periodic.h"
#include "store/map_record.h"

struct storage {
    api_service *service;
    data_disk *disk;
    base_set bases;
    periodic checkpoints;
    bool is_loading;        /* so what is put in a registry is on the disk already */
    bool has_unread_worlds; /* which may need any base, so none is removed */
};

static bool save_map(void *owner, registry_entry *entry, problem *failure)
{
    storage *self = owner;
    buffer text = {0};
    bool saved = self->is_loading ||
                 (map_record_write(&text, ((stored_map *)entry)->map, failure) &&
                  disk_write(self->disk, SHELF_MAPS, entry->name, text.data, text.length, failure));
    buffer_free(&text);
    return saved;
}

static bool save_world(void *owner, registry_entry *entry, problem *failure)
{
    storage *self = owner;
    stored_world *world = (stored_world *)entry;
    if (self->is_loading) {
        return true;
    }
    buffer text = {0};
    bool saved = (!world->map || bases_keep(&self->bases, world->map, failure)) &&
                 world_record_write(&text, world, &world->saved_tick, failure) &&
                 disk_write(self->disk, SHELF_WORLDS, entry->name, text.data, text.length, failure);
    buffer_free(&text);
    return saved;
}

static bool forget_map(void *owner, const char *name, problem *failure)
{
    return disk_remove(((storage *)owner)->disk, SHELF_MAPS, name, failure);
}

static bool forget_world(void *owner, const char *name, problem *failure)
{
    return disk_remove(((storage *)owner)->disk, SHELF_WORLDS, name, failure);
}

/* Gives up the caller's reference. */
static bool publish(registry *place, registry_entry *entry, problem *failure)
{
    bool replaced = false;
    bool published = registry_put(place, entry, &replaced, failure);
    entry_release(entry);
    return published;
}

static bool restore_map(void *owner, const char *name, const char *contents, size_t length,
                        problem *failure)
{
    api_service *service = ((storage *)owner)->service;
    stored_map *map = map_record_read(source_of(contents, length), name, &service->limits, failure);
    return map && publish(&service->maps, &map->entry, failure);
}

static bool restore_world(void *owner, const char *name, const char *contents, size_t length,
                          problem *failure)
{
    storage *self = owner;
    stored_world *world =
        world_record_read(self->service, &self->bases, source_of(contents, length), name, failure);
    return world && publish(&self->service->worlds, &world->entry, failure);
}

static void load_map(void *owner, const char *name)
{
    storage *self = owner;
    disk_load(self->disk, SHELF_MAPS, name, restore_map, self);
}

static void load_world(void *owner, const char *name)
{
    storage *self = owner;
    self->has_unread_worlds |= !disk_load(self->disk, SHELF_WORLDS, name, restore_world, self);
}

/* What fitted in memory must load in any order, and be saved. So while no request runs, storage may
 * use the room that is otherwise left for connections and the allocator. */
static void allow_spare_memory(const api_service *service, bool allowed)
{
    memory_set_limit(service->limits.memory_bytes * (allowed ? 2 : 1));
}

static bool load_everything(storage *self, problem *failure)
{
    self->is_loading = true;
    allow_spare_memory(self->service, true);
    bool listed = disk_list(self->disk, SHELF_MAPS, load_map, self, failure) &&
                  disk_list(self->disk, SHELF_WORLDS, load_world, self, failure);
    bases_finish_loading(&self->bases);
    allow_spare_memory(self->service, false);
    self->is_loading = false;
    return listed;
}

static bool checkpoint(storage *self, problem *failure)
{
    registry *worlds = &self->service->worlds;
    if (!self->has_unread_worlds) {
        pthread_mutex_lock(&worlds->changing);
        bases_collect(&self->bases, worlds);
        pthread_mutex_unlock(&worlds->changing);
    }
    return checkpoint_worlds(self->disk, worlds, failure);
}

static void checkpoint_in_background(void *self)
{
    problem failure;
    if (!checkpoint(self, &failure)) {
        LOG_EVENT(LOG_ERROR, "checkpoint_failed", LOG_TEXT("message", failure.message));
    }
}

bool api_service_open_data(api_service *service, const char *folder, double checkpoint_seconds,
                           problem *failure)
{
    storage *self = service->storage = malloc(sizeof *self);
    if (!self) {
        return problem_out_of_memory(failure);
    }
    data_disk *disk = disk_open(folder, failure);
    *self = (storage){.service = service,
                      .disk = disk,
                      .bases = {.disk = disk, .maps = &service->maps, .limits = &service->limits}};
    periodic_init(&self->checkpoints, "checkpoints", checkpoint_seconds, checkpoint_in_background,
                  self);
    if (!disk) {
        return false;
    }
    service->maps.keeper = (registry_keeper){save_map, forget_map, self};
    service->worlds.keeper = (registry_keeper){save_world, forget_world, self};
    return load_everything(self, failure) &&
           (periodic_start(&self->checkpoints) || problem_out_of_memory(failure));
}

bool api_service_save_worlds(api_service *service, problem *failure)
{
    if (!service->storage) {
        return true;
    }
    periodic_stop(&service->storage->checkpoints);
    reap_all(&service->worlds);
    allow_spare_memory(service, true);
    return checkpoint(service->storage, failure);
}

void storage_close(storage *self)
{
    if (self) {
        periodic_stop(&self->checkpoints);
        bases_free(&self->bases);
        disk_close(self->disk);
        free(self);
    }
}
