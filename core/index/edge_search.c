/* Searches of one wall index: by a swept box, along a ray, and for the polygons at a point. */
#include "index/edge_search.h"

#include "base/simd_dispatch.h"
#include "geometry/contain.h"

#include <string.h>

enum { INITIAL_CAPACITY = 256 };

/* Copies whole blocks of edge numbers, because a loop of varying length would be mispredicted. */
static void list_cell(sl_context *context, const sl_edge_grid *index, sl_cell cell,
                      sl_indices *found)
{
    if (!SL_RESERVE(context, found, cell.count + SL_BLOCK_EDGES)) {
        return;
    }
    const uint32_t *numbers = &index->block_edges[(size_t)cell.first * SL_BLOCK_EDGES];
    uint32_t *end = &found->items[found->count];
    memcpy(end, numbers, SL_BLOCK_EDGES * sizeof *numbers);
    for (uint32_t done = SL_BLOCK_EDGES; done < cell.count; done += SL_BLOCK_EDGES) {
        memcpy(end + done, numbers + done, SL_BLOCK_EDGES * sizeof *numbers);
    }
    found->count += cell.count;
}

/* Appends the edges of the cells that the swept box meets, and to `waiting` their finer grids. */
static void list_grid(sl_context *context, const sl_edge_grid *index, const sl_grid *grid,
                      const sl_swept_box *swept, sl_indices *found, sl_indices *waiting)
{
    if (!sl_bounds_intersect(grid->bounds, sl_swept_box_bounds(swept))) {
        return;
    }
    sl_cell_range rows = sl_grid_rows_of(grid, swept);
    for (int32_t row = rows.first; row <= rows.last; row++) {
        sl_cell_range columns = sl_grid_columns_of(grid, swept, row);
        const sl_cell *cells = &index->cells[sl_grid_cell(grid, 0, row)];
        for (int32_t column = columns.first; column <= columns.last; column++) {
            if (cells[column].count == SL_SUBGRID) {
                SL_PUSH(context, waiting, cells[column].first);
            } else {
                list_cell(context, index, cells[column], found);
            }
        }
        sl_spend(context,
                 columns.last > columns.first ? (uint64_t)(columns.last - columns.first) : 1);
    }
}

/* Lists the edges of all the cells that the swept box meets, with repeats. */
static bool list_edges(sl_context *context, const sl_edge_grid *index, const sl_swept_box *swept,
                       sl_indices *found)
{
    sl_indices waiting = {0};
    if (SL_RESERVE(context, found, INITIAL_CAPACITY)) {
        list_grid(context, index, index->grids, swept, found, &waiting);
    }
    while (waiting.count > 0 && !sl_failed(context)) {
        list_grid(context, index, &index->grids[waiting.items[--waiting.count]], swept, found,
                  &waiting);
    }
    return sl_spend(context, found->count / 2);
}

static void drop_repeats(sl_context *context, sl_indices *numbers)
{
    uint32_t *stamps = context->stamps;
    uint32_t stamp = context->stamp;
    size_t kept = 0;
    for (size_t i = 0; i < numbers->count; i++) {
        uint32_t number = numbers->items[i];
        numbers->items[kept] = number;
        kept += stamps[number] != stamp;
        stamps[number] = stamp;
    }
    numbers->count = kept;
}

sl_indices sl_edge_grid_gather(sl_context *context, const sl_edge_grid *index,
                               const sl_swept_box *swept)
{
    sl_indices found = {0};
    if (!index->grids || !list_edges(context, index, swept, &found) ||
        !sl_begin_visit(context, index->edges.count)) {
        return (sl_indices){0};
    }
    drop_repeats(context, &found);
    size_t kept = 0;
    for (size_t i = 0; i < found.count; i++) {
        const sl_edge *edge = &index->edges.items[found.items[i]];
        found.items[kept] = found.items[i];
        kept += sl_swept_box_may_intersect(swept, edge->a, edge->b, edge->radius);
    }
    found.count = kept;
    return found;
}

/* The fallback for a ray or a map whose numbers are too large for the kernels. */
static void visit_all(sl_ray_walk *walk)
{
    const sl_edges *edges = &walk->index->edges;
    for (size_t i = 0; i < edges->count && walk->limit >= 0; i++) {
        walk->limit = walk->visit(walk->state, &edges->items[i]);
        walk->work += 2;
    }
}

