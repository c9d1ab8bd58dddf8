/* What overlaps a sensor, and what went through it between two ticks. Lists are scratch memory. */
#ifndef SL_WORLD_SENSOR_H
#define SL_WORLD_SENSOR_H

#include "world/state.h"

sl_indices sl_find_overlapping(sl_context *context, const sl_scene *scene, const sl_entity *sensor,
                               const sl_selector *selector);

/* Indexes a disc around each member's path. After a spawn or a jump, only slides make a path. */
bool sl_index_paths(const sl_update *update, sl_entity_grid *paths);

/*
 * The members, other than those `overlapping` now, that overlapped the sensor on the way. Each goes
 * in a straight line at an even pace, with the shape and angle that it ends with.
 */
sl_indices sl_find_crossings(sl_context *context, const sl_update *update,
                             const sl_entity_grid *paths, uint32_t sensor,
                             const sl_selector *selector, sl_indices overlapping);

#endif
