/*
 * Builds the wall index, outermost grid first. Each grid is sized for its edges and filled, and its
 * crowded cells are queued as finer grids. A listing is one edge in one cell.
 */
#include "index/edge_grid_build.h"

#include "geometry/contain.h"
#include "index/edge_runs.h"

#include <string.h>

enum {
    EDGES_PER_CELL = 4, /* the aim, if each edge were in only one cell */
    MAX_EDGES_UNDIVIDED = 24,
    /* The most cells that the average edge crosses; see listings_allowed. */
    CELLS_PER_EDGE_IF_FEW = 16,
    CELLS_PER_EDGE = 5,
    CELLS_PER_EDGE_BELOW = 4,
    LISTINGS_IF_FEW = 1 << 18,
    MIN_SUBCELLS = 25,      /* with fewer, the edges are too long for a finer grid to pay */
    LISTINGS_PER_EDGE = 32, /* over all grids, which keeps the memory linear */
    SPARE_LISTINGS = 1 << 16,
};

/* A grid whose cells are yet to be filled. */
typedef struct pending {
    sl_indices edges;
    sl_vec known;       /* a point of the parent cell */
    uint32_t enclosing; /* where the polygons around that point are listed */
    int depth;
} pending;

typedef struct grid_builder {
    sl_context *context;
    sl_edges edges;
    double magnitude, margin;
    bool has_polygons;
    size_t listings_left;
    SL_LIST(sl_grid) grids;
    SL_LIST(pending) pending; /* one for each grid */
    SL_LIST(sl_cell) cells;
    sl_indices block_edges;
    sl_indices cell_enclosing;
    sl_indices enclosing;
} grid_builder;

static int32_t divisions(double length, double cell_size)
{
    return (int32_t)sl_clamp(length / cell_size + 0.5, 1, SL_MAX_DIVISIONS);
}

/*
 * How many listings a grid may have. Where edges are long, halving the cells' size halves a search
 * but doubles the memory and the time to build. Only a small index can afford that.
 */
static double listings_allowed(size_t edge_count, int depth)
{
    double edges = (double)edge_count;
    if (depth > 0) {
        return edges * CELLS_PER_EDGE_BELOW;
    }
    return sl_clamp(LISTINGS_IF_FEW, edges * CELLS_PER_EDGE, edges * CELLS_PER_EDGE_IF_FEW);
}

/*
 * The cell size for edges that are too long for square cells of side `usual`. Stretching a cell in
 * the direction of most edges saves as many listings as enlarging it, and puts fewer edges in it.
 * `spans` is the edges' total extent along each axis.
 */
static sl_vec cell_for_long_edges(sl_vec spans, double listings, double usual)
{
    sl_vec cell = sl_scale(spans, 2 / listings); /* each axis gets half of the listings */
    double least =
        usual * (usual / sl_magnitude(cell)); /* keeps the number of cells from growing */
    return (sl_vec){sl_max(cell.x, least), sl_max(cell.y, least)};
}

