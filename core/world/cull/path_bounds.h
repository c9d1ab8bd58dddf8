/*
 * Every way in which a viewer might come to see a target is a path through five stations: the
 * viewer moves its eye, looks at a spot on the target, which lies in the target's body, which has
 * moved from where it stands. A bundle is a set of such paths, with a box around each station.
 */
#ifndef SL_WORLD_CULL_PATH_BOUNDS_H
#define SL_WORLD_CULL_PATH_BOUNDS_H

#include <sightline/scene.h>

#include "geometry/edge.h"

enum { SL_AT_VIEWER, SL_AT_EYE, SL_AT_SPOT, SL_AT_BODY, SL_AT_TARGET, SL_STATIONS };

/* Leg i runs from station i to the next. Sets of legs are bits. */
enum { SL_LEGS = SL_STATIONS - 1, SL_VIEWER_LEG = 1, SL_SIGHT_LEG = 2, SL_TARGET_LEGS = 4 | 8 };

/* Boxes are in the corridor's own frame, in which the target lies along +x from the origin. */
typedef struct sl_corridor {
    sl_vec viewer, along; /* that frame */
    double length;
    double margin;
    double slack; /* far above any rounding in that frame */
    sl_edges target;
    sl_vec anchor; /* a point of the target */
    bool is_disc;
    double reach;     /* of the target, from its position */
    sl_bounds extent; /* of the target, relative to its position */
} sl_corridor;

/* Borrows scratch memory. */
sl_corridor sl_corridor_between(sl_context *context, sl_vec viewer, const sl_entity *target,
                                double margin);

static inline sl_vec sl_corridor_point(const sl_corridor *corridor, sl_vec point)
{
    sl_vec offset = sl_sub(point, corridor->viewer);
    return (sl_vec){sl_dot(corridor->along, offset), sl_cross(corridor->along, offset)};
}

/* A convex region: a box with up to four corners cut off. */
typedef struct sl_hull {
    sl_bounds bounds;
    sl_vec normals[4];
    double limits[4];
    size_t cut_count;
} sl_hull;

/* False only if the segment, or the point, is further than `slack` from the hull. */
bool sl_hull_may_meet(const sl_hull *hull, sl_vec a, sl_vec b, double slack);
bool sl_hull_may_hold(const sl_hull *hull, sl_vec point, double slack);

typedef struct sl_bundle {
    sl_bounds stations[SL_STATIONS];
    sl_hull legs[SL_LEGS];    /* each holds that leg of every path */
    sl_vec path[SL_STATIONS]; /* one path through the middle, in the scene's frame */
    bool ends_on_target;      /* that path's spot is one that the target can reach */
} sl_bundle;

/* The paths whose eye and spot lie in these boxes, which may be infinite. False if there is none.
 */
bool sl_bundle_between(sl_context *context, const sl_corridor *corridor, sl_bounds eye,
                       sl_bounds spot, sl_bundle *bundle);

/* The corners of a box, in the scene's frame. */
void sl_corridor_corners(const sl_corridor *corridor, sl_bounds box, sl_vec corners[4]);

#endif
