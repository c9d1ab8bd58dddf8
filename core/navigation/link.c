/* Scans the walls in view of an arc or a point, and links it to the arcs at their corners. */
#include "navigation/link.h"

enum { WORK_PER_BOX = 6, WORK_PER_PIECE = 12, WORK_PER_TANGENT = 3 };

static double square_gap(const sl_tree_box *box, sl_vec point)
{
    return sl_square_gap_to_box(point, box->center, box->half);
}

static void occlude_by_piece(sl_scanner *scanner, const sl_edge_piece *piece)
{
    const sl_edge *edge = piece->edge;
    sl_vec center = scanner->fan.circle.center;
    /* Rounding leaves in doubt which side of the fan's centre an edge through it lies on. */
    double doubt = 4 * sl_clearance(center, sl_edge_magnitude(edge));
    sl_vec half = sl_scale(sl_sub(piece->b, piece->a), 0.5);
    bool is_far =
        sl_magnitude(sl_sub(sl_add(piece->a, half), center)) > sl_magnitude(half) + 2 * doubt;
    if (is_far || sl_square_distance_to_segment(center, piece->a, piece->b) > doubt * doubt) {
        double radius = sl_max(scanner->walls->radius + edge->radius - doubt, 0);
        sl_fan_occlude(scanner->context, &scanner->fan, piece->a, piece->b, radius, edge);
    }
}

/* The pieces are sorted out first, without branches, which would be mispredicted. */
static void scan_leaf(sl_scanner *scanner, const sl_tree_box *leaf)
{
    const sl_edge_piece *pieces = &scanner->walls->pieces[leaf->first];
    sl_indices *seen = &scanner->pieces;
    if (!sl_spend(scanner->context, (uint64_t)WORK_PER_PIECE * leaf->count) ||
        !SL_RESERVE(scanner->context, seen, leaf->count)) {
        return;
    }
    unsigned occluders = 0;
    for (uint32_t i = 0; i < leaf->count; i++) {
        const sl_edge *edge = pieces[i].edge;
        if (sl_tree_masks(scanner->walls, edge)) {
            continue;
        }
        seen->items[seen->count] = leaf->first + i;
        seen->count += pieces[i].has_start | pieces[i].has_end;
        /* A polygon's near sides hide all that its far ones do. */
        bool is_behind =
            sl_cross(sl_sub(edge->b, edge->a), sl_sub(scanner->fan.circle.center, edge->a)) > 0;
        occluders |= (unsigned)!(edge->boundary & is_behind) << i;
    }
    for (; occluders; occluders &= occluders - 1) {
        occlude_by_piece(scanner, &pieces[__builtin_ctz(occluders)]);
    }
}

/* Its window is worked out with its sibling's, well before the scan has to branch on it. */
typedef struct waiting_box {
    const sl_tree_box *box;
    sl_fan_window window;
} waiting_box;

/* Goes through the tree from near to far, so that near walls hide whole boxes of far ones. */
static void scan(sl_scanner *scanner)
{
    const sl_tree_box *boxes = scanner->walls->boxes;
    sl_vec center = scanner->fan.circle.center;
    waiting_box stack[SL_MAX_TREE_DEPTH + 1];
    stack[0] = (waiting_box){boxes, {0, SL_FULL_PSEUDO_ANGLE, 0}};
    size_t depth = boxes ? 1 : 0;
    while (depth > 0 && sl_spend(scanner->context, WORK_PER_BOX)) {
        const sl_tree_box *box = stack[--depth].box;
        if (!sl_fan_meets_window(&scanner->fan, &stack[depth].window)) {
            continue;
        }
        if (box->count > 0) {
            scan_leaf(scanner, box);
        } else {
            const sl_tree_box *children = &boxes[box->first];
            bool first_is_nearer =
                square_gap(&children[0], center) < square_gap(&children[1], center);
            for (unsigned i = 0; i < 2; i++) {
                const sl_tree_box *child = &children[first_is_nearer ^ i];
                stack[depth].box = child;
                sl_find_window(&scanner->fan, child->center, child->half, &stack[depth++].window);
            }
        }
    }
}

void sl_scan_from_arc(sl_scanner *scanner, const sl_arc *arc, sl_hand hand)
{
    sl_vec last = sl_exit_direction(arc, hand);
    scanner->pieces.count = 0;
    if (sl_open_fan(scanner->context, &scanner->fan, sl_arc_circle(arc, hand),
                    sl_entry_direction(arc, hand), arc->is_whole ? NULL : &last,
                    scanner->horizon)) {
        scan(scanner);
    }
}

void sl_scan_from_point(sl_scanner *scanner, sl_vec point)
{
    scanner->pieces.count = 0;
    if (sl_open_fan(scanner->context, &scanner->fan, (sl_turning_circle){point, 0}, (sl_vec){1, 0},
                    NULL, scanner->horizon)) {
        scan(scanner);
    }
}

/* Circles that overlap have no tangent from one side to the other, unless they only touch. */
static bool are_too_close(sl_turning_circle from, sl_turning_circle to)
{
    double least = fabs(to.radius - from.radius) - sl_clearance(from.center, fabs(from.radius));
    return sl_distance(from.center, to.center) <= sl_max(least, 0);
}

void sl_append_links(const sl_scanner *scanner, const sl_arc *from, sl_hand hand, const sl_arc *to,
                     uint32_t number, sl_links *links)
{
    for (uint32_t node = 2 * number; node < 2 * number + 2; node++) {
        sl_turning_circle target = sl_arc_circle(to, sl_hand_of(node));
        sl_tangent tangent = sl_tangent_between(scanner->fan.circle, target);
        sl_vec direction = tangent.direction;
        if (!sl_spend(scanner->context, WORK_PER_TANGENT) ||
            !sl_arc_has_direction(to, sl_hand_of(node), direction) ||
            !sl_arc_has_direction(from, hand, direction) ||
            (tangent.length == 0 && are_too_close(scanner->fan.circle, target))) {
            continue;
        }
        sl_waypoint end = sl_waypoint_on(to, sl_hand_of(node), direction);
        if (!sl_fan_allows(&scanner->fan, tangent, end.position)) {
            continue;
        }
        sl_path_leg leg = sl_path_leg_of(sl_waypoint_on(from, hand, direction), end, direction,
                                         scanner->walls->radius);
        if (!sl_tree_stops_leg(scanner->context, scanner->walls, &leg)) {
            SL_PUSH(scanner->context, links,
                    (sl_link){tangent.length, sl_place_on_arc(from, hand, direction),
                              sl_place_on_arc(to, sl_hand_of(node), direction), node});
        }
    }
}

static int compare_departures(const void *a, const void *b)
{
    const sl_link *first = a;
    const sl_link *second = b;
    int order = SL_COMPARE(second->departure, first->departure);
    return order ? order : SL_COMPARE(first->to, second->to);
}

sl_link_slice sl_keep_links(sl_context *context, sl_arena *arena, sl_links links)
{
    sl_sort(links.items, links.count, sizeof(sl_link), compare_departures);
    const sl_link *copy = sl_duplicate(context, arena, links.items, links.count, sizeof(sl_link));
    return (sl_link_slice){copy, copy ? links.count : 0};
}
