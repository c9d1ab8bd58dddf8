/* Quick tests that settle the usual tick, in which a projectile comes near nothing. */
#ifndef SL_WORLD_PROJECTILE_COAST_H
#define SL_WORLD_PROJECTILE_COAST_H

#include "world/projectile/flight.h"

/* The slow path of sl_clears_walls. */
bool sl_renew_clearway(const sl_salvo *salvo, sl_roster_entry *entry, sl_vec from, sl_vec to);

/* True only if a straight move touches no wall. It may give the projectile a new clearway. */
static inline bool sl_clears_walls(const sl_salvo *salvo, sl_roster_entry *entry, sl_vec from,
                                   sl_vec to)
{
    return sl_clearway_holds(&entry->clearway, from, to) ||
           sl_renew_clearway(salvo, entry, from, to);
}

/*
 * Moves each of these projectiles that comes near nothing to just where its full flight would.
 * Returns the others, by their places in `entries`.
 */
sl_indices sl_coast(sl_salvo *salvo, sl_roster entries);

#endif
