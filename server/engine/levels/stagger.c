/* Converts between a staggered grid and the square lattice on which its cells are merged. */
#include "levels/stagger.h"

#include <stdlib.h>

#include "levels/walls.h"

bool stagger_equal(const stagger *a, const stagger *b)
{
    return a->half_width == b->half_width && a->slope_height == b->slope_height &&
           a->side_height == b->side_height && a->shifts_even == b->shifts_even &&
           a->transposed == b->transposed;
}

static bool has_hexagons(const stagger *grid)
{
    return grid->side_height > 0;
}

static bool is_shifted(const stagger *grid, int64_t row)
{
    return (row % 2 == 0) == grid->shifts_even;
}

/* Returns a cell's place as a brick: its left edge in half cells, and its untransposed row. */
static stagger_squares brick_of(const stagger *grid, int64_t column, int64_t row)
{
    int64_t along = grid->transposed ? row : column;
    int64_t across = grid->transposed ? column : row;
    return (stagger_squares){2 * along + is_shifted(grid, across), across, 2};
}

static sl_vec to_pixels(const stagger *grid, int64_t half_cells, int64_t row, double below_row)
{
    double along = (double)half_cells * grid->half_width;
    double across = (double)row * (grid->slope_height + grid->side_height) + below_row;
    return grid->transposed ? (sl_vec){across, along} : (sl_vec){along, across};
}

sl_vec stagger_corner(const stagger *grid, int64_t column, int64_t row)
{
    stagger_squares brick = brick_of(grid, column, row);
    return to_pixels(grid, brick.column, brick.row, 0);
}

stagger_squares stagger_squares_of(const stagger *grid, int64_t column, int64_t row)
{
    stagger_squares brick = brick_of(grid, column, row);
    if (has_hexagons(grid)) {
        return brick;
    }
    /* The diamond's top corner, moved so that x + y is odd, gives the square's minimum corner. */
    int64_t x = brick.column + 1 - grid->shifts_even;
    return (stagger_squares){(brick.row + 1 + x) / 2, (brick.row + 1 - x) / 2, 1};
}

static sl_vec place_corner(const stagger *grid, int64_t column, int64_t row)
{
    if (!has_hexagons(grid)) {
        return to_pixels(grid, column - row + grid->shifts_even, column + row - 1, 0);
    }
    bool is_peak = (column % 2 == 0) == is_shifted(grid, row);
    return to_pixels(grid, column, row, is_peak ? 0 : grid->slope_height);
}

/* Adds the points of an edge but for its last. Along a row of hexagons, the edge is a zigzag. */
static bool place_edge(level_reader *reader, const stagger *grid, sl_vec offset, sl_vec from,
                       sl_vec to)
{
    int64_t width = (int64_t)(to.x - from.x);
    int64_t count = has_hexagons(grid) && width != 0 ? llabs(width) : 1;
    if (!walls_have_room(reader, reader->points.count + (size_t)count)) {
        return false;
    }
    for (int64_t i = 0; i < count && reader_spend(reader, 1); i++) {
        sl_vec point = place_corner(grid, (int64_t)from.x + (width < 0 ? -i : i), (int64_t)from.y);
        (void)READER_PUSH(reader, &reader->points,
                          (sl_vec){point.x + offset.x, point.y + offset.y});
    }
    return !reader->failed;
}

bool stagger_place(level_reader *reader, const stagger *grid, sl_vec offset,
                   const sl_outline *squares, sl_shape *polygon)
{
    sl_ring *rings = reader_allocate(reader, squares->ring_count, sizeof *rings);
    if (!rings) {
        return false;
    }
    reader->points.count = 0;
    for (uint32_t ring = 0, first = 0; ring < squares->ring_count; ring++) {
        uint32_t end = squares->ring_ends[ring];
        size_t placed_before = reader->points.count;
        for (uint32_t i = first; i < end; i++) {
            sl_vec next = squares->points[i + 1 < end ? i + 1 : first];
            if (!place_edge(reader, grid, offset, squares->points[i], next)) {
                return false;
            }
        }
        rings[ring].count = reader->points.count - placed_before;
        first = end;
    }
    /* The list of points moves as it grows, so the rings can point into it only now. */
    const sl_vec *points = reader->points.items;
    for (uint32_t ring = 0; ring < squares->ring_count; ring++) {
        rings[ring].points = points;
        points += rings[ring].count;
    }
    return reader_check(reader, sl_polygon(reader->context, rings, squares->ring_count, polygon));
}
