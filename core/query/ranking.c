/* A short list is ordered by a rank sort, and a long one is kept as a heap. */
#include "query/ranking.h"

static bool order_by_keys(sl_ordering *ordering, sl_ranked_items items)
{
    for (size_t i = 0; i < items.count; i++) {
        ordering->keys[i] = sl_distance_key(items.items[i].distance, items.items[i].rank);
    }
    return sl_order_keys(ordering, items.count);
}

static bool is_before(const sl_ranked_item *a, const sl_ranked_item *b)
{
    return a->distance != b->distance ? a->distance < b->distance : a->rank < b->rank;
}

/* Puts the item in the heap, at `place` or below. */
static void sink(sl_ranking *ranking, size_t place, sl_ranked_item item)
{
    sl_ranked_item *heap = ranking->items;
    for (size_t child = 2 * place + 1; child < ranking->heap_size; child = 2 * place + 1) {
        child += child + 1 < ranking->heap_size && is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &item)) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = item;
}

void sl_rank(sl_ranking *ranking, sl_ranked_items items)
{
    ranking->items = items.items;
    ranking->heap_size = 0;
    ranking->taken = 0;
    if (items.count <= SL_MAX_KEYS && order_by_keys(&ranking->ordering, items)) {
        return;
    }
    ranking->heap_size = items.count;
    for (size_t place = items.count / 2; place > 0; place--) {
        sink(ranking, place - 1, items.items[place - 1]);
    }
}

const sl_ranked_item *sl_pop_closest(sl_ranking *ranking)
{
    assert(ranking->heap_size > 0);
    sl_ranked_item closest = ranking->items[0];
    sl_ranked_item *freed = &ranking->items[--ranking->heap_size];
    sink(ranking, 0, *freed);
    *freed = closest;
    return freed;
}
