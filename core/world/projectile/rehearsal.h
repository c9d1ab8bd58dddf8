/* Flights that change nothing, which tell where the projectiles will go before they are flown. */
#ifndef SL_WORLD_PROJECTILE_REHEARSAL_H
#define SL_WORLD_PROJECTILE_REHEARSAL_H

#include "world/projectile/flight.h"

/* Lists and indexes the salvo's targets, each with its trajectory. */
bool sl_prepare_targets(sl_salvo *salvo);

#endif
