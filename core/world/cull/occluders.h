/* The walls in a corridor as thin segments and the joints between them, for proof.h. */
#ifndef SL_WORLD_CULL_OCCLUDERS_H
#define SL_WORLD_CULL_OCCLUDERS_H

#include "world/cull/path_bounds.h"

typedef struct sl_occluder {
    sl_edge edge;   /* it has no radius; a round wall gives several chords */
    sl_vec a, b;    /* in the corridor's frame */
    double slack;   /* more than the rounding in a and b */
    unsigned legs;  /* the legs that can come near it in any bundle */
    unsigned stops; /* the legs that cannot cross it; if one-way, sight only from its front */
    unsigned legs_at_a, legs_at_b; /* those of `legs` that can come near each end */
} sl_occluder;

typedef struct sl_joint {
    uint32_t segments[2];
    sl_vec point;
    double error; /* 0 unless the point is a rounded crossing */
} sl_joint;

/* Whether two straight edges touch. If they do, this sets the joint's point and any error. */
bool sl_find_joint(const sl_edge *one, const sl_edge *other, sl_joint *joint);

typedef struct sl_occluders {
    SL_LIST(sl_occluder) segments;
    SL_LIST(sl_joint) joints;
    sl_edges round_walls; /* the round walls that block sight */
} sl_occluders;

/* Makes occluders of the walls that the bundle's paths may meet, in scratch memory. */
sl_occluders sl_find_occluders_in(sl_context *context, const sl_corridor *corridor,
                                  const sl_bundle *bundle, sl_edges walls);

#endif
