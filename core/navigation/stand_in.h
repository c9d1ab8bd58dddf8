/*
 * A point's path keeps a clearance from walls, so it cannot be searched for from a place that
 * touches one. The walls there divide the surroundings into wedges. A stand-in is a place just
 * inside one wedge, and the path is the shortest from any of them. A disc needs stand-ins only if
 * it starts with its centre on a one-way wall.
 */
#ifndef SL_NAVIGATION_STAND_IN_H
#define SL_NAVIGATION_STAND_IN_H

#include "navigation/polyline.h"

/* These give at least one place, in scratch memory. Usually it is the point itself. */
sl_points sl_stand_ins_for_start(sl_graph *graph, sl_vec start);
sl_points sl_stand_ins_for_goal(sl_graph *graph, sl_vec goal);

/* True for a point that touches a wall, and never for a disc. */
bool sl_goal_needs_stand_ins(sl_graph *graph, sl_vec goal);

/* Extends a path between stand-ins to the real ends, and leaves out needless points beside them. */
sl_points sl_reach_real_ends(sl_graph *graph, sl_points path, sl_vec start, sl_vec goal);

#endif
