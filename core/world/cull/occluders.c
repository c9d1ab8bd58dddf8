/* Turns the walls near a corridor into thin occluders, and finds where those are joined. */
#include "world/cull/occluders.h"

/* With this many diameters, a line that misses them all cuts at most 2% into the circle. */
enum { DIAMETERS = 8 };

/* A corridor is narrow if it is this many times as long as it is wide. */
enum { NARROW_WIDTHS = 5 };

typedef struct occluder_maker {
    sl_context *context;
    const sl_corridor *corridor;
    const sl_bundle *bundle;
    sl_occluders made;
} occluder_maker;

static bool comes_within(const sl_occluder *occluder, sl_vec center, double distance)
{
    return sl_distance(sl_closest_on_segment(occluder->a, occluder->b, center, NULL), center) <=
           distance;
}

/*
 * The corners of a bundle's boxes stick out of the discs, where walls are left out. An end there
 * must count as outside every bundle, or a chain that is cut short at it would seem to have a gap.
 */
static unsigned legs_at(const sl_corridor *corridor, sl_vec point, double slack)
{
    double margin = corridor->margin + slack;
    double reach = margin + corridor->reach;
    sl_vec on_axis = {sl_clamp(point.x, 0, corridor->length), 0};
    return (sl_length(point) <= margin ? SL_VIEWER_LEG : 0) |
           (sl_distance(point, on_axis) <= reach ? SL_SIGHT_LEG : 0) |
           (sl_distance(point, (sl_vec){corridor->length, 0}) <= reach ? SL_TARGET_LEGS : 0);
}

static sl_occluder occluder_of(const occluder_maker *maker, sl_edge edge)
{
    const sl_corridor *corridor = maker->corridor;
    sl_occluder occluder = {.edge = edge,
                            .a = sl_to_corridor(corridor, edge.a),
                            .b = sl_to_corridor(corridor, edge.b),
                            .slack = corridor->slack + sl_edge_magnitude(&edge) * SL_FRAME_ERROR};
    double slack = occluder.slack + edge.radius;
    /* The sight leg's hull holds both ends of the corridor, and so all the other legs. */
    if (sl_hull_may_meet(&maker->bundle->legs[SL_AT_EYE], occluder.a, occluder.b, slack)) {
        double margin = corridor->margin + slack;
        occluder.legs =
            SL_SIGHT_LEG | (comes_within(&occluder, (sl_vec){0, 0}, margin) ? SL_VIEWER_LEG : 0) |
            (comes_within(&occluder, (sl_vec){corridor->length, 0}, margin + corridor->reach)
                 ? SL_TARGET_LEGS
                 : 0);
        occluder.legs_at_a = occluder.legs & legs_at(corridor, occluder.a, slack);
        occluder.legs_at_b = occluder.legs & legs_at(corridor, occluder.b, slack);
    }
    return occluder;
}

static void add_chord(occluder_maker *maker, sl_vec a, sl_vec b, unsigned stops)
{
    sl_occluder occluder = occluder_of(maker, (sl_edge){.a = a, .b = b});
    occluder.stops = stops;
    if (occluder.legs && !sl_vec_equal(a, b)) {
        SL_PUSH(maker->context, &maker->made.segments, occluder);
    }
}

/* Lines of sight run nearly along a narrow corridor, so away from its ends one diameter will do. */
static void add_diameters(occluder_maker *maker, sl_vec center, const sl_occluder *wall)
{
    const sl_corridor *corridor = maker->corridor;
    bool is_narrow = corridor->length > NARROW_WIDTHS * sl_corridor_width(corridor);
    size_t count = wall->legs == SL_SIGHT_LEG && is_narrow ? 1 : DIAMETERS;
    for (size_t i = 0; i < count; i++) {
        sl_vec turn = sl_direction(90 + 180 * (double)i / DIAMETERS);
        sl_vec spoke = sl_scale(sl_rotate(corridor->along, turn), wall->edge.radius);
        add_chord(maker, sl_sub(center, spoke), sl_add(center, spoke), wall->stops);
    }
}

