/*
 * Traces runs of cells into polygons with holes. Run i has two vertical sides, numbered 2i and 2i +
 * 1. An outline keeps the solid on its left, so it goes down even sides and up odd sides. Between
 * two rows the sides pair off in order of x, and a horizontal edge joins each pair, so one pass
 * links every side to the next side of its ring. The rings are valid by construction and touch only
 * at corners, so sl_polygon's validation is skipped.
 */
#include "levels/outlines.h"

#include <math.h>

#include "levels/walls.h"

#define NONE UINT32_MAX

typedef struct tracing {
    const lattice *cells;
    const cell_run *runs;
    uint32_t *parent;      /* for each run, a union-find link towards its region's first run */
    uint32_t *next_member; /* for each run, the next run of the same region */
    uint32_t *next_side;   /* for each side, the next on its ring; NONE once written */
    size_t corner_count;
    sl_vec *free_points;
    uint32_t *free_ring_ends;
} tracing;

typedef struct range {
    uint32_t first, end;
} range;

static uint32_t region_of(tracing *trace, uint32_t run)
{
    while (trace->parent[run] != run) {
        trace->parent[run] = trace->parent[trace->parent[run]];
        run = trace->parent[run];
    }
    return run;
}

static bool rises(uint32_t side)
{
    return side % 2 == 1;
}

static int32_t column_of(const tracing *trace, uint32_t side)
{
    return rises(side) ? trace->runs[side / 2].end : trace->runs[side / 2].begin;
}

static void unite_runs(tracing *trace, range lower, range upper)
{
    while (lower.first < lower.end && upper.first < upper.end) {
        cell_run below = trace->runs[lower.first];
        cell_run above = trace->runs[upper.first];
        if (below.begin < above.end && above.begin < below.end) {
            uint32_t a = region_of(trace, lower.first);
            uint32_t b = region_of(trace, upper.first);
            trace->parent[a > b ? a : b] = a > b ? b : a;
        }
        if (below.end < above.end) {
            lower.first++;
        } else {
            upper.first++;
        }
    }
}

/*
 * Where two cells meet only at a corner, the order of their sides decides which way the rings turn.
 * The order keeps two regions apart, and within one region keeps two empty spaces apart, so that no
 * ring touches itself.
 */
static bool lower_comes_first(tracing *trace, range lower, range upper)
{
    if (lower.first == lower.end || upper.first == upper.end) {
        return lower.first != lower.end;
    }
    int32_t below = column_of(trace, lower.first);
    int32_t above = column_of(trace, upper.first);
    if (below != above) {
        return below < above;
    }
    bool apart = region_of(trace, lower.first / 2) != region_of(trace, upper.first / 2);
    return rises(lower.first) == apart;
}

static void link_sides(tracing *trace, range lower_runs, range upper_runs)
{
    range lower = {2 * lower_runs.first, 2 * lower_runs.end};
    range upper = {2 * upper_runs.first, 2 * upper_runs.end};
    while (lower.first < lower.end || upper.first < upper.end) {
        bool from_below = lower_comes_first(trace, lower, upper);
        uint32_t a = from_below ? lower.first++ : upper.first++;
        uint32_t b = lower_comes_first(trace, lower, upper) ? lower.first++ : upper.first++;
        bool a_arrives = rises(a) == from_below;
        trace->next_side[a_arrives ? a : b] = a_arrives ? b : a;
        trace->corner_count += column_of(trace, a) != column_of(trace, b) ? 2 : 0;
    }
}

/* Visits the runs on the two sides of each line between rows. */
static void for_each_boundary(tracing *trace, void (*visit)(tracing *, range lower, range upper))
{
    const range empty = {0, 0};
    uint32_t count = (uint32_t)trace->cells->runs.count;
    range lower = empty;
    while (lower.end < count) {
        range upper = {lower.end, lower.end};
        int32_t row = trace->runs[upper.first].row;
        while (upper.end < count && trace->runs[upper.end].row == row) {
            upper.end++;
        }
        if (trace->runs[lower.first].row + 1 == row) {
            visit(trace, lower, upper);
        } else {
            visit(trace, lower, empty);
            visit(trace, empty, upper);
        }
        lower = upper;
    }
    visit(trace, lower, empty);
}

