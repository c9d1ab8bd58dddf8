/*
 * A wall graph: all the walls of a small level in floats, with the joints at which they touch. One
 * serves all the viewers of a world. Testing every nearby wall against a vector of targets is far
 * quicker than searching each corridor, and settles most of them with the same answer.
 */
#ifndef SL_WORLD_CULL_WALL_GRAPH_H
#define SL_WORLD_CULL_WALL_GRAPH_H

#include "base/shared.h"
#include "scene/scene.h"
#include "world/cull/graph_kernels.h"

/* WebAssembly is built for size, and does without. */
#if defined(__wasm__)
enum { SL_USES_WALL_GRAPHS = false };
#else
enum { SL_USES_WALL_GRAPHS = true };
#endif

/* Never changes once built, so any thread may read it. */
typedef struct sl_wall_graph {
    sl_shared shared;
    sl_vec origin;                        /* of the floats */
    double size;                          /* no wall is further from the origin on either axis */
    const sl_edge *edges[SL_GRAPH_EDGES]; /* in the scene's own arrays */
    sl_float_graph floats;
} sl_wall_graph;

/* Release the graph. Returns NULL if the walls are too many or too intricate, or if it would not
 * pay for so few pairs of a viewer and a target. */
const sl_wall_graph *sl_build_wall_graph(sl_context *context, sl_meter meter, const sl_scene *scene,
                                         size_t pair_count);

#endif
