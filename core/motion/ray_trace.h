/* The part of a trace that is for a body too small to have a shape. */
#ifndef SL_MOTION_RAY_TRACE_H
#define SL_MOTION_RAY_TRACE_H

#include "motion/tracer.h"

void sl_raycast_walls(sl_tracer *trace);

/* The ray is the leg in the entity's frame. The outline's edges are overwritten. */
void sl_raycast_entity(sl_tracer *trace, const sl_ray *ray, sl_edges outline, uint32_t owner);

#endif