static void find_regions(tracing *trace)
{
    uint32_t count = (uint32_t)trace->cells->runs.count;
    for (uint32_t run = 0; run < count; run++) {
        trace->parent[run] = run;
        trace->next_member[run] = NONE;
    }
    for_each_boundary(trace, unite_runs);
    for (uint32_t run = count; run-- > 0;) {
        uint32_t first = region_of(trace, run);
        if (first != run) {
            trace->next_member[run] = trace->next_member[first];
            trace->next_member[first] = run;
        }
    }
}

/* Writes the ring that a side belongs to, unless that ring is already written. */
static void write_ring(tracing *trace, uint32_t side, sl_outline *outline)
{
    if (trace->next_side[side] == NONE) {
        return;
    }
    while (trace->next_side[side] != NONE) {
        uint32_t next = trace->next_side[side];
        if (column_of(trace, side) != column_of(trace, next)) {
            int32_t line = trace->runs[side / 2].row + rises(side);
            *trace->free_points++ = lattice_point(trace->cells, column_of(trace, side), line);
            *trace->free_points++ = lattice_point(trace->cells, column_of(trace, next), line);
            outline->point_count += 2;
        }
        trace->next_side[side] = NONE;
        side = next;
    }
    *trace->free_ring_ends++ = outline->point_count;
    outline->ring_count++;
}

static sl_bounds bounds_of(const sl_vec *points, size_t count)
{
    sl_bounds bounds = {points[0], points[0]};
    for (size_t i = 1; i < count; i++) {
        bounds.min = (sl_vec){fmin(bounds.min.x, points[i].x), fmin(bounds.min.y, points[i].y)};
        bounds.max = (sl_vec){fmax(bounds.max.x, points[i].x), fmax(bounds.max.y, points[i].y)};
    }
    return bounds;
}

/* The outer ring is written first, because a region's first side lies on that ring. */
static bool add_region(level_reader *reader, tracing *trace, uint32_t first_run)
{
    sl_outline *outline = reader_allocate(reader, 1, sizeof *outline);
    if (!outline) {
        return false;
    }
    *outline = (sl_outline){.points = trace->free_points, .ring_ends = trace->free_ring_ends};
    for (uint32_t run = first_run; run != NONE; run = trace->next_member[run]) {
        write_ring(trace, 2 * run, outline);
        write_ring(trace, 2 * run + 1, outline);
    }
    outline->bounds = bounds_of(outline->points, outline->ring_ends[0]);
    outline->convex = outline->point_count == 4;
    sl_vec first = outline->points[0];
    sl_shape polygon = {.kind = SL_POLYGON, .a = first, .b = first, .outline = outline};
    const lattice *cells = trace->cells;
    if (stagger_exists(&cells->staggered) &&
        !stagger_place(reader, &cells->staggered, cells->stagger_offset, outline, &polygon)) {
        return false;
    }
    return walls_add_shape(reader, &polygon, cells->options);
}

bool outlines_add(level_reader *reader, const lattice *cells)
{
    size_t count = cells->runs.count;
    if (count > UINT32_MAX / 4) {
        return reader_fail(reader, ERROR_TOO_LARGE, "the grid has too many solid cells");
    }
    tracing trace = {.cells = cells,
                     .runs = cells->runs.items,
                     .parent = reader_allocate(reader, count, sizeof(uint32_t)),
                     .next_member = reader_allocate(reader, count, sizeof(uint32_t)),
                     .next_side = reader_allocate(reader, 2 * count, sizeof(uint32_t))};
    if (!reader_spend(reader, count)) {
        return false;
    }
    find_regions(&trace);
    for_each_boundary(&trace, link_sides);
    if (!walls_have_room(reader, trace.corner_count)) {
        return false;
    }
    trace.free_points = reader_allocate(reader, trace.corner_count, sizeof(sl_vec));
    trace.free_ring_ends = reader_allocate(reader, trace.corner_count / 4, sizeof(uint32_t));
    for (uint32_t run = 0; run < count && !reader->failed; run++) {
        if (trace.parent[run] == run) {
            add_region(reader, &trace, run);
        }
    }
    return !reader->failed;
}
