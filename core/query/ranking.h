/* Hands out items closest first, without sorting a long list of which few are wanted. */
#ifndef SL_QUERY_RANKING_H
#define SL_QUERY_RANKING_H

#include <sightline/vector.h>

#include <string.h>

#include "base/list.h"

typedef struct sl_ranked_item {
    double distance;
    uint32_t rank;   /* settles ties; below 2^31 */
    uint32_t number; /* the caller's */
    sl_vec point;
} sl_ranked_item;

typedef SL_LIST(sl_ranked_item) sl_ranked_items;

/* A sort key: items with different keys are in the keys' order. A negative distance counts as 0,
 * and because ties at 0 are common, the key breaks those by rank. */
static inline int32_t sl_distance_key(double distance, uint32_t rank)
{
    int64_t bits = 0;
    memcpy(&bits, &distance, sizeof bits);
    return bits > 0 ? (int32_t)(bits >> 32) : INT32_MIN + (int32_t)rank;
}

typedef struct sl_ranking {
    sl_ranked_item *items;
    size_t heap_size; /* 0 when the list is short, and `ordering` has it all */
    size_t taken;
    sl_ordering ordering;
} sl_ranking;

/* Borrows the items, and may reorder them. */
void sl_rank(sl_ranking *ranking, sl_ranked_items items);

const sl_ranked_item *sl_pop_closest(sl_ranking *ranking);

/* Call it no more often than there are items. */
static inline const sl_ranked_item *sl_next_closest(sl_ranking *ranking)
{
    return ranking->heap_size > 0 ? sl_pop_closest(ranking)
                                  : &ranking->items[ranking->ordering.order[ranking->taken++]];
}

#endif
