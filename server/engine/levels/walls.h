/* Builds the list of walls that a read produces. */
#ifndef ENGINE_LEVELS_WALLS_H
#define ENGINE_LEVELS_WALLS_H

#include "levels/reader.h"
#include "levels/wall_options.h"

/* Fails the read if this many more edges would exceed the limit for a map. */
bool walls_have_room(level_reader *reader, size_t edges);

/* Adds a wall, unless the wall has collapsed to a point. */
bool walls_add(level_reader *reader, sl_wall wall);

/* Adds the walls of a shape. A one-way shape, which must not be round, gives its top edges. */
bool walls_add_shape(level_reader *reader, const sl_shape *shape, wall_options options);

/* Gives the walls from `first` on this id, or "name/0", "name/1" and so on if there are several. */
bool walls_name(level_reader *reader, size_t first, const char *name);

/* Removes every id that more than one wall has, with a warning. */
bool walls_drop_shared_ids(level_reader *reader);

#endif
