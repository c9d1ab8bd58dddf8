/* Turns an editor's rectangles, ellipses, capsules, polygons and polylines into walls. */
#include "levels/editor_shape.h"

#include <math.h>

#include "levels/walls.h"

/* The furthest that a curve's polygon may lie inside the curve, in the file's units. */
#define CURVE_TOLERANCE 0.05
/* The relative difference between two radii that is put down to the rounding of a rotation. */
#define ROUNDNESS_TOLERANCE 1e-12

enum { MIN_STEPS = 4, MAX_STEPS = 64 }; /* the number of edges in a quarter of a curve */

/* An ellipse or a capsule: four quarter ellipses, each moved `straight` away from the centre. */
typedef struct oval {
    sl_vec center, straight, radii;
} oval;

bool editor_shape_is_marker(const editor_shape *drawn)
{
    if (drawn->kind == EDITOR_POLYGON || drawn->kind == EDITOR_POLYLINE) {
        return drawn->point_count < 2;
    }
    return drawn->kind == EDITOR_MARKER || (drawn->size.x == 0 && drawn->size.y == 0);
}

static bool check_reach(level_reader *reader, sl_vec point)
{
    return (fabs(point.x) <= SL_MAX_MAGNITUDE && fabs(point.y) <= SL_MAX_MAGNITUDE) ||
           reader_fail(reader, ERROR_INVALID, "a shape reaches (%g, %g), but the limit is %g",
                       point.x, point.y, SL_MAX_MAGNITUDE);
}

/* Transforms the points into the reader's scratch list, leaving room for one more point. */
static bool place_points(level_reader *reader, const sl_vec *points, size_t count,
                         transform placement)
{
    reader->points.count = 0;
    if (!reader_spend(reader, count) || !READER_RESERVE(reader, &reader->points, count + 1)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        sl_vec placed = transform_point(placement, points[i]);
        if (!check_reach(reader, placed)) {
            return false;
        }
        reader->points.items[reader->points.count++] = placed;
    }
    return true;
}

static bool add_placed_line(level_reader *reader)
{
    sl_shape line;
    return reader_check(reader, sl_polyline(reader->context, reader->points.items,
                                            reader->points.count, &line)) &&
           walls_add(reader, sl_wall_of(line));
}

static bool add_polygon(level_reader *reader, const sl_vec *points, size_t count,
                        transform placement)
{
    if (!place_points(reader, points, count, placement)) {
        return false;
    }
    sl_shape polygon;
    sl_status status =
        sl_polygon(reader->context, &(sl_ring){reader->points.items, count}, 1, &polygon);
    if (status != SL_INVALID) {
        return reader_check(reader, status) && walls_add(reader, sl_wall_of(polygon));
    }
    const char *cause = sl_context_error(reader->context)->message;
    reader_warn(reader, "%.*s, so this polygon is not filled: only its outline blocks",
                (int)strcspn(cause, ";"), cause);
    reader->points.items[reader->points.count++] = reader->points.items[0];
    return add_placed_line(reader);
}

static double length_of(sl_vec v)
{
    return sqrt(v.x * v.x + v.y * v.y);
}

static bool add_capsule(level_reader *reader, oval curve, double radius, transform placement)
{
    sl_vec ends[2] = {{curve.center.x - curve.straight.x, curve.center.y - curve.straight.y},
                      {curve.center.x + curve.straight.x, curve.center.y + curve.straight.y}};
    return place_points(reader, ends, 2, placement) && check_reach(reader, (sl_vec){radius, 0}) &&
           walls_add(reader, sl_wall_of(sl_capsule(reader->points.items[0], reader->points.items[1],
                                                   radius)));
}

/* A chord of angle t lies within r t^2 / 8 of its arc, and a quarter in n steps has t = pi / 2n. */
static bool add_flattened(level_reader *reader, oval curve, double radius, transform placement)
{
    double needed = ceil(M_PI * sqrt(radius / (32 * CURVE_TOLERANCE)));
    int steps = (int)fmin(fmax(needed, MIN_STEPS), MAX_STEPS);
    sl_vec points[4 * (MAX_STEPS + 1)];
    size_t count = 0;
    for (int quarter = 0; quarter < 4; quarter++) {
        sl_vec middle = sl_direction(90 * quarter + 45);
        sl_vec center = {curve.center.x + copysign(curve.straight.x, middle.x),
                         curve.center.y + copysign(curve.straight.y, middle.y)};
        for (int step = 0; step <= steps; step++) {
            sl_vec along = sl_direction(90.0 * (quarter * steps + step) / steps);
            points[count++] =
                (sl_vec){center.x + curve.radii.x * along.x, center.y + curve.radii.y * along.y};
        }
    }
    return add_polygon(reader, points, count, placement);
}

static bool add_oval(level_reader *reader, const editor_shape *drawn, transform placement)
{
    sl_vec half = {fabs(drawn->size.x) / 2, fabs(drawn->size.y) / 2};
    oval curve = {.center = {drawn->size.x / 2, drawn->size.y / 2}, .radii = half};
    if (drawn->kind == EDITOR_CAPSULE) {
        double radius = fmin(half.x, half.y);
        curve.radii = (sl_vec){radius, radius};
        curve.straight = (sl_vec){half.x - radius, half.y - radius};
    }
    sl_vec across = transform_vector(placement, (sl_vec){curve.radii.x, 0});
    sl_vec down = transform_vector(placement, (sl_vec){0, curve.radii.y});
    double radius = fmax(length_of(across), length_of(down));
    double slack = radius * ROUNDNESS_TOLERANCE;
    if (fabs(length_of(across) - length_of(down)) > slack ||
        fabs(across.x * down.x + across.y * down.y) > slack * radius) {
        return add_flattened(reader, curve, radius, placement);
    }
    /* An unscaled shape keeps the file's radius, which is free of the rotation's rounding error. */
    double scale = length_of(placement.x);
    bool unscaled = fabs(scale - 1) < ROUNDNESS_TOLERANCE;
    return add_capsule(reader, curve, unscaled ? curve.radii.x : radius, placement);
}

bool editor_shape_add(level_reader *reader, const editor_shape *drawn, transform placement)
{
    if (editor_shape_is_marker(drawn)) {
        return true;
    }
    sl_vec size = drawn->size;
    switch (drawn->kind) {
    case EDITOR_RECTANGLE:
        return add_polygon(reader, (sl_vec[]){{0, 0}, {size.x, 0}, size, {0, size.y}}, 4,
                           placement);
    case EDITOR_POLYGON:
        return add_polygon(reader, drawn->points, drawn->point_count, placement);
    case EDITOR_POLYLINE:
        return place_points(reader, drawn->points, drawn->point_count, placement) &&
               add_placed_line(reader);
    default:
        return add_oval(reader, drawn, placement);
    }
}
