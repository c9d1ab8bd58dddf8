#include "navigation/view_grid.h"

/* Smaller cells list fewer nodes in vain, but take longer to prepare. */
#define CELLS_PER_PIECE 1.25

enum { WORK_PER_BLOCK = 6 };

void sl_view_grid_lay_out(sl_context *context, sl_arena *arena, sl_view_grid *grid,
                          const sl_wall_tree *walls)
{
    if (!walls->boxes) {
        return;
    }
    sl_vec size = sl_scale(walls->boxes[0].half, 2);
    double cells = CELLS_PER_PIECE * walls->piece_count;
    grid->origin = sl_sub(walls->boxes[0].center, walls->boxes[0].half);
    grid->cell_size = sl_max(sqrt(size.x * size.y / cells), sl_magnitude(size) / cells);
    grid->columns = (uint32_t)(size.x / grid->cell_size) + 1;
    grid->rows = (uint32_t)(size.y / grid->cell_size) + 1;
    grid->cells =
        sl_allocate_zeroed(context, arena, (size_t)grid->columns * grid->rows, sizeof(sl_span));
}

static bool fan_meets_block(const sl_view_grid *grid, const sl_fan *fan, sl_cell_block block)
{
    sl_vec half = sl_scale((sl_vec){block.columns.count, block.rows.count}, grid->cell_size / 2);
    sl_vec corner =
        sl_advance(grid->origin, (sl_vec){block.columns.first, block.rows.first}, grid->cell_size);
    return sl_fan_meets_box(fan, sl_add(corner, half), half);
}

static void list_cells(sl_context *context, const sl_view_grid *grid, const sl_fan *fan,
                       sl_cell_block block, sl_indices *cells)
{
    if (!sl_spend(context, WORK_PER_BLOCK) || !fan_meets_block(grid, fan, block)) {
        return;
    }
    if (block.columns.count == 1 && block.rows.count == 1) {
        SL_PUSH(context, cells, block.rows.first * grid->columns + block.columns.first);
        return;
    }
    sl_span *side = block.columns.count > block.rows.count ? &block.columns : &block.rows;
    sl_span whole = *side;
    side->count = whole.count / 2;
    list_cells(context, grid, fan, block, cells);
    *side = (sl_span){whole.first + side->count, whole.count - side->count};
    list_cells(context, grid, fan, block, cells);
}

sl_indices sl_view_grid_count(sl_context *context, sl_view_grid *grid, const sl_fan *fan)
{
    sl_indices cells = {0};
    list_cells(context, grid, fan, (sl_cell_block){{0, grid->columns}, {0, grid->rows}}, &cells);
    for (size_t i = 0; i < cells.count; i++) {
        grid->cells[cells.items[i]].count++;
    }
    return cells;
}

void sl_view_grid_make_room(sl_context *context, sl_arena *arena, sl_view_grid *grid)
{
    uint32_t total = 0;
    for (size_t i = 0; i < (size_t)grid->columns * grid->rows; i++) {
        uint32_t count = grid->cells[i].count;
        grid->cells[i] = (sl_span){total, 0};
        total += count;
    }
    grid->nodes = sl_allocate(context, arena, total, sizeof *grid->nodes);
}

void sl_view_grid_add(sl_context *context, sl_view_grid *grid, uint32_t node, sl_indices cells)
{
    sl_spend(context, cells.count);
    for (size_t i = 0; i < cells.count; i++) {
        sl_span *cell = &grid->cells[cells.items[i]];
        grid->nodes[cell->first + cell->count++] = node;
    }
}

/* The cells of one row or column between two offsets from its start. */
static sl_span cells_between(double low, double high, double cell_size, uint32_t count)
{
    if (count == 0 || high < 0 || low / cell_size >= count) {
        return (sl_span){0, 0};
    }
    uint32_t first = (uint32_t)(sl_max(low, 0) / cell_size);
    uint32_t last = (uint32_t)sl_min(high / cell_size, count - 1);
    return (sl_span){first, last - first + 1};
}

sl_cell_block sl_view_grid_cells(const sl_view_grid *grid, sl_bounds bounds)
{
    sl_vec low = sl_sub(bounds.min, grid->origin);
    sl_vec high = sl_sub(bounds.max, grid->origin);
    return (sl_cell_block){cells_between(low.x, high.x, grid->cell_size, grid->columns),
                           cells_between(low.y, high.y, grid->cell_size, grid->rows)};
}
