/* A world's projectiles: their state from tick to tick, and the stage of a tick that flies them. */
#ifndef SL_WORLD_PROJECTILE_PROJECTILES_H
#define SL_WORLD_PROJECTILE_PROJECTILES_H

#include "world/state.h"

/* Checks a member that is a projectile. */
bool sl_check_projectile(sl_context *context, const sl_member *member);

/* Gives a new world's projectiles the states that they were set up with. */
bool sl_set_up_projectiles(sl_context *context, sl_world *world);

/* Flies every projectile for the tick's time, and removes those that end from the new world. */
bool sl_fly_projectiles(sl_update *update, sl_tick_report *report);

#endif