/* Sizes a grid for the edges within `limit`. Long edges get large cells, to bound the memory. */
static sl_grid plan_grid(const grid_builder *builder, sl_indices edges, sl_bounds limit, int depth)
{
    sl_bounds all = sl_no_bounds();
    sl_vec room = sl_sub(limit.max, limit.min);
    sl_vec spans = {0, 0};
    double area = 0;
    for (size_t i = 0; i < edges.count; i++) {
        const sl_edge *edge = &builder->edges.items[edges.items[i]];
        sl_bounds bounds = sl_edge_bounds(edge);
        all = sl_bounds_join(all, bounds);
        sl_vec span = {sl_min(bounds.max.x - bounds.min.x, room.x),
                       sl_min(bounds.max.y - bounds.min.y, room.y)};
        spans = sl_add(spans, span);
        area += sl_min((span.x + span.y) * edge->radius, room.x * room.y);
    }
    all = sl_bounds_grow(all, builder->margin);
    sl_grid grid = {.bounds = {
                        {sl_clamp(all.min.x, limit.min.x, limit.max.x),
                         sl_clamp(all.min.y, limit.min.y, limit.max.y)},
                        {sl_clamp(all.max.x, limit.min.x, limit.max.x),
                         sl_clamp(all.max.y, limit.min.y, limit.max.y)},
                    }};
    grid.center = sl_bounds_center(grid.bounds);
    grid.spread = sl_bounds_magnitude(
        (sl_bounds){sl_sub(all.min, grid.center), sl_sub(all.max, grid.center)});

    sl_vec size = sl_sub(grid.bounds.max, grid.bounds.min);
    double cells = (double)edges.count / EDGES_PER_CELL;
    double listings = listings_allowed(edges.count, depth);
    double side = sl_max(sqrt(size.x * size.y / cells), sl_magnitude(size) / cells);
    double long_side = (spans.x + spans.y) / listings;
    sl_vec cell = {sl_max(side, long_side), sl_max(side, long_side)};
    if (depth == 0 && long_side > side) {
        cell = cell_for_long_edges(spans, listings, side);
    }
    double least = edges.count > MAX_EDGES_UNDIVIDED
                       ? sl_max(sqrt(area / listings), 16 * builder->margin)
                       : INFINITY;
    grid.columns = divisions(size.x, sl_max(cell.x, least));
    grid.rows = divisions(size.y, sl_max(cell.y, least));
    grid.cell_size = (sl_vec){size.x / grid.columns, size.y / grid.rows};
    grid.cells_per_unit =
        (sl_vec){size.x > 0 ? grid.columns / size.x : 0, size.y > 0 ? grid.rows / size.y : 0};
    return grid;
}

/* The edges of one grid, by cell. Those of cell i run from starts[i] up to starts[i + 1]. */
typedef struct cell_lists {
    uint32_t *starts;
    uint32_t *edges;
} cell_lists;

static sl_indices list_of(const cell_lists *lists, int32_t cell)
{
    uint32_t start = lists->starts[cell];
    return (sl_indices){.items = lists->edges + start, .count = lists->starts[cell + 1] - start};
}

/* The first pass counts the edge in each cell that it comes near, and the second lists it there. */
static void rasterize_edge(const grid_builder *builder, const sl_grid *grid, uint32_t number,
                           cell_lists *lists)
{
    const sl_edge *edge = &builder->edges.items[number];
    sl_swept_box swept = sl_swept_box_along(edge->a, edge->b, edge->radius + builder->margin);
    sl_cell_range rows = sl_grid_rows_of(grid, &swept);
    for (int32_t row = rows.first; row <= rows.last; row++) {
        sl_cell_range columns = sl_grid_columns_of(grid, &swept, row);
        for (int32_t column = columns.first; column <= columns.last; column++) {
            uint32_t *start = &lists->starts[row * grid->columns + column];
            if (lists->edges) {
                lists->edges[--*start] = number;
            } else {
                ++*start;
            }
        }
    }
}

static bool sort_into_cells(grid_builder *builder, const sl_grid *grid, sl_indices edges,
                            cell_lists *lists)
{
    sl_context *context = builder->context;
    size_t cells = (size_t)grid->columns * (size_t)grid->rows;
    lists->starts = sl_allocate_zeroed(context, &context->scratch, cells + 1, sizeof(uint32_t));
    if (!lists->starts) {
        return false;
    }
    if (cells == 1) {
        lists->starts[1] = (uint32_t)edges.count;
        lists->edges = edges.items;
        return true;
    }
    for (size_t i = 0; i < edges.count; i++) {
        rasterize_edge(builder, grid, edges.items[i], lists);
    }
    size_t total = 0;
    for (size_t cell = 0; cell <= cells; cell++) {
        total += lists->starts[cell];
        lists->starts[cell] = (uint32_t)total;
    }
    lists->edges = sl_spend(context, total + cells) ? SL_SCRATCH(context, uint32_t, total) : NULL;
    for (size_t i = edges.count; i > 0 && lists->edges; i--) {
        rasterize_edge(builder, grid, edges.items[i - 1], lists);
    }
    return lists->edges != NULL;
}

