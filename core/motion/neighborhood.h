/*
 * The few obstacles in a small region, listed once. A short move makes many searches, all near its
 * start, and each of them reads this list in place of the indexes.
 */
#ifndef SL_MOTION_NEIGHBORHOOD_H
#define SL_MOTION_NEIGHBORHOOD_H

#include "motion/body.h"
#include "scene/few_walls.h"

struct sl_neighborhood {
    sl_bounds bounds;
    sl_few_edges edges;  /* the walls', and then one for each entity that is a disc */
    size_t wall_edges;   /* how many are the walls' */
    bool lacks_entities; /* some are near that are not listed */
    bool has_one_way;
    double size; /* of the coordinates, for sl_tolerance */
};

/* Appends the entities that may meet the swept box. Fails if they are many, or not all discs. */
bool sl_list_disc_entities(sl_context *context, const sl_obstacles *obstacles,
                           const sl_swept_box *swept, sl_neighborhood *near);

/* Given the walls within `radius` of the swept box, fills in all the rest but `bounds`. */
static inline void sl_complete_neighborhood(sl_context *context, const sl_obstacles *obstacles,
                                            const sl_swept_box *swept, double radius,
                                            sl_neighborhood *near)
{
    near->wall_edges = near->edges.count;
    near->lacks_entities = obstacles->extra;
    near->size = sl_max(sl_magnitude(swept->from), sl_magnitude(swept->to)) +
                 sl_magnitude(swept->half) + radius;
    if (sl_has_entities(obstacles)) {
        const sl_swept_box wide = sl_swept_box_grow(*swept, radius);
        near->lacks_entities |= !sl_list_disc_entities(context, obstacles, &wide, near);
    }
    near->has_one_way = false;
    for (size_t i = 0; i < near->edges.count; i++) {
        near->size = sl_max(near->size, sl_edge_magnitude(&near->edges.items[i]));
        near->has_one_way |= near->edges.items[i].one_way;
    }
}

/*
 * Lists what is within `radius` of the swept box, ignoring the entities' velocities. Returns false
 * if there are too many walls. It does not set `bounds`.
 */
static inline bool sl_list_neighbors(sl_context *context, const sl_obstacles *obstacles,
                                     const sl_swept_box *swept, double radius,
                                     sl_neighborhood *near)
{
    if (!sl_few_walls_near(context, obstacles->scene, obstacles->channel, swept, radius,
                           &near->edges)) {
        return false;
    }
    sl_complete_neighborhood(context, obstacles, swept, radius, near);
    return true;
}

/* The obstacles' neighbourhood, if they have one that covers these bounds; otherwise NULL. */
static inline const sl_neighborhood *sl_neighborhood_of(const sl_obstacles *obstacles,
                                                        sl_bounds bounds)
{
    const sl_neighborhood *near = obstacles->neighborhood;
    return near && sl_bounds_contain(near->bounds, bounds.min) &&
                   sl_bounds_contain(near->bounds, bounds.max)
               ? near
               : NULL;
}

#endif
