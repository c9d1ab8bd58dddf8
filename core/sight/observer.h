/*
 * An observer: an entity's range and field of view, prepared for testing many targets. Its position
 * is called the eye. This is also the exact test of sight for a point.
 */
#ifndef SL_SIGHT_OBSERVER_H
#define SL_SIGHT_OBSERVER_H

#include <sightline/sight.h>

#include "geometry/sector.h"
#include "geometry/tolerance.h"
#include "scene/walls.h"
#include "sight/angular_envelope.h"

/* Borrows scratch memory. */
typedef struct sl_observer {
    const sl_scene *scene;
    sl_vec position;
    sl_vec facing;    /* unit, but with `quadrant` the signs of its axes */
    sl_vec cone_edge; /* the direction of half the fov, with its slack; zero without a cone */
    double fov, range, near;
    bool all_round, quadrant;
    sl_point_location location; /* of the eye, among the polygons that block sight */
} sl_observer;

sl_observer sl_make_observer(sl_context *context, const sl_scene *scene, const sl_entity *entity);

/* The slow path of sl_within. A distance counts if it is in the limit exactly, or as reported. */
bool sl_within_exactly(sl_vec from, sl_vec to, double limit);

static inline bool sl_within(sl_vec from, sl_vec to, double limit)
{
    sl_vec offset = sl_sub(to, from);
    double excess = sl_dot(offset, offset) - limit * limit;
    bool is_sure = fabs(excess) >= limit * limit * SL_FORMULA_ERROR + SL_SMALLEST_TRUSTED;
    return is_sure ? excess < 0 : sl_within_exactly(from, to, limit);
}

static inline bool sl_in_fov(const sl_observer *observer, sl_vec point)
{
    sl_vec offset = sl_sub(point, observer->position);
    bool in_cone = observer->all_round;
    if (observer->quadrant) {
        in_cone = offset.x * observer->facing.x > 0 && offset.y * observer->facing.y > 0;
    } else if (!in_cone) {
        sl_vec ahead = {sl_dot(observer->facing, offset), fabs(sl_cross(observer->facing, offset))};
        in_cone = sl_cross(ahead, observer->cone_edge) >= 0;
    }
    return in_cone || sl_is_zero(offset) ||
           (observer->near > 0 && sl_within(observer->position, point, observer->near));
}

/* Bounds that hold every point in the observer's range and fov. */
sl_bounds sl_cone_bounds(const sl_observer *observer);

/* A sector that holds those points, up to a few roundings in the direction of each side. */
sl_sector sl_observer_sector(const sl_observer *observer);

static inline bool sl_has_simple_cone(const sl_observer *observer)
{
    return !observer->all_round && !observer->quadrant && observer->near == 0;
}

/* Whether every point of the observer's sector is also in its range and fov. */
static inline bool sl_fills_its_sector(const sl_observer *observer)
{
    return observer->all_round || sl_has_simple_cone(observer);
}

/* A disc's position relative to the nearer side of the cone. */
typedef struct sl_cone_gap {
    double beyond; /* how far outside its centre is; negative inside */
    double spare;  /* its radius, with room for the rounding */
} sl_cone_gap;

static inline sl_cone_gap sl_gap_to_cone(const sl_observer *observer, sl_vec center, double radius)
{
    sl_vec offset = sl_sub(center, observer->position);
    sl_vec ahead = {sl_dot(observer->facing, offset), fabs(sl_cross(observer->facing, offset))};
    return (sl_cone_gap){sl_cross(observer->cone_edge, ahead),
                         radius + (fabs(ahead.x) + ahead.y) * SL_DIRECTION_ERROR};
}

/* True only if the disc lies wholly outside the fov, with room to spare. */
static inline bool sl_is_clear_of_cone(const sl_observer *observer, sl_vec center, double radius)
{
    sl_cone_gap gap = sl_gap_to_cone(observer, center, radius);
    bool is_beyond = gap.beyond > gap.spare;
    return observer->near > 0
               ? is_beyond && !sl_within(observer->position, center, observer->near + gap.spare)
               : is_beyond;
}

/* True only if the disc lies wholly inside the fov, with room to spare. Not for a quadrant. */
static inline bool sl_is_well_in_cone(const sl_observer *observer, sl_vec center, double radius)
{
    sl_cone_gap gap = sl_gap_to_cone(observer, center, radius);
    return observer->all_round || gap.beyond < -gap.spare;
}

/* Exact. */
sl_verdict sl_point_verdict(sl_context *context, const sl_observer *observer, sl_vec point);

/* The nearest wall that hides the point, or NULL. */
const sl_wall *sl_nearest_occluder(sl_context *context, const sl_observer *observer, sl_vec point);

/* The envelope of the range and the fov. `slack` widens the cone on each side, in degrees. */
sl_spans sl_limits_envelope(sl_context *context, const sl_observer *observer, double slack);

/* The envelope of some walls. From inside a polygon, it is blind all round. */
sl_spans sl_wall_envelope(sl_context *context, const sl_observer *observer, sl_edges walls);

#endif
