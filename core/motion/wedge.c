/*
 * Inelastic collapse. Two bounces are a linear map of the velocity, which turns its direction
 * always the same way. So the ball is trapped if it still heads into both surfaces after very many
 * pairs of bounces, and squaring the map reaches that many in a few steps.
 */
#include "motion/wedge.h"

#include "geometry/vector.h"

/* A ball that needs over 2^20 pairs of bounces to get away counts as trapped. */
enum { SQUARINGS = 20 };

typedef struct matrix {
    sl_vec x, y; /* the images of the axes */
} matrix;

static sl_vec apply(matrix map, sl_vec v)
{
    return sl_advance(sl_scale(map.x, v.x), map.y, v.y);
}

/* Only directions matter, so the square is rescaled to stay within range. */
static matrix squared(matrix map)
{
    matrix square = {apply(map, map.x), apply(map, map.y)};
    double size = sl_max(sl_magnitude(square.x), sl_magnitude(square.y)) + SL_TINY_LENGTH;
    return (matrix){sl_scale(square.x, 1 / size), sl_scale(square.y, 1 / size)};
}

static sl_vec bounce(const sl_surface *surface, sl_vec velocity)
{
    return sl_mirror(velocity, surface->normal, surface->restitution, surface->friction);
}

static bool heads_into(const sl_surface *surface, sl_vec velocity)
{
    return sl_dot(velocity, surface->normal) < -sl_magnitude(velocity) * SL_DIRECTION_ERROR;
}

/* Whether the next two bounces both happen, or the first stops the ball dead. */
static bool bounces_twice(const sl_surface *next, const sl_surface *last, sl_vec velocity)
{
    sl_vec between = bounce(next, velocity);
    bool is_stopped = sl_magnitude(between) <= sl_magnitude(velocity) * SL_DIRECTION_ERROR;
    return sl_is_zero(velocity) ||
           (heads_into(next, velocity) && (is_stopped || heads_into(last, between)));
}

bool sl_wedge_traps(const sl_surface *next, const sl_surface *last, sl_vec *velocity)
{
    if (!bounces_twice(next, last, *velocity)) {
        return false;
    }
    if (fabs(sl_cross(next->normal, last->normal)) <= SL_DIRECTION_ERROR) {
        sl_vec along = sl_left(last->normal);
        *velocity = sl_scale(along, last->friction > 0 ? 0 : sl_dot(*velocity, along));
        return true;
    }
    matrix map = {bounce(last, bounce(next, (sl_vec){1, 0})),
                  bounce(last, bounce(next, (sl_vec){0, 1}))};
    for (int i = 0; i <= SQUARINGS; i++) {
        if (!bounces_twice(next, last, apply(map, *velocity))) {
            return false;
        }
        map = squared(map);
    }
    *velocity = (sl_vec){0, 0};
    return true;
}
