/* Cuts edges into pieces, and builds the hierarchy of boxes over them. */
#include "navigation/wall_tree.h"

#include <float.h>

enum {
    LEAF_PIECES = 6,
    /* Below this depth boxes are halved by count, so that 2^32 pieces fit the deepest tree. */
    SPATIAL_DEPTH = SL_MAX_TREE_DEPTH - 32,
    WORK_PER_PIECE = 48,
};

/* Pieces may be this many times the mean length of the edges, which at most adds half as many. */
#define PIECE_LENGTH 2.0

#define CELLS_PER_PIECE 2.0

static double extent_of(const sl_edge *edge)
{
    return sl_magnitude(sl_sub(edge->b, edge->a));
}

static uint32_t write_pieces(const sl_edge *edge, double radius, double longest,
                             sl_edge_piece *pieces)
{
    double reach = radius + edge->radius;
    reach += 2 * sl_clearance(edge->a, sl_magnitude(edge->b) + reach);
    uint32_t count = extent_of(edge) > longest ? (uint32_t)(extent_of(edge) / longest) + 1 : 1;
    for (uint32_t i = 0; i < count; i++) {
        pieces[i] = (sl_edge_piece){
            .a = i == 0 ? edge->a : pieces[i - 1].b,
            .b = sl_lerp(edge->a, edge->b, (double)(i + 1) / count),
            .edge = edge,
            .reach = (float)(reach * (1 + FLT_EPSILON)),
            .has_start = i == 0,
            .has_end = i + 1 == count,
        };
    }
    return count;
}

static sl_edge_piece *cut_edges(sl_context *context, sl_arena *arena, sl_edge_pointers edges,
                                double radius, uint32_t *count)
{
    double total = 0;
    for (size_t i = 0; i < edges.count; i++) {
        total += extent_of(edges.items[i]);
    }
    double longest = PIECE_LENGTH * total / (double)edges.count + SL_TINY_LENGTH;
    size_t most = edges.count + edges.count / 2 + 2;
    if (!sl_spend(context, (uint64_t)WORK_PER_PIECE * most)) {
        return NULL;
    }
    sl_edge_piece *pieces = sl_allocate(context, arena, most, sizeof *pieces);
    for (size_t i = 0; pieces && i < edges.count; i++) {
        *count += write_pieces(edges.items[i], radius, longest, &pieces[*count]);
    }
    return pieces;
}

static sl_bounds piece_bounds(const sl_edge_piece *piece)
{
    return sl_bounds_grow(sl_bounds_of(piece->a, piece->b), piece->reach);
}

static sl_vec twice_middle(const sl_edge_piece *piece)
{
    return sl_add(piece->a, piece->b);
}

/* Parts the pieces across the longer side of their middles' bounds. Returns how many come first. */
static uint32_t partition(sl_edge_piece *pieces, uint32_t count)
{
    sl_bounds middles = sl_no_bounds();
    for (uint32_t i = 0; i < count; i++) {
        middles = sl_bounds_with(middles, twice_middle(&pieces[i]));
    }
    sl_vec size = sl_sub(middles.max, middles.min);
    sl_vec axis = size.x > size.y ? (sl_vec){1, 0} : (sl_vec){0, 1};
    double cut = sl_dot(axis, sl_bounds_center(middles));
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        sl_edge_piece piece = pieces[i];
        pieces[i] = pieces[before];
        pieces[before] = piece;
        before += sl_dot(axis, twice_middle(&piece)) < cut;
    }
    return before;
}

typedef struct tree_builder {
    sl_edge_piece *pieces;
    sl_tree_box *boxes;
    uint32_t box_count;
} tree_builder;

/* Fills in one box and all below it, and returns its bounds. */
static sl_bounds build_box(tree_builder *builder, uint32_t index, uint32_t first, uint32_t count,
                           unsigned depth)
{
    sl_tree_box box = {.first = first, .count = count};
    sl_bounds bounds = sl_no_bounds();
    if (count <= LEAF_PIECES) {
        for (uint32_t i = first; i < first + count; i++) {
            bounds = sl_bounds_join(bounds, piece_bounds(&builder->pieces[i]));
        }
    } else {
        uint32_t before = depth < SPATIAL_DEPTH ? partition(&builder->pieces[first], count) : 0;
        before = before == 0 || before == count ? count / 2 : before;
        box = (sl_tree_box){.first = builder->box_count};
        builder->box_count += 2;
        bounds = build_box(builder, box.first, first, before, depth + 1);
        bounds = sl_bounds_join(
            bounds, build_box(builder, box.first + 1, first + before, count - before, depth + 1));
    }
    box.center = sl_bounds_center(bounds);
    box.half = sl_sub(sl_bounds_grow(bounds, sl_bounds_magnitude(bounds) * SL_FORMULA_ERROR).max,
                      box.center);
    builder->boxes[index] = box;
    return bounds;
}

sl_wall_tree sl_build_wall_tree(sl_context *context, sl_arena *arena, sl_edge_pointers edges,
                                double radius)
{
    sl_wall_tree tree = {.radius = radius};
    tree_builder builder = {.box_count = 1};
    uint32_t count = 0;
    builder.pieces = edges.count > 0 ? cut_edges(context, arena, edges, radius, &count) : NULL;
    builder.boxes = builder.pieces ? SL_SCRATCH(context, sl_tree_box, 2 * (size_t)count) : NULL;
    if (builder.boxes) {
        tree.pieces = builder.pieces;
        tree.piece_count = count;
        tree.bounds = build_box(&builder, 0, 0, count, 0);
        tree.boxes =
            sl_duplicate(context, arena, builder.boxes, builder.box_count, sizeof(sl_tree_box));
    }
    return tree;
}

static sl_indices cells_of_piece(sl_context *context, const sl_cell_grid *grid,
                                 const sl_edge_piece *piece)
{
    sl_vec a = sl_in_cells(grid, piece->a);
    sl_vec b = sl_in_cells(grid, piece->b);
    sl_indices cells = {0};
    if (sl_begin_visit(context, sl_cell_count(grid))) {
        double margin = piece->reach * grid->cells_per_unit + SL_NEAR_TIE;
        sl_append_triangle_cells(context, grid, (sl_vec[]){a, b, b}, margin, &cells);
    }
    return cells;
}

void sl_add_tree_grid(sl_context *context, sl_arena *arena, sl_wall_tree *tree)
{
    sl_cell_grid grid = {0};
    sl_indices *cells = SL_SCRATCH(context, sl_indices, tree->piece_count);
    if (tree->piece_count > 0) {
        sl_lay_out_grid(context, arena, &grid, tree->bounds, CELLS_PER_PIECE * tree->piece_count);
    }
    if (!cells || !grid.starts) {
        return;
    }
    for (uint32_t i = 0; i < tree->piece_count; i++) {
        cells[i] = cells_of_piece(context, &grid, &tree->pieces[i]);
        sl_count_in_cells(&grid, cells[i]);
        for (size_t j = 0; j < cells[i].count; j++) {
            if (grid.starts[cells[i].items[j]] > SL_MAX_CELL_PIECES) {
                return;
            }
        }
    }
    sl_make_room_in_grid(context, arena, &grid);
    for (uint32_t i = 0; grid.items && i < tree->piece_count; i++) {
        sl_add_to_cells(context, &grid, cells[i], i);
    }
    tree->grid = grid;
}
