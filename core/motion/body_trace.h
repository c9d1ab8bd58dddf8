/* The part of a trace that is for a body with a shape. */
#ifndef SL_MOTION_BODY_TRACE_H
#define SL_MOTION_BODY_TRACE_H

#include "motion/tracer.h"

/* Records what the body overlaps at the start of the leg. */
void sl_record_overlaps(sl_tracer *trace);

/* What a body is stuck in stops it at once, if the leg would take it deeper. */
void sl_record_deepening(sl_tracer *trace);

void sl_sweep_walls(sl_tracer *trace);

/* The path is the leg in the entity's frame. The outline's edges are overwritten. */
void sl_sweep_entity(sl_tracer *trace, const sl_ray *path, sl_edges outline, uint32_t owner);

#endif