/* Given the polygons around `from`, returns those around `to`. Only `edges` may lie between. */
static uint32_t carry_enclosing(grid_builder *builder, uint32_t enclosing, sl_vec from, sl_vec to,
                                sl_indices edges)
{
    sl_context *context = builder->context;
    sl_indices *all = &builder->enclosing;
    size_t start = all->count;
    for (size_t i = 0; i < edges.count; i++) {
        const sl_edge *edge = &builder->edges.items[edges.items[i]];
        if (!edge->boundary || !sl_shifted_path_crosses(from, to, edge)) {
            continue;
        }
        if (all->count == start) { /* cells share a list until it changes */
            size_t length = all->items[enclosing] + 1;
            if (!sl_spend(context, length) || !SL_RESERVE(context, all, length)) {
                return enclosing;
            }
            memcpy(&all->items[start], &all->items[enclosing], length * sizeof *all->items);
            all->count += length;
        }
        sl_toggle_index(context, all, start + 1, edge->owner);
    }
    if (all->count == start) {
        return enclosing;
    }
    all->items[start] = (uint32_t)(all->count - start - 1);
    return (uint32_t)start;
}

/* Walks from each cell's centre to the next, counting the boundaries crossed on the way. */
static void find_enclosing(grid_builder *builder, const sl_grid *grid, const pending *job,
                           const cell_lists *lists)
{
    uint32_t *found = &builder->cell_enclosing.items[grid->first_cell];
    found[0] = carry_enclosing(builder, job->enclosing, job->known, sl_grid_point(grid, 0.5, 0.5),
                               job->edges);
    for (int32_t cell = 1; cell < grid->columns * grid->rows; cell++) {
        int32_t column = cell % grid->columns;
        int32_t row = cell / grid->columns;
        int32_t neighbor = column > 0 ? cell - 1 : cell - grid->columns;
        sl_vec back = column > 0 ? (sl_vec){1, 0} : (sl_vec){0, 1};
        sl_vec start = sl_grid_point(grid, column + 0.5 - back.x, row + 0.5 - back.y);
        sl_vec border = sl_grid_point(grid, column + 0.5 - back.x / 2, row + 0.5 - back.y / 2);
        sl_vec center = sl_grid_point(grid, column + 0.5, row + 0.5);
        uint32_t at_border =
            carry_enclosing(builder, found[neighbor], start, border, list_of(lists, neighbor));
        found[cell] = carry_enclosing(builder, at_border, border, center, list_of(lists, cell));
    }
}

static bool try_to_divide(grid_builder *builder, const sl_grid *grid, int32_t column, int32_t row,
                          pending job)
{
    size_t listings = job.edges.count * (CELLS_PER_EDGE_BELOW + 1);
    if (job.edges.count <= MAX_EDGES_UNDIVIDED || job.depth == SL_MAX_GRID_DEPTH ||
        listings > builder->listings_left) {
        return false;
    }
    sl_bounds room = {sl_grid_point(grid, column, row), sl_grid_point(grid, column + 1, row + 1)};
    sl_grid finer =
        plan_grid(builder, job.edges, sl_bounds_grow(room, builder->margin / 4), job.depth);
    if (finer.columns * finer.rows < MIN_SUBCELLS) {
        return false;
    }
    builder->listings_left -= listings;
    uint32_t cell = sl_grid_cell(grid, column, row);
    builder->cells.items[cell] = (sl_cell){(uint32_t)builder->grids.count, SL_SUBGRID};
    job.known = sl_grid_point(grid, column + 0.5, row + 0.5);
    job.enclosing = builder->cell_enclosing.items[cell];
    SL_PUSH(builder->context, &builder->grids, finer);
    SL_PUSH(builder->context, &builder->pending, job);
    return true;
}

