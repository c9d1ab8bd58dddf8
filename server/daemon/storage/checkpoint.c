/* Writes and syncs a draft of each world that has ticked, and then renames it into place. */
#include "storage/checkpoint.h"

#include <stdlib.h>

#include "storage/world_record.h"

typedef struct draft {
    stored_world *world;
    uint64_t tick;
    bool has_failed;
} draft;

typedef struct checkpoint {
    data_disk *disk;
    registry *worlds;
    draft *drafts;
    size_t count;
    error_info cause; /* of the last failure */
} checkpoint;

static void note_if_ticked(registry_entry *entry, void *subject)
{
    checkpoint *self = subject;
    stored_world *world = (stored_world *)entry;
    sl_world *state = stored_world_state(world);
    if (sl_world_summarize(state).tick != world->saved_tick) {
        entry_retain(entry);
        self->drafts[self->count++] = (draft){.world = world};
    }
    sl_world_release(state);
}

static bool list_ticked(checkpoint *self)
{
    pthread_mutex_lock(&self->worlds->changing);
    self->drafts = calloc(registry_count(self->worlds) + 1, sizeof *self->drafts);
    if (self->drafts) {
        registry_visit(self->worlds, note_if_ticked, self);
    }
    pthread_mutex_unlock(&self->worlds->changing);
    return self->drafts != NULL;
}

static bool write_draft(checkpoint *self, draft *one)
{
    buffer text = {.budget = self->worlds->budget};
    bool written = world_record_write(&text, one->world, &one->tick, &self->cause) &&
                   disk_write_draft(self->disk, SHELF_WORLDS, one->world->entry.name, text.data,
                                    text.length, &self->cause);
    buffer_free(&text);
    return written;
}

static bool sync_draft(checkpoint *self, draft *one)
{
    return disk_sync_draft(self->disk, SHELF_WORLDS, one->world->entry.name, &self->cause);
}

/* A world that was replaced or deleted while its draft was written must not come back. */
static bool publish_if_current(checkpoint *self, draft *one)
{
    const char *name = one->world->entry.name;
    error_info absent;
    pthread_mutex_lock(&self->worlds->changing);
    registry_entry *current = registry_find(self->worlds, name, &absent);
    bool done = current != &one->world->entry ||
                disk_publish_draft(self->disk, SHELF_WORLDS, name, &self->cause);
    pthread_mutex_unlock(&self->worlds->changing);
    entry_release(current);
    return done;
}

/* A world counts as saved only once the folder is synced; otherwise the next checkpoint retries. */
static void finish_drafts(checkpoint *self)
{
    bool is_synced = self->count == 0 || disk_finish_drafts(self->disk, SHELF_WORLDS, &self->cause);
    for (draft *one = self->drafts; one < self->drafts + self->count; one++) {
        one->has_failed = one->has_failed || !is_synced;
        if (!one->has_failed) {
            one->world->saved_tick = one->tick;
        }
    }
}

/* Every world takes each step before any takes the next, so that they share the disk's waits. */
static void take_step(checkpoint *self, bool (*step)(checkpoint *self, draft *one))
{
    for (draft *one = self->drafts; one < self->drafts + self->count; one++) {
        one->has_failed = one->has_failed || !step(self, one);
    }
}

/* Returns how many had failed. */
static size_t free_drafts(checkpoint *self)
{
    size_t failed = 0;
    for (draft *one = self->drafts; one < self->drafts + self->count; one++) {
        failed += one->has_failed;
        disk_drop_draft(self->disk, SHELF_WORLDS, one->world->entry.name);
        entry_release(&one->world->entry);
    }
    free(self->drafts);
    return failed;
}

bool checkpoint_worlds(data_disk *disk, registry *worlds, error_info *failure)
{
    checkpoint self = {.disk = disk, .worlds = worlds};
    if (!list_ticked(&self)) {
        return error_out_of_memory(failure);
    }
    take_step(&self, write_draft);
    take_step(&self, sync_draft);
    take_step(&self, publish_if_current);
    finish_drafts(&self);
    size_t unsaved = free_drafts(&self);
    return unsaved == 0 ||
           error_set(failure, self.cause.code, "%zu of %zu worlds were not saved: %s", unsaved,
                     self.count, self.cause.message);
}
