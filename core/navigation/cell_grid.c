/* Packs the cells' lists into one array, and finds the cells that a quadrilateral covers. */
#include "navigation/cell_grid.h"

enum { WORK_PER_ROW = 4 };

void sl_lay_out_grid(sl_context *context, sl_arena *arena, sl_cell_grid *grid, sl_bounds bounds,
                     double cell_count)
{
    sl_vec size = sl_sub(bounds.max, bounds.min);
    grid->origin = bounds.min;
    grid->cells_per_unit =
        1 / sl_max(sqrt(size.x * size.y / cell_count), sl_magnitude(size) / cell_count);
    grid->columns = (uint32_t)(size.x * grid->cells_per_unit) + 1;
    grid->rows = (uint32_t)(size.y * grid->cells_per_unit) + 1;
    grid->starts = sl_allocate_zeroed(context, arena, sl_cell_count(grid) + 1, sizeof(uint32_t));
}

void sl_count_in_cells(sl_cell_grid *grid, sl_indices cells)
{
    for (size_t i = 0; i < cells.count; i++) {
        grid->starts[cells.items[i]]++;
    }
}

/* Each start is left at the end of its list, and moves back as items are added. */
void sl_make_room_in_grid(sl_context *context, sl_arena *arena, sl_cell_grid *grid)
{
    size_t count = sl_cell_count(grid);
    for (size_t i = 1; i <= count; i++) {
        grid->starts[i] += grid->starts[i - 1];
    }
    grid->items = sl_allocate(context, arena, grid->starts[count], sizeof *grid->items);
}

void sl_add_to_cells(sl_context *context, sl_cell_grid *grid, sl_indices cells, uint32_t item)
{
    sl_spend(context, cells.count);
    for (size_t i = 0; i < cells.count; i++) {
        grid->items[--grid->starts[cells.items[i]]] = item;
    }
}

void sl_append_quad_cells(sl_context *context, const sl_cell_grid *grid, const sl_vec corners[4],
                          double margin, sl_indices *cells)
{
    sl_bounds bounds =
        sl_bounds_join(sl_bounds_of(corners[0], corners[1]), sl_bounds_of(corners[2], corners[3]));
    sl_span rows = sl_cells_between(bounds.min.y - margin, bounds.max.y + margin, grid->rows);
    sl_bounds sides[4]; /* from the lower end to the upper */
    double slopes[4];
    for (size_t i = 0; i < 4; i++) {
        bool rises = corners[i].y < corners[(i + 1) % 4].y;
        sides[i] = (sl_bounds){corners[(i + !rises) % 4], corners[(i + rises) % 4]};
        sl_vec along = sl_sub(sides[i].max, sides[i].min);
        slopes[i] = along.x / (along.y + SL_TINY_LENGTH);
    }
    for (uint32_t row = rows.first; row < rows.first + rows.count; row++) {
        sl_range across = {INFINITY, -INFINITY};
        for (size_t i = 0; i < 4; i++) {
            double low = sl_max(sides[i].min.y, row - margin);
            double high = sl_min(sides[i].max.y, row + 1 + margin);
            double first = sides[i].min.x + (low - sides[i].min.y) * slopes[i];
            double last = sides[i].max.x + (high - sides[i].max.y) * slopes[i];
            across.low = sl_min(across.low, low <= high ? sl_min(first, last) : INFINITY);
            across.high = sl_max(across.high, low <= high ? sl_max(first, last) : -INFINITY);
        }
        sl_span columns =
            sl_cells_between(across.low - margin, across.high + margin, grid->columns);
        if (!sl_spend(context, WORK_PER_ROW + columns.count / 2) ||
            !SL_RESERVE(context, cells, columns.count)) {
            return;
        }
        for (uint32_t i = 0; i < columns.count; i++) {
            uint32_t cell = row * grid->columns + columns.first + i;
            cells->items[cells->count] = cell;
            cells->count += sl_first_visit(context, cell);
        }
    }
}
