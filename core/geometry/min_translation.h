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

#endif
