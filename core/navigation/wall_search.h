/* Searches of a wall tree along a segment. */
#ifndef SL_NAVIGATION_WALL_SEARCH_H
#define SL_NAVIGATION_WALL_SEARCH_H

#include "base/simd_f64x2.h"
#include "navigation/wall_tree.h"

/*
 * Goes through the pieces whose grown outlines may come within a margin of a segment. It may give
 * one several times.
 */
typedef struct sl_tree_cursor {
    sl_context *context;
    const sl_wall_tree *tree;
    sl_vec middle, half; /* of the segment */
    double margin;
    /* In a frame in which the segment runs along +x: the world's axes, and its grown bounds. */
    sl_f64x2 x_axis, y_axis, low, high;
    uint32_t piece; /* the present one */
    uint32_t found[SL_MAX_CELL_PIECES + 1];
    uint32_t found_count;
    /* With a grid: the rows still to search, and the items of the present one. */
    sl_span rows;
    sl_indices items;
    double slope; /* of the segment, in x for each y */
    /* Without one: the boxes still to search. */
    uint32_t depth;
    uint32_t stack[SL_MAX_TREE_DEPTH + 1];
} sl_tree_cursor;

void sl_tree_search(sl_tree_cursor *cursor, sl_context *context, const sl_wall_tree *tree,
                    sl_vec from, sl_vec to, double margin);

/* Fills `found` again. Returns false when there are no more, or the call has failed. */
bool sl_tree_find_more(sl_tree_cursor *cursor);

/* The edge of the first or next piece; NULL when there is none, or the call has failed. */
static inline const sl_edge *sl_tree_next(sl_tree_cursor *cursor)
{
    while (cursor->found_count > 0 || sl_tree_find_more(cursor)) {
        cursor->piece = cursor->found[--cursor->found_count];
        const sl_edge *edge = cursor->tree->pieces[cursor->piece].edge;
        if (!sl_tree_masks(cursor->tree, edge)) {
            return edge;
        }
    }
    return NULL;
}

bool sl_tree_stops_leg(sl_context *context, const sl_wall_tree *tree, const sl_path_leg *leg);

#endif
