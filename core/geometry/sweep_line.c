#include "geometry/sweep_line.h"

#include "geometry/predicates.h"

/* 1 if the front's point is above the edge, -1 if below it, 0 if on it. */
static int side_of(const sl_front *front, const sl_front_edge *edge)
{
    sl_spend(front->context, 1);
    return sl_vec_equal(edge->end, front->point) ? 0
                                                 : sl_side(edge->start, edge->end, front->point);
}

static sl_front_edge **child(sl_front_edge *edge, bool upward)
{
    return upward ? &edge->above : &edge->below;
}

/* Returns the new root: the last edge below the point, or the first that is not. */
static sl_front_edge *splay(const sl_front *front, sl_front_edge *root)
{
    if (!root) {
        return NULL;
    }
    sl_front_edge *passed[2] = {NULL, NULL}; /* the trees left behind when going down, and up */
    sl_front_edge **hooks[2] = {&passed[0], &passed[1]};
    while (root->below || root->above) {
        bool upward = side_of(front, root) > 0;
        sl_front_edge *next = *child(root, upward);
        if (next && (side_of(front, next) > 0) == upward) {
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

void sl_front_advance(sl_front *front, sl_vec point)
{
    front->point = point;
    sl_front_edge *root = front->upper;
    if (front->lower) {
        front->lower->above = front->upper;
        root = front->lower;
    }
    root = splay(front, root);
    if (!root) {
        return;
    }
    bool root_is_lower = side_of(front, root) > 0;
    sl_front_edge *rest = splay(front, *child(root, root_is_lower));
    *child(root, root_is_lower) = NULL;
    front->lower = root_is_lower ? root : rest;
    front->upper = root_is_lower ? rest : root;
}

sl_front_edge *sl_front_take(sl_front *front)
{
    sl_front_edge *edge = front->upper;
    if (!edge || side_of(front, edge) != 0) {
        return NULL;
    }
    front->upper = splay(front, edge->above);
    return edge;
}

void sl_front_add(sl_front *front, sl_front_edge *edge)
{
    edge->below = front->lower;
    edge->above = NULL;
    front->lower = edge;
}
