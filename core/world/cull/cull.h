/* Network culling: the entities that a viewer might see after it and they have moved a little. */
#ifndef SL_WORLD_CULL_CULL_H
#define SL_WORLD_CULL_CULL_H

#include <sightline/world.h>

#include "world/cull/wall_graph.h"

/* The selected entities in range, less those proved to stay hidden. The list is scratch memory.
 * `graph` may be NULL, which only takes longer. */
sl_indices sl_find_relevant(sl_context *context, const sl_scene *scene, const sl_wall_graph *graph,
                            const sl_entity *viewer, const sl_sense *cull,
                            const sl_selector *selector);

#endif
