/* A round shape loses radius. A polygon's corners move in along their bisectors. */
#include "geometry/inset.h"

#include "geometry/intersect.h"

/* Limits how far an inset moves a needle-sharp corner: about 1,400 times the inset. */
#define MIN_MITER_DIVISOR 0x1p-20

/* Moves the corner at which one side ends and another starts. `moved` are the sides' copies. */
static void inset_corner(const sl_edge *sides, size_t before, size_t after, sl_vec offset,
                         double inset, sl_edge *moved)
{
    sl_vec first = sl_edge_outward(&sides[before]);
    sl_vec second = sl_edge_outward(&sides[after]);
    sl_vec inward =
        sl_scale(sl_add(first, second), -1 / sl_max(1 + sl_dot(first, second), MIN_MITER_DIVISOR));
    moved[after].a = sl_advance(sl_add(sides[after].a, offset), inward, inset);
    moved[before].b = moved[after].a;
}

/* Rises with the angle by which the second side turns left from the first. */
static double left_turn(const sl_edge *before, const sl_edge *after)
{
    sl_vec first = sl_edge_outward(before);
    sl_vec second = sl_edge_outward(after);
    return copysign(1 - sl_dot(first, second), sl_cross(first, second));
}

typedef struct corner {
    sl_vec point;
    size_t before, after; /* its sides in the ring */
} corner;

static int compare_corners(const void *a, const void *b)
{
    const corner *first = a;
    const corner *second = b;
    int order = sl_compare_points(&first->point, &second->point);
    return order ? order : SL_COMPARE(first->after, second->after);
}

/*
 * Where rings touch, the solid is several wedges that meet at a point, and each lies between sides
 * of different rings. A side's partner in its wedge is the one that turns furthest left from it.
 */
static void pair_by_wedge(sl_context *context, const sl_edge *sides, corner *corners, size_t count)
{
    sl_sort(corners, count, sizeof *corners, compare_corners);
    for (size_t i = 0; i < count; i++) {
        const sl_edge *before = &sides[corners[i].before];
        for (size_t j = i + 1;
             j < count && sl_vec_equal(corners[i].point, corners[j].point) && sl_spend(context, 8);
             j++) {
            size_t other = corners[j].after;
            if (left_turn(before, &sides[other]) > left_turn(before, &sides[corners[i].after])) {
                corners[j].after = corners[i].after;
                corners[i].after = other;
            }
        }
    }
}

static void inset_polygon(sl_context *context, sl_edges sides, sl_vec offset, double inset,
                          sl_edge *moved)
{
    corner *corners = SL_SCRATCH(context, corner, sides.count);
    bool may_touch = false; /* a convex ring cannot */
    size_t ring_start = 0;
    for (size_t i = 0; corners && i < sides.count; i++) {
        const sl_edge *side = &sides.items[i];
        bool is_last = i + 1 == sides.count || sl_vec_equal(side->b, sides.items[ring_start].a);
        corners[i] = (corner){side->b, i, is_last ? ring_start : i + 1};
        const sl_edge *next = &sides.items[corners[i].after];
        may_touch |=
            ring_start > 0 || sl_cross(sl_sub(side->b, side->a), sl_sub(next->b, next->a)) < 0;
        ring_start = is_last ? i + 1 : ring_start;
    }
    if (may_touch) {
        pair_by_wedge(context, sides.items, corners, sides.count);
    }
    for (size_t i = 0; corners && i < sides.count; i++) {
        inset_corner(sides.items, corners[i].before, corners[i].after, offset, inset, moved);
    }
}

sl_edges sl_edges_inset(sl_context *context, sl_edges edges, sl_vec offset, double inset)
{
    sl_edge *moved = SL_SCRATCH(context, sl_edge, edges.count);
    if (!moved || !sl_spend(context, edges.count)) {
        return (sl_edges){0};
    }
    for (size_t i = 0; i < edges.count; i++) {
        const sl_edge *edge = &edges.items[i];
        moved[i] = *edge;
        moved[i].a = sl_add(edge->a, offset);
        moved[i].b = sl_add(edge->b, offset);
        moved[i].radius = sl_max(edge->radius - inset, 0);
    }
    if (edges.count > 0 && edges.items[0].boundary && edges.items[0].radius < inset) {
        inset_polygon(context, edges, offset, inset, moved);
    }
    return (sl_edges){.items = moved, .count = edges.count};
}

bool sl_overlaps_deeper_than(sl_context *context, sl_edges first, sl_edges second, double depth)
{
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_edges thinner = sl_edges_inset(context, first, (sl_vec){0, 0}, depth);
    bool overlaps = sl_intersect_shapes(context, thinner, second) == SL_OVERLAPPING;
    sl_arena_rewind(&context->scratch, mark);
    return overlaps;
}
