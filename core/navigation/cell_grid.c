/* Packs the cells' lists into one array, and finds the cells that a triangle covers. */
#include "navigation/cell_grid.h"

#include "base/simd_f64x2.h"
#include "geometry/predicates.h"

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

/*
 * How one side of a triangle limits the cells of each row. Limits are pairs of the least x and the
 * negated greatest x, so that of two limits the larger is always the tighter.
 */
typedef struct side_limit {
    double row;      /* the one that is centred on the side's start */
    sl_f64x2 at_row; /* -INFINITY where the side sets no limit */
    double per_row;
} side_limit;

static side_limit limit_of(sl_vec from, sl_vec to, bool has_inside_on_left, double margin)
{
    static const sl_f64x2 ONE_LIMIT[] = {{0, -INFINITY}, {-INFINITY, 0}};
    sl_vec along = sl_sub(to, from);
    if (fabs(along.y) <= SL_NEAR_TIE) {
        return (side_limit){.at_row = {-INFINITY, -INFINITY}};
    }
    bool is_greatest = (along.y > 0) == has_inside_on_left;
    double sign = 1 - 2 * (double)is_greatest;
    double slope = sign * along.x / along.y;
    double limit = sign * from.x - margin - (0.5 + margin) * fabs(slope);
    return (side_limit){from.y - 0.5, ONE_LIMIT[is_greatest] + limit, slope};
}

void sl_append_triangle_cells(sl_context *context, const sl_cell_grid *grid,
                              const sl_vec corners[3], double margin, sl_indices *cells)
{
    sl_bounds bounds =
        sl_bounds_grow(sl_bounds_with(sl_bounds_of(corners[0], corners[1]), corners[2]), margin);
    sl_span rows = sl_cells_between(bounds.min.y, bounds.max.y, grid->rows);
    bool turns_left = sl_side(corners[0], corners[1], corners[2]) >= 0;
    side_limit sides[3];
    for (size_t i = 0; i < 3; i++) {
        sides[i] = limit_of(corners[i], corners[(i + 1) % 3], turns_left, margin);
    }
    for (uint32_t row = rows.first; row < rows.first + rows.count; row++) {
        sl_f64x2 limits = {bounds.min.x, -bounds.max.x};
        for (const side_limit *side = sides; side < sides + 3; side++) {
            limits = sl_f64x2_max(limits, side->at_row + side->per_row * (row - side->row));
        }
        sl_span columns = sl_cells_between(limits[0], -limits[1], grid->columns);
        if (!sl_spend(context, WORK_PER_ROW + columns.count / 2) ||
            !SL_RESERVE(context, cells, columns.count)) {
            return;
        }
        uint32_t first = row * grid->columns + columns.first;
        size_t count = cells->count;
        for (uint32_t cell = first; cell < first + columns.count; cell++) {
            cells->items[count] = cell;
            count += sl_first_visit(context, cell);
        }
        cells->count = count;
    }
}
