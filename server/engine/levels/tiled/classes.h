/*
 * The default properties of a project's custom classes, which Tiled keeps outside its maps. Objects
 * inherit them. Walls do not, since a map does not name its project, and so could have other walls
 * when it is moved or uploaded.
 */
#ifndef ENGINE_LEVELS_TILED_CLASSES_H
#define ENGINE_LEVELS_TILED_CLASSES_H

#include "levels/tiled/map.h"

/* Reads the reader's files of types. A faulty one only gets a warning. */
bool tiled_read_classes(tiled_map *map);

/* Returns the node that lists a class's properties, or an absent one. The name may be NULL. */
node tiled_class_defaults(tiled_map *map, const char *name);

/* Warns if the defaults of an item's class would have changed the item's walls. */
void tiled_check_class(tiled_map *map, const verdict *layer, const verdict *item, rule_set taken);

#endif
