/*
 * Fog of war: which cells of a grid some observers see. For each observer, the cells in range that
 * are still dark go through the sight cascade together, a chunk of the grid at a time.
 */
#include "geometry/check.h"
#include "sight/shape_visibility.h"
#include "sight/visible_set.h"

#include <string.h>

/* The side of a chunk, in cells. It bounds the scratch memory for any range. */
enum { CHUNK = 64 };

/* The cells from `first` up to, but not including, `end`. */
typedef struct cell_span {
    uint32_t first, end;
} cell_span;

typedef struct lighting {
    sl_context *context;
    const sl_fog_query *query;
    uint8_t *cells;
    sl_observer observer;
    cell_span columns, rows; /* of the chunk */
    sl_disc *targets;        /* room for the chunk's corners */
} lighting;

/* The same formula as for the walls of a map's grid, so that the two share their corners. */
static sl_vec grid_point(const sl_fog_query *query, double column, double row)
{
    return (sl_vec){query->origin.x + column * query->cell.x,
                    query->origin.y + row * query->cell.y};
}

static uint32_t cell_number(const sl_fog_query *query, uint32_t column, uint32_t row)
{
    assert(column < query->columns && row < query->rows);
    return row * (uint32_t)query->columns + column;
}

static sl_indices visible_targets(const lighting *light, size_t count)
{
    sl_indices seen = {0};
    if (count > 0) {
        sl_find_visible_discs(light->context, &light->observer, light->targets, count, &seen);
    }
    return seen;
}

/* Lists a disc at the centre of each dark cell that may be in range. Returns how many. */
static size_t list_dark_cells(const lighting *light, double radius)
{
    const sl_fog_query query = *light->query; /* copies, which the stores below cannot change */
    const cell_span columns = light->columns;
    const sl_vec eye = light->observer.position;
    const double reach = (light->observer.range + radius) * (1 + SL_ROUNDING) + SL_TINY_LENGTH;
    sl_disc *next = light->targets;
    for (uint32_t row = light->rows.first; row < light->rows.end; row++) {
        for (uint32_t column = columns.first; column < columns.end; column++) {
            sl_vec center = grid_point(&query, column + 0.5, row + 0.5);
            sl_vec offset = sl_sub(center, eye);
            uint32_t number = cell_number(&query, column, row);
            *next = (sl_disc){center, radius, number, SL_IS_DISC};
            next += !light->cells[number] & (sl_dot(offset, offset) <= reach * reach);
        }
    }
    return (size_t)(next - light->targets);
}

static void light_centers(const lighting *light)
{
    sl_indices seen = visible_targets(light, list_dark_cells(light, 0));
    for (size_t i = 0; i < seen.count; i++) {
        light->cells[seen.items[i]] = 1;
    }
}

/* The cells of a span that touch the grid line with this number. */
static cell_span cells_beside(cell_span span, uint32_t line)
{
    return (cell_span){line > span.first ? line - 1 : line, line < span.end ? line + 1 : line};
}

static bool has_dark_cell(const lighting *light, cell_span columns, cell_span rows)
{
    const uint8_t *low = &light->cells[cell_number(light->query, 0, rows.first)];
    const uint8_t *high = &light->cells[cell_number(light->query, 0, rows.end - 1)];
    return !(low[columns.first] & low[columns.end - 1] & high[columns.first] &
             high[columns.end - 1]);
}

/* A visible corner lights the cells around it. That settles nearly all the cells that are seen. */
static void light_corners(const lighting *light)
{
    const cell_span columns = light->columns;
    const cell_span rows = light->rows;
    size_t count = 0;
    for (uint32_t row = rows.first; row <= rows.end; row++) {
        for (uint32_t column = columns.first; column <= columns.end; column++) {
            sl_vec corner = grid_point(light->query, column, row);
            uint32_t number = (row - rows.first) * (CHUNK + 1) + column - columns.first;
            light->targets[count] = (sl_disc){corner, 0, number, SL_IS_DISC};
            count += has_dark_cell(light, cells_beside(columns, column), cells_beside(rows, row)) &&
                     sl_within(light->observer.position, corner, light->observer.range);
        }
    }
    sl_indices seen = visible_targets(light, count);
    for (size_t i = 0; i < seen.count; i++) {
        cell_span x = cells_beside(columns, columns.first + seen.items[i] % (CHUNK + 1));
        cell_span y = cells_beside(rows, rows.first + seen.items[i] / (CHUNK + 1));
        for (uint32_t row = y.first; row < y.end; row++) {
            memset(&light->cells[cell_number(light->query, x.first, row)], 1, x.end - x.first);
        }
    }
}

static bool sees_square(const lighting *light, uint32_t number)
{
    uint32_t column = number % (uint32_t)light->query->columns;
    uint32_t row = number / (uint32_t)light->query->columns;
    sl_vec low = grid_point(light->query, column, row);
    sl_vec high = grid_point(light->query, column + 1, row + 1);
    const sl_vec corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    sl_edge sides[4];
    for (size_t i = 0; i < 4; i++) {
        sides[i] = (sl_edge){.a = corners[i], .b = corners[(i + 1) % 4], .boundary = true};
    }
    sl_edges square = {.items = sides, .count = 4};
    return sl_shape_visibility(light->context, &light->observer, square, SL_NOWHERE).verdict ==
           SL_SEEN;
}

