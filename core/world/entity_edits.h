/* A tick's writes to entities, in the order in which they apply. */
#ifndef SL_WORLD_ENTITY_EDITS_H
#define SL_WORLD_ENTITY_EDITS_H

#include "world/state.h"

/* Allocates the new world, and fills in its entities and table from `remove` and `upsert`. */
bool sl_apply_entity_edits(sl_update *update);

bool sl_apply_placement(const sl_update *update);

#endif
