/* The shortest move that frees a shape from what it overlaps, concave or not. */
#ifndef SL_GEOMETRY_MIN_TRANSLATION_H
#define SL_GEOMETRY_MIN_TRANSLATION_H

#include "geometry/edge.h"

typedef struct sl_translation_search {
    sl_edges body;
    sl_edges obstacles; /* at least those within `reach` of the body */
    double reach;       /* the longest move to consider */
    /* Whether the moved body is free, give or take rounding: each move tried ends in contact. */
    bool (*is_free)(void *state, sl_vec move);
    void *state;
    size_t max_tries;
    double searched; /* an earlier search with this reach found nothing */
} sl_translation_search;

/* Returns false if it finds none. Among very many edges it may miss the shortest. */
bool sl_min_translation(sl_context *context, const sl_translation_search *problem, sl_vec *move);

/* A scratch copy of a shape's edges, moved by `offset`, with a solid made thinner by `inset`. */
sl_edges sl_edges_inset(sl_context *context, sl_edges edges, sl_vec offset, double inset);

#endif
