/* The writes of a tick to its members, in the order in which they apply. */
#ifndef SL_WORLD_ENTITY_EDITS_H
#define SL_WORLD_ENTITY_EDITS_H

#include "world/state.h"

/* Makes the draft's world, with its roster and entities, from `remove` and `upsert`. */
bool sl_draft_members(sl_draft *draft);

bool sl_draft_place(const sl_draft *draft);

/* Needs the world's overlay. The movements live in the context; NULL fails the call. */
const sl_movement *sl_draft_slide(sl_draft *draft);

#endif
