#include "world/cull/occluders.h"

#include "geometry/contain.h"

/* With this many diameters, a line that misses them all cuts at most 2% into the circle. */
enum { DIAMETERS = 8 };

typedef struct bar_maker {
    sl_context *context;
    const sl_corridor *corridor;
    const sl_bundle *bundle;
    const sl_exemptions *exempt;
    sl_bars made;
} bar_maker;

static bool has_index(sl_indices indices, uint32_t index)
{
    bool found = false;
    for (size_t i = 0; i < indices.count; i++) {
        found |= indices.items[i] == index;
    }
    return found;
}

static bool faces(const sl_edge *wall, sl_vec point)
{
    return !wall->one_way || sl_side(wall->a, wall->b, point) > 0;
}

static bool holds_viewer(const bar_maker *maker, const sl_edge *wall)
{
    sl_edge viewer = {.a = maker->corridor->viewer, .b = maker->corridor->viewer};
    return !maker->exempt->viewer_is_free && faces(wall, viewer.a) &&
           !has_index(maker->exempt->around_viewer, wall->owner) &&
           sl_intersect_edges(&viewer, wall) == SL_APART;
}

/* A corner that only touches a wall already shows on its other side; a round side does not. */
static bool holds_target(const bar_maker *maker, const sl_edge *wall)
{
    sl_edges target = maker->corridor->target;
    bool holds = !has_index(maker->exempt->around_target, wall->owner) &&
                 sl_spend(maker->context, target.count);
    for (size_t i = 0; holds && i < target.count; i++) {
        const sl_edge *edge = &target.items[i];
        holds = faces(wall, edge->a) && faces(wall, edge->b) &&
                sl_intersect_edges(edge, wall) < (edge->radius > 0 ? SL_OVERLAPPING : SL_TOUCHING);
    }
    return holds && !(target.items[0].boundary &&
                      sl_point_in_polygon(maker->context, target, wall->a) != SL_APART);
}

static bool comes_within(const sl_bar *bar, sl_vec center, double distance)
{
    return sl_distance(sl_closest_on_segment(bar->a, bar->b, center, NULL), center) <= distance;
}

static sl_bar bar_of(const bar_maker *maker, sl_edge edge)
{
    const sl_corridor *corridor = maker->corridor;
    sl_bar bar = {.edge = edge,
                  .a = sl_corridor_point(corridor, edge.a),
                  .b = sl_corridor_point(corridor, edge.b),
                  .slack = corridor->slack + sl_edge_magnitude(&edge) * 0x1p-44};
    double slack = bar.slack + edge.radius;
    /* The sight leg's hull holds both ends of the corridor, and so all the other legs. */
    if (sl_hull_may_meet(&maker->bundle->legs[SL_AT_EYE], bar.a, bar.b, slack)) {
        double margin = corridor->margin + slack;
        bar.legs = SL_SIGHT_LEG | (comes_within(&bar, (sl_vec){0, 0}, margin) ? SL_VIEWER_LEG : 0) |
                   (comes_within(&bar, (sl_vec){corridor->length, 0}, margin + corridor->reach)
                        ? SL_TARGET_LEGS
                        : 0);
    }
    return bar;
}

static void add_inner_bar(bar_maker *maker, sl_vec a, sl_vec b, unsigned stops)
{
    sl_bar bar = bar_of(maker, (sl_edge){.a = a, .b = b});
    bar.stops = stops;
    if (bar.legs && !sl_vec_equal(a, b)) {
        SL_PUSH(maker->context, &maker->made.bars, bar);
    }
}