static void make_leaf(grid_builder *builder, uint32_t cell, sl_indices edges)
{
    sl_indices *lanes = &builder->block_edges;
    size_t padded = (edges.count + SL_BLOCK_EDGES - 1) / SL_BLOCK_EDGES * SL_BLOCK_EDGES;
    builder->cells.items[cell] = (sl_cell){0, 0};
    if (padded > 0 && SL_RESERVE(builder->context, lanes, padded)) {
        builder->cells.items[cell] =
            (sl_cell){(uint32_t)(lanes->count / SL_BLOCK_EDGES), (uint32_t)edges.count};
        for (size_t i = 0; i < padded; i++) {
            lanes->items[lanes->count++] = edges.items[i < edges.count ? i : 0];
        }
    }
}

static void fill_grid(grid_builder *builder, size_t number)
{
    sl_context *context = builder->context;
    builder->grids.items[number].first_cell = (uint32_t)builder->cells.count;
    const sl_grid grid = builder->grids.items[number];
    const pending job = builder->pending.items[number];
    size_t cells = (size_t)grid.columns * (size_t)grid.rows;
    cell_lists lists = {0};
    /* Reserving at once avoids the dead copies that repeated growth leaves in scratch memory. */
    if (!sort_into_cells(builder, &grid, job.edges, &lists) ||
        !SL_RESERVE(context, &builder->block_edges,
                    lists.starts[cells] + cells * (SL_BLOCK_EDGES - 1)) ||
        !SL_RESERVE(context, &builder->cells, cells) ||
        !SL_RESERVE(context, &builder->cell_enclosing, cells)) {
        return;
    }
    memset(&builder->cell_enclosing.items[grid.first_cell], 0, cells * sizeof(uint32_t));
    builder->cells.count += cells;
    builder->cell_enclosing.count += cells;
    if (builder->has_polygons) {
        find_enclosing(builder, &grid, &job, &lists);
    }
    for (int32_t row = 0; row < grid.rows; row++) {
        for (int32_t column = 0; column < grid.columns; column++) {
            sl_indices edges = list_of(&lists, row * grid.columns + column);
            pending below = {.edges = edges, .depth = job.depth + 1};
            if (cells > 1 && try_to_divide(builder, &grid, column, row, below)) {
                builder->grids.items[number].has_finer_grids = true;
            } else {
                make_leaf(builder, sl_grid_cell(&grid, column, row), edges);
            }
        }
    }
}

static void write_lane(sl_edge_block *block, size_t lane, const sl_edge *edge, sl_vec center)
{
    if (edge->radius > 0) {
        sl_vec middle = sl_lerp(sl_sub(edge->a, center), sl_sub(edge->b, center), 0.5);
        block->x[lane] = NAN;
        block->y[lane] = (float)middle.y;
        block->dx[lane] = (float)middle.x;
        block->dy[lane] = (float)(sl_distance(edge->a, edge->b) / 2 + edge->radius);
        return;
    }
    block->x[lane] = (float)(edge->a.x - center.x);
    block->y[lane] = (float)(edge->a.y - center.y);
    block->dx[lane] = (float)(edge->b.x - edge->a.x);
    block->dy[lane] = (float)(edge->b.y - edge->a.y);
}

/* An unused lane holds a distant point in an odd direction, so that almost no ray may meet it. */
static void write_unused_lane(sl_edge_block *block, size_t lane)
{
    const sl_vec far = {0.83e18, 0.57e18};
    write_lane(block, lane, &(sl_edge){.a = far, .b = far}, (sl_vec){0, 0});
}

static void write_blocks(const grid_builder *builder, const sl_grid *grid, sl_cell cell,
                         sl_edge_block *blocks)
{
    size_t block = cell.first;
    for (size_t done = 0; done < cell.count; done += SL_BLOCK_EDGES, block++) {
        const uint32_t *numbers = &builder->block_edges.items[block * SL_BLOCK_EDGES];
        for (size_t lane = 0; lane < SL_BLOCK_EDGES; lane++) {
            if (done + lane < cell.count) {
                write_lane(&blocks[block], lane, &builder->edges.items[numbers[lane]],
                           grid->center);
            } else {
                write_unused_lane(&blocks[block], lane);
            }
        }
    }
}

