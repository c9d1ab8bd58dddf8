/* Finds what a ray or a moving body hits on a straight path. Every query that moves anything uses
 * this. */
#ifndef SL_MOTION_TRACE_H
#define SL_MOTION_TRACE_H

#include "geometry/time_of_impact.h"
#include "motion/body.h"

/* One straight part of a path. */
typedef struct sl_leg {
    sl_vec from, to;
    /* Entities move at their velocity, and are where the scene has them at time 0. */
    double start_time, duration;
    bool may_start_inside; /* if not, the caller has seen to it that the start is clear */
} sl_leg;

typedef struct sl_impact {
    sl_contact contact;
    double fraction;
    bool inside;                  /* the body overlapped the obstacle at the start */
    uint32_t rank;                /* see sl_owner_rank */
    const sl_wall *earliest_wall; /* of all that a ray meets at this very point; may be NULL */
    bool meets_line;              /* the ray meets something without thickness there */
    sl_edge edge;                 /* the one that was met */
    sl_toi toi;                   /* for choosing between simultaneous impacts */
} sl_impact;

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
