/* Applies a tick's writes to entities. The functions are in the order in which they run. */
#ifndef SL_WORLD_ENTITY_EDITS_H
#define SL_WORLD_ENTITY_EDITS_H

#include "world/state.h"

/* Allocates the new world, and fills in its entities and table from `remove` and `upsert`. */
bool sl_apply_entity_edits(sl_update *update);

bool sl_apply_placement(const sl_update *update);

#endif
