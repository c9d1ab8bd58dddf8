/*
 * Frees memory by trimming worlds' history, when dropping the caches was not enough. The worlds
 * with most history lose their oldest frames first. Any thread may call these.
 */
#ifndef ENGINE_REGISTRY_HISTORY_BUDGET_H
#define ENGINE_REGISTRY_HISTORY_BUDGET_H

#include "registry/registry.h"

/*
 * Trims history if it has left too little of the budget free. It never waits for a tick. History
 * stays out of the last `kept_free` bytes, because a query holds on to its world's history until it
 * ends, and trimming frees none of that.
 */
void history_leave_headroom(registry *worlds, size_t kept_free);

/* Frees some history of the worlds that are not in the middle of a tick, and returns whether there
 * was any. This is the memory budget's reclaimer. */
bool history_give_way_at_once(void *worlds);

enum { HISTORY_GIVE_WAY_ROUNDS = 3 };

/*
 * Frees history for a request that has failed, and waits for ticks to end, so hold no lock. Rounds
 * count from 0. Each frees more than the one before, and the last frees all.
 */
void history_give_way(registry *worlds, unsigned round);

#endif
