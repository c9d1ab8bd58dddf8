/* The reader for a tick's `upsert_walls`. */
#ifndef ENGINE_SCHEMA_WALL_CHANGES_H
#define ENGINE_SCHEMA_WALL_CHANGES_H

#include <sightline/world.h>

#include "schema/decoder.h"

/*
 * Sets the tick's `upsert_walls` from a list, once its `remove_walls` is set. Where a change gives
 * part of a shape, the rest comes from the world's wall.
 */
bool read_wall_changes(decoder *in, const value *list, const sl_world *world, sl_tick *tick);

#endif
