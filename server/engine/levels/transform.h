/* Affine transforms of the plane, used to place an editor's shapes. */
#ifndef ENGINE_LEVELS_TRANSFORM_H
#define ENGINE_LEVELS_TRANSFORM_H

#include <sightline/vector.h>

/* The images of the two unit vectors and of the origin. */
typedef struct transform {
    sl_vec x, y, origin;
} transform;

static inline transform transform_shift(sl_vec by)
{
    return (transform){{1, 0}, {0, 1}, by};
}

/* Rotates about the origin, clockwise on a screen whose y points down, and then translates. */
static inline transform transform_turn(double degrees, sl_vec shift)
{
    sl_vec turn = sl_direction(degrees);
    return (transform){turn, {-turn.y, turn.x}, shift};
}

static inline sl_vec transform_vector(transform map, sl_vec v)
{
    return (sl_vec){map.x.x * v.x + map.y.x * v.y, map.x.y * v.x + map.y.y * v.y};
}

static inline sl_vec transform_point(transform map, sl_vec point)
{
    sl_vec v = transform_vector(map, point);
    return (sl_vec){v.x + map.origin.x, v.y + map.origin.y};
}

static inline transform transform_then(transform first, transform second)
{
    return (transform){transform_vector(second, first.x), transform_vector(second, first.y),
                       transform_point(second, first.origin)};
}

#endif
