/* The minimum translation: the shortest move that frees a shape, convex or not, from its overlaps.
 */
#ifndef SL_GEOMETRY_MIN_TRANSLATION_H
#define SL_GEOMETRY_MIN_TRANSLATION_H

#include "geometry/edge.h"

typedef struct sl_translation_search {
    sl_edges body;
    sl_edges obstacles; /* at least those within `reach` of the body */
    double reach;       /* the longest move to consider */
    /* Whether the moved body is free. Every move tried ends in contact, so this must allow for
     * rounding. */
    bool (*is_free)(void *state, sl_vec move);
    void *state;
    size_t max_tries;  /* calls of `is_free` in each of the search's two passes */
    size_t max_curves; /* the nearest contact curves whose crossings are tried */
    double searched;   /* an earlier search with this reach found nothing */
} sl_translation_search;

/* Returns false if no free move is found. Among very many edges, the move may not be the shortest.
 */
bool sl_min_translation(sl_context *context, const sl_translation_search *problem, sl_vec *move);

/* Whether the shapes still overlap when the first is made thinner by `depth`. */
bool sl_overlaps_deeper_than(sl_context *context, sl_edges first, sl_edges second, double depth);

/* A scratch copy of a shape's edges, moved by `offset`, with a solid made thinner by `inset`. */
sl_edges sl_edges_inset(sl_context *context, sl_edges edges, sl_vec offset, double inset);

#endif
