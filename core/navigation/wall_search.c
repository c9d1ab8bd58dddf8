/* Follows a segment through the tree's grid if it has one, or else through its boxes. */
#include "navigation/wall_search.h"

/* How far the point lies along the segment's direction, and how far to its left. */
static inline sl_f64x2 in_frame(const sl_tree_cursor *cursor, sl_vec point)
{
    return cursor->x_axis * point.x + cursor->y_axis * point.y;
}

void sl_tree_search(sl_tree_cursor *cursor, sl_context *context, const sl_wall_tree *tree,
                    sl_vec from, sl_vec to, double margin)
{
    cursor->context = context;
    cursor->tree = tree;
    cursor->half = sl_scale(sl_sub(to, from), 0.5);
    cursor->middle = sl_add(from, cursor->half);
    cursor->margin = margin + sl_max(sl_magnitude(from), sl_magnitude(to)) * SL_FORMULA_ERROR;
    sl_vec direction = sl_unit(cursor->half);
    cursor->x_axis = (sl_f64x2){direction.x, -direction.y};
    cursor->y_axis = (sl_f64x2){direction.y, direction.x};
    cursor->low = in_frame(cursor, from) - cursor->margin;
    cursor->high = in_frame(cursor, to) + cursor->margin;
    cursor->found_count = 0;
    cursor->stack[0] = 0;
    cursor->depth = tree->boxes ? 1 : 0;
    if (tree->grid.items) {
        const sl_cell_grid *grid = &tree->grid;
        cursor->margin += SL_NEAR_TIE / grid->cells_per_unit;
        double middle = sl_in_cells(grid, cursor->middle).y;
        double height = (fabs(cursor->half.y) + cursor->margin) * grid->cells_per_unit;
        cursor->rows = sl_cells_between(middle - height, middle + height, grid->rows);
        cursor->items.count = 0;
        cursor->slope =
            cursor->half.x / (cursor->half.y + copysign(SL_TINY_LENGTH, cursor->half.y));
    }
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

/* Lists the piece, unless it lies wholly beside the segment or beyond an end, without a branch. */
static inline uint32_t offer_piece(sl_tree_cursor *cursor, uint32_t count, uint32_t number)
{
    const sl_edge_piece *piece = &cursor->tree->pieces[number];
    sl_f64x2 a = in_frame(cursor, piece->a);
    sl_f64x2 b = in_frame(cursor, piece->b);
    sl_f64x2 gaps =
        sl_f64x2_max(sl_f64x2_min(a, b) - cursor->high, cursor->low - sl_f64x2_max(a, b));
    cursor->found[count] = number;
    return count + (sl_max(gaps[0], gaps[1]) <= piece->reach);
}

static void search_boxes(sl_tree_cursor *cursor)
{
    const sl_tree_box *boxes = cursor->tree->boxes;
    uint32_t depth = cursor->depth;
    uint32_t count = 0;
    uint64_t work = 0;
    for (; depth > 0 && count == 0; work += 2) {
        const sl_tree_box *box = &boxes[cursor->stack[--depth]];
        for (uint32_t i = 0; i < box->count; i++) {
            count = offer_piece(cursor, count, box->first + i);
        }
        for (uint32_t child = box->first; box->count == 0 && child < box->first + 2; child++) {
            cursor->stack[depth] = child;
            depth += box_meets_segment(&boxes[child], cursor->middle, cursor->half, cursor->margin);
        }
    }
    cursor->depth = depth;
    cursor->found_count = count;
    sl_spend(cursor->context, work);
}

static sl_indices items_of_next_row(sl_tree_cursor *cursor)
{
    const sl_cell_grid *grid = &cursor->tree->grid;
    uint32_t row = cursor->rows.first++;
    cursor->rows.count--;
    sl_vec middle = sl_in_cells(grid, cursor->middle);
    double margin = cursor->margin * grid->cells_per_unit;
    double width = fabs(cursor->half.x) * grid->cells_per_unit;
    double below = sl_clamp((row - margin - middle.y) * cursor->slope, -width, width);
    double above = sl_clamp((row + 1 + margin - middle.y) * cursor->slope, -width, width);
    return sl_items_in_row(grid, row,
                           sl_cells_between(middle.x + sl_min(below, above) - margin,
                                            middle.x + sl_max(below, above) + margin,
                                            grid->columns));
}

static void search_grid(sl_tree_cursor *cursor)
{
    uint32_t count = 0;
    uint64_t work = 0;
    while (count == 0 && (cursor->items.count > 0 || cursor->rows.count > 0)) {
        sl_indices items = cursor->items.count > 0 ? cursor->items : items_of_next_row(cursor);
        size_t taken = items.count < SL_MAX_CELL_PIECES ? items.count : SL_MAX_CELL_PIECES;
        for (size_t i = 0; i < taken; i++) {
            count = offer_piece(cursor, count, items.items[i]);
        }
        cursor->items = (sl_indices){.items = items.items + taken, .count = items.count - taken};
        work += 2 + taken;
    }
    cursor->found_count = count;
    sl_spend(cursor->context, work);
}

bool sl_tree_find_more(sl_tree_cursor *cursor)
{
    if (cursor->tree->grid.items) {
        search_grid(cursor);
    } else {
        search_boxes(cursor);
    }
    return cursor->found_count > 0 && sl_spend(cursor->context, 2 * cursor->found_count);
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
