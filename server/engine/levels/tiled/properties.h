/* Reads classes and custom properties, in each form that Tiled has used. */
#ifndef ENGINE_LEVELS_TILED_PROPERTIES_H
#define ENGINE_LEVELS_TILED_PROPERTIES_H

#include "levels/tiled/map.h"

void tiled_judge_properties(solid_rules *rules, node owner, verdict *judged);

/* Judges properties stored as the members of an object, as in JSON from before Tiled 1.2. */
void tiled_judge_members(solid_rules *rules, node properties, verdict *judged);

/* Judges the class and the properties of a tile or an object. */
void tiled_judge_tile_or_object(solid_rules *rules, node owner, verdict *judged);

/* These add to the map's list of gathered properties. A later one overrides an earlier one. */
void tiled_gather_properties(tiled_map *map, node owner);
void tiled_gather_members(tiled_map *map, node properties);

/* Writes the gathered properties as those of the next object, and empties the list. */
void tiled_put_gathered(tiled_map *map);

/* Returns an object's id in the imported map. The id may borrow `room`. */
sl_id tiled_object_id(const tiled_map *map, uint32_t number, char room[TILED_ID_SIZE]);

#endif
