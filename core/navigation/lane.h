/*
 * A disc that overlaps the front of a one-way edge may move along it or away, but may not descend
 * towards its line. So a shortest path may turn in at any height beside one end, and run level.
 * There is no finite graph of such paths, so a search closes in on them with lanes.
 *
 * A lane is a line across the overlap, at one height above the edge. Just beyond each of its ends
 * is a gate: a sharp arc at which a path may turn. By the strict rule, which is a cast's, paths
 * through gates are clear but may be too long. By the relaxed rule, a path may descend anywhere
 * except across a lane, so none is too long but it may not be clear. See fault.h.
 */
#ifndef SL_NAVIGATION_LANE_H
#define SL_NAVIGATION_LANE_H

#include "navigation/arc.h"

/* In its own radii, how far a gate lies from where the disc would touch the edge. */
enum { SL_GATE_DISTANCE = 4 };

typedef struct sl_lane {
    const sl_edge *edge;
    double radius; /* of the disc */
    double height;
} sl_lane;

typedef SL_LIST(sl_lane) sl_lanes;

static inline double sl_height_above_edge(const sl_edge *edge, sl_vec point)
{
    return sl_dot(sl_edge_outward(edge), sl_sub(edge->a, point));
}

/* A path passes under one gate and over the other, so it rises a little, as a cast requires. */
static inline double sl_gate_radius(const sl_edge *edge, double disc_radius)
{
    return 8 * sl_clearance(edge->a, sl_magnitude(edge->b) + disc_radius);
}

/* The lane just above a height if `side` is 1, or below if it is -1. Its gates span that height. */
static inline sl_lane sl_lane_beside(const sl_edge *edge, double disc_radius, double height,
                                     int side)
{
    return (sl_lane){edge, disc_radius, height + side * sl_gate_radius(edge, disc_radius) / 4};
}

/* Every one-way edge has this lane. */
static inline sl_lane sl_lowest_lane(const sl_edge *edge, double disc_radius)
{
    return sl_lane_beside(edge, disc_radius, 0, 1);
}

/* The whole circle of the gate beyond one of the edge's ends. */
sl_arc sl_gate(const sl_lane *lane, sl_vec end);

/*
 * Another wall may leave a gap of exactly the disc's width at the lowest lane's end, and so no room
 * for its gate. This gate serves then. It lies just behind the line, within the end's own circle.
 */
sl_arc sl_inset_gate(const sl_edge *edge, double disc_radius, sl_vec end);

bool sl_leg_descends_lane(const sl_lane *lane, const sl_path_leg *leg);
bool sl_turn_descends_lane(const sl_lane *lane, const sl_turn *turn);

/* The heights of the nearest lanes of the same edge: one at or below `at`, and one above. */
sl_range sl_gap_around(sl_lanes lanes, sl_lane at);

/* The distance between the gates on either side of a gap, in the disc's radii. */
double sl_gap_width(sl_range gap, double disc_radius);

/* The height whose gates lie halfway between the gap's. */
double sl_gap_middle(sl_range gap, double disc_radius);

#endif
