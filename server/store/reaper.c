#include "store/reaper.h"

#include "store/stored_world.h"

enum { SECONDS_BETWEEN_ROUNDS = 1, MOST_AT_ONCE = 256 };

typedef struct harvest {
    registry_entry *expired[MOST_AT_ONCE];
    size_t count;
} harvest;

static void note_if_expired(registry_entry *entry, void *subject)
{
    harvest *found = subject;
    if (found->count < MOST_AT_ONCE && stored_world_has_expired((stored_world *)entry)) {
        entry_retain(entry);
        found->expired[found->count++] = entry;
    }
}

/* One that cannot be removed now, for a fault of the disk, is tried again in the next round. */
static size_t remove_all(registry *worlds, const harvest *found)
{
    size_t removed = 0;
    for (size_t i = 0; i < found->count; i++) {
        problem ignored;
        removed += registry_remove_entry(worlds, found->expired[i], &ignored);
        entry_release(found->expired[i]);
    }
    return removed;
}

void reap_all(registry *worlds)
{
    for (size_t removed = MOST_AT_ONCE; removed == MOST_AT_ONCE;) {
        harvest found = {0};
        registry_visit(worlds, note_if_expired, &found);
        removed = remove_all(worlds, &found);
    }
}

void reap_named(registry *worlds, const char *name)
{
    problem ignored;
    registry_entry *entry = registry_find(worlds, name, &ignored);
    if (entry && stored_world_has_expired((stored_world *)entry)) {
        registry_remove_entry(worlds, entry, &ignored);
    }
    entry_release(entry);
}

static void reap_in_background(void *worlds)
{
    reap_all(worlds);
}

void reaper_init(periodic *reaper, registry *worlds)
{
    periodic_init(reaper, "reaper", SECONDS_BETWEEN_ROUNDS, reap_in_background, worlds);
}
