/*
 * An occupancy grid: which cells of a coarse, even grid some boxes touch. A few loads show that
 * another box meets none of them, which spares most searches of a sparse entity index.
 */
#ifndef SL_INDEX_ENTITY_OCCUPANCY_H
#define SL_INDEX_ENTITY_OCCUPANCY_H

#include "base/context.h"
#include "base/simd_f64x2.h"
#include "geometry/vector.h"

typedef struct sl_occupancy {
    sl_bounds bounds; /* of the boxes */
    sl_vec cells_per_unit;
    int32_t side;         /* the number of rows, and of columns */
    const uint8_t *cells; /* row by row; 0 where no box touches */
} sl_occupancy;

/* The grid is in scratch memory. */
bool sl_occupancy_build(sl_context *context, sl_occupancy *grid, const sl_bounds *boxes,
                        size_t count);

/* The column and row. Neither decreases as the point's coordinate grows, so rounding is safe. */
static inline sl_i32x2 sl_occupancy_cell(const sl_occupancy *grid, sl_vec point)
{
    double last = grid->side - 1;
    sl_f64x2 offset = sl_f64x2_of(point) - sl_f64x2_of(grid->bounds.min);
    sl_f64x2 cells = sl_f64x2_max(offset * sl_f64x2_of(grid->cells_per_unit), (sl_f64x2){0, 0});
    return __builtin_convertvector(sl_f64x2_min(cells, (sl_f64x2){last, last}), sl_i32x2);
}

/* The slow path of sl_is_vacant, for the cells from `low` to `high`. */
bool sl_are_cells_vacant(const sl_occupancy *grid, sl_i32x2 low, sl_i32x2 high);

/* True only if the box meets none of the grid's boxes. */
static inline bool sl_is_vacant(const sl_occupancy *grid, sl_bounds box)
{
    sl_i32x2 low = sl_occupancy_cell(grid, box.min);
    sl_i32x2 high = sl_occupancy_cell(grid, box.max);
    if (((high[0] - low[0]) | (high[1] - low[1])) > 1) {
        return !sl_bounds_intersect(box, grid->bounds) || sl_are_cells_vacant(grid, low, high);
    }
    const uint8_t *bottom = &grid->cells[(ptrdiff_t)low[1] * grid->side];
    const uint8_t *top = &grid->cells[(ptrdiff_t)high[1] * grid->side];
    return !(bottom[low[0]] | bottom[high[0]] | top[low[0]] | top[high[0]]) ||
           !sl_bounds_intersect(box, grid->bounds);
}

#endif
