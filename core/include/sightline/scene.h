/*
 * Walls, entities, maps, and the scene that a query runs against. Maps and scenes never change, so
 * any number of threads may query one at once, each with its own context.
 */
#ifndef SIGHTLINE_SCENE_H
#define SIGHTLINE_SCENE_H

#include <sightline/id.h>
#include <sightline/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sl_channel {
    SL_SIGHT = 1,
    SL_MOTION = 2,
    SL_SHOTS = 4,
    SL_ALL_CHANNELS = SL_SIGHT | SL_MOTION | SL_SHOTS,
} sl_channel;

typedef struct sl_bytes {
    const void *data; /* a copy is aligned for any type */
    size_t size;
} sl_bytes;

/* Start from sl_wall_of: a zeroed wall blocks nothing. */
typedef struct sl_wall {
    sl_id id; /* when absent, its index, counted on from the map's walls */
    sl_shape shape;
    double restitution; /* multiplies the ball's, so nothing bounces off 0 */
    unsigned blocks;    /* sl_channel bits; with none, only overlap and nearest queries find it */
    bool open;          /* a door: blocks nothing while true */
    bool one_way;       /* a line that blocks only what comes from the side (-dy, dx) points to */
    /* The caller's own note on the shape, which is copied, compared and replaced along with it. */
    sl_bytes attachment;
} sl_wall;

/* Start from sl_entity_at: a zeroed entity has no facing, which is SL_INVALID. */
typedef struct sl_entity {
    sl_id id; /* when absent in a scene, its index */
    sl_vec position;
    sl_vec velocity;
    sl_shape shape; /* relative to the position, turned by `angle` */
    double angle;
    sl_id team;
    sl_id_list layers;
    sl_vec facing; /* any non-zero length */
    double fov;    /* the full width, from 0 to 360 */
    double range;  /* may be INFINITY; with 0 it sees only what is at its position */
    double near;   /* within this distance the fov does not apply */
    bool quadrant; /* in place of the fov: sees the open quadrant that it faces into */
    bool sensor;   /* met only by a filter that names one of its layers */
} sl_entity;

/* A closed wall that blocks everything, with restitution 1. */
sl_wall sl_wall_of(sl_shape shape);

/* A still point that faces +x and sees all round without limit. */
sl_entity sl_entity_at(sl_vec position);

/* Which entities a query meets. Zeroed, it passes all but sensors. */
typedef struct sl_filter {
    bool has_layers;   /* only entities with one of `layers`, so none when that is empty */
    sl_id_list layers; /* ignored without `has_layers` */
    sl_id_list exclude;
    sl_id_list exclude_teams;
    sl_id subject; /* the entity that asks, which is never among the results */
} sl_filter;

/* Results point into the scene that was queried, in the order in which things were added. */
typedef struct sl_entity_list {
    const sl_entity *const *items;
    size_t count;
} sl_entity_list;

typedef struct sl_wall_list {
    const sl_wall *const *items;
    size_t count;
} sl_wall_list;

/* Indexed walls, shared by reference count. */
typedef struct sl_map sl_map;

/* Copies the walls whole, so the map outlives the context. The caller holds one reference. */
sl_status sl_map_create(sl_context *context, const sl_wall *walls, size_t count, sl_map **map);
sl_map *sl_map_retain(sl_map *map);
void sl_map_release(sl_map *map);

/* The walls in their order, each with its id. */
const sl_wall *sl_map_walls(const sl_map *map, size_t *count);
size_t sl_map_edge_count(const sl_map *map);
size_t sl_map_bytes(const sl_map *map);

/* Returns false for a map without walls. */
bool sl_map_bounds(const sl_map *map, sl_bounds *bounds);

typedef struct sl_scene sl_scene;

/* Every part is optional. */
typedef struct sl_scene_parts {
    const sl_map *map;
    const sl_wall *walls;
    size_t wall_count;
    const sl_entity *entities;
    size_t entity_count;
} sl_scene_parts;

/*
 * The scene lives in the context. It borrows the map, the entities, and the outlines and texts of
 * the walls. A repeated id is SL_INVALID, with the error's list "walls" or "entities".
 */
sl_status sl_scene_create(sl_context *context, const sl_scene_parts *parts, const sl_scene **scene);

/* Which walls a query meets. Zeroed, it changes nothing. */
typedef struct sl_wall_filter {
    sl_channel channel; /* replaces each query's default channel, such as SL_SIGHT for sl_visible */
    sl_id_list exclude; /* ids that the scene lacks are ignored */
} sl_wall_filter;

/* A view of the scene for any query. It lives in the context, borrows the scene, and is cheap. */
sl_status sl_scene_filter_walls(sl_context *context, const sl_scene *scene,
                                const sl_wall_filter *filter, const sl_scene **view);

/* NULL when there is none. */
const sl_entity *sl_scene_entity(const sl_scene *scene, sl_id id);

/* The entities on a team, sensors included. The list lives in the context. */
sl_status sl_team_members(sl_context *context, const sl_scene *scene, sl_id team,
                          sl_entity_list *members);

#ifdef __cplusplus
}
#endif

#endif
