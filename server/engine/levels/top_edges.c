/*
 * Finds the runs of edges that face up. A one-way wall stops what comes from the side that (-dy,
 * dx) points to, so with y pointing down, every run is written from right to left.
 */
#include "levels/top_edges.h"

#include "levels/walls.h"

/* A line, or a ring whose indexes wrap round. */
typedef struct chain {
    const sl_vec *points;
    size_t count;
} chain;

static sl_vec point_at(chain line, size_t index)
{
    return line.points[index % line.count];
}

/* Returns 1 if the edge from this point goes right, -1 if it goes left, and 0 if it is vertical. */
static int heading(chain line, size_t index)
{
    double from = point_at(line, index).x;
    double to = point_at(line, index + 1).x;
    return (to > from) - (to < from);
}

static bool add_run(level_reader *reader, chain line, size_t first, size_t last,
                    wall_options options)
{
    size_t count = last - first + 1;
    if (!READER_RESERVE(reader, &reader->points, count)) {
        return false;
    }
    bool goes_right = heading(line, first) > 0;
    for (size_t i = 0; i < count; i++) {
        reader->points.items[i] = point_at(line, goes_right ? last - i : first + i);
    }
    sl_shape run;
    return reader_check(reader, sl_polyline(reader->context, reader->points.items, count, &run)) &&
           walls_add(reader, wall_options_apply(options, run));
}

/* In a polygon's ring, the edges that go right have the solid below them. A line has no below. */
static bool add_runs(level_reader *reader, chain line, bool is_ring, wall_options options)
{
    size_t first = 0;
    while (is_ring && first < line.count && heading(line, first) > 0) {
        first++;
    }
    size_t end = is_ring ? first + line.count : line.count - 1;
    while (first < end && !reader->failed) {
        int direction = heading(line, first);
        size_t last = first + 1;
        while (last < end && heading(line, last) == direction) {
            last++;
        }
        if (is_ring ? direction > 0 : direction != 0) {
            add_run(reader, line, first, last, options);
        }
        first = last;
    }
    return reader_spend(reader, line.count);
}

bool top_edges_add(level_reader *reader, const sl_shape *shape, wall_options options)
{
    sl_bounds bounds = sl_shape_bounds(shape);
    if (bounds.min.x == bounds.max.x) {
        reader_warn(reader, "a vertical line has no top, so this one-way wall stops what comes "
                            "from the right-hand side of the direction that it was drawn in");
        return walls_add(reader, wall_options_apply(options, *shape));
    }
    const sl_outline *outline = shape->outline;
    if (!outline) {
        return add_runs(reader, (chain){(sl_vec[]){shape->a, shape->b}, 2}, false, options);
    }
    for (uint32_t ring = 0, first = 0; ring < outline->ring_count && !reader->failed; ring++) {
        chain line = {outline->points + first, outline->ring_ends[ring] - first};
        add_runs(reader, line, shape->kind == SL_POLYGON, options);
        first = outline->ring_ends[ring];
    }
    return !reader->failed;
}
