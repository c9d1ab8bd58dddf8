/* Whether two things say the same. Games send much again each tick, and that must cost no rebuild.
 */
#ifndef SL_WORLD_SAME_H
#define SL_WORLD_SAME_H

#include <sightline/world.h>

bool sl_wall_equal(const sl_wall *first, const sl_wall *second);

/* Compares all but the id and the pose: position, velocity, angle and facing. */
bool sl_same_traits(const sl_member *first, const sl_member *second);

#endif
