/* Chooses which worlds' history to trim when memory is short, and by how much. */
#include "registry/history_budget.h"

#include "registry/stored_world.h"

enum {
    /* History may hold this many times the memory that is free, so that requests rarely fail for
     * lack of memory and have to be repeated. */
    MAX_HISTORY_PER_FREE_BYTE = 3,
    WORLDS_AT_ONCE = 256,
};

/* The worlds whose history is longer than `kept_bytes`. */
typedef struct selection {
    size_t kept_bytes;
    stored_world *worlds[WORLDS_AT_ONCE];
    size_t count;
} selection;

static void note_largest(registry_entry *entry, void *subject)
{
    size_t *largest = subject;
    size_t bytes = atomic_load(&((stored_world *)entry)->history_bytes);
    *largest = bytes > *largest ? bytes : *largest;
}

static void select_if_longer(registry_entry *entry, void *subject)
{
    selection *chosen = subject;
    stored_world *world = (stored_world *)entry;
    if (chosen->count < WORLDS_AT_ONCE && atomic_load(&world->history_bytes) > chosen->kept_bytes) {
        entry_retain(entry);
        chosen->worlds[chosen->count++] = world;
    }
}

static void visit_worlds(registry *worlds, bool may_wait,
                         void (*visit)(registry_entry *entry, void *subject), void *subject)
{
    if (may_wait) {
        registry_visit(worlds, visit, subject);
    } else {
        registry_try_visit(worlds, visit, subject);
    }
}

static bool trim_to(registry *worlds, size_t kept_bytes, bool may_wait)
{
    selection chosen = {.kept_bytes = kept_bytes};
    visit_worlds(worlds, may_wait, select_if_longer, &chosen);
    bool has_freed = false;
    for (size_t i = 0; i < chosen.count; i++) {
        has_freed |= stored_world_trim_history(chosen.worlds[i], kept_bytes, may_wait);
        entry_release(&chosen.worlds[i]->entry);
    }
    return has_freed;
}

static size_t largest_history(registry *worlds, bool may_wait)
{
    size_t largest = 0;
    visit_worlds(worlds, may_wait, note_largest, &largest);
    return largest;
}

void history_leave_headroom(registry *worlds, size_t kept_free)
{
    /* Caches are dropped before history is trimmed, so their memory counts as free. */
    size_t cached = atomic_load(&worlds->budget->cached);
    size_t used = atomic_load(&worlds->budget->in_use) + kept_free;
    used -= cached < used ? cached : used;
    size_t limit = atomic_load(&worlds->budget->limit);
    size_t free_bytes = used < limit ? limit - used : 0;
    if (atomic_load(&worlds->budget->reclaimable) / MAX_HISTORY_PER_FREE_BYTE > free_bytes) {
        trim_to(worlds, largest_history(worlds, false) / 8 * 7, false);
    }
}

bool history_give_way_at_once(void *worlds)
{
    /* If the largest histories are in use, lower levels reach the smaller ones. */
    for (size_t level = largest_history(worlds, false); level > 0; level /= 2) {
        if (trim_to(worlds, level / 2, false)) {
            return true;
        }
    }
    return false;
}

void history_give_way(registry *worlds, unsigned round)
{
    bool is_last = round + 1 == HISTORY_GIVE_WAY_ROUNDS;
    trim_to(worlds, is_last ? 0 : largest_history(worlds, true) >> (round + 1), true);
}
