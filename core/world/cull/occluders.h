/* The walls in a corridor as thin segments, and the points at which those are joined. */
#ifndef SL_WORLD_CULL_OCCLUDERS_H
#define SL_WORLD_CULL_OCCLUDERS_H

#include "scene/walls.h"
#include "world/cull/path_bounds.h"

typedef struct sl_bar {
    sl_edge edge;   /* without a radius; a round wall gives several that lie within it */
    sl_vec a, b;    /* in the corridor's frame */
    double slack;   /* above the rounding of those */
    unsigned legs;  /* those that can come near it in any bundle */
    unsigned stops; /* the legs that cannot cross it; if one-way, sight only from its front */
} sl_bar;

typedef struct sl_joint {
    uint32_t bars[2];
    sl_vec point;
    double error; /* 0 unless the point is a rounded crossing */
} sl_joint;

typedef struct sl_bars {
    SL_LIST(sl_bar) bars;
    SL_LIST(sl_joint) joints;
    sl_edges round_walls; /* those that block sight, whole */
} sl_bars;

/* The motion walls that do not hold back the two parties, because each is inside them already. */
typedef struct sl_exemptions {
    bool viewer_is_free; /* of all: its eye lies outside its body */
    sl_indices around_viewer, around_target;
} sl_exemptions;

/* Those of the walls that the bundle's paths may meet, in scratch memory. */
sl_bars sl_bars_in(sl_context *context, const sl_corridor *corridor, const sl_bundle *bundle,
                   sl_edges walls, const sl_exemptions *exempt);

#endif
