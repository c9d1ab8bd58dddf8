/* Finds what overlaps a sensor, and what crossed it during a tick. Lists are in scratch memory. */
#ifndef SL_WORLD_SENSOR_H
#define SL_WORLD_SENSOR_H

#include "world/state.h"

sl_indices sl_find_overlapping(sl_context *context, const sl_scene *scene, const sl_entity *sensor,
                               const sl_selector *selector);

/*
 * Indexes a disc around each entity's trajectory. Unless `layer_flags` is 0, it may leave out the
 * entities that are in none of those layers.
 */
bool sl_index_paths(const sl_update *update, uint32_t layer_flags, sl_entity_grid *paths);

/*
 * Lists the entities, other than those `overlapping` now, that overlapped the sensor during the
 * tick. Each follows its trajectory with the shape and angle that it ends with. The sensor also
 * turns.
 */
sl_indices sl_find_crossings(sl_context *context, const sl_update *update,
                             const sl_entity_grid *paths, uint32_t sensor,
                             const sl_selector *selector, sl_indices overlapping);

#endif
