/* Restores maps and worlds at start-up, saves their changes, and schedules checkpoints. */
#include "storage/storage.h"

#include <stdlib.h>

#include "platform/log.h"
#include "platform/periodic.h"
#include "platform/yield_timer.h"
#include "registry/instance.h"
#include "storage/checkpoint.h"
#include "storage/map_record.h"
#include "storage/world_record.h"

struct storage {
    engine_instance *engine;
    data_disk *disk;
    map_snapshots snapshots;
    periodic checkpoints;
    bool has_unread_worlds; /* which may need any base, so none is removed */
};

static change_outcome save_map(storage *self, registry_entry *entry, error_info *failure)
{
    buffer text = {.budget = &self->engine->budget};
    change_outcome outcome = CHANGE_REFUSED;
    if (map_record_write(&text, (stored_map *)entry, failure)) {
        outcome = disk_write(self->disk, SHELF_MAPS, entry->name, text.data, text.length, failure);
    }
    buffer_free(&text);
    return outcome;
}

static change_outcome save_world(storage *self, registry_entry *entry, error_info *failure)
{
    stored_world *world = (stored_world *)entry;
    buffer text = {.budget = &self->engine->budget};
    change_outcome outcome = CHANGE_REFUSED;
    if ((!world->map || map_snapshots_keep(&self->snapshots, world->map, failure)) &&
        world_record_write(&text, world, &world->saved_tick, failure)) {
        outcome =
            disk_write(self->disk, SHELF_WORLDS, entry->name, text.data, text.length, failure);
    }
    buffer_free(&text);
    return outcome;
}

/* An expired world is already served as absent, so its file must not be put back. */
static change_outcome forget_world(storage *self, registry_entry *entry, error_info *failure)
{
    return stored_world_has_expired((stored_world *)entry)
               ? disk_discard(self->disk, SHELF_WORLDS, entry->name, failure)
               : disk_remove(self->disk, SHELF_WORLDS, entry->name, failure);
}

static change_outcome save_change(storage *self, const registry_change *change, error_info *failure)
{
    registry_entry *entry = change->entry;
    if (change->kind == ENTRY_WORLD) {
        return change->is_removal ? forget_world(self, entry, failure)
                                  : save_world(self, entry, failure);
    }
    return change->is_removal ? disk_remove(self->disk, SHELF_MAPS, entry->name, failure)
                              : save_map(self, entry, failure);
}

static change_outcome store(void *owner, const registry_change *change, error_info *failure)
{
    yield_timer_block_signal();
    change_outcome outcome = save_change(owner, change, failure);
    yield_timer_unblock_signal();
    return outcome;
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
    stored_map *map = map_record_read(engine, source_of(contents, length), name, failure);
    return map && publish(&engine->maps, &map->entry, failure);
}

static bool restore_world(void *owner, const char *name, const char *contents, size_t length,
                          error_info *failure)
{
    storage *self = owner;
    stored_world *world = world_record_read(self->engine, &self->snapshots,
                                            source_of(contents, length), name, failure);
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

/*
 * Whatever fitted in memory must load again in any order, and must be saved. So while no request
 * runs, storage may also use the room that is otherwise left for connections and the allocator.
 */
static size_t idle_memory_limit(const engine_instance *engine)
{
    return 2 * engine->limits.memory_bytes;
}

static bool load_everything(storage *self, error_info *failure)
{
    atomic_store(&self->engine->budget.limit, idle_memory_limit(self->engine));
    bool listed = disk_list(self->disk, SHELF_MAPS, load_map, self, failure) &&
                  disk_list(self->disk, SHELF_WORLDS, load_world, self, failure);
    map_snapshots_finish_loading(&self->snapshots);
    atomic_store(&self->engine->budget.limit, self->engine->limits.memory_bytes);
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
        map_snapshots_collect(&self->snapshots, worlds);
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

storage *storage_open(engine_instance *engine, const char *folder, double checkpoint_seconds,
                      error_info *failure)
{
    storage *self = malloc(sizeof *self);
    if (!self) {
        error_out_of_memory(failure);
        return NULL;
    }
    data_disk *disk = disk_open(folder, idle_memory_limit(engine), failure);
    *self =
        (storage){.engine = engine, .disk = disk, .snapshots = {.disk = disk, .engine = engine}};
    periodic_init(&self->checkpoints, "checkpoints", checkpoint_seconds, checkpoint_in_background,
                  self);
    if (!disk || !load_everything(self, failure) ||
        !(periodic_start(&self->checkpoints) || error_out_of_memory(failure))) {
        storage_close(self);
        return NULL;
    }
    engine->host.store = store;
    engine->host.storage = self;
    return self;
}

bool storage_finish(storage *self, error_info *failure)
{
    periodic_stop(&self->checkpoints);
    bool expired = engine_expire_worlds(self->engine, failure);
    atomic_store(&self->engine->budget.limit, idle_memory_limit(self->engine));
    return checkpoint(self, failure) && expired;
}

void storage_close(storage *self)
{
    if (self) {
        periodic_stop(&self->checkpoints);
        self->engine->host.store = NULL;
        map_snapshots_free(&self->snapshots);
        disk_close(self->disk);
        free(self);
    }
}