/* A cell that is still dark gets the exact test only if the disc around it is seen. */
static void light_squares(const lighting *light)
{
    const sl_fog_query *query = light->query;
    double size = sl_magnitude(query->origin) + sl_magnitude(light->observer.position) +
                  sl_magnitude(grid_point(query, light->columns.end, light->rows.end));
    /* On a lattice, walls and shadows touch the tightest disc, and ties are slow. */
    const double looseness = 1.01;
    double radius = sl_length(query->cell) / 2 * looseness + sl_tolerance(size);
    sl_indices seen = visible_targets(light, list_dark_cells(light, radius));
    for (size_t i = 0; i < seen.count && !sl_failed(light->context); i++) {
        light->cells[seen.items[i]] = sees_square(light, seen.items[i]);
    }
}

static void light_chunk(const lighting *light)
{
    sl_context *context = light->context;
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    if (light->query->any) {
        light_corners(light);
        light_squares(light);
    } else {
        light_centers(light);
    }
    sl_arena_rewind(&context->scratch, mark);
}

/* The cells of one axis that a range of coordinates may touch. A quarter cell covers rounding. */
static cell_span cells_over(sl_range range, double origin, double cell, size_t count)
{
    double first = sl_clamp((range.low - origin) / cell - 0.25, 0, (double)count);
    double end = sl_clamp((range.high - origin) / cell + 1.25, 0, (double)count);
    return (cell_span){(uint32_t)first, (uint32_t)end};
}

static cell_span chunk_from(uint32_t first, cell_span all)
{
    return (cell_span){first, all.end - first < CHUNK ? all.end : first + CHUNK};
}

static void light_all_in_range(lighting *light)
{
    const sl_fog_query *query = light->query;
    sl_bounds bounds = sl_cone_bounds(&light->observer);
    cell_span columns = cells_over((sl_range){bounds.min.x, bounds.max.x}, query->origin.x,
                                   query->cell.x, query->columns);
    cell_span rows = cells_over((sl_range){bounds.min.y, bounds.max.y}, query->origin.y,
                                query->cell.y, query->rows);
    if (!sl_spend(light->context,
                  16 + (uint64_t)(columns.end - columns.first) * (rows.end - rows.first) / 2)) {
        return;
    }
    for (uint32_t row = rows.first; row < rows.end; row += CHUNK) {
        for (uint32_t column = columns.first; column < columns.end && !sl_failed(light->context);
             column += CHUNK) {
            light->rows = chunk_from(row, rows);
            light->columns = chunk_from(column, columns);
            light_chunk(light);
        }
    }
}

/* The cells must be far wider than the rounding in their corners. */
static bool check_axis(sl_context *context, double origin, double cell, size_t count)
{
    double end = origin + (double)count * cell;
    if (!(cell > 0)) {
        return sl_fail(context, SL_INVALID, "cell must be above 0 both ways");
    }
    return sl_check_number(context, "the far corner of the grid", end) &&
           (cell > sl_tolerance(sl_max(fabs(origin), fabs(end))) ||
            sl_fail(context, SL_INVALID,
                    "cells of size %g cannot be told apart as far out as %g; move the origin", cell,
                    origin));
}

static bool check_query(sl_context *context, const sl_fog_query *query)
{
    if ((double)query->columns * (double)query->rows > SL_MAX_FOG_CELLS ||
        query->columns > SL_MAX_FOG_CELLS || query->rows > SL_MAX_FOG_CELLS) {
        return sl_fail(context, SL_TOO_EXPENSIVE,
                       "a grid may have at most %d cells, and this has %zu by %zu; ask for a part "
                       "of it, or for larger cells",
                       SL_MAX_FOG_CELLS, query->columns, query->rows);
    }
    for (size_t i = 0; i < query->observers.count; i++) {
        if (!sl_check_entity(context, query->observers.items[i])) {
            return sl_blame(context, "observers", i);
        }
    }
    return sl_check_vector(context, "origin", query->origin) &&
           check_axis(context, query->origin.x, query->cell.x, query->columns) &&
           check_axis(context, query->origin.y, query->cell.y, query->rows);
}

static const uint8_t *light_grid(sl_context *context, const sl_scene *scene,
                                 const sl_fog_query *query)
{
    size_t count = query->columns * query->rows;
    size_t width = query->columns < CHUNK ? query->columns : CHUNK;
    size_t height = query->rows < CHUNK ? query->rows : CHUNK;
    lighting light = {
        .context = context,
        .query = query,
        .cells = sl_allocate_zeroed(context, &context->results, count, 1),
        .targets = SL_SCRATCH(context, sl_disc, (width + 1) * (height + 1)),
    };
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_spend(context, count / 4);
    for (size_t i = 0; i < query->observers.count && !sl_failed(context); i++) {
        light.observer = sl_make_observer(context, scene, query->observers.items[i]);
        light_all_in_range(&light);
        sl_arena_rewind(&context->scratch, mark);
    }
    return light.cells;
}

sl_status sl_fog(sl_context *context, const sl_scene *scene, const sl_fog_query *query,
                 const uint8_t **cells)
{
    sl_arena_mark mark = sl_begin(context);
    if (check_query(context, query)) {
        *cells = light_grid(context, scene, query);
    }
    return sl_end(context, mark);
}
