/*
 * A disc that overlaps the front of a one-way edge may move along it or away, but may not descend
 * towards its line. So a shortest path may turn in at any height beside one end, and run level.
 * There is no finite graph of such paths, so a search closes in on them with rails.
 *
 * A rail is a line across the overlap, at one height above the edge. Just beyond each of its ends
 * is a gate: a sharp arc at which a path may turn. By the strict rule, which is a cast's, paths
 * through gates are clear but may be too long. By the relaxed rule, a path may descend anywhere
 * except across a rail, so none is too long but it may not be clear. See fault.h.
 */
#ifndef SL_NAVIGATION_RAIL_H
#define SL_NAVIGATION_RAIL_H

#include "navigation/arc.h"

/* In its own radii, how far a gate lies from where the disc would touch the edge. */
enum { SL_GATE_DISTANCE = 4 };

typedef struct sl_rail {
    const sl_edge *edge;
    double radius; /* of the disc */
    double height;
} sl_rail;

typedef SL_LIST(sl_rail) sl_rails;

static inline double sl_height_above_edge(const sl_edge *edge, sl_vec point)
{
    return sl_dot(sl_edge_outward(edge), sl_sub(edge->a, point));
}

/* A path passes under one gate and over the other, so it rises a little, as a cast requires. */
static inline double sl_gate_radius(const sl_edge *edge, double disc_radius)
{
    return 8 * sl_clearance(edge->a, sl_magnitude(edge->b) + disc_radius);
}

/* The rail just above a height if `side` is 1, or below if it is -1. Its gates span that height. */
static inline sl_rail sl_rail_beside(const sl_edge *edge, double disc_radius, double height,
                                     int side)
{
    return (sl_rail){edge, disc_radius, height + side * sl_gate_radius(edge, disc_radius) / 4};
}

/* Every one-way edge has this rail. */
static inline sl_rail sl_lowest_rail(const sl_edge *edge, double disc_radius)
{
    return sl_rail_beside(edge, disc_radius, 0, 1);
}

/* The whole circle of the gate beyond one of the edge's ends. */
sl_arc sl_gate(const sl_rail *rail, sl_vec end);

/*
 * Another wall may leave a gap of exactly the disc's width at the lowest rail's end, and so no room
 * for its gate. This gate serves then. It lies just behind the line, within the end's own circle.
 */
sl_arc sl_inset_gate(const sl_edge *edge, double disc_radius, sl_vec end);

bool sl_leg_descends_rail(const sl_rail *rail, const sl_path_leg *leg);
bool sl_turn_descends_rail(const sl_rail *rail, const sl_turn *turn);

/* The heights of the nearest rails of the same edge: one at or below `at`, and one above. */
sl_range sl_gap_around(sl_rails rails, sl_rail at);

/* The distance between the gates on either side of a gap, in the disc's radii. */
double sl_gap_width(sl_range gap, double disc_radius);

/* The height whose gates lie halfway between the gap's. */
double sl_gap_middle(sl_range gap, double disc_radius);

#endif
