/*
 * A bounding-volume hierarchy over some edges, grown by a disc's radius.
 * Unlike the wall index, it can be searched from near to far, skipping whatever is hidden. Long
 * edges are cut into pieces, so that the boxes stay small.
 */
#ifndef SL_NAVIGATION_WALL_TREE_H
#define SL_NAVIGATION_WALL_TREE_H

#include "navigation/cell_grid.h"
#include "navigation/leg.h"
#include "scene/scene.h"

enum { SL_MAX_TREE_DEPTH = 64, SL_MAX_CELL_PIECES = 64 };

typedef SL_LIST(const sl_edge *) sl_edge_pointers;

typedef struct sl_edge_piece {
    sl_vec a, b;
    const sl_edge *edge;     /* borrowed */
    float reach;             /* at least the edge's radius, the disc's and the clearance together */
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
    sl_bounds bounds;
    sl_cell_grid grid; /* of the pieces, which is quicker along a segment; it may have no items */
    const sl_scene *mask; /* unless NULL, the walls that this scene masks are left out */
} sl_wall_tree;

sl_wall_tree sl_build_wall_tree(sl_context *context, sl_arena *arena, sl_edge_pointers edges,
                                double radius);

static inline bool sl_tree_masks(const sl_wall_tree *tree, const sl_edge *edge)
{
    return tree->mask && sl_wall_is_masked(tree->mask, edge->owner);
}

/* Gives the tree a grid, unless its pieces would crowd the cells. */
void sl_add_tree_grid(sl_context *context, sl_arena *arena, sl_wall_tree *tree);

#endif
