#include "storage/storage.h"

#include <stdlib.h>

#include "base/memory.h"
#include "platform/log.h"
#include "platform/periodic.h"
#include "routes/instance.h"
#include "storage/checkpoint.h"
#include "storage/map_record.h"
#include "storage/world_record.h"

struct storage {
    engine_instance *engine;
    data_disk *disk;
    base_set bases;
    periodic checkpoints;
    bool is_loading;        /* so what is put in a registry is on the disk already */
    bool has_unread_worlds; /* which may need any base, so none is removed */
};

static change_outcome save_map(void *owner, registry_entry *entry, error_info *failure)
{
    storage *self = owner;
    if (self->is_loading) {
        return CHANGE_STORED;
    }
    buffer text = {0};
    change_outcome outcome = CHANGE_REFUSED;
    if (map_record_write(&text, ((stored_map *)entry)->map, failure)) {
        outcome = disk_write(self->disk, SHELF_MAPS, entry->name, text.data, text.length, failure);
    }
    buffer_free(&text);
    return outcome;
}

static change_outcome save_world(void *owner, registry_entry *entry, error_info *failure)
{
    storage *self = owner;
    stored_world *world = (stored_world *)entry;
    if (self->is_loading) {
        return CHANGE_STORED;
    }
    buffer text = {0};
    change_outcome outcome = CHANGE_REFUSED;
    if ((!world->map || bases_keep(&self->bases, world->map, failure)) &&
        world_record_write(&text, world, &world->saved_tick, failure)) {
        outcome =
            disk_write(self->disk, SHELF_WORLDS, entry->name, text.data, text.length, failure);
    }
    buffer_free(&text);
    return outcome;
}

static change_outcome forget_map(void *owner, registry_entry *entry, error_info *failure)
{
    return disk_remove(((storage *)owner)->disk, SHELF_MAPS, entry->name, failure);
}

/* An expired world is already served as absent, so its file must not be put back. */
static change_outcome forget_world(void *owner, registry_entry *entry, error_info *failure)
{
    storage *self = owner;
    return stored_world_has_expired((stored_world *)entry)
               ? disk_discard(self->disk, SHELF_WORLDS, entry->name, failure)
               : disk_remove(self->disk, SHELF_WORLDS, entry->name, failure);
}

/* Gives up the caller's reference. */
static bool publish(registry *place, registry_entry *entry, error_info *failure)
{
    bool replaced = false;
    bool published = registry_put(place, entry, &replaced, failure) != CHANGE_REFUSED;
    entry_release(entry);
    return published;
}

static bool restore_map(void *owner, const char *name, const char *contents, size_t length,
                        error_info *failure)
{
    engine_instance *engine = ((storage *)owner)->engine;
    stored_map *map = map_record_read(source_of(contents, length), name, &engine->limits, failure);
    return map && publish(&engine->maps, &map->entry, failure);
}

static bool restore_world(void *owner, const char *name, const char *contents, size_t length,
                          error_info *failure)
{
    storage *self = owner;
    stored_world *world =
        world_record_read(self->engine, &self->bases, source_of(contents, length), name, failure);
    return world && publish(&self->engine->worlds, &world->entry, failure);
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
static void allow_spare_memory(const engine_instance *engine, bool allowed)
{
    memory_set_limit(engine->limits.memory_bytes * (allowed ? 2 : 1));
}

static bool load_everything(storage *self, error_info *failure)
{
    self->is_loading = true;
    allow_spare_memory(self->engine, true);
    bool listed = disk_list(self->disk, SHELF_MAPS, load_map, self, failure) &&
                  disk_list(self->disk, SHELF_WORLDS, load_world, self, failure);
    bases_finish_loading(&self->bases);
    allow_spare_memory(self->engine, false);
    self->is_loading = false;
    return listed;
}

/* While the worlds' folder is unsynced, a power failure may bring back a world that needs any base.
 */
static void collect_bases(storage *self)
{
    registry *worlds = &self->engine->worlds;
    error_info ignored; /* the checkpoint tries again, and reports it */
    pthread_mutex_lock(&worlds->changing);
    if (!self->has_unread_worlds && disk_settle(self->disk, SHELF_WORLDS, &ignored)) {
        bases_collect(&self->bases, worlds);
    }
    pthread_mutex_unlock(&worlds->changing);
}

static bool checkpoint(storage *self, error_info *failure)
{
    collect_bases(self);
    bool saved = checkpoint_worlds(self->disk, &self->engine->worlds, failure);
    for (disk_shelf shelf = 0; shelf < SHELF_COUNT; shelf++) {
        saved = disk_settle(self->disk, shelf, failure) && saved;
    }
    return saved;
}

static void checkpoint_in_background(void *self)
{
    error_info failure;
    if (!checkpoint(self, &failure)) {
        LOG_EVENT(LOG_ERROR, "checkpoint_failed", LOG_TEXT("message", failure.message));
    }
}

bool api_service_open_data(engine_instance *engine, const char *folder, double checkpoint_seconds,
                           error_info *failure)
{
    storage *self = engine->storage = malloc(sizeof *self);
    if (!self) {
        return error_out_of_memory(failure);
    }
    data_disk *disk = disk_open(folder, failure);
    *self = (storage){.engine = engine,
                      .disk = disk,
                      .bases = {.disk = disk, .maps = &engine->maps, .limits = &engine->limits}};
    periodic_init(&self->checkpoints, "checkpoints", checkpoint_seconds, checkpoint_in_background,
                  self);
    if (!disk) {
        return false;
    }
    engine->maps.keeper = (registry_keeper){save_map, forget_map, self};
    engine->worlds.keeper = (registry_keeper){save_world, forget_world, self};
    return load_everything(self, failure) &&
           (periodic_start(&self->checkpoints) || error_out_of_memory(failure));
}

bool api_service_save_worlds(engine_instance *engine, error_info *failure)
{
    if (!engine->storage) {
        return true;
    }
    periodic_stop(&engine->storage->checkpoints);
    bool reaped = reap_all(&engine->worlds, failure);
    allow_spare_memory(engine, true);
    return checkpoint(engine->storage, failure) && reaped;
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
