/*
 * The code of the sweep kernel. An edge is clear of a swept box if one of four axes separates them:
 * x, y, the normal of the path, or the normal of the edge.
 */
#ifndef SL_INDEX_SWEEP_SCAN_H
#define SL_INDEX_SWEEP_SCAN_H

#include "base/simd.h"
#include "base/simd_f64x2.h"
#include "index/enclosure_scan.h"
#include "index/sweep_kernels.h"

/* A search of more cells or blocks than this is better done row by row along its path. */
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
SL_ALWAYS_INLINE floats width_across(const float_sweep *box, floats run_x, floats run_y)
{
    floats length = max_floats(run_x, run_y) + OCTAGON * min_floats(run_x, run_y);
    return box->radius * length + box->half_x * run_y + box->half_y * run_x +
           SL_FLOAT_SMALLEST_TRUSTED;
}

/* A bit for each edge that may meet the sweep. The NaN of a round edge passes every test. */
SL_ALWAYS_INLINE unsigned test_sweep(const sl_edge_block *block, const float_sweep *box)
{
    floats path_width = width_across(box, splat(fabsf(box->dx)), splat(fabsf(box->dy)));
    unsigned may_meet = 0;
    for (unsigned lane = 0; lane < SL_BLOCK_EDGES; lane += FLOAT_LANES) {
        floats dx = load_floats(&block->dx[lane]) * 0.5F;
        floats dy = load_floats(&block->dy[lane]) * 0.5F;
        floats x = load_floats(&block->x[lane]) - box->x + dx;
        floats y = load_floats(&block->y[lane]) - box->y + dy;
        floats run_x = abs_floats(dx);
        floats run_y = abs_floats(dy);
        floats turn = abs_floats(dx * box->dy - dy * box->dx);
        floats gap_x = abs_floats(x) - run_x - (fabsf(box->dx) + box->half_x);
        floats gap_y = abs_floats(y) - run_y - (fabsf(box->dy) + box->half_y);
        ints misses = (max_floats(gap_y, gap_x) > box->radius) |
                      (abs_floats(x * box->dy - y * box->dx) - turn > path_width) |
                      (abs_floats(x * dy - y * dx) - turn > width_across(box, run_x, run_y));
        may_meet |= (sign_bits(misses) ^ ALL_LANES) << lane;
    }
    return may_meet;
}

/* Inserts the edge in order, unless it is there already or is round and out of reach. */
SL_ALWAYS_INLINE bool keep_edge(sl_edge_sweep *sweep, uint32_t number)
{
    const sl_edge *edge = &sweep->index->edges.items[number];
    if (edge->radius > 0 &&
        !sl_swept_box_may_intersect(sweep->swept, edge->a, edge->b, edge->radius + sweep->radius)) {
        return true;
    }
    for (size_t i = 0; i < sweep->count; i++) {
        if (sweep->numbers[i] == number) {
            return true;
        }
    }
    if (sweep->count == SL_FEW_EDGES) {
        return false;
    }
    size_t place = sweep->count++;
    for (; place > 0 && sweep->numbers[place - 1] > number; place--) {
        sweep->numbers[place] = sweep->numbers[place - 1];
    }
    sweep->numbers[place] = number;
    return true;
}

SL_ALWAYS_INLINE bool sweep_blocks(sl_edge_sweep *sweep, const float_sweep *box, uint32_t first,
                                   uint32_t end)
{
    const sl_edge_grid *index = sweep->index;
    for (uint32_t block = first; block < end; block++) {
        unsigned lanes = test_sweep(&index->blocks[block], box);
        const uint32_t *numbers = &index->block_edges[(size_t)block * SL_BLOCK_EDGES];
        for (; lanes; lanes &= lanes - 1) {
            if (!keep_edge(sweep, numbers[__builtin_ctz(lanes)])) {
                return false;
            }
        }
    }
    return true;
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

SL_ALWAYS_INLINE bool sweep_grid(sl_edge_sweep *sweep, const sweep_area *area, const sl_grid *grid,
                                 waiting_grids *waiting)
{
    const sl_edge_grid *index = sweep->index;
    const float_sweep box = make_float_sweep(area, sweep->radius, grid);
    sl_f64x2 middle = area->middle - sl_f64x2_of(grid->bounds.min);
    sl_i32x2 low = cell_at(grid, middle - area->reach);
    sl_i32x2 high = cell_at(grid, middle + area->reach);
    for (int32_t row = low[1]; row <= high[1]; row++) {
        uint32_t first = sl_grid_cell(grid, low[0], row);
        uint32_t end = sl_grid_cell(grid, high[0], row) + 1;
        sweep->work += end - first + index->block_starts[end] - index->block_starts[first];
        if (sweep->work > MAX_SWEEP_WORK ||
            !sweep_blocks(sweep, &box, index->block_starts[first], index->block_starts[end])) {
            return false;
        }
        for (uint32_t cell = first; grid->has_finer_grids && cell < end; cell++) {
            if (index->cells[cell].count == SL_SUBGRID) {
                waiting->numbers[waiting->count++] = index->cells[cell].first;
            }
        }
    }
    return true;
}

/* The cells list edges within the index's margin, which covers the rounding of the area. */
static bool find_few_edges(sl_edge_sweep *sweep)
{
    const sl_edge_grid *index = sweep->index;
    sl_f64x2 from = sl_f64x2_of(sweep->swept->from);
    sweep_area area = {.move = (sl_f64x2_of(sweep->swept->to) - from) / 2,
                       .half = sl_f64x2_of(sweep->swept->half)};
    area.middle = from + area.move;
    area.reach = sl_f64x2_abs(area.move) + area.half + sweep->radius;
    if (!sl_can_walk(index, sl_vec_of(sl_f64x2_abs(area.middle) + area.reach), (sl_vec){0, 0})) {
        return false;
    }
    waiting_grids waiting;
    waiting.numbers[0] = 0;
    waiting.count = 1;
    while (waiting.count > 0) {
        if (!sweep_grid(sweep, &area, &index->grids[waiting.numbers[--waiting.count]], &waiting)) {
            return false;
        }
    }
    return true;
}

#define SWEEP_KERNELS                                                                              \
    {                                                                                              \
        find_few_edges, is_surely_outside                                                          \
    }

#endif
