/* A trace in progress, which ray_trace.c and body_trace.c tell of the impacts that they find. */
#ifndef SL_MOTION_TRACER_H
#define SL_MOTION_TRACER_H

#include "motion/trace.h"

/* Starting inside something outranks any impact at the start. */
#define SL_INSIDE_PRIORITY 1024.0

typedef struct sl_tracer {
    sl_context *context;
    const sl_obstacles *obstacles;
    const sl_body *body;
    const sl_leg *leg;
    bool is_ray;
    sl_impacts *all; /* or NULL, when only the first matters */
    bool found;
    sl_impact *first;
} sl_tracer;

/* Here the distance and tolerance of `toi` are fractions of the leg. */
static inline void sl_record_impact(sl_tracer *trace, const sl_edge *edge, uint32_t owner,
                                    sl_toi toi)
{
    sl_impact impact;
    sl_make_impact(trace->obstacles, trace->leg, edge, owner, toi, &impact);
    if (trace->all) {
        SL_PUSH(trace->context, trace->all, impact);
    } else if (!trace->found || sl_compare_impacts(&impact, trace->first) < 0) {
        *trace->first = impact;
        trace->found = true;
    }
}

static inline void sl_record_inside(sl_tracer *trace, uint32_t owner, sl_vec point)
{
    sl_vec back = sl_unit(sl_sub(trace->leg->from, trace->leg->to));
    sl_record_impact(trace, NULL, owner,
                     (sl_toi){.priority = SL_INSIDE_PRIORITY, .point = point, .normal = back});
}

#endif
