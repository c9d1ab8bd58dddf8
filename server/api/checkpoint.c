#include "api/checkpoint.h"

#include <stdlib.h>

#include "api/world_record.h"

typedef struct world_list {
    stored_world **worlds;
    size_t count;
} world_list;

static void note_if_ticked(registry_entry *entry, void *subject)
{
    world_list *list = subject;
    stored_world *world = (stored_world *)entry;
    sl_world *state = stored_world_state(world);
    if (sl_world_summarize(state).tick != world->saved_tick) {
        entry_retain(entry);
        list->worlds[list->count++] = world;
    }
    sl_world_release(state);
}

/* A world that was replaced or deleted while its draft was written must not come back. */
static bool publish_if_current(data_disk *disk, registry *worlds, stored_world *world,
                               problem *failure)
{
    problem absent;
    pthread_mutex_lock(&worlds->changing);
    registry_entry *current = registry_find(worlds, world->entry.name, &absent);
    bool done = current != &world->entry ||
                disk_publish_draft(disk, SHELF_WORLDS, world->entry.name, failure);
    pthread_mutex_unlock(&worlds->changing);
    entry_release(current);
    return done;
}

static bool save(data_disk *disk, registry *worlds, stored_world *world, problem *failure)
{
    buffer text = {0};
    uint64_t tick = 0;
    bool saved = world_record_write(&text, world, &tick, failure) &&
                 disk_write_draft(disk, SHELF_WORLDS, text.data, text.length, failure) &&
                 publish_if_current(disk, worlds, world, failure);
    buffer_free(&text);
    if (saved) {
        world->saved_tick = tick;
    }
    return saved;
}

static bool list_ticked(registry *worlds, world_list *list)
{
    pthread_mutex_lock(&worlds->changing);
    list->worlds = calloc(registry_count(worlds) + 1, sizeof(stored_world *));
    if (list->worlds) {
        registry_visit(worlds, note_if_ticked, list);
    }
    pthread_mutex_unlock(&worlds->changing);
    return list->worlds != NULL;
}

bool checkpoint_worlds(data_disk *disk, registry *worlds, problem *failure)
{
    world_list ticked = {0};
    if (!list_ticked(worlds, &ticked)) {
        return problem_out_of_memory(failure);
    }
    size_t unsaved = 0;
    problem cause;
    for (size_t i = 0; i < ticked.count; i++) {
        unsaved += !save(disk, worlds, ticked.worlds[i], &cause);
        entry_release(&ticked.worlds[i]->entry);
    }
    free((void *)ticked.worlds);
    if (ticked.count > 0 && !disk_finish_drafts(disk, SHELF_WORLDS, failure)) {
        return false;
    }
    return unsaved == 0 || problem_set(failure, cause.code, "%zu of %zu worlds were not saved: %s",
                                       unsaved, ticked.count, cause.message);
}
