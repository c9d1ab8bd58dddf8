/* Cuts from each corner's circle the parts where the disc would overlap a wall. */
#include "navigation/corner.h"

#include <string.h>

/* A circle meets a capsule's two ends and two sides twice each, at most. */
enum { MAX_CROSSINGS = 8, WORK_PER_CORNER = 32 };

/* A wall that crosses a circle cuts a gap of at least twice this pseudo-angle: more than rounding.
 */
#define LEAST_CUT 0x1p-33

typedef SL_LIST(sl_range) range_list;

/* What is known of one corner, as the edges near it are looked at. */
typedef struct corner {
    sl_context *context;
    const sl_wall_tree *walls;
    sl_arc circle;
    double wall_radius; /* of the wall that it belongs to */
    /* The edges that meet here lie between two of them, turning left. NULL if there are none. */
    const sl_edge *rightmost, *leftmost;
    bool is_useless; /* it is flat or concave, or its arcs are made for another piece */
    range_list free; /* pseudo-angles, in order */
} corner;

static bool ends_at(const sl_edge *edge, const corner *at)
{
    return edge->radius == at->wall_radius &&
           (sl_vec_equal(edge->a, at->circle.center) || sl_vec_equal(edge->b, at->circle.center));
}

static sl_vec far_end(const sl_edge *edge, const corner *at)
{
    return sl_vec_equal(edge->a, at->circle.center) ? edge->b : edge->a;
}

/* A path bends only at a convex corner: one whose edges all lie within less than half a circle. */
static void add_spoke(corner *at, const sl_edge *edge)
{
    if (sl_vec_equal(edge->a, edge->b)) {
        return;
    }
    if (!at->rightmost) {
        at->rightmost = edge;
        at->leftmost = edge;
        return;
    }
    sl_vec end = far_end(edge, at);
    sl_vec right = far_end(at->rightmost, at);
    int after_right = sl_side(at->circle.center, right, end);
    int after_left = sl_side(at->circle.center, far_end(at->leftmost, at), end);
    if (after_right > 0 && after_left > 0) {
        at->leftmost = edge;
    } else if (after_right < 0 && after_left < 0) {
        at->rightmost = edge;
    } else if (after_right < 0 || after_left > 0 ||
               (after_right == 0 &&
                sl_dot_sign(at->circle.center, right, at->circle.center, end) < 0)) {
        at->is_useless = true;
    }
}

/* At a polygon's concave corner, the room beyond the edges is the polygon's inside. */
static bool opens_into_solid(const corner *at)
{
    return at->leftmost && at->leftmost->boundary &&
           sl_vec_equal(at->leftmost->a, at->circle.center) && at->leftmost != at->rightmost;
}

static void remove_range(corner *at, sl_range gone)
{
    range_list *free = &at->free;
    for (size_t i = 0; i < free->count && SL_RESERVE(at->context, free, 1); i++) {
        sl_range *range = &free->items[i];
        if (range->high <= gone.low || range->low >= gone.high) {
            continue;
        }
        sl_range parts[] = {{range->low, gone.low}, {gone.high, range->high}};
        size_t has_low = range->low < gone.low;
        size_t kept = has_low + (gone.high < range->high);
        memmove(range + kept, range + 1, (free->count - i - 1) * sizeof *range);
        memcpy(range, &parts[1 - has_low], kept * sizeof *range);
        free->count += kept - 1;
        i += kept - 1;
    }
}

/* The pseudo-angles, in order, that split a circle around the origin at a capsule's outline. */
typedef struct crossings {
    double angles[MAX_CROSSINGS + 2];
    size_t count;
} crossings;

static void add_crossing(crossings *list, double angle)
{
    size_t place = list->count++;
    for (; place > 0 && list->angles[place - 1] > angle; place--) {
        list->angles[place] = list->angles[place - 1];
    }
    list->angles[place] = angle;
}

/* Adds the crossings with the line that lies `height` from the origin along a unit normal. */
static void cross_line(crossings *list, double radius, sl_vec normal, double height)
{
    sl_vec points[2];
    if (sl_circle_meets_line(radius, normal, height, points)) {
        add_crossing(list, sl_pseudo_angle(points[0]));
        add_crossing(list, sl_pseudo_angle(points[1]));
    }
}

