/* Floating-point arithmetic on vectors and bounding boxes. Exact decisions are in predicates.h. */
#ifndef SL_GEOMETRY_VECTOR_H
#define SL_GEOMETRY_VECTOR_H

#include <sightline/vector.h>

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "geometry/tolerance.h"

#define SL_PI 3.14159265358979323846
#define SL_RADIANS_PER_DEGREE (SL_PI / 180)

/* Scales a vector whose square would underflow back into range, without rounding. */
#define SL_UNDERFLOW_SCALE 0x1p600

typedef struct sl_range {
    double low, high;
} sl_range;

/* Unlike fmin and fmax, these compile to one instruction. With a NaN they return `b`. */
static inline double sl_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double sl_max(double a, double b)
{
    return a > b ? a : b;
}

static inline double sl_clamp(double value, double low, double high)
{
    return sl_min(sl_max(value, low), high);
}

static inline int sl_sign(double value)
{
    return (value > 0) - (value < 0);
}

static inline bool sl_vec_equal(sl_vec a, sl_vec b)
{
    return a.x == b.x && a.y == b.y;
}

/* Orders two sl_vec by x and then by y, in the form that sl_sort takes. */
static inline int sl_compare_points(const void *a, const void *b)
{
    const sl_vec *first = a;
    const sl_vec *second = b;
    if (first->x != second->x) {
        return first->x < second->x ? -1 : 1;
    }
    return (first->y > second->y) - (first->y < second->y);
}

static inline bool sl_is_zero(sl_vec v)
{
    return v.x == 0 && v.y == 0;
}

static inline sl_vec sl_add(sl_vec a, sl_vec b)
{
    return (sl_vec){a.x + b.x, a.y + b.y};
}

static inline sl_vec sl_sub(sl_vec a, sl_vec b)
{
    return (sl_vec){a.x - b.x, a.y - b.y};
}

static inline sl_vec sl_scale(sl_vec v, double factor)
{
    return (sl_vec){v.x * factor, v.y * factor};
}

static inline sl_vec sl_negate(sl_vec v)
{
    return (sl_vec){-v.x, -v.y};
}

/* from + direction * amount */
static inline sl_vec sl_advance(sl_vec from, sl_vec direction, double amount)
{
    return sl_add(from, sl_scale(direction, amount));
}

/* Exactly `a` at 0 and `b` at 1. */
static inline sl_vec sl_lerp(sl_vec a, sl_vec b, double t)
{
    return t == 1 ? b : sl_advance(a, sl_sub(b, a), t);
}

static inline double sl_dot(sl_vec a, sl_vec b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double sl_cross(sl_vec a, sl_vec b)
{
    return a.x * b.y - a.y * b.x;
}

/* A quarter turn towards +y. */
static inline sl_vec sl_left(sl_vec v)
{
    return (sl_vec){-v.y, v.x};
}

/* `turn` is the unit vector of the angle. */
static inline sl_vec sl_rotate(sl_vec v, sl_vec turn)
{
    return (sl_vec){v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x};
}

/* The larger component, without its sign: a cheap measure of size. */
static inline double sl_magnitude(sl_vec v)
{
    return sl_max(fabs(v.x), fabs(v.y));
}

static inline double sl_length(sl_vec v)
{
    double square = sl_dot(v, v);
    if (square < SL_SMALLEST_TRUSTED) {
        sl_vec larger = sl_scale(v, SL_UNDERFLOW_SCALE);
        return sqrt(sl_dot(larger, larger)) / SL_UNDERFLOW_SCALE;
    }
    return sqrt(square);
}

static inline double sl_distance(sl_vec a, sl_vec b)
{
    return sl_length(sl_sub(b, a));
}

/* The zero vector gives +x, so that no result is ever NaN. */
static inline sl_vec sl_unit(sl_vec v)
{
    if (sl_magnitude(v) < SL_TINY_LENGTH) {
        v = sl_scale(v, SL_UNDERFLOW_SCALE);
    }
    double length = sqrt(sl_dot(v, v));
    return length > 0 ? (sl_vec){v.x / length, v.y / length} : (sl_vec){1, 0};
}

enum { SL_MAX_DIRECTIONS = 64 };

/* The same bits as sl_direction gives, but faster, for angles of at most 360 degrees either way. */
void sl_directions(const double *degrees, size_t count, sl_vec *directions);

/* The empty box, which any join replaces. */
static inline sl_bounds sl_no_bounds(void)
{
    return (sl_bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
}

static inline sl_bounds sl_bounds_of(sl_vec a, sl_vec b)
{
    return (sl_bounds){{sl_min(a.x, b.x), sl_min(a.y, b.y)}, {sl_max(a.x, b.x), sl_max(a.y, b.y)}};
}

static inline sl_bounds sl_bounds_join(sl_bounds a, sl_bounds b)
{
    return (sl_bounds){{sl_min(a.min.x, b.min.x), sl_min(a.min.y, b.min.y)},
                       {sl_max(a.max.x, b.max.x), sl_max(a.max.y, b.max.y)}};
}

/* The part that both have. If there is none, its minimum exceeds its maximum. */
static inline sl_bounds sl_bounds_common(sl_bounds a, sl_bounds b)
{
    return (sl_bounds){{sl_max(a.min.x, b.min.x), sl_max(a.min.y, b.min.y)},
                       {sl_min(a.max.x, b.max.x), sl_min(a.max.y, b.max.y)}};
}

static inline sl_bounds sl_bounds_with(sl_bounds bounds, sl_vec point)
{
    return sl_bounds_join(bounds, (sl_bounds){point, point});
}

static inline sl_bounds sl_bounds_grow(sl_bounds bounds, double margin)
{
    sl_vec both = {margin, margin};
    return (sl_bounds){sl_sub(bounds.min, both), sl_add(bounds.max, both)};
}

static inline sl_bounds sl_bounds_around(sl_vec center, double reach)
{
    return sl_bounds_grow((sl_bounds){center, center}, reach);
}

/* Boxes that only touch intersect too. */
static inline bool sl_bounds_intersect(sl_bounds a, sl_bounds b)
{
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

static inline bool sl_bounds_contain(sl_bounds bounds, sl_vec point)
{
    return sl_bounds_intersect(bounds, (sl_bounds){point, point});
}

static inline sl_vec sl_bounds_center(sl_bounds bounds)
{
    return sl_scale(sl_add(bounds.min, bounds.max), 0.5);
}

/* The longer side. */
static inline double sl_bounds_extent(sl_bounds bounds)
{
    return sl_magnitude(sl_sub(bounds.max, bounds.min));
}

static inline double sl_bounds_magnitude(sl_bounds bounds)
{
    return sl_max(sl_magnitude(bounds.min), sl_magnitude(bounds.max));
}

#endif
