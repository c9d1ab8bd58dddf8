#include "navigation/wall_tree.h"

enum {
    LEAF_PIECES = 4,
    /* Below this depth boxes are halved by count, so that 2^32 pieces fit the deepest tree. */
    SPATIAL_DEPTH = SL_MAX_TREE_DEPTH - 32,
    WORK_PER_PIECE = 48,
};

/* Pieces may be this many times the mean length of the edges, which at most adds half as many. */
#define PIECE_LENGTH 2.0

static double extent_of(const sl_edge *edge)
{
    return sl_magnitude(sl_sub(edge->b, edge->a));
}

static uint32_t write_pieces(const sl_edge *edge, double longest, sl_edge_piece *pieces)
{
    uint32_t count = extent_of(edge) > longest ? (uint32_t)(extent_of(edge) / longest) + 1 : 1;
    for (uint32_t i = 0; i < count; i++) {
        pieces[i] = (sl_edge_piece){
            .a = i == 0 ? edge->a : pieces[i - 1].b,
            .b = sl_lerp(edge->a, edge->b, (double)(i + 1) / count),
            .edge = edge,
            .has_start = i == 0,
            .has_end = i + 1 == count,
        };
    }
    return count;
}

static sl_edge_piece *cut_edges(sl_context *context, sl_arena *arena, sl_edge_pointers edges,
                                uint32_t *count)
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
        *count += write_pieces(edges.items[i], longest, &pieces[*count]);
    }
    return pieces;
}

/* They hold the circles at the piece's corners, too. */
static sl_bounds piece_bounds(const sl_edge_piece *piece, double radius)
{
    double reach = radius + piece->edge->radius;
    sl_bounds bounds = sl_bounds_of(piece->a, piece->b);
    return sl_bounds_grow(bounds, reach + sl_clearance(bounds.min, reach) +
                                      sl_clearance(bounds.max, reach));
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
    double radius;
} tree_builder;

/* Fills in one box and all below it, and returns its bounds. */
static sl_bounds build_box(tree_builder *builder, uint32_t index, uint32_t first, uint32_t count,
                           unsigned depth)
{
    sl_tree_box box = {.first = first, .count = count};
    sl_bounds bounds = sl_no_bounds();
    if (count <= LEAF_PIECES) {
        for (uint32_t i = first; i < first + count; i++) {
            bounds = sl_bounds_join(bounds, piece_bounds(&builder->pieces[i], builder->radius));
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
    box.half = sl_sub(bounds.max, box.center);
    builder->boxes[index] = box;
    return bounds;
}

sl_wall_tree sl_build_wall_tree(sl_context *context, sl_arena *arena, sl_edge_pointers edges,
                                double radius)
{
    sl_wall_tree tree = {.radius = radius};
    tree_builder builder = {.box_count = 1, .radius = radius};
    uint32_t count = 0;
    builder.pieces = edges.count > 0 ? cut_edges(context, arena, edges, &count) : NULL;
    builder.boxes = builder.pieces ? SL_SCRATCH(context, sl_tree_box, 2 * (size_t)count) : NULL;
    if (builder.boxes) {
        tree.pieces = builder.pieces;
        tree.piece_count = count;
        tree.size = sl_bounds_magnitude(build_box(&builder, 0, 0, count, 0));
        tree.boxes =
            sl_duplicate(context, arena, builder.boxes, builder.box_count, sizeof(sl_tree_box));
    }
    return tree;
}

void sl_tree_search(sl_tree_cursor *cursor, sl_context *context, const sl_wall_tree *tree,
                    sl_vec from, sl_vec to, double margin)
{
    double size = tree->size + sl_max(sl_magnitude(from), sl_magnitude(to));
    cursor->context = context;
    cursor->tree = tree;
    cursor->half = sl_scale(sl_sub(to, from), 0.5);
    cursor->middle = sl_add(from, cursor->half);
    cursor->margin = margin + size * SL_FORMULA_ERROR;
    cursor->piece = 0;
    cursor->leaf_end = 0;
    cursor->stack[0] = 0;
    cursor->depth = tree->boxes ? 1 : 0;
}

/* The separating-axis test, without branches. */
static inline bool box_meets_segment(const sl_tree_box *box, sl_vec middle, sl_vec half,
                                     double margin)
{
    sl_vec offset = sl_sub(box->center, middle);
    sl_vec reach = {box->half.x + margin, box->half.y + margin};
    sl_vec span = {fabs(half.x), fabs(half.y)};
    return (unsigned)(fabs(offset.x) <= reach.x + span.x) &
           (unsigned)(fabs(offset.y) <= reach.y + span.y) &
           (unsigned)(fabs(sl_cross(half, offset)) <= reach.x * span.y + reach.y * span.x);
}

bool sl_tree_next_leaf(sl_tree_cursor *cursor)
{
    const sl_tree_box *boxes = cursor->tree->boxes;
    uint32_t depth = cursor->depth;
    for (uint64_t work = 0; depth > 0; work++) {
        const sl_tree_box *box = &boxes[cursor->stack[--depth]];
        if (box->count > 0) {
            cursor->depth = depth;
            cursor->piece = box->first;
            cursor->leaf_end = box->first + box->count;
            return sl_spend(cursor->context, 2 * (work + box->count));
        }
        for (uint32_t child = box->first; child < box->first + 2; child++) {
            cursor->stack[depth] = child;
            depth += box_meets_segment(&boxes[child], cursor->middle, cursor->half, cursor->margin);
        }
    }
    cursor->depth = 0;
    return false;
}

bool sl_tree_stops_leg(sl_context *context, const sl_wall_tree *tree, const sl_path_leg *leg)
{
    sl_tree_cursor cursor;
    sl_tree_search(&cursor, context, tree, leg->from.position, leg->to.position, 0);
    for (const sl_edge *edge; (edge = sl_tree_next(&cursor));) {
        if (sl_edge_stops_leg(edge, leg)) {
            return true;
        }
    }
    return false;
}
