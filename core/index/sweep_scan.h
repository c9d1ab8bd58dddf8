/*
 * The code of the sweep kernels. An edge is clear of a swept box if one of four axes separates
 * them: x, y, the normal of the path, or the normal of the edge.
 */
#ifndef SL_INDEX_SWEEP_SCAN_H
#define SL_INDEX_SWEEP_SCAN_H

#include "base/simd_f64x2.h"
#include "index/enclosure_scan.h"
#include "index/sweep_candidates.h"

/* A search of more cells or blocks than this is left to sl_edge_grid_gather. */
enum { MAX_SWEEP_WORK = 96 };

/* max + this * min of a vector's components is never below its length. */
#define OCTAGON 0.4143F

/* A swept box about the middle of its path, relative to a grid's centre. */
typedef struct float_sweep {
    float x, y;
    float dx, dy;         /* half of the path */
    float half_x, half_y; /* of the box */
    float radius;         /* with room for rounding */
} float_sweep;

/* The same in doubles, for every grid. */
typedef struct sweep_area {
    sl_f64x2 middle, move, half;
    sl_f64x2 reach; /* from the middle to the corner of its bounds */
} sweep_area;

/* Each test takes fewer than 32 roundings, on terms no larger than `size`. */
SL_ALWAYS_INLINE float_sweep make_float_sweep(const sweep_area *area, double radius,
                                              const sl_grid *grid)
{
    sl_f64x2 middle = area->middle - sl_f64x2_of(grid->center);
    sl_f64x2 furthest = sl_f64x2_abs(middle) + area->reach;
    double size = grid->spread + furthest[0] + furthest[1];
    float_sweep box = {
        .x = (float)middle[0],
        .y = (float)middle[1],
        .dx = (float)area->move[0],
        .dy = (float)area->move[1],
        .half_x = (float)area->half[0],
        .half_y = (float)area->half[1],
        .radius = (float)(radius + size * (4 * SL_FLOAT_ERROR)) + SL_FLOAT_TINY_LENGTH,
    };
    return box;
}

/* How far the box reaches across a line, times the length of (dx, dy), which runs along it. */
SL_ALWAYS_INLINE floats width_across(const float_sweep *box, floats radius, floats run_x,
                                     floats run_y)
{
    floats length = max_floats(run_x, run_y) + OCTAGON * min_floats(run_x, run_y);
    return radius * length + box->half_x * run_y + box->half_y * run_x + SL_FLOAT_SMALLEST_TRUSTED;
}

/* A round edge is taken as the circle that holds it. */
SL_ALWAYS_INLINE edge_lanes load_edges(const sl_edge_block *block, unsigned lane,
                                       const float_sweep *box, bool may_be_round)
{
    floats x = load_floats(&block->x[lane]);
    floats dx = load_floats(&block->dx[lane]);
    floats dy = load_floats(&block->dy[lane]);
    floats radius = splat(box->radius);
    if (may_be_round) {
        ints is_straight = x <= INFINITY;
        x = select_floats(is_straight, x, dx);
        radius += select_floats(is_straight, splat(0), dy);
        dx = select_floats(is_straight, dx, splat(0));
        dy = select_floats(is_straight, dy, splat(0));
    }
    dx *= 0.5F;
    dy *= 0.5F;
    return (edge_lanes){x - box->x + dx, load_floats(&block->y[lane]) - box->y + dy, dx, dy,
                        radius};
}

/* A bit for each edge that may meet the sweep. */
SL_ALWAYS_INLINE unsigned test_sweep(const edge_lanes *edges, const float_sweep *box)
{
    floats path_width =
        width_across(box, edges->radius, splat(fabsf(box->dx)), splat(fabsf(box->dy)));
    floats run_x = abs_floats(edges->dx);
    floats run_y = abs_floats(edges->dy);
    floats turn = abs_floats(edges->dx * box->dy - edges->dy * box->dx);
    floats gap_x = abs_floats(edges->x) - run_x - (fabsf(box->dx) + box->half_x);
    floats gap_y = abs_floats(edges->y) - run_y - (fabsf(box->dy) + box->half_y);
    floats off_path = abs_floats(edges->x * box->dy - edges->y * box->dx) - turn;
    floats off_edge = abs_floats(edges->x * edges->dy - edges->y * edges->dx) - turn;
    ints misses = (max_floats(gap_y, gap_x) > edges->radius) | (off_path > path_width) |
                  (off_edge > width_across(box, edges->radius, run_x, run_y));
    return sign_bits(misses) ^ ALL_LANES;
}

/* The column and row at an offset from the grid's corner. */
SL_ALWAYS_INLINE sl_i32x2 cell_at(const sl_grid *grid, sl_f64x2 offset)
{
    sl_f64x2 last = __builtin_convertvector((sl_i32x2){grid->columns, grid->rows} - 1, sl_f64x2);
    sl_f64x2 cells = sl_f64x2_max(offset * sl_f64x2_of(grid->cells_per_unit), (sl_f64x2){0, 0});
    return __builtin_convertvector(sl_f64x2_min(cells, last), sl_i32x2);
}

/* The finer grids that are yet to be searched. Each costs a unit of work, which bounds them. */
typedef struct waiting_grids {
    size_t count;
    uint32_t numbers[MAX_SWEEP_WORK];
} waiting_grids;