/* Lines of sight run nearly along the corridor, so far from its ends one diameter will do. */
static void add_diameters(bar_maker *maker, sl_vec center, const sl_bar *wall)
{
    const sl_corridor *corridor = maker->corridor;
    bool is_narrow = corridor->length > 5 * (2 * corridor->margin + corridor->reach);
    size_t count = wall->legs == SL_SIGHT_LEG && is_narrow ? 1 : DIAMETERS;
    for (size_t i = 0; i < count; i++) {
        sl_vec turn = sl_direction(90 + 180 * (double)i / DIAMETERS);
        sl_vec spoke = sl_scale(sl_rotate(corridor->along, turn), wall->edge.radius);
        add_inner_bar(maker, sl_sub(center, spoke), sl_add(center, spoke), wall->stops);
    }
}

static void add_round_wall(bar_maker *maker, const sl_bar *wall)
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
    add_inner_bar(maker, edge->a, edge->b, wall->stops);
    /* The sides are drawn in a little, lest rounding put one beyond a viewer that leans on it. */
    sl_vec out = sl_scale(sl_edge_outward(edge), sl_max(edge->radius - wall->slack, 0));
    add_inner_bar(maker, sl_add(edge->a, out), sl_add(edge->b, out), wall->stops);
    add_inner_bar(maker, sl_sub(edge->a, out), sl_sub(edge->b, out), wall->stops);
    add_inner_bar(maker, sl_sub(edge->a, out), sl_add(edge->a, out), wall->stops);
    add_inner_bar(maker, sl_sub(edge->b, out), sl_add(edge->b, out), wall->stops);
}

static void add_wall(bar_maker *maker, const sl_edge *wall)
{
    sl_bar bar = bar_of(maker, *wall);
    unsigned legs = bar.legs;
    bar.stops = legs && wall->blocks & SL_SIGHT ? SL_SIGHT_LEG : 0;
    if (wall->blocks & SL_MOTION) {
        bar.stops |= legs & SL_VIEWER_LEG && holds_viewer(maker, wall) ? SL_VIEWER_LEG : 0;
        bar.stops |= legs & SL_TARGET_LEGS && holds_target(maker, wall) ? SL_TARGET_LEGS : 0;
    }
    if (bar.stops && wall->radius > 0) {
        add_round_wall(maker, &bar);
    } else if (bar.stops && !sl_vec_equal(wall->a, wall->b)) {
        SL_PUSH(maker->context, &maker->made.bars, bar);
    }
}

static bool find_joint(const sl_edge *one, const sl_edge *other, sl_joint *joint)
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
        joint->error = sl_edge_magnitude(one) * 0x1p-40;
    } else if (meeting == SL_TOUCHING) {
        const sl_vec ends[] = {one->a, one->b, other->a, other->b};
        for (size_t i = 0; i < 4; i++) {
            const sl_edge *host = i < 2 ? other : one;
            joint->point = sl_on_segment(host->a, host->b, ends[i]) ? ends[i] : joint->point;
        }
    }
    return meeting != SL_APART;
}

static void find_joints(sl_context *context, sl_bars *made)
{
    const sl_bar *bars = made->bars.items;
    for (uint32_t i = 0; i < made->bars.count && sl_spend(context, i / 2); i++) {
        sl_bounds bounds = sl_bounds_of(bars[i].edge.a, bars[i].edge.b);
        for (uint32_t j = 0; j < i; j++) {
            sl_joint joint = {.bars = {i, j}};
            if (sl_bounds_intersect(bounds, sl_bounds_of(bars[j].edge.a, bars[j].edge.b)) &&
                sl_spend(context, 4) && find_joint(&bars[i].edge, &bars[j].edge, &joint)) {
                SL_PUSH(context, &made->joints, joint);
            }
        }
    }
}

sl_bars sl_bars_in(sl_context *context, const sl_corridor *corridor, const sl_bundle *bundle,
                   sl_edges walls, const sl_exemptions *exempt)
{
    bar_maker maker = {
        .context = context, .corridor = corridor, .bundle = bundle, .exempt = exempt};
    for (size_t i = 0; i < walls.count && sl_spend(context, 8); i++) {
        add_wall(&maker, &walls.items[i]);
    }
    find_joints(context, &maker.made);
    return maker.made;
}
