/*
 * Removes entities from the new world late in a tick, as when projectiles end. The departed keep a
 * place after the world's last entity, in `entities` and in the update's arrays, because sensors,
 * history and the report still need to know what they did in this tick.
 */
#ifndef SL_WORLD_DEPARTURES_H
#define SL_WORLD_DEPARTURES_H

#include "world/state.h"

/*
 * The indices are sorted. The report's contacts are pointed at the entities' new places. A world
 * whose index is deferred only notes the indices.
 */
bool sl_remove_departed(sl_update *update, sl_indices departed, const sl_tick_report *report);

#endif
