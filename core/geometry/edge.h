/*
 * Edges, which every shape is made of. An edge is a segment (its "core"), perhaps of no length,
 * with a radius. So one routine serves points, lines, circles, capsules and the sides of polygons.
 */
#ifndef SL_GEOMETRY_EDGE_H
#define SL_GEOMETRY_EDGE_H

#include "base/list.h"
#include "geometry/predicates.h"
#include "geometry/shape.h"

typedef struct sl_edge {
    sl_vec a, b;
    double radius;
    uint32_t owner; /* the wall or entity; geometry only tests owners for equality */
    uint8_t blocks; /* sl_channel bits */
    bool boundary;  /* a polygon's side, with the solid on its left */
    bool one_way;   /* blocks only what comes from its left */
} sl_edge;

typedef SL_LIST(sl_edge) sl_edges;

static inline sl_edges sl_edges_slice(sl_edges edges, size_t first, size_t count)
{
    return (sl_edges){.items = edges.items + first, .count = count};
}

/* The run of edges that starts at `first` and has one owner. */
static inline sl_edges sl_edges_of_owner(sl_edges edges, size_t first)
{
    size_t end = first + 1;
    while (end < edges.count && edges.items[end].owner == edges.items[first].owner) {
        end++;
    }
    return sl_edges_slice(edges, first, end - first);
}

/* Whether the edge has no thickness and no solid behind it. */
static inline bool sl_edge_is_line(const sl_edge *edge)
{
    return !edge->boundary && edge->radius == 0;
}

/* Rounding is monotonic, so edges that intersect always have bounds that intersect. */
static inline sl_bounds sl_edge_bounds(const sl_edge *edge)
{
    return sl_bounds_grow(sl_bounds_of(edge->a, edge->b), edge->radius);
}

/* The size of the edge's coordinates, for sl_tolerance. */
static inline double sl_edge_magnitude(const sl_edge *edge)
{
    return sl_max(sl_magnitude(edge->a), sl_magnitude(edge->b)) + edge->radius;
}

/* The unit normal on the right, which for a boundary points out of the solid. */
static inline sl_vec sl_edge_outward(const sl_edge *edge)
{
    return sl_left(sl_unit(sl_sub(edge->a, edge->b)));
}

size_t sl_shape_edge_count(const sl_shape *shape);

/* Writes the shape's edges ring by ring, taking `owner`, `blocks` and `one_way` from `model`. */
void sl_write_edges(const sl_shape *shape, sl_edge model, sl_edge *edges);

/* The shape's edges in scratch memory. The list is empty if the call has failed. */
sl_edges sl_shape_edges(sl_context *context, const sl_shape *shape);

/* The same for the shape that sl_placed gives. */
sl_edges sl_placed_edges(sl_context *context, const sl_shape *shape, sl_vec position, double angle);

sl_bounds sl_edges_bounds(sl_edges edges);

/* The point of a segment closest to `point`; `t`, unless NULL, gets its parameter from 0 to 1. */
sl_vec sl_closest_on_segment(sl_vec a, sl_vec b, sl_vec point, double *t);

/* The same for an edge with its radius. */
sl_closest sl_closest_on_edge(const sl_edge *edge, sl_vec point);

/* Exact. With a radius, SL_OVERLAPPING means that the cores are closer than the radii together. */
sl_intersection sl_intersect_edges(const sl_edge *first, const sl_edge *second);

typedef struct sl_gap {
    double distance; /* between the cores, without the radii */
    sl_vec normal;   /* from the second towards the first */
} sl_gap;

/* The distance between two edges whose cores do not cross. */
sl_gap sl_gap_between(const sl_edge *first, const sl_edge *second);

#endif