static void cross_circle(crossings *list, double radius, sl_vec center, double other_radius)
{
    if (!sl_is_zero(center)) {
        cross_line(list, radius, sl_unit(center),
                   sl_common_chord(radius, sl_length(center), other_radius));
    }
}

/* Cuts the circle where it crosses a segment of the line, however thin that is. */
static void cut_at_core(corner *at, sl_vec a, sl_vec b, sl_vec normal, double height)
{
    sl_vec points[2];
    size_t count = sl_circle_meets_line(at->circle.radius, normal, height, points) ? 2 : 0;
    for (size_t i = 0; i < count; i++) {
        for (int lap = -1; lap <= 1 && sl_is_beside_segment(points[i], a, b); lap++) {
            double angle = sl_pseudo_angle(points[i]) + lap * SL_FULL_PSEUDO_ANGLE;
            remove_range(at, (sl_range){angle - LEAST_CUT, angle + LEAST_CUT});
        }
    }
}

/* Takes from the free ranges wherever the disc would overlap the edge. */
static void remove_overlap(corner *at, const sl_edge *edge)
{
    double radius = at->circle.radius;
    double reach = sl_reach_from_arc(&at->circle, at->walls->radius, edge);
    sl_vec a = sl_sub(edge->a, at->circle.center);
    sl_vec b = sl_sub(edge->b, at->circle.center);
    crossings list = {{0, SL_FULL_PSEUDO_ANGLE}, 2};
    cross_circle(&list, radius, a, reach);
    if (!sl_vec_equal(a, b)) {
        cross_circle(&list, radius, b, reach);
        sl_vec normal = sl_edge_outward(edge);
        double height = sl_dot(normal, sl_magnitude(a) < sl_magnitude(b) ? a : b);
        cross_line(&list, radius, normal, height + reach);
        cross_line(&list, radius, normal, height - reach);
        if (reach < radius * SL_NEAR_TIE + sl_clearance(edge->a, sl_magnitude(edge->b))) {
            cut_at_core(at, a, b, normal, height);
        }
    }
    for (size_t i = 1; i < list.count && sl_spend(at->context, 4 + at->free.count); i++) {
        sl_range range = {list.angles[i - 1], list.angles[i]};
        sl_vec middle = sl_scale(sl_pseudo_direction((range.low + range.high) / 2), radius);
        if (sl_square_distance_to_segment(middle, a, b) < reach * reach) {
            remove_range(at, range);
        }
    }
}

static bool is_near(const corner *at, const sl_edge *edge)
{
    double reach = sl_arc_bulge(&at->circle) + at->walls->radius + edge->radius +
                   sl_clearance(at->circle.center, at->wall_radius);
    return sl_square_distance_to_segment(at->circle.center, edge->a, edge->b) < reach * reach;
}

static bool piece_has_corner(const sl_edge_piece *piece, sl_vec center)
{
    return (piece->has_start && sl_vec_equal(piece->a, center)) ||
           (piece->has_end && sl_vec_equal(piece->b, center));
}

/*
 * Whether the corner lies between the ends of an edge that is at least as thick as its own. One
 * within rounding of an end is kept, since a path could choose it if that edge were loose.
 */
static bool is_buried_in(const corner *at, const sl_edge *edge)
{
    sl_vec center = at->circle.center;
    return edge->radius >= at->wall_radius && sl_on_segment(edge->a, edge->b, center) &&
           sl_gap_to_ends(edge, center) >= sl_clearance(center, at->circle.radius);
}

/* Lists the fixed edges that are near. The corner is useless if a piece before `owner` has it. */
static sl_edge_pointers survey(corner *at, uint32_t owner)
{
    sl_edge_pointers near = {0};
    sl_vec center = at->circle.center;
    sl_tree_cursor cursor;
    sl_tree_search(&cursor, at->context, at->walls, center, center, sl_arc_bulge(&at->circle));
    for (const sl_edge *edge; !at->is_useless && (edge = sl_tree_next(&cursor));) {
        if (ends_at(edge, at)) {
            at->is_useless |=
                cursor.piece < owner && piece_has_corner(&at->walls->pieces[cursor.piece], center);
            add_spoke(at, edge);
            SL_PUSH(at->context, &near, edge);
        } else if (is_near(at, edge)) {
            at->circle.is_cramped = true;
            at->is_useless |= is_buried_in(at, edge);
            SL_PUSH(at->context, &near, edge);
        }
    }
    return near;
}

