/* Cuts a fan into narrow slices, and lists the cells under each. */
#include "navigation/fan_cells.h"

#include "navigation/leg.h"

/* A fan is drawn in slices no wider than this pseudo-angle, which is at most as many radians. */
#define WIDEST_SLICE 0.25

/* The tangents between two directions lie close to the triangle that those two span. */
static void append_slice(sl_context *context, const sl_cell_grid *grid, const sl_fan *fan,
                         const sl_vec directions[2], double depth, sl_indices *cells)
{
    sl_vec first = directions[0];
    sl_vec last = directions[1];
    double square_angle = sl_dot(sl_sub(first, last), sl_sub(first, last));
    double reach = depth * grid->cells_per_unit * (1 + square_angle / 4);
    sl_vec apex = sl_in_cells(grid, sl_tangent_point(fan->circle, first));
    sl_vec corners[] = {apex, sl_advance(apex, first, reach), sl_advance(apex, last, reach)};
    double margin = fabs(fan->circle.radius) * sqrt(square_angle) +
                    16 * sl_clearance(fan->circle.center, depth + fabs(fan->circle.radius));
    sl_append_triangle_cells(context, grid, corners, margin * grid->cells_per_unit + SL_NEAR_TIE,
                             cells);
}

sl_indices sl_cells_in_fan(sl_context *context, const sl_cell_grid *grid, const sl_fan *fan)
{
    sl_indices cells = {0};
    double cell_size = 1 / grid->cells_per_unit;
    double longest = (grid->columns + grid->rows) * cell_size;
    const sl_fan_sector *sector = fan->sectors.items;
    sl_vec first = fan->axis;
    double heading = 0;
    sl_begin_visit(context, sl_cell_count(grid));
    while (sector->depth >= 0 && heading < SL_FULL_PSEUDO_ANGLE && !sl_failed(context)) {
        /* Neighbouring sectors are drawn as one while that adds less than about a cell. */
        sl_range depths = {sector->depth, sector->depth};
        double end = sl_min(heading + WIDEST_SLICE, SL_FULL_PSEUDO_ANGLE);
        while (sector[1].start < end && sector[1].depth >= 0) {
            sl_range wider = {sl_min(depths.low, sector[1].depth),
                              sl_max(depths.high, sector[1].depth)};
            if (wider.low < INFINITY && wider.high - wider.low > cell_size) {
                break;
            }
            depths = wider;
            sector++;
        }
        heading = sl_min(end, sector[1].start);
        sector += heading == sector[1].start;
        sl_vec last = sl_fan_direction(fan, heading);
        append_slice(context, grid, fan, (sl_vec[]){first, last}, sl_min(depths.high, longest),
                     &cells);
        first = last;
    }
    return cells;
}
