/* Finds the worlds whose ttl has run out, and removes them from the registry. */
#include "registry/expiry.h"

#include "registry/stored_world.h"

enum { MAX_AT_ONCE = 256 };

typedef struct harvest {
    registry_entry *expired[MAX_AT_ONCE];
    size_t count;
} harvest;

static void note_if_expired(registry_entry *entry, void *subject)
{
    harvest *found = subject;
    if (found->count < MAX_AT_ONCE && stored_world_has_expired((stored_world *)entry)) {
        entry_retain(entry);
        found->expired[found->count++] = entry;
    }
}

/* It is no failure if another thread has removed or replaced the world meanwhile. */
static bool reap(registry *worlds, const registry_entry *entry, error_info *failure)
{
    error_info cause;
    if (registry_remove_entry(worlds, entry, &cause) != CHANGE_REFUSED ||
        cause.code == ERROR_NOT_FOUND) {
        return true;
    }
    return error_set(failure, cause.code,
                     "the world \"%s\" has expired, but its file is still there: %s", entry->name,
                     cause.message);
}

bool reap_all(registry *worlds, error_info *failure)
{
    bool reaped = true;
    harvest found;
    do {
        found.count = 0;
        registry_visit(worlds, note_if_expired, &found);
        for (size_t i = 0; i < found.count; i++) {
            reaped = reap(worlds, found.expired[i], failure) && reaped;
            entry_release(found.expired[i]);
        }
    } while (reaped && found.count == MAX_AT_ONCE);
    return reaped;
}

bool reap_named(registry *worlds, const char *name, error_info *failure)
{
    error_info absent;
    registry_entry *entry = registry_find(worlds, name, &absent);
    bool reaped =
        !entry || !stored_world_has_expired((stored_world *)entry) || reap(worlds, entry, failure);
    entry_release(entry);
    return reaped;
}