static void add_round_wall(occluder_maker *maker, const sl_occluder *wall)
{
    const sl_edge *edge = &wall->edge;
    if (wall->stops & SL_SIGHT_LEG) {
        SL_PUSH(maker->context, &maker->made.round_walls, *edge);
    }
    add_diameters(maker, edge->a, wall);
    if (sl_vec_equal(edge->a, edge->b)) {
        return;
    }
    add_diameters(maker, edge->b, wall);
    add_chord(maker, edge->a, edge->b, wall->stops);
    /* The sides are moved in a little, so that rounding puts none behind a viewer leaning on it. */
    sl_vec out = sl_scale(sl_edge_outward(edge), sl_max(edge->radius - wall->slack, 0));
    add_chord(maker, sl_add(edge->a, out), sl_add(edge->b, out), wall->stops);
    add_chord(maker, sl_sub(edge->a, out), sl_sub(edge->b, out), wall->stops);
    add_chord(maker, sl_sub(edge->a, out), sl_add(edge->a, out), wall->stops);
    add_chord(maker, sl_sub(edge->b, out), sl_add(edge->b, out), wall->stops);
}

static void add_wall(occluder_maker *maker, const sl_edge *wall)
{
    sl_occluder occluder = occluder_of(maker, *wall);
    unsigned legs = occluder.legs;
    occluder.stops = legs && wall->blocks & SL_SIGHT ? SL_SIGHT_LEG : 0;
    if (legs & SL_VIEWER_LEG && sl_holds_viewer(maker->corridor->viewer, wall)) {
        occluder.stops |= SL_VIEWER_LEG;
    }
    if (legs & SL_TARGET_LEGS && sl_holds_target(maker->corridor, wall)) {
        occluder.stops |= SL_TARGET_LEGS;
    }
    if (occluder.stops && wall->radius > 0) {
        add_round_wall(maker, &occluder);
    } else if (occluder.stops && !sl_vec_equal(wall->a, wall->b)) {
        SL_PUSH(maker->context, &maker->made.segments, occluder);
    }
}

bool sl_find_joint(const sl_edge *one, const sl_edge *other, sl_joint *joint)
{
    if (sl_vec_equal(one->b, other->a) || sl_vec_equal(one->a, other->b)) {
        joint->point = sl_vec_equal(one->b, other->a) ? one->b : one->a;
        return true;
    }
    sl_intersection meeting = sl_intersect_segments(one->a, one->b, other->a, other->b);
    if (meeting == SL_OVERLAPPING) {
        double share = sl_accurate_cross(other->a, other->b, one->a, other->a) /
                       sl_accurate_cross(other->a, other->b, one->a, one->b);
        joint->point = sl_lerp(one->a, one->b, share);
        joint->error = sl_edge_magnitude(one) * SL_FRACTION_ERROR;
    } else if (meeting == SL_TOUCHING) {
        const sl_vec ends[] = {one->a, one->b, other->a, other->b};
        for (size_t i = 0; i < 4; i++) {
            const sl_edge *host = i < 2 ? other : one;
            joint->point = sl_on_segment(host->a, host->b, ends[i]) ? ends[i] : joint->point;
        }
    }
    return meeting != SL_APART;
}

static void find_joints(sl_context *context, sl_occluders *made)
{
    const sl_occluder *occluders = made->segments.items;
    for (uint32_t i = 0; i < made->segments.count && sl_spend(context, i / 2); i++) {
        sl_bounds bounds = sl_bounds_of(occluders[i].edge.a, occluders[i].edge.b);
        for (uint32_t j = 0; j < i; j++) {
            sl_joint joint = {.segments = {i, j}};
            if (sl_bounds_intersect(bounds,
                                    sl_bounds_of(occluders[j].edge.a, occluders[j].edge.b)) &&
                sl_spend(context, 4) &&
                sl_find_joint(&occluders[i].edge, &occluders[j].edge, &joint)) {
                SL_PUSH(context, &made->joints, joint);
            }
        }
    }
}

sl_occluders sl_find_occluders_in(sl_context *context, const sl_corridor *corridor,
                                  const sl_bundle *bundle, sl_edges walls)
{
    occluder_maker maker = {.context = context, .corridor = corridor, .bundle = bundle};
    for (size_t i = 0; i < walls.count && sl_spend(context, 8); i++) {
        add_wall(&maker, &walls.items[i]);
    }
    find_joints(context, &maker.made);
    return maker.made;
}
