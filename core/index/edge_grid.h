/*
 * The layout of the wall index: a grid whose crowded cells hold finer grids, so it stays fast on
 * clustered maps. An edge is listed in every cell that it comes near, which keeps long walls cheap.
 * The index never changes once built, so any thread may search it. See edge_search.h.
 */
#ifndef SL_INDEX_EDGE_GRID_H
#define SL_INDEX_EDGE_GRID_H

#include "base/prefetch.h"
#include "geometry/edge.h"
#include "geometry/swept_box.h"

enum { SL_BLOCK_EDGES = 8, SL_MAX_GRID_DEPTH = 5, SL_MAX_DIVISIONS = 1 << 15 };

/*
 * Eight edges in floats, relative to their grid's centre, for the kernels to rule out at once. A
 * round edge has NaN for its x, so no test for straight edges rules it out. Its other numbers give
 * a circle that holds it: the centre is (dx, y), and the radius is dy.
 */
typedef struct sl_edge_block {
    float x[SL_BLOCK_EDGES], y[SL_BLOCK_EDGES];
    float dx[SL_BLOCK_EDGES], dy[SL_BLOCK_EDGES];
} sl_edge_block;

/* Lets a search of an area skip most edges that it met in an earlier cell. */
typedef struct sl_block_info {
    uint16_t column;               /* of its cell, so below SL_MAX_DIVISIONS */
    uint8_t lanes;                 /* a bit for each lane in use */
    uint8_t also_left, also_below; /* a bit for each edge that that neighbour lists too */
} sl_block_info;

/* An index's margin, as a share of its largest coordinate: 2^17 roundings. */
#define SL_GRID_MARGIN 0x1p-36

/* A search from this many margins away still errs by far less than a margin: 128 roundings. */
#define SL_FURTHEST_MARGINS 0x1p46

#define SL_SUBGRID UINT32_MAX

typedef struct sl_cell {
    uint32_t first; /* its first block, or its grid */
    uint32_t count; /* of edges, or SL_SUBGRID */
} sl_cell;

typedef struct sl_grid {
    sl_bounds bounds;
    sl_vec center;
    sl_vec cell_size;
    sl_vec cells_per_unit;
    double spread; /* no end of its edges is further from the centre on either axis */
    int32_t columns, rows;
    uint32_t first_cell;
    bool has_finer_grids;
} sl_grid;

typedef struct sl_edge_grid {
    sl_edges edges;
    const sl_grid *grids; /* the outermost first; NULL without edges */
    const sl_cell *cells;
    /* An empty block that all empty cells share, then the others in the order of `cells`. */
    const sl_edge_block *blocks;
    const uint32_t *block_starts; /* how many blocks come before each cell's, and in all */
    const sl_block_info *block_infos;
    const uint32_t *block_edges; /* the edge in each lane of each block */
    /* For each cell, an offset into `enclosing`, which there has a count and then the polygons
     * that enclose the cell's centre. NULL without polygons. */
    const uint32_t *cell_enclosing;
    const uint32_t *enclosing;
    double magnitude;         /* of the largest coordinate that an edge reaches */
    double margin;            /* a cell lists the edges within this distance of it */
    unsigned common_channels; /* those that every edge blocks; 0 if any is round or one-way */
    bool has_round_edges;
} sl_edge_grid;

/* From very far away, rounding could lead a search further astray than the margin. */
static inline bool sl_can_search_from(const sl_edge_grid *index, sl_vec from)
{
    return fabs(from.x) + fabs(from.y) < index->margin * SL_FURTHEST_MARGINS;
}

/* `place` is a block's number times SL_BLOCK_EDGES, plus a lane. */
static inline const sl_edge *sl_edge_at(const sl_edge_grid *index, size_t place)
{
    return &index->edges.items[index->block_edges[place]];
}

/* The edge in the lowest of the lanes. */
static inline const sl_edge *sl_edge_in_lane(const sl_edge_grid *index, size_t block,
                                             unsigned lanes)
{
    return sl_edge_at(index, block * SL_BLOCK_EDGES + (unsigned)__builtin_ctz(lanes));
}

SL_PREFETCHER sl_prefetch_block(const sl_edge_grid *index, uint32_t block)
{
    sl_prefetch_bytes(&index->blocks[block], sizeof *index->blocks);
}

static inline int32_t sl_grid_coordinate(double offset, double cells_per_unit, int32_t count)
{
    return (int32_t)sl_clamp(offset * cells_per_unit, 0, count - 1);
}

static inline int32_t sl_grid_column(const sl_grid *grid, double x)
{
    return sl_grid_coordinate(x - grid->bounds.min.x, grid->cells_per_unit.x, grid->columns);
}

static inline int32_t sl_grid_row(const sl_grid *grid, double y)
{
    return sl_grid_coordinate(y - grid->bounds.min.y, grid->cells_per_unit.y, grid->rows);
}

static inline uint32_t sl_grid_cell(const sl_grid *grid, int32_t column, int32_t row)
{
    return grid->first_cell + (uint32_t)(row * grid->columns + column);
}

/* The point at these numbers of cells from the grid's corner. */
static inline sl_vec sl_grid_point(const sl_grid *grid, double columns, double rows)
{
    return (sl_vec){grid->bounds.min.x + columns * grid->cell_size.x,
                    grid->bounds.min.y + rows * grid->cell_size.y};
}

typedef struct sl_cell_range {
    int32_t first, last;
} sl_cell_range;

static inline sl_cell_range sl_grid_rows_of(const sl_grid *grid, const sl_swept_box *swept)
{
    sl_bounds bounds = sl_swept_box_bounds(swept);
    return (sl_cell_range){sl_grid_row(grid, bounds.min.y), sl_grid_row(grid, bounds.max.y)};
}

static inline sl_cell_range sl_grid_columns_of(const sl_grid *grid, const sl_swept_box *swept,
                                               int32_t row)
{
    sl_range x = sl_swept_box_across(swept, sl_grid_point(grid, 0, row).y,
                                     sl_grid_point(grid, 0, row + 1).y);
    return (sl_cell_range){sl_grid_column(grid, x.low), sl_grid_column(grid, x.high)};
}

#endif
