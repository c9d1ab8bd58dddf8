/* Sweeps against one-way walls, where a body may rightly be half way through. */
#ifndef SL_MOTION_ONE_WAY_H
#define SL_MOTION_ONE_WAY_H

#include "geometry/time_of_impact.h"

/*
 * The usual rule, for an edge that the body's centre is in front of and not moving away from. A
 * body that is already partly through it is stopped at once, unless it moves along the edge.
 */
bool sl_one_way_impact(sl_context *context, const sl_sweep *sweep, const sl_edge *edge,
                       sl_toi *toi);

/*
 * A character's rule: the edge is a platform, which stops only a body that is wholly in front of
 * it, not counting the `skin`. Its ends stop nothing, except where another one-way edge in `near`
 * joins it at a crest.
 */
bool sl_platform_impact(sl_context *context, const sl_sweep *sweep, double skin,
                        const sl_edge *edge, sl_edges near, sl_toi *toi);

/* How far the body's nearest point is in front of the line through `point`; negative if behind. */
double sl_height_above(sl_edges body, sl_vec point, sl_vec normal);

#endif
