/* Classes and custom properties, in each of the forms that Tiled has used. */
#ifndef SERVER_LEVELS_TILED_PROPERTIES_H
#define SERVER_LEVELS_TILED_PROPERTIES_H

#include "levels/node.h"
#include "levels/rules.h"

void tiled_judge_properties(solid_rules *rules, node owner, verdict *judged);

/* Properties as the members of an object, which is how JSON had them before Tiled 1.2. */
void tiled_judge_members(solid_rules *rules, node properties, verdict *judged);

/* The class and properties of a tile or an object. */
void tiled_judge_thing(solid_rules *rules, node thing, verdict *judged);

#endif
