/* Places a rail's gates, and tests whether a path descends across it. */
#include "navigation/rail.h"

/* `distance` is from the end of the edge to the gate's centre. */
static sl_arc place_gate(const sl_rail *rail, sl_vec end, double distance)
{
    sl_vec back = sl_edge_outward(rail->edge);
    sl_vec along = sl_vec_equal(end, rail->edge->b) ? sl_left(back) : sl_negate(sl_left(back));
    double beyond = sqrt(sl_max((distance - rail->height) * (distance + rail->height), 0));
    sl_vec center = sl_advance(sl_advance(end, along, beyond), back, -rail->height);
    sl_arc gate = sl_corner_circle(center, 0, 0);
    gate.radius = sl_gate_radius(rail->edge, rail->radius);
    gate.gate_hands = sl_vec_equal(end, rail->edge->b) ? 1 << SL_TURN_RIGHT : 1 << SL_TURN_LEFT;
    return gate;
}

sl_arc sl_gate(const sl_rail *rail, sl_vec end)
{
    return place_gate(rail, end,
                      rail->radius + SL_GATE_DISTANCE * sl_gate_radius(rail->edge, rail->radius));
}

sl_arc sl_inset_gate(const sl_edge *edge, double disc_radius, sl_vec end)
{
    double radius = sl_gate_radius(edge, disc_radius);
    sl_rail behind = {edge, disc_radius, -SL_GATE_DISTANCE * radius};
    return place_gate(&behind, end, disc_radius - radius);
}

/* For a point of the rail's line. The rail ends a little short, so it stops no path that is clear.
 */
static bool lies_on(const sl_rail *rail, sl_vec point)
{
    double reach = sl_max(rail->radius - sl_gate_radius(rail->edge, rail->radius), 0);
    return sl_square_distance_to_segment(point, rail->edge->a, rail->edge->b) < reach * reach;
}

bool sl_leg_descends_rail(const sl_rail *rail, const sl_path_leg *leg)
{
    double above = sl_height_above_edge(rail->edge, leg->from.position) - rail->height;
    double below = rail->height - sl_height_above_edge(rail->edge, leg->to.position);
    return above > 0 && below >= 0 &&
           lies_on(rail, sl_lerp(leg->from.position, leg->to.position, above / (above + below)));
}

bool sl_turn_descends_rail(const sl_rail *rail, const sl_turn *turn)
{
    const sl_arc *arc = turn->arc;
    double above = sl_height_above_edge(rail->edge, arc->center) - rail->height;
    sl_vec crossings[2];
    if (!sl_circle_meets_line(arc->radius, sl_edge_outward(rail->edge), above, crossings)) {
        return false;
    }
    sl_vec descent = crossings[turn->hand == SL_TURN_LEFT];
    double degrees = sl_degrees_until(turn, sl_direction_at(turn, descent));
    return degrees >= 0 && degrees <= turn->degrees && lies_on(rail, sl_add(arc->center, descent));
}

sl_range sl_gap_around(sl_rails rails, sl_rail at)
{
    sl_range gap = {sl_lowest_rail(at.edge, at.radius).height, at.radius};
    for (size_t i = 0; i < rails.count; i++) {
        const sl_rail *rail = &rails.items[i];
        if (rail->edge == at.edge && rail->height <= at.height) {
            gap.low = sl_max(gap.low, rail->height);
        } else if (rail->edge == at.edge) {
            gap.high = sl_min(gap.high, rail->height);
        }
    }
    return gap;
}

/* The unit vector from an end of the edge, which runs along +x, to the gate at this height. */
static sl_vec toward_gate(double height, double disc_radius)
{
    double sine = sl_min(height / disc_radius, 1);
    return (sl_vec){sqrt((1 - sine) * (1 + sine)), sine};
}

double sl_gap_width(sl_range gap, double disc_radius)
{
    return sl_distance(toward_gate(gap.low, disc_radius), toward_gate(gap.high, disc_radius));
}

double sl_gap_middle(sl_range gap, double disc_radius)
{
    sl_vec sum = sl_add(toward_gate(gap.low, disc_radius), toward_gate(gap.high, disc_radius));
    return sl_unit(sum).y * disc_radius;
}
