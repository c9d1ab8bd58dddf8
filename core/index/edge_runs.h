/* Lists the wall index's blocks in a sector, as a few long runs for a kernel to read. */
#ifndef SL_INDEX_EDGE_RUNS_H
#define SL_INDEX_EDGE_RUNS_H

#include "geometry/sector.h"
#include "index/edge_grid.h"

/* The blocks of neighbouring cells in one row. */
typedef struct sl_edge_run {
    const sl_grid *grid;
    uint32_t first_block, end_block;
    int32_t first_column;
    sl_cell_range below; /* the columns of the row below that are listed too */
} sl_edge_run;

typedef struct sl_edge_runs {
    SL_LIST(sl_edge_run) list;
    size_t blocks;
} sl_edge_runs;

/* Fills in the `block_starts` and `block_infos` of an index that is otherwise built. */
bool sl_prepare_runs(sl_context *context, sl_arena *arena, sl_edge_grid *index, size_t grid_count,
                     size_t block_count);

/* Lists the cells that meet both the sector and the bounds. Gives up, and returns false, once the
 * runs have more than `most` blocks. */
bool sl_edge_grid_runs(sl_context *context, const sl_edge_grid *index, const sl_sector *sector,
                       sl_bounds bounds, size_t most, sl_edge_runs *runs);

/* A bit for each edge of the block that the search did not meet in the cell to the left or below.
 * That removes most repeats and loses no edge, because the first cell to list an edge keeps it. */
static inline unsigned sl_fresh_lanes(const sl_edge_run *run, sl_block_info info)
{
    unsigned has_left = info.column > run->first_column;
    unsigned has_below = (info.column >= run->below.first) & (info.column <= run->below.last);
    return info.lanes & ~((info.also_left & -has_left) | (info.also_below & -has_below));
}

#endif
