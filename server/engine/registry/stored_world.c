/* Replaces a named world's state after each tick, and keeps track of its memory and ttl. */
#include "registry/stored_world.h"

#include <math.h>
#include <stdlib.h>

static void count_history(stored_world *world, size_t bytes)
{
    size_t before = atomic_exchange(&world->history_bytes, bytes);
    if (bytes != before) {
        atomic_fetch_add(&world->home->budget->reclaimable, bytes - before); /* wraps to subtract */
    }
}

static void count_spare(stored_world *world, size_t bytes)
{
    if (bytes != world->spare_bytes) {
        atomic_fetch_add(&world->home->budget->cached, bytes - world->spare_bytes); /* wraps too */
        world->spare_bytes = bytes;
    }
}

static size_t own_bytes(sl_id epoch)
{
    return sizeof(stored_world) + (epoch.kind == SL_ID_TEXT ? epoch.length : 0);
}

static void replace_receipt(stored_world *world, tick_receipt *receipt, size_t bytes)
{
    if (world->receipt) {
        free(world->receipt);
        memory_release(world->home->budget, world->receipt_bytes);
    }
    world->receipt = receipt;
    world->receipt_bytes = bytes;
}

static void destroy(registry_entry *entry)
{
    stored_world *world = (stored_world *)entry;
    replace_receipt(world, NULL, 0);
    count_history(world, 0);
    count_spare(world, 0);
    sl_world_release(world->state);
    entry_release(world->map ? &world->map->entry : NULL);
    memory_release(world->home->budget, own_bytes(world->epoch));
    free(world);
}

stored_world *stored_world_create(const registry *worlds, const char *name, sl_world *state,
                                  stored_map *map, sl_id epoch, double ttl, error_info *failure)
{
    stored_world *world = memory_allocate(worlds->budget, own_bytes(epoch));
    if (!world) {
        error_out_of_memory(failure);
        return NULL;
    }
    *world = (stored_world){.home = worlds,
                            .map = map,
                            .epoch = epoch,
                            .ttl = ttl,
                            .saved_tick = sl_world_summarize(state).tick,
                            .ticking = PTHREAD_MUTEX_INITIALIZER,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .state = sl_world_retain(state),
                            .last_used = worlds->host->now()};
    entry_init(&world->entry, name, destroy);
    if (epoch.kind == SL_ID_TEXT) {
        world->epoch.text = memcpy(world->epoch_text, epoch.text, epoch.length);
    }
    if (map) {
        entry_retain(&map->entry);
    }
    return world;
}

static bool is_alive(stored_world *world, bool is_used)
{
    if (world->ttl == INFINITY) {
        return true;
    }
    pthread_mutex_lock(&world->lock);
    double now = world->home->host->now();
    bool alive = now - world->last_used <= world->ttl;
    if (alive && is_used) {
        world->last_used = now;
    }
    pthread_mutex_unlock(&world->lock);
    return alive;
}

stored_world *stored_world_find(registry *worlds, const char *name, error_info *failure)
{
    stored_world *world = (stored_world *)registry_find(worlds, name, failure);
    if (world && !is_alive(world, true)) {
        entry_release(&world->entry);
        registry_refuse_absent(worlds, name, failure);
        return NULL;
    }
    return world;
}

bool stored_world_has_expired(stored_world *world)
{
    return !is_alive(world, false);
}

sl_world *stored_world_state(stored_world *world)
{
    pthread_mutex_lock(&world->lock);
    sl_world *state = sl_world_retain(world->state);
    pthread_mutex_unlock(&world->lock);
    return state;
}

static void replace_state(stored_world *world, sl_world *state)
{
    pthread_mutex_lock(&world->lock);
    sl_world *old = world->state;
    world->state = sl_world_retain(state);
    pthread_mutex_unlock(&world->lock);
    sl_world_release(old);
    count_history(world, sl_world_summarize(state).history_bytes);
}

void stored_world_advance(stored_world *world, sl_world *state, tick_receipt *receipt,
                          size_t receipt_bytes)
{
    replace_state(world, state);
    replace_receipt(world, receipt, receipt_bytes);
}

void stored_world_count_spare(stored_world *world)
{
    pthread_mutex_lock(&world->lock);
    count_spare(world, sl_world_spare_bytes(world->state));
    pthread_mutex_unlock(&world->lock);
}

bool stored_world_trim_history(stored_world *world, size_t bytes, bool may_wait)
{
    if ((may_wait ? pthread_mutex_lock : pthread_mutex_trylock)(&world->ticking) != 0) {
        return false;
    }
    /* This context stays outside the budget, which may be full. */
    sl_context *context = sl_context_create();
    sl_world *trimmed = NULL;
    bool is_trimmed =
        context && sl_world_trim_history(context, world->state, bytes, &trimmed) == SL_OK;
    if (is_trimmed) {
        replace_state(world, trimmed);
    }
    pthread_mutex_unlock(&world->ticking);
    sl_world_release(trimmed);
    sl_context_destroy(context);
    return is_trimmed;
}
