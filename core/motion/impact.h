/* A straight part of a path, what a body meets on it, and the order of such impacts. */
#ifndef SL_MOTION_IMPACT_H
#define SL_MOTION_IMPACT_H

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

/* A body that moves by fewer tolerances than this has only been nudged. */
enum { SL_MIN_PROGRESS = 64 };

/*
 * Whether a round body should stay where it is. In a jammed crowd no nudge succeeds, so moves that
 * get nowhere would let it creep into its neighbours, a rounding at a time.
 */
static inline bool sl_is_jammed(const sl_obstacles *obstacles, const sl_leg *leg,
                                const sl_impact *impact, const sl_body *body)
{
    if (!sl_has_entities(obstacles) || leg->duration > 0 || body->shape.outline ||
        (impact && impact->contact.wall)) {
        return false;
    }
    double moved = sl_magnitude(sl_sub(leg->to, leg->from)) * (impact ? impact->fraction : 1);
    return moved <= SL_MIN_PROGRESS * sl_tolerance(sl_magnitude(leg->from) + sl_body_extent(body));
}

/* Turns the distance and tolerance into fractions of the sweep. */
static inline sl_toi sl_toi_as_fraction(sl_toi toi, const sl_sweep *sweep)
{
    toi.distance = sl_min(toi.distance / sweep->length, 1);
    toi.tolerance /= sweep->length;
    return toi;
}

/* `toi` is in fractions of the leg. There is no edge if the body started inside the obstacle. */
static inline void sl_make_impact(const sl_obstacles *obstacles, const sl_leg *leg,
                                  const sl_edge *edge, uint32_t owner, sl_toi toi,
                                  sl_impact *impact)
{
    const sl_contact met = sl_contact_with(obstacles, owner);
    impact->contact = (sl_contact){met.wall, met.entity, toi.point, toi.normal};
    impact->fraction = toi.distance;
    impact->inside = !edge;
    impact->rank = sl_owner_rank(obstacles, owner);
    impact->earliest_wall = NULL;
    impact->meets_line = edge && sl_edge_is_line(edge);
    impact->edge = edge ? *edge : (sl_edge){.owner = owner};
    impact->toi = toi;
    if (impact->contact.entity) {
        double time = leg->start_time + leg->duration * impact->fraction;
        impact->contact.point = sl_advance(toi.point, impact->contact.entity->velocity, time);
    }
}

/* Negative if the first is sooner. A wall wins a near tie, so that nothing is hit through it. */
static inline int sl_compare_impacts(const sl_impact *first, const sl_impact *second)
{
    int order = sl_compare_toi(&first->toi, &second->toi);
    bool simultaneous = fabs(first->fraction - second->fraction) <=
                        sl_max(first->toi.tolerance, second->toi.tolerance);
    if (order == 0 || (simultaneous && !first->contact.wall != !second->contact.wall)) {
        return SL_COMPARE(first->rank, second->rank);
    }
    return order;
}

#endif
