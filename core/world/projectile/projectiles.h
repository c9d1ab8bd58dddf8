/* A world's projectiles: the check of their settings, and the stage of a tick that flies them. */
#ifndef SL_WORLD_PROJECTILE_PROJECTILES_H
#define SL_WORLD_PROJECTILE_PROJECTILES_H

#include "world/state.h"

/* Checks a member that is a projectile. */
bool sl_check_projectile(sl_context *context, const sl_member *member);

/* Flies every projectile for the tick's time, and removes those that end from the new world. */
bool sl_fly_projectiles(sl_update *update, sl_tick_report *report);

#endif
