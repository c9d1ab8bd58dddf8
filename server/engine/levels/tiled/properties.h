/* Applies the solid rules to classes and custom properties, in each form that Tiled has used. */
#ifndef ENGINE_LEVELS_TILED_PROPERTIES_H
#define ENGINE_LEVELS_TILED_PROPERTIES_H

#include "levels/node.h"
#include "levels/rules.h"

void tiled_judge_properties(solid_rules *rules, node owner, verdict *judged);

/* Judges properties stored as the members of an object, as in JSON from before Tiled 1.2. */
void tiled_judge_members(solid_rules *rules, node properties, verdict *judged);

/* Judges the class and the properties of a tile or an object. */
void tiled_judge_tile_or_object(solid_rules *rules, node owner, verdict *judged);

#endif
