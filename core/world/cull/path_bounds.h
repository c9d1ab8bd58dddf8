/*
 * Bundles of paths, for path_search.h. A path has five stations: the viewer's position, its eye
 * after the move, the spot that is seen, the target's position after its move, and the target where
 * it stands. A bundle is a set of paths, with a box around each station in the corridor's frame.
 */
#ifndef SL_WORLD_CULL_PATH_BOUNDS_H
#define SL_WORLD_CULL_PATH_BOUNDS_H

#include "world/cull/corridor.h"

enum { SL_AT_VIEWER, SL_AT_EYE, SL_AT_SPOT, SL_AT_BODY, SL_AT_TARGET, SL_STATIONS };

/* Leg i runs from station i to the next. A set of legs has a bit for each. */
enum { SL_LEGS = SL_STATIONS - 1, SL_VIEWER_LEG = 1, SL_SIGHT_LEG = 2, SL_TARGET_LEGS = 4 | 8 };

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
    bool ends_on_target;      /* the target can reach that path's spot */
} sl_bundle;

/* Makes the bundle of the paths whose eye and spot lie in these boxes, which may be infinite.
 * Returns false if there is no such path. */
bool sl_bundle_between(sl_context *context, const sl_corridor *corridor, sl_bounds eye,
                       sl_bounds spot, sl_bundle *bundle);

/* The corners of a box, in the scene's frame. */
void sl_corridor_corners(const sl_corridor *corridor, sl_bounds box, sl_vec corners[4]);

#endif
