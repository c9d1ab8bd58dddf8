/* Point in polygon by counting crossings, and which side of the boundary a direction leads to. */
#include "geometry/contain.h"

sl_intersection sl_point_in_polygon(sl_context *context, sl_edges polygon, sl_vec point)
{
    bool inside = false;
    sl_spend(context, polygon.count);
    for (size_t i = 0; i < polygon.count; i++) {
        sl_vec a = polygon.items[i].a;
        sl_vec b = polygon.items[i].b;
        if (sl_on_segment(a, b, point)) {
            return SL_TOUCHING;
        }
        bool rises_past = a.y <= point.y && b.y > point.y;
        bool falls_past = b.y <= point.y && a.y > point.y;
        if ((rises_past || falls_past) && (sl_side(a, b, point) > 0) == rises_past) {
            inside = !inside;
        }
    }
    return inside ? SL_OVERLAPPING : SL_APART;
}

/* A spoke is an edge that leaves or enters the apex. This finds the first that lies clockwise of
 * the direction from `apex` to `towards`. */
typedef struct spoke_search {
    sl_vec apex, towards;
    sl_vec best;
    int best_sector; /* 0: the same direction, 1: up to a half turn clockwise, 2: beyond, 3: none */
    bool best_leaves_apex;
} spoke_search;

static void offer_spoke(spoke_search *search, sl_vec end, bool leaves_apex)
{
    if (sl_vec_equal(end, search->apex)) {
        return;
    }
    int side = sl_side(search->apex, search->towards, end);
    int sector = side > 0 ? 2 : 1;
    if (side == 0 && sl_dot_sign(search->apex, search->towards, search->apex, end) > 0) {
        sector = 0;
    }
    if (sector < search->best_sector ||
        (sector == search->best_sector && sl_side(search->apex, search->best, end) > 0)) {
        search->best = end;
        search->best_sector = sector;
        search->best_leaves_apex = leaves_apex;
    }
}

sl_heading sl_heading_from(sl_edges polygon, sl_vec from, sl_vec towards)
{
    spoke_search search = {.apex = from, .towards = towards, .best_sector = 3};
    for (size_t i = 0; i < polygon.count; i++) {
        const sl_edge *edge = &polygon.items[i];
        if (sl_on_segment(edge->a, edge->b, from)) {
            offer_spoke(&search, edge->b, true);
            offer_spoke(&search, edge->a, false);
        }
    }
    if (search.best_sector == 0) {
        return search.best_leaves_apex ? SL_HEADS_WITH_EDGE : SL_HEADS_AGAINST_EDGE;
    }
    /* The solid lies anticlockwise of an edge that leaves the apex. */
    return search.best_leaves_apex ? SL_HEADS_IN : SL_HEADS_OUT;
}

/* Whether the point, shifted by `shift` * (e, e^2), is left of the line. */
static bool left_when_shifted(sl_vec a, sl_vec b, sl_vec point, int shift)
{
    int side = sl_side(a, b, point);
    if (side == 0) {
        side = shift * (a.y != b.y ? sl_sign(a.y - b.y) : sl_sign(b.x - a.x));
    }
    return side > 0;
}

bool sl_shifted_path_crosses(sl_vec from, sl_vec to, const sl_edge *edge)
{
    return left_when_shifted(from, to, edge->a, -1) != left_when_shifted(from, to, edge->b, -1) &&
           left_when_shifted(edge->a, edge->b, from, 1) !=
               left_when_shifted(edge->a, edge->b, to, 1);
}
