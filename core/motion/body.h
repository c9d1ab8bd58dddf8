/* A moving body, the obstacles that can stop it, and overlap tests. Lists are in scratch memory. */
#ifndef SL_MOTION_BODY_H
#define SL_MOTION_BODY_H

#include <sightline/motion.h>

#include "scene/walls.h"

typedef struct sl_overlaps sl_overlaps;
typedef struct sl_neighborhood sl_neighborhood;

typedef struct sl_obstacles {
    const sl_scene *scene;
    unsigned channel;            /* 0 for no walls */
    const sl_selector *entities; /* NULL for none */
    const sl_entity *extra;      /* one more entity, which need not be in the scene; or NULL */
    const sl_overlaps *overlaps; /* what the body is stuck in, which searches skip; or NULL */
    bool has_platforms;          /* one-way walls follow a character's rule; see one_way.h */
    const sl_neighborhood *neighborhood; /* listed for this scene and channel; or NULL */
} sl_obstacles;

static inline bool sl_has_entities(const sl_obstacles *obstacles)
{
    return obstacles->entities && obstacles->scene->entities->count > 0;
}

/* An obstacle's owner is a wall's slot, this bit and an entity's index, or SL_EXTRA_OWNER. */
#define SL_ENTITY_OWNER UINT32_C(0x80000000)
#define SL_EXTRA_OWNER (UINT32_MAX - 1)

/* The owner must be an entity's. */
static inline const sl_entity *sl_entity_of(const sl_obstacles *obstacles, uint32_t owner)
{
    return owner == SL_EXTRA_OWNER ? obstacles->extra
                                   : &obstacles->scene->entities->entities[owner - SL_ENTITY_OWNER];
}

/* A contact with only `wall` or `entity` filled in. */
static inline sl_contact sl_contact_with(const sl_obstacles *obstacles, uint32_t owner)
{
    if (owner & SL_ENTITY_OWNER) {
        return (sl_contact){.entity = sl_entity_of(obstacles, owner)};
    }
    return (sl_contact){.wall = sl_scene_wall(obstacles->scene, owner)};
}

/* Walls first, then entities, each in the order in which they were added. */
static inline uint32_t sl_owner_rank(const sl_obstacles *obstacles, uint32_t owner)
{
    return sl_wall_rank(obstacles->scene, owner);
}

/* The owners of the entities that may intersect the swept box, ignoring their velocities. */
sl_indices sl_entities_near(sl_context *context, const sl_obstacles *obstacles,
                            const sl_swept_box *swept);

typedef struct sl_body {
    sl_shape shape; /* relative to its position */
    double skin;
} sl_body;

/* Relative to the body's position, and without the skin. */
static inline sl_bounds sl_body_bounds(const sl_body *body)
{
    const sl_shape *shape = &body->shape;
    return shape->outline ? shape->outline->bounds
                          : sl_bounds_grow(sl_bounds_of(shape->a, shape->b), shape->radius);
}

/* The longer side of the body's bounds, skin included. */
static inline double sl_body_extent(const sl_body *body)
{
    return sl_bounds_extent(sl_body_bounds(body)) + 2 * body->skin;
}

/* The deepest overlap that still counts as touching, for a body at this position. */
double sl_body_slop(const sl_body *body, sl_vec position);

/* The point of the body that never crosses a wall. See sl_interior_point. */
sl_vec sl_body_center(const sl_body *body, sl_vec position);

/* Whether the body is smaller than rounding at this position, and so moves as a ray. */
static inline bool sl_body_is_point(const sl_body *body, sl_vec position)
{
    sl_bounds bounds = sl_body_bounds(body);
    double size = sl_magnitude(position) + sl_bounds_magnitude(bounds);
    return sl_bounds_extent(bounds) + 2 * body->skin <= sl_tolerance(size);
}

/* A point body may lie off its position. This centres such a body, and returns where it lay. */
static inline sl_vec sl_take_point_offset(sl_body *body, sl_vec position)
{
    sl_vec offset = {0, 0};
    if (sl_body_is_point(body, position)) {
        offset = body->shape.a;
        *body = (sl_body){0};
    }
    return offset;
}

/* The body's edges at a position, skin included. Lines get a tiny radius, to sweep as solids. */
sl_edges sl_body_edges(sl_context *context, const sl_body *body, sl_vec position);

/* A one-way wall stops a body whose centre is in front of it and is not moving away. */
typedef struct sl_course {
    sl_vec center, motion;
} sl_course;

sl_course sl_body_course(const sl_body *body, sl_vec position, sl_vec motion);

/* As sl_walls_near. Without a course, one-way walls count like any other. With one,
 * platforms are left out, since a character never overlaps a platform. */
sl_edges sl_walls_in_way(sl_context *context, const sl_obstacles *obstacles,
                         const sl_swept_box *swept, const sl_course *course);

/* The same, followed by the whole outline of each entity that is near. */
sl_edges sl_edges_in_way(sl_context *context, const sl_obstacles *obstacles,
                         const sl_swept_box *swept, const sl_course *course);

/* Whether a point that goes straight from `from` to `to` meets any wall but the sorted `ignored`.
 */
bool sl_path_crosses_wall(sl_context *context, const sl_obstacles *obstacles, sl_indices ignored,
                          sl_vec from, sl_vec to);

typedef enum sl_strictness {
    SL_BEYOND_ROUNDING, /* an overlap deeper than rounding */
    SL_ANY_OVERLAP,
    SL_OR_TOUCHING_A_LINE,
} sl_strictness;

/* The owners of what a shape overlaps, in no order. */
sl_indices sl_overlapped(sl_context *context, const sl_obstacles *obstacles, sl_edges shape,
                         const sl_course *course, sl_strictness strictness);

bool sl_overlaps_any(sl_context *context, const sl_obstacles *obstacles, sl_edges shape,
                     const sl_course *course, sl_strictness strictness);

/*
 * What rounding can amount to between a shape and the edges within `margin` of it, kept well below
 * its size. Other edges in `near` do not count, because which are listed depends on the index.
 */
double sl_tolerance_between(sl_context *context, sl_edges shape, sl_edges near, double margin);

/* The same for a body at this position, and the obstacles that touch it. */
double sl_tolerance_at(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                       sl_vec position);

#endif
