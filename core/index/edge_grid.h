/*
 * The wall index: a grid whose crowded cells hold finer grids, so it stays fast on clustered maps.
 * An edge is listed in every cell that it comes near, which keeps long walls cheap. The index only
 * proposes edges; exact tests decide. It never changes once built, so any thread may search it.
 */
#ifndef SL_INDEX_EDGE_GRID_H
#define SL_INDEX_EDGE_GRID_H

#include "base/prefetch.h"
#include "geometry/edge.h"
#include "geometry/swept_box.h"

enum { SL_BLOCK_EDGES = 8, SL_MAX_GRID_DEPTH = 5, SL_MAX_DIVISIONS = 1 << 15 };

/*
 * Eight edges in floats, relative to their grid's centre, for the kernels to rule out at once. A
 * round edge is NaN, which nothing rules out.
 */
typedef struct sl_edge_block {
    float x[SL_BLOCK_EDGES], y[SL_BLOCK_EDGES];
    float dx[SL_BLOCK_EDGES], dy[SL_BLOCK_EDGES];
} sl_edge_block;

/* Lets a search of an area skip most repeats. Each of the three has a bit for each lane. */
typedef struct sl_block_info {
    uint16_t column;               /* of its cell, so below SL_MAX_DIVISIONS */
    uint8_t lanes;                 /* those in use */
    uint8_t also_left, also_below; /* those that are also in the blocks of that neighbouring cell */
} sl_block_info;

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
    /* One that empty cells share, then the others in the order of `cells`. */
    const sl_edge_block *blocks;
    const uint32_t *block_starts; /* how many blocks come before each cell's, and in all */
    const sl_block_info *block_infos;
    const uint32_t *block_edges; /* the edge in each lane of each block */
    /* For each cell, where `holders` has a count and then the polygons around the cell's centre.
     * NULL without polygons. */
    const uint32_t *cell_enclosing;
    const uint32_t *enclosing;
    double margin;            /* how near counts, far above the rounding of any search */
    unsigned common_channels; /* the channels that every edge blocks, if all are straight and
                                 two-sided */
} sl_edge_grid;

/* From very far away, rounding could lead a search further astray than the margin. */
static inline bool sl_can_search_from(const sl_edge_grid *index, sl_vec from)
{
    return fabs(from.x) + fabs(from.y) < index->margin * SL_FURTHEST_MARGINS;
}

/* Borrows the edges, in which each polygon has an owner of its own. */
bool sl_edge_grid_build(sl_context *context, sl_arena *arena, sl_edge_grid *index, sl_edges edges);

/* Lists, in no order and once each, the numbers of the edges that may meet the swept box. */
sl_indices sl_edge_grid_gather(sl_context *context, const sl_edge_grid *index,
                               const sl_swept_box *swept);

/* Is shown edges, some more than once, and returns the fraction of the ray that still matters:
 * negative to stop. */
typedef double sl_edge_visitor(void *state, const sl_edge *edge);

/* Shows the visitor, roughly in order, every edge that meets the segment before `limit`. Returns
 * the last limit. */
double sl_edge_grid_walk(sl_context *context, const sl_edge_grid *index, sl_vec from, sl_vec to,
                         double limit, sl_edge_visitor *visit, void *state);

enum { SL_PACKET_RAYS = 64, SL_MAX_CROSSINGS = 1024 };

typedef struct sl_crossings {
    uint32_t block;
    uint16_t ray;
    uint16_t lanes; /* a bit for each edge of the block that the ray surely crosses */
} sl_crossings;

/* Settles many rays at once in floats, and marks the few that need exact tests as unsure. */
typedef struct sl_ray_packet {
    const sl_edge_grid *index;
    const double *rays; /* x0, y0, x1, y1 for each; numbers that are not finite make it unsure */
    uint32_t ray_count;
    bool wants_first; /* a ray's crossings include its first; otherwise just any */
    bool unsure[SL_PACKET_RAYS];
    sl_crossings crossings[SL_MAX_CROSSINGS]; /* a sure ray with none meets no edge */
    uint32_t crossing_count;
    uint64_t work;
} sl_ray_packet;

/* Set the first four fields, and this fills in the rest. */
void sl_edge_grid_trace_packet(sl_context *context, sl_ray_packet *packet);

/* `place` counts the lanes of all the blocks. */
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

/* Appends the owners of the polygons strictly around the point, and the sides through it. */
void sl_edge_grid_locate(sl_context *context, const sl_edge_grid *index, sl_vec point,
                         sl_indices *around, sl_edges *through);

/* The size of the cell at or nearest the point: a fair first radius for a search. */
double sl_edge_grid_spacing(const sl_edge_grid *index, sl_vec point);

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

/* The point that lies so many cells from the grid's corner. */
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

/* Adds the value to the list, or removes it if it is there at or after `first`. */
void sl_toggle(sl_context *context, sl_indices *list, size_t first, uint32_t value);

#endif
