/* Finds what a ray or a moving body hits on a straight path. Every query that moves anything uses
 * this. */
#ifndef SL_MOTION_TRACE_H
#define SL_MOTION_TRACE_H

#include "motion/impact.h"

typedef SL_LIST(sl_impact) sl_impacts;

/* Returns whether anything is met. */
bool sl_trace(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
              const sl_leg *leg, sl_impact *first);

/* One impact for each edge met, walls first, in scratch memory. */
sl_impacts sl_trace_edges(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                          const sl_leg *leg);

/* One impact for each thing met, soonest first, in scratch memory. */
sl_impacts sl_trace_all(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                        const sl_leg *leg);

#endif