typedef struct block_list {
    size_t count;
    uint32_t numbers[MAX_SWEEP_WORK + SL_BLOCK_EDGES];
} block_list;

/* Writes whole vectors, because a loop of varying length would be mispredicted. */
SL_ALWAYS_INLINE void append_blocks(block_list *blocks, uint32_t first, uint32_t end)
{
    uint32_t done = 0;
    do {
        *(ints *)&blocks->numbers[blocks->count + done] = lane_indices(first + done);
        done += FLOAT_LANES;
    } while (done < end - first);
    blocks->count += end - first;
}

/* Lists the blocks of the cells that the area's bounds meet. */
SL_ALWAYS_INLINE bool list_blocks(sl_edge_sweep *sweep, const sweep_area *area, const sl_grid *grid,
                                  block_list *blocks, waiting_grids *waiting)
{
    const sl_edge_grid *index = sweep->index;
    sl_f64x2 middle = area->middle - sl_f64x2_of(grid->bounds.min);
    sl_i32x2 low = cell_at(grid, middle - area->reach);
    sl_i32x2 high = cell_at(grid, middle + area->reach);
    blocks->count = 0;
    for (int32_t row = low[1]; row <= high[1]; row++) {
        uint32_t first = sl_grid_cell(grid, low[0], row);
        uint32_t end = sl_grid_cell(grid, high[0], row) + 1;
        sweep->work += end - first + index->block_starts[end] - index->block_starts[first];
        if (sweep->work > MAX_SWEEP_WORK) {
            return false;
        }
        sl_prefetch_block(index, index->block_starts[first]);
        __builtin_prefetch(&index->block_edges[index->block_starts[first] * SL_BLOCK_EDGES]);
        append_blocks(blocks, index->block_starts[first], index->block_starts[end]);
        for (uint32_t cell = first; grid->has_finer_grids && cell < end; cell++) {
            if (index->cells[cell].count == SL_SUBGRID) {
                waiting->numbers[waiting->count++] = index->cells[cell].first;
            }
        }
    }
    return true;
}

SL_ALWAYS_INLINE bool sweep_blocks(const sl_edge_grid *index, const block_list *blocks,
                                   const float_sweep *box, bool keeps_shapes, candidates *found)
{
    size_t count = found->count;
    for (size_t i = 0; i < blocks->count && count <= MAX_CANDIDATES; i++) {
        size_t block = blocks->numbers[i];
        for (unsigned lane = 0; lane < SL_BLOCK_EDGES; lane += FLOAT_LANES) {
            const edge_lanes edges =
                load_edges(&index->blocks[block], lane, box, index->has_round_edges);
            unsigned may_meet = test_sweep(&edges, box);
            compress_store(&found->numbers[count],
                           *(const ints *)&index->block_edges[block * SL_BLOCK_EDGES + lane],
                           may_meet);
            if (keeps_shapes) {
                store_shapes(found, count, &edges, may_meet);
            }
            count += count_lanes(may_meet);
        }
    }
    found->count = count;
    return count <= MAX_CANDIDATES;
}

/* The cells list edges within the index's margin, which covers the rounding of the area. */
SL_ALWAYS_INLINE bool find_edges(sl_edge_sweep *sweep, bool cuts_path)
{
    const sl_edge_grid *index = sweep->index;
    sweep_area area = {.move = (sweep->to - sweep->from) / 2,
                       .half = cuts_path ? (sl_f64x2){0, 0} : sweep->half};
    area.middle = sweep->from + area.move;
    area.reach = sl_f64x2_abs(area.move) + area.half + sweep->radius;
    if (!sl_can_walk(index, sl_vec_of(sl_f64x2_abs(area.middle) + area.reach), (sl_vec){0, 0})) {
        return false;
    }
    candidates found;
    found.count = 0;
    waiting_grids waiting;
    waiting.numbers[0] = 0;
    waiting.count = 1;
    while (waiting.count > 0) {
        const sl_grid *grid = &index->grids[waiting.numbers[--waiting.count]];
        const float_sweep box = make_float_sweep(&area, sweep->radius, grid);
        block_list blocks;
        if (!list_blocks(sweep, &area, grid, &blocks, &waiting) ||
            !sweep_blocks(index, &blocks, &box, cuts_path, &found)) {
            return false;
        }
    }
    if (found.count == 0) {
        return true;
    }
    if (cuts_path && found.count > 1) {
        /* The caller will copy some of these edges, and cutting the path hides the wait. */
        for (size_t i = 0; i < found.count; i++) {
            sl_prefetch_bytes(&index->edges.items[found.numbers[i]], sizeof(sl_edge));
        }
        double error = make_float_sweep(&area, 0, index->grids).radius;
        cut_at_first_hit(sweep, sl_vec_of(area.move), error, &found);
    }
    return list_in_order(sweep, &found);
}

static bool find_few_edges(sl_edge_sweep *sweep)
{
    return find_edges(sweep, false);
}

static bool find_first_edges(sl_edge_sweep *sweep)
{
    return find_edges(sweep, true);
}

#define SWEEP_KERNELS                                                                              \
    {                                                                                              \
        find_few_edges, find_first_edges, is_surely_outside                                        \
    }

#endif
