/*
 * The tangent graph. A node is an arc and a way round it. A link is a tangent from one node to
 * another that no fixed wall stops.
 */
#ifndef SL_NAVIGATION_LINK_H
#define SL_NAVIGATION_LINK_H

#include "navigation/arc.h"
#include "navigation/fan.h"
#include "navigation/wall_search.h"

/* The nodes of arc `n` are 2n + SL_TURN_LEFT and 2n + SL_TURN_RIGHT. */
static inline sl_hand sl_hand_of(uint32_t node)
{
    return (sl_hand)(node % 2);
}

static inline uint32_t sl_reverse_node(uint32_t node)
{
    return node ^ 1;
}

typedef struct sl_link {
    double length;
    double departure, arrival; /* places on the two arcs */
    uint32_t to;               /* a node */
} sl_link;

typedef SL_LIST(sl_link) sl_links;

/* Fixed walls block both ways, so each link gives one back, from the reverse of its own end. */
static inline sl_link sl_reverse_link(sl_link link, uint32_t node, const sl_arc *from,
                                      const sl_arc *to)
{
    return (sl_link){link.length, to->span - link.arrival, from->span - link.departure,
                     sl_reverse_node(node)};
}

/* The links of one node, the last to depart first. */
typedef struct sl_link_slice {
    const sl_link *items;
    size_t count;
} sl_link_slice;

/* Sorts the links and copies them. */
sl_link_slice sl_keep_links(sl_context *context, sl_arena *arena, sl_links links);

/* Finds what lies in a straight line from an arc or a point. It reuses its scratch memory. */
typedef struct sl_scanner {
    sl_context *context;
    const sl_wall_tree *walls;
    double horizon;    /* nothing further off matters; may be INFINITY */
    sl_fan fan;        /* of the last scan */
    sl_indices pieces; /* those whose arcs the last scan may have reached */
} sl_scanner;

void sl_scan_from_arc(sl_scanner *scanner, const sl_arc *arc, sl_hand hand);
void sl_scan_from_point(sl_scanner *scanner, sl_vec point);

/* Appends the links from the arc that was scanned to both nodes of the arc with this number. */
void sl_append_links(const sl_scanner *scanner, const sl_arc *from, sl_hand hand, const sl_arc *to,
                     uint32_t number, sl_links *links);

/* The tangent on which a path leaves the arc for a point. False if there is none. */
static inline bool sl_tangent_to_point(const sl_arc *arc, sl_hand hand, sl_vec point,
                                       sl_tangent *tangent)
{
    *tangent = sl_tangent_between(sl_arc_circle(arc, hand), (sl_turning_circle){point, 0});
    if (tangent->length == 0) { /* a point that touches the corner may lie within its clearance */
        double least = arc->radius - 2 * sl_clearance(arc->center, arc->radius);
        if (sl_distance(point, arc->center) <= sl_max(least, 0)) {
            return false;
        }
    }
    return sl_arc_has_direction(arc, hand, tangent->direction);
}

#endif