static sl_edge_block *make_blocks(const grid_builder *builder, sl_arena *arena)
{
    enum { CACHE_LINE = 64 };
    size_t count =
        builder->block_edges.count / SL_BLOCK_EDGES + 1; /* one spare, for the alignment */
    char *memory = sl_allocate(builder->context, arena, count, sizeof(sl_edge_block));
    if (!memory) {
        return NULL;
    }
    sl_edge_block *blocks = (void *)(memory + (CACHE_LINE - (uintptr_t)memory % CACHE_LINE));
    for (size_t lane = 0; lane < SL_BLOCK_EDGES; lane++) {
        write_unused_lane(&blocks[0], lane);
    }
    for (size_t i = 0; i < builder->grids.count; i++) {
        const sl_grid *grid = &builder->grids.items[i];
        for (int32_t offset = 0; offset < grid->columns * grid->rows; offset++) {
            sl_cell cell = builder->cells.items[grid->first_cell + (uint32_t)offset];
            if (cell.count != SL_SUBGRID) {
                write_blocks(builder, grid, cell, blocks);
            }
        }
    }
    return blocks;
}

static void plan_outermost(grid_builder *builder)
{
    sl_context *context = builder->context;
    pending job = {0};
    if (!SL_RESERVE(context, &job.edges, builder->edges.count)) {
        return;
    }
    for (uint32_t i = 0; i < builder->edges.count; i++) {
        job.edges.items[job.edges.count++] = i;
        builder->has_polygons |= builder->edges.items[i].boundary;
    }
    sl_bounds bounds = sl_edges_bounds(builder->edges);
    builder->magnitude = sl_bounds_magnitude(bounds);
    builder->margin = builder->magnitude * SL_GRID_MARGIN + SL_TINY_LENGTH;
    bounds = sl_bounds_grow(bounds, builder->margin);
    job.known = bounds.min;
    for (size_t lane = 0; lane < SL_BLOCK_EDGES; lane++) { /* the block that empty cells share */
        SL_PUSH(context, &builder->block_edges, 0);
    }
    SL_PUSH(context, &builder->enclosing, 0);
    SL_PUSH(context, &builder->grids, plan_grid(builder, job.edges, bounds, 0));
    SL_PUSH(context, &builder->pending, job);
}

#define MOVE_TO(arena, context, list)                                                              \
    sl_duplicate(context, arena, (list).items, (list).count, sizeof *(list).items)

bool sl_edge_grid_build(sl_context *context, sl_arena *arena, sl_edge_grid *index, sl_edges edges)
{
    *index = (sl_edge_grid){.edges = edges};
    if (edges.count == 0) {
        return true;
    }
    if (edges.count > UINT32_MAX / (8 * LISTINGS_PER_EDGE)) {
        return sl_fail(context, SL_TOO_EXPENSIVE, "the walls have too many edges");
    }
    grid_builder builder = {
        .context = context,
        .edges = edges,
        .listings_left = edges.count * LISTINGS_PER_EDGE + SPARE_LISTINGS,
    };
    plan_outermost(&builder);
    for (size_t i = 0; i < builder.grids.count && !sl_failed(context); i++) {
        fill_grid(&builder, i);
    }
    if (sl_failed(context)) {
        return false;
    }
    index->magnitude = builder.magnitude;
    index->margin = builder.margin;
    index->common_channels = UINT8_MAX;
    for (size_t i = 0; i < edges.count; i++) {
        index->has_round_edges |= edges.items[i].radius > 0;
        index->common_channels &=
            edges.items[i].one_way || edges.items[i].radius > 0 ? 0U : edges.items[i].blocks;
    }
    index->grids = MOVE_TO(arena, context, builder.grids);
    index->cells = MOVE_TO(arena, context, builder.cells);
    index->block_edges = MOVE_TO(arena, context, builder.block_edges);
    index->blocks = make_blocks(&builder, arena);
    if (builder.has_polygons) {
        index->cell_enclosing = MOVE_TO(arena, context, builder.cell_enclosing);
        index->enclosing = MOVE_TO(arena, context, builder.enclosing);
    }
    return !sl_failed(context) && sl_prepare_runs(context, arena, index, builder.grids.count,
                                                  builder.block_edges.count / SL_BLOCK_EDGES);
}
