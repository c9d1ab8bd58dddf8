/* The first wall on a leg of a path. Unlike any wall, it does not depend on the index. */
#ifndef SL_WORLD_CULL_FIRST_WALL_H
#define SL_WORLD_CULL_FIRST_WALL_H

#include "world/cull/corridor.h"

/* Each returns NULL if there is none. */
const sl_edge *sl_wall_in_sight(const sl_viewer *viewer, sl_vec from, sl_vec to);

/* The polygons `around` the mover do not hold it back, so they do not count. */
const sl_edge *sl_wall_on_move(const sl_viewer *viewer, sl_vec from, sl_vec to, sl_indices around);

#endif
