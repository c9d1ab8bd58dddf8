/* Finds the runs of blocks in a sector, and prepares the tables which that search needs. */
#include "index/edge_runs.h"

/* The numbers of the edges in a cell's own blocks, which are in rising order. */
typedef struct leaf_edges {
    const uint32_t *next, *end;
} leaf_edges;

static leaf_edges edges_of(const sl_edge_grid *index, const sl_grid *grid, int32_t column,
                           int32_t row)
{
    sl_cell cell =
        column < 0 || row < 0 ? (sl_cell){0} : index->cells[sl_grid_cell(grid, column, row)];
    cell = cell.count == SL_SUBGRID ? (sl_cell){0} : cell;
    const uint32_t *first = &index->block_edges[(size_t)cell.first * SL_BLOCK_EDGES];
    return (leaf_edges){first, first + cell.count};
}

/* Skips the lower numbers, and returns whether the cell has this one. */
static bool advance_to(leaf_edges *edges, uint32_t number)
{
    while (edges->next < edges->end && *edges->next < number) {
        edges->next++;
    }
    return edges->next < edges->end && *edges->next == number;
}

/* Writes the sl_block_info of each of a cell's blocks. Returns the number of blocks. */
static uint32_t describe_cell(const sl_edge_grid *index, const sl_grid *grid, int32_t column,
                              int32_t row, sl_block_info *infos)
{
    leaf_edges own = edges_of(index, grid, column, row);
    leaf_edges left = edges_of(index, grid, column - 1, row);
    leaf_edges below = edges_of(index, grid, column, row - 1);
    uint32_t blocks = 0;
    for (; own.next < own.end; blocks++) {
        sl_block_info info = {.column = (uint16_t)column};
        for (unsigned lane = 0; lane < SL_BLOCK_EDGES && own.next < own.end; lane++, own.next++) {
            info.lanes |= (uint8_t)(1U << lane);
            info.also_left |= (uint8_t)(advance_to(&left, *own.next) << lane);
            info.also_below |= (uint8_t)(advance_to(&below, *own.next) << lane);
        }
        infos[blocks] = info;
    }
    return blocks;
}

bool sl_prepare_runs(sl_context *context, sl_arena *arena, sl_edge_grid *index, size_t grid_count,
                     size_t block_count)
{
    const sl_grid *last = &index->grids[grid_count - 1];
    uint32_t cell_count = sl_grid_cell(last, 0, last->rows);
    uint32_t *starts = sl_allocate(context, arena, cell_count + 1, sizeof *starts);
    sl_block_info *infos = sl_allocate(context, arena, block_count, sizeof *infos);
    if (!starts || !infos) {
        return false;
    }
    index->block_starts = starts;
    index->block_infos = infos;
    uint32_t blocks = 1; /* the block that empty cells share */
    for (const sl_grid *grid = index->grids; grid <= last; grid++) {
        for (int32_t row = 0; row < grid->rows; row++) {
            for (int32_t column = 0; column < grid->columns; column++) {
                *starts++ = blocks;
                blocks += describe_cell(index, grid, column, row, &infos[blocks]);
            }
        }
    }
    *starts = blocks;
    return true;
}

typedef struct run_search {
    sl_context *context;
    const sl_edge_grid *index;
    const sl_sector *sector;
    sl_bounds bounds;
    size_t most;
    sl_edge_runs *runs;
    sl_indices waiting; /* the finer grids met so far */
} run_search;

static void queue_finer_grids(run_search *search, const sl_cell *row, sl_cell_range columns)
{
    for (int32_t column = columns.first; column <= columns.last; column++) {
        if (row[column].count == SL_SUBGRID) {
            SL_PUSH(search->context, &search->waiting, row[column].first);
        }
    }
    sl_spend(search->context, (uint64_t)(columns.last - columns.first));
}

static void add_run(run_search *search, const sl_grid *grid, int32_t row, sl_cell_range columns,
                    sl_cell_range below)
{
    assert(row >= 0 && row < grid->rows && columns.first >= 0 && columns.last < grid->columns);
    const sl_edge_grid *index = search->index;
    uint32_t row_start = sl_grid_cell(grid, 0, row);
    const uint32_t *starts = &index->block_starts[row_start];
    sl_edge_run run = {grid, starts[columns.first], starts[columns.last + 1], columns.first, below};
    if (run.first_block < run.end_block) {
        sl_prefetch_block(index, run.first_block);
        __builtin_prefetch(&index->block_infos[run.first_block]);
        SL_PUSH(search->context, &search->runs->list, run);
        search->runs->blocks += run.end_block - run.first_block;
    }
    if (grid->has_finer_grids) {
        queue_finer_grids(search, &index->cells[row_start], columns);
    }
}

/* sl_grid_column of both ends, kept within `widest`. */
static inline sl_cell_range columns_across(const sl_grid *grid, sl_f64x2 x, sl_cell_range widest)
{
    sl_f64x2 cells = (x - grid->bounds.min.x) * grid->cells_per_unit.x;
    cells = sl_f64x2_max(cells, (sl_f64x2){widest.first, widest.first});
    cells = sl_f64x2_min(cells, (sl_f64x2){widest.last, widest.last});
    sl_i32x2 columns = __builtin_convertvector(cells, sl_i32x2);
    return (sl_cell_range){columns[0], columns[1]};
}

static void list_runs(run_search *search, const sl_grid *grid)
{
    const sl_bounds bounds = search->bounds;
    if (!sl_bounds_intersect(grid->bounds, bounds)) {
        return;
    }
    const sl_sector_slicer slicer = sl_slicer_of(search->sector);
    const sl_cell_range widest = {sl_grid_column(grid, bounds.min.x),
                                  sl_grid_column(grid, bounds.max.x)};
    sl_cell_range rows = {sl_grid_row(grid, bounds.min.y), sl_grid_row(grid, bounds.max.y)};
    sl_cell_range below = {0, -1};
    int32_t row = rows.first;
    for (; row <= rows.last && search->runs->blocks <= search->most; row++) {
        sl_range y = {sl_grid_point(grid, 0, row).y, sl_grid_point(grid, 0, row + 1).y};
        sl_cell_range columns = columns_across(grid, sl_slice(&slicer, y), widest);
        if (columns.first <= columns.last) {
            add_run(search, grid, row, columns, below);
        }
        below = columns;
    }
    sl_spend(search->context, (uint64_t)(row - rows.first));
}

bool sl_edge_grid_runs(sl_context *context, const sl_edge_grid *index, const sl_sector *sector,
                       sl_bounds bounds, size_t most, sl_edge_runs *runs)
{
    static const sl_sector EVERYWHERE = {.radius = INFINITY};
    sector = sl_can_search_from(index, sector->center) ? sector : &EVERYWHERE;
    run_search search = {context, index, sector, bounds, most, runs, {0}};
    list_runs(&search, index->grids);
    while (search.waiting.count > 0 && runs->blocks <= most && !sl_failed(context)) {
        list_runs(&search, &index->grids[search.waiting.items[--search.waiting.count]]);
    }
    return runs->blocks <= most && !sl_failed(context);
}
