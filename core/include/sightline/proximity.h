/* What is near, and what overlaps. Open walls are skipped. Lists live in the context. */
#ifndef SIGHTLINE_PROXIMITY_H
#define SIGHTLINE_PROXIMITY_H

#include <sightline/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sl_nearest_query {
    sl_vec point;
    size_t count;      /* the most to return, so 0 returns none */
    double range;      /* may be INFINITY; 0 finds only what touches or contains the point */
    bool of_walls;     /* in place of entities */
    bool only_visible; /* keeps what has any part in sight of the point */
    sl_filter filter;
} sl_nearest_query;

/* The one nearest entity, at any range, in sight or not. Set `point`. */
sl_nearest_query sl_default_nearest_query(void);

typedef struct sl_neighbor {
    sl_id id;
    sl_vec point; /* its closest point */
    double distance;
} sl_neighbor;

typedef struct sl_neighbor_list {
    const sl_neighbor *items; /* closest first; ties go to the earlier */
    size_t count;
} sl_neighbor_list;

sl_status sl_nearest(sl_context *context, const sl_scene *scene, const sl_nearest_query *query,
                     sl_neighbor_list *nearest);

/* Overlap is as in sl_relate: touching does not count. */
sl_status sl_overlapping_entities(sl_context *context, const sl_scene *scene, const sl_shape *shape,
                                  const sl_filter *filter, sl_entity_list *entities);
sl_status sl_overlapping_walls(sl_context *context, const sl_scene *scene, const sl_shape *shape,
                               sl_wall_list *walls);

typedef struct sl_pair {
    const sl_entity *first, *second; /* the earlier one first */
} sl_pair;

typedef struct sl_pair_list {
    const sl_pair *items;
    size_t count;
} sl_pair_list;

/* Each overlapping pair of entities that both pass the filter, once, in no promised order. */
sl_status sl_overlapping_pairs(sl_context *context, const sl_scene *scene, const sl_filter *filter,
                               sl_pair_list *pairs);

#ifdef __cplusplus
}
#endif

#endif