static sl_arc arc_over(const corner *at, sl_range range)
{
    sl_arc arc = at->circle;
    if (range.low > 0 || range.high < SL_FULL_PSEUDO_ANGLE) {
        arc.is_whole = false;
        arc.first = sl_pseudo_direction(range.low);
        arc.last = sl_pseudo_direction(range.high);
        arc.entry[SL_TURN_LEFT] = sl_heading(sl_entry_direction(&arc, SL_TURN_LEFT));
        arc.entry[SL_TURN_RIGHT] = sl_heading(sl_entry_direction(&arc, SL_TURN_RIGHT));
        arc.span = sl_place_on_arc(&arc, SL_TURN_LEFT, sl_exit_direction(&arc, SL_TURN_LEFT));
    }
    return arc;
}

/* `own` is a loose edge that the corner belongs to, or NULL. */
static void append_arcs(corner at, uint32_t owner, const sl_edge *own, sl_arcs *arcs)
{
    sl_edge_pointers near = survey(&at, owner);
    if (!sl_spend(at.context, WORK_PER_CORNER) || at.is_useless || opens_into_solid(&at)) {
        return;
    }
    if (own) {
        SL_PUSH(at.context, &near, own);
    }
    SL_PUSH(at.context, &at.free, (sl_range){0, SL_FULL_PSEUDO_ANGLE});
    for (size_t i = 0; i < near.count && at.free.count > 0; i++) {
        remove_overlap(&at, near.items[i]);
    }
    sl_range *ranges = at.free.items;
    size_t count = at.free.count;
    if (count > 1 && ranges[0].low == 0 && ranges[count - 1].high == SL_FULL_PSEUDO_ANGLE) {
        ranges[0].low = ranges[--count].low; /* they are one arc, across +x */
    }
    for (size_t i = 0; i < count; i++) {
        sl_arc arc = arc_over(&at, ranges[i]);
        if (arc.span > 0) {
            SL_PUSH(at.context, arcs, arc);
        }
    }
}

static corner corner_of(sl_context *context, const sl_wall_tree *walls, const sl_edge *edge,
                        sl_vec end)
{
    return (corner){context, walls, sl_corner_circle(end, edge->radius, walls->radius),
                    .wall_radius = edge->radius};
}

void sl_append_piece_arcs(sl_context *context, const sl_wall_tree *walls, uint32_t piece,
                          sl_arcs *arcs)
{
    const sl_edge_piece *ends = &walls->pieces[piece];
    if (ends->has_start) {
        append_arcs(corner_of(context, walls, ends->edge, ends->a), piece, NULL, arcs);
    }
    if (ends->has_end && !sl_vec_equal(ends->edge->a, ends->edge->b)) {
        append_arcs(corner_of(context, walls, ends->edge, ends->b), piece, NULL, arcs);
    }
}

void sl_append_loose_arcs(sl_context *context, const sl_wall_tree *walls, const sl_edge *edge,
                          sl_vec end, sl_arcs *arcs)
{
    append_arcs(corner_of(context, walls, edge, end), walls->piece_count,
                edge->one_way ? NULL : edge, arcs);
}

void sl_append_gate_arcs(sl_context *context, const sl_wall_tree *walls, sl_arc gate, sl_arcs *arcs)
{
    append_arcs((corner){context, walls, gate, .wall_radius = 0}, walls->piece_count, NULL, arcs);
}

const sl_edge *sl_edge_that_flattens(sl_context *context, const sl_wall_tree *walls,
                                     const sl_arc *arc, sl_edge_pointers loose)
{
    corner at = {context, walls, *arc, .wall_radius = 0};
    survey(&at, 0);
    for (size_t i = 0; i < loose.count; i++) {
        const sl_edge *edge = loose.items[i];
        if (edge->one_way) {
            continue;
        }
        if (ends_at(edge, &at)) {
            add_spoke(&at, edge);
        }
        if (at.is_useless || is_buried_in(&at, edge)) {
            return edge;
        }
    }
    return NULL;
}
