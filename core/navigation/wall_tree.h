/*
 * A bounding-volume hierarchy over some edges, grown by a disc's radius.
 * Unlike the wall index, it can be searched from near to far, skipping whatever is hidden. Long
 * edges are cut into pieces, so that the boxes stay small.
 */
#ifndef SL_NAVIGATION_WALL_TREE_H
#define SL_NAVIGATION_WALL_TREE_H

#include "navigation/leg.h"
#include "scene/scene.h"

enum { SL_MAX_TREE_DEPTH = 64 };

typedef SL_LIST(const sl_edge *) sl_edge_pointers;

typedef struct sl_edge_piece {
    sl_vec a, b;
    const sl_edge *edge;     /* borrowed */
    bool has_start, has_end; /* whether `a` and `b` are the edge's own ends */
} sl_edge_piece;

typedef struct sl_tree_box {
    sl_vec center, half;
    uint32_t first; /* a leaf's first piece, or else the first of two children */
    uint32_t count; /* of a leaf's pieces; 0 for any other box */
} sl_tree_box;

typedef struct sl_wall_tree {
    const sl_edge_piece *pieces;
    uint32_t piece_count;
    const sl_tree_box *boxes; /* the root first; NULL without pieces */
    double radius;            /* of the disc */
    double size;              /* no coordinate of a box is larger */
    const sl_scene *mask;     /* unless NULL, the walls that this scene masks are left out */
} sl_wall_tree;

sl_wall_tree sl_build_wall_tree(sl_context *context, sl_arena *arena, sl_edge_pointers edges,
                                double radius);

static inline bool sl_tree_masks(const sl_wall_tree *tree, const sl_edge *edge)
{
    return tree->mask && sl_wall_is_masked(tree->mask, edge->owner);
}

/* Goes through the pieces whose grown outlines may come within a margin of a segment. */
typedef struct sl_tree_cursor {
    sl_context *context;
    const sl_wall_tree *tree;
    sl_vec middle, half; /* of the segment */
    double margin;
    uint32_t piece;    /* the present one */
    uint32_t leaf_end; /* the first piece after its leaf */
    uint32_t depth;
    uint32_t stack[SL_MAX_TREE_DEPTH + 1];
} sl_tree_cursor;

void sl_tree_search(sl_tree_cursor *cursor, sl_context *context, const sl_wall_tree *tree,
                    sl_vec from, sl_vec to, double margin);

bool sl_tree_next_leaf(sl_tree_cursor *cursor);

/* The edge of the first or next piece; NULL when there is none, or the call has failed. */
static inline const sl_edge *sl_tree_next(sl_tree_cursor *cursor)
{
    while (++cursor->piece < cursor->leaf_end || sl_tree_next_leaf(cursor)) {
        const sl_edge *edge = cursor->tree->pieces[cursor->piece].edge;
        if (!sl_tree_masks(cursor->tree, edge)) {
            return edge;
        }
    }
    return NULL;
}

bool sl_tree_stops_leg(sl_context *context, const sl_wall_tree *tree, const sl_path_leg *leg);

#endif
