/* Turns an editor's rectangles, ellipses, capsules, polygons and polylines into shapes. */
#include "levels/editor_shape.h"

#include <math.h>

#include "levels/keyhole.h"
#include "levels/walls.h"

/* The furthest that a curve's polygon may lie inside the curve, in the file's units. */
#define CURVE_TOLERANCE 0.05
/* The relative difference between two radii that is put down to the rounding of a rotation. */
#define ROUNDNESS_TOLERANCE 1e-12
/* Snapped points are multiples of this: far above rounding error, and far below a pixel. */
#define SNAP_STEP 0x1p-20

enum { MIN_STEPS = 4, MAX_STEPS = 64 }; /* the number of edges in a quarter of a curve */

/* An ellipse or a capsule: four quarter ellipses, each moved `straight` away from the centre. */
typedef struct oval {
    sl_vec center, straight, radii;
} oval;

typedef struct placing {
    level_reader *reader;
    transform placement;
    bool snaps;
    bool flattens; /* even a circle or a capsule becomes a polygon */
    sl_shape *shape;
} placing;

bool editor_shape_is_marker(const editor_shape *drawn)
{
    if (drawn->kind == EDITOR_POLYGON || drawn->kind == EDITOR_POLYLINE) {
        return drawn->point_count < 2;
    }
    return drawn->kind == EDITOR_MARKER || (drawn->size.x == 0 && drawn->size.y == 0);
}

bool editor_check_reach(level_reader *reader, sl_vec point)
{
    return (fabs(point.x) <= SL_MAX_MAGNITUDE && fabs(point.y) <= SL_MAX_MAGNITUDE) ||
           reader_fail(reader, ERROR_INVALID, "a shape reaches (%g, %g), but the limit is %g",
                       point.x, point.y, SL_MAX_MAGNITUDE);
}

/* Transforms the points into the reader's scratch list, leaving room for one more point. */
static bool place_points(const placing *job, const sl_vec *points, size_t count)
{
    level_reader *reader = job->reader;
    reader->points.count = 0;
    if (!reader_spend(reader, count) || !READER_RESERVE(reader, &reader->points, count + 1)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        sl_vec placed = transform_point(job->placement, points[i]);
        if (job->snaps) {
            placed = (sl_vec){round(placed.x / SNAP_STEP) * SNAP_STEP,
                              round(placed.y / SNAP_STEP) * SNAP_STEP};
        }
        if (!editor_check_reach(reader, placed)) {
            return false;
        }
        reader->points.items[reader->points.count++] = placed;
    }
    return true;
}

static bool make_placed_line(const placing *job)
{
    level_reader *reader = job->reader;
    return reader_check(reader, sl_polyline(reader->context, reader->points.items,
                                            reader->points.count, job->shape));
}

static bool make_polygon(const placing *job, const sl_vec *points, size_t count)
{
    level_reader *reader = job->reader;
    if (!place_points(job, points, count)) {
        return false;
    }
    sl_ring outline = {reader->points.items, count};
    sl_status status = sl_polygon(reader->context, &outline, 1, job->shape);
    if (status != SL_INVALID) {
        return reader_check(reader, status);
    }
    excerpt cause = excerpt_of(sl_context_error(reader->context)->message);
    if (keyhole_fill(reader, outline, job->shape) || reader->failed) {
        return !reader->failed;
    }
    reader_warn(reader, "%.*s, so this polygon is not filled: only its outline is kept",
                (int)strcspn(cause.text, ";"), cause.text);
    reader->points.items[reader->points.count++] = reader->points.items[0];
    return make_placed_line(job);
}

static double length_of(sl_vec v)
{
    return sqrt(v.x * v.x + v.y * v.y);
}

static bool make_capsule(const placing *job, oval curve, double radius)
{
    sl_vec ends[2] = {{curve.center.x - curve.straight.x, curve.center.y - curve.straight.y},
                      {curve.center.x + curve.straight.x, curve.center.y + curve.straight.y}};
    if (!place_points(job, ends, 2) || !editor_check_reach(job->reader, (sl_vec){radius, 0})) {
        return false;
    }
    *job->shape = sl_capsule(job->reader->points.items[0], job->reader->points.items[1], radius);
    return true;
}

/* A chord of angle t lies within r t^2 / 8 of its arc, and a quarter in n steps has t = pi / 2n. */
static bool make_flattened(const placing *job, oval curve, double radius)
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
    return make_polygon(job, points, count);
}

static bool make_oval(const placing *job, const editor_shape *drawn)
{
    transform placement = job->placement;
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
    if (job->flattens || fabs(length_of(across) - length_of(down)) > slack ||
        fabs(across.x * down.x + across.y * down.y) > slack * radius) {
        return make_flattened(job, curve, radius);
    }
    /* An unscaled shape keeps the file's radius, which is free of the rotation's rounding error. */
    double scale = length_of(placement.x);
    bool unscaled = fabs(scale - 1) < ROUNDNESS_TOLERANCE;
    return make_capsule(job, curve, unscaled ? curve.radii.x : radius);
}

static bool make_shape(const placing *job, const editor_shape *drawn)
{
    if (editor_shape_is_marker(drawn)) {
        *job->shape = sl_point(job->placement.origin);
        return true;
    }
    sl_vec size = drawn->size;
    switch (drawn->kind) {
    case EDITOR_RECTANGLE:
        return make_polygon(job, (sl_vec[]){{0, 0}, {size.x, 0}, size, {0, size.y}}, 4);
    case EDITOR_POLYGON:
        return make_polygon(job, drawn->points, drawn->point_count);
    case EDITOR_POLYLINE:
        return place_points(job, drawn->points, drawn->point_count) && make_placed_line(job);
    default:
        return make_oval(job, drawn);
    }
}

bool editor_shape_place(level_reader *reader, const editor_shape *drawn, transform placement,
                        sl_shape *shape)
{
    return make_shape(&(placing){reader, placement, drawn->snaps, false, shape}, drawn);
}

bool editor_shape_add(level_reader *reader, const editor_shape *drawn, transform placement,
                      wall_options options)
{
    sl_shape shape;
    placing job = {reader, placement, drawn->snaps, options.one_way, &shape};
    return make_shape(&job, drawn) && walls_add_shape(reader, &shape, options);
}