double sl_edge_grid_walk(sl_context *context, const sl_edge_grid *index, sl_vec from, sl_vec to,
                         double limit, sl_edge_visitor *visit, void *state)
{
    if (!index->grids) {
        return limit;
    }
    sl_ray_walk walk = {index, from, sl_sub(to, from), limit, visit, state, 0};
    if (sl_can_walk(index, from, walk.move)) {
        SL_KERNELS(context, sl_ray_kernels)->walk(&walk);
    } else {
        visit_all(&walk);
    }
    sl_spend(context, walk.work);
    return walk.limit;
}

void sl_edge_grid_trace_packet(sl_context *context, sl_ray_packet *packet)
{
    assert(packet->ray_count <= SL_PACKET_RAYS);
    packet->work = packet->ray_count;
    SL_KERNELS(context, sl_ray_kernels)->trace_packet(packet);
    sl_spend(context, packet->work);
}

typedef struct leaf_cell {
    const sl_grid *grid;
    int32_t column, row;
} leaf_cell;

static leaf_cell leaf_at(const sl_edge_grid *index, sl_vec point)
{
    const sl_grid *grid = index->grids;
    for (;;) {
        leaf_cell leaf = {grid, sl_grid_column(grid, point.x), sl_grid_row(grid, point.y)};
        const sl_cell *cell = &index->cells[sl_grid_cell(grid, leaf.column, leaf.row)];
        if (!grid->has_finer_grids || cell->count != SL_SUBGRID) {
            return leaf;
        }
        grid = &index->grids[cell->first];
    }
}

double sl_edge_grid_spacing(const sl_edge_grid *index, sl_vec point)
{
    if (!index->grids) {
        return INFINITY;
    }
    const sl_grid *grid = leaf_at(index, point).grid;
    double longer = sl_magnitude(grid->cell_size);
    if (grid->columns == 1 || grid->rows == 1) {
        return longer;
    }
    /* Where cells were stretched along long edges, their shorter side shows the edges' density. */
    return sl_min(longer, 2 * sl_min(grid->cell_size.x, grid->cell_size.y));
}

typedef struct locate_state {
    sl_context *context;
    sl_vec center, point;
    sl_indices *around;
    size_t first_around;
    sl_edges *through;
} locate_state;

static double count_crossing(void *state, const sl_edge *edge)
{
    locate_state *locating = state;
    if (edge->boundary) {
        if (sl_on_segment(edge->a, edge->b, locating->point)) {
            SL_PUSH(locating->context, locating->through, *edge);
        }
        if (sl_shifted_path_crosses(locating->center, locating->point, edge)) {
            sl_toggle_index(locating->context, locating->around, locating->first_around,
                            edge->owner);
        }
    }
    return 1;
}

static void scan_leaf(sl_context *context, sl_ray_walk *walk, const sl_grid *grid, sl_cell cell)
{
    if (4 * walk->index->margin / SL_GRID_MARGIN < SL_FLOAT_MAX_LENGTH) {
        SL_KERNELS(context, sl_ray_kernels)->walk_one_cell(walk, grid, cell);
    } else {
        visit_all(walk);
    }
    sl_spend(context, walk->work);
}

static void remove_owner(sl_indices *list, size_t first, uint32_t owner)
{
    for (size_t i = first; i < list->count; i++) {
        if (list->items[i] == owner) {
            list->items[i] = list->items[--list->count];
        }
    }
}

/* Starts from the polygons around the cell's centre, and counts crossings from there to the point.
 */
void sl_edge_grid_locate(sl_context *context, const sl_edge_grid *index, sl_vec point,
                         sl_indices *around, sl_edges *through)
{
    if (!index->enclosing || !sl_bounds_contain(index->grids->bounds, point)) {
        return;
    }
    leaf_cell leaf = leaf_at(index, point);
    uint32_t cell = sl_grid_cell(leaf.grid, leaf.column, leaf.row);
    sl_vec center = sl_grid_point(leaf.grid, leaf.column + 0.5, leaf.row + 0.5);
    locate_state locating = {context, center, point, around, around->count, through};
    size_t first_through = through->count;

    const uint32_t *enclosing = &index->enclosing[index->cell_enclosing[cell]];
    for (uint32_t i = 1; i <= enclosing[0]; i++) {
        SL_PUSH(context, around, enclosing[i]);
    }
    /* The walk starts at the point, so the kernel's error bound holds even outside a finer grid. */
    sl_ray_walk walk = {index,          point,     sl_sub(center, point), 1,
                        count_crossing, &locating, enclosing[0]};
    scan_leaf(context, &walk, leaf.grid, index->cells[cell]);
    for (size_t i = first_through; i < through->count && sl_spend(context, around->count); i++) {
        remove_owner(around, locating.first_around, through->items[i].owner);
    }
}
