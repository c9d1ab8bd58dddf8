/* A top-down splay tree of edges, kept split in two at the current point. */
#include "geometry/sweep_line.h"

#include "geometry/predicates.h"

/* 1 if the line's point is above the edge, -1 if below it, 0 if on it. */
static int side_of(const sl_sweep_line *line, const sl_active_edge *edge)
{
    sl_spend(line->context, 1);
    return sl_vec_equal(edge->end, line->point) ? 0 : sl_side(edge->start, edge->end, line->point);
}

static sl_active_edge **child(sl_active_edge *edge, bool upward)
{
    return upward ? &edge->above : &edge->below;
}

/* Returns the new root: the last edge below the point, or the first that is not. */
static sl_active_edge *splay(const sl_sweep_line *line, sl_active_edge *root)
{
    if (!root) {
        return NULL;
    }
    sl_active_edge *passed[2] = {NULL, NULL}; /* the trees left behind when going down, and up */
    sl_active_edge **hooks[2] = {&passed[0], &passed[1]};
    while (root->below || root->above) {
        bool upward = side_of(line, root) > 0;
        sl_active_edge *next = *child(root, upward);
        if (next && (side_of(line, next) > 0) == upward) {
            *child(root, upward) = *child(next, !upward);
            *child(next, !upward) = root;
            root = next;
            next = *child(root, upward);
        }
        if (!next) {
            break;
        }
        *hooks[upward] = root;
        hooks[upward] = child(root, upward);
        root = next;
    }
    *hooks[true] = root->below;
    *hooks[false] = root->above;
    root->below = passed[true];
    root->above = passed[false];
    return root;
}

void sl_sweep_line_advance(sl_sweep_line *line, sl_vec point)
{
    line->point = point;
    sl_active_edge *root = line->upper;
    if (line->lower) {
        line->lower->above = line->upper;
        root = line->lower;
    }
    root = splay(line, root);
    if (!root) {
        return;
    }
    bool root_is_lower = side_of(line, root) > 0;
    sl_active_edge *rest = splay(line, *child(root, root_is_lower));
    *child(root, root_is_lower) = NULL;
    line->lower = root_is_lower ? root : rest;
    line->upper = root_is_lower ? rest : root;
}

sl_active_edge *sl_sweep_line_take(sl_sweep_line *line)
{
    sl_active_edge *edge = line->upper;
    if (!edge || side_of(line, edge) != 0) {
        return NULL;
    }
    line->upper = splay(line, edge->above);
    return edge;
}

void sl_sweep_line_add(sl_sweep_line *line, sl_active_edge *edge)
{
    edge->below = line->lower;
    edge->above = NULL;
    line->lower = edge;
}
