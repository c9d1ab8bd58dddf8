/* Searches of a scene's walls, over all of its groups. Lists are scratch memory. */
#ifndef SL_SCENE_WALLS_H
#define SL_SCENE_WALLS_H

#include "geometry/ray.h"
#include "scene/scene.h"

/* Copies of the edges that may meet the swept box: wall by wall, and each wall's in ring order. */
sl_edges sl_walls_near(sl_context *context, const sl_scene *scene, unsigned channel,
                       const sl_swept_box *swept);

/* The polygons at a point. Round walls are not listed, because a test of their one edge finds them.
 */
typedef struct sl_point_location {
    sl_indices around; /* the slots of the polygons that strictly contain the point */
    sl_edges through;  /* the sides through the point, wall by wall */
} sl_point_location;

sl_point_location sl_locate_point(sl_context *context, const sl_scene *scene, unsigned channel,
                                  sl_vec point);

/* The earliest polygon that a step from the located point leads into, or SL_NOWHERE. */
uint32_t sl_polygon_entered(const sl_scene *scene, const sl_point_location *location, sl_vec point,
                            sl_vec towards);

/* As sl_edge_grid_walk. The visitor must ask sl_edge_blocks itself. */
static inline void sl_walk_walls(sl_context *context, const sl_scene *scene, const sl_ray *ray,
                                 sl_edge_visitor *visit, void *state)
{
    double limit = 1;
    for (uint32_t i = 0; i < scene->group_count && limit >= 0; i++) {
        limit = sl_edge_grid_walk(context, &scene->groups[i].set->grid, ray->from, ray->to, limit,
                                  visit, state);
    }
}

/* Some edge that the ray meets, or NULL. A ray wholly inside a polygon meets none. */
const sl_edge *sl_raycast_any(sl_context *context, const sl_scene *scene, unsigned channel,
                              const sl_ray *ray);

typedef struct sl_first_ray_hit {
    sl_ray_hit earliest; /* of the hits at the first point, that of the lowest rank */
    sl_ray_hit exposed;  /* and the one whose surface faces the ray, which gives the normal */
    bool meets_line;     /* whether any edge hit there has no thickness */
} sl_first_ray_hit;

/* Takes a hit into account. Returns the fraction beyond which no other can matter. */
double sl_offer_ray_hit(sl_first_ray_hit *first, const sl_scene *scene, const sl_ray *ray,
                        const sl_ray_hit *hit);

/* A search for the first wall on a ray. `limit` starts at 1. */
typedef struct sl_ray_search {
    const sl_scene *scene;
    const sl_ray *ray;
    unsigned channel;
    double limit;
    sl_first_ray_hit first;
} sl_ray_search;

/* An sl_edge_visitor whose state is an sl_ray_search. */
double sl_keep_first_hit(void *state, const sl_edge *edge);

/* The first edge that the ray meets: its kind is SL_MISS if there is none. */
sl_first_ray_hit sl_raycast_first(sl_context *context, const sl_scene *scene, unsigned channel,
                                  const sl_ray *ray);

/* The `exposed` edge of sl_raycast_first, or NULL, for each of up to SL_PACKET_RAYS rays. Tracing
 * them together is quicker. A ray of no length meets nothing. */
void sl_raycast_packet(sl_context *context, const sl_scene *scene, unsigned channel,
                       const sl_ray *rays, size_t count, const sl_edge **first_edges);

/* Whether the segment begins inside a polygon, or on its side and not heading away. */
bool sl_starts_into_polygon(sl_context *context, const sl_scene *scene, unsigned channel,
                            sl_vec from, sl_vec to);

/* Whether no wall shares a point with the open segment. */
bool sl_line_is_clear(sl_context *context, const sl_scene *scene, unsigned channel, sl_vec from,
                      sl_vec to);

/* A good first radius for a search of the walls around a point; INFINITY if there are few. */
double sl_wall_spacing(const sl_scene *scene, sl_vec point);

/* Bounds that hold every wall; sl_no_bounds() if there is none. */
sl_bounds sl_walls_bounds(const sl_scene *scene);

#endif
