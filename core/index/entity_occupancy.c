/* Builds an occupancy grid, and tests a box that spans many of its cells. */
#include "index/entity_occupancy.h"

#include <string.h>

#include "geometry/tolerance.h"

enum {
    CELLS_PER_BOX = 256,
    MAX_SIDE = 256,
    MAX_CELLS_TESTED = 64, /* more cost as much as the search that they might spare */
};

static void mark(sl_context *context, const sl_occupancy *grid, uint8_t *cells, sl_bounds box)
{
    sl_i32x2 low = sl_occupancy_cell(grid, box.min);
    sl_i32x2 high = sl_occupancy_cell(grid, box.max);
    sl_i32x2 size = high - low + 1;
    for (ptrdiff_t row = low[1]; row <= high[1] && sl_spend(context, 1); row++) {
        memset(&cells[row * grid->side + low[0]], 1, (size_t)size[0]);
    }
}

bool sl_occupancy_build(sl_context *context, sl_occupancy *grid, const sl_bounds *boxes,
                        size_t count)
{
    sl_bounds bounds = sl_no_bounds();
    for (size_t i = 0; i < count; i++) {
        bounds = sl_bounds_join(bounds, boxes[i]);
    }
    int32_t side = (int32_t)sl_clamp(sqrt((double)count * CELLS_PER_BOX), 1, MAX_SIDE);
    sl_vec size = sl_sub(bounds.max, bounds.min);
    uint8_t *cells = sl_allocate_zeroed(context, &context->scratch, (size_t)side, (size_t)side);
    *grid = (sl_occupancy){
        .bounds = bounds,
        .cells_per_unit = {side / sl_max(size.x, SL_TINY_LENGTH),
                           side / sl_max(size.y, SL_TINY_LENGTH)},
        .side = side,
        .cells = cells,
    };
    for (size_t i = 0; cells && i < count; i++) {
        mark(context, grid, cells, boxes[i]);
    }
    return !sl_failed(context);
}

bool sl_are_cells_vacant(const sl_occupancy *grid, sl_i32x2 low, sl_i32x2 high)
{
    sl_i32x2 size = high - low + 1;
    if (size[0] * size[1] > MAX_CELLS_TESTED) {
        return false;
    }
    unsigned occupied = 0;
    for (ptrdiff_t row = low[1]; row <= high[1]; row++) {
        for (ptrdiff_t column = low[0]; column <= high[0]; column++) {
            occupied |= grid->cells[row * grid->side + column];
        }
    }
    return !occupied;
}
