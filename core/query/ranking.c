#include "query/ranking.h"

#include <string.h>

/* Keys that differ are in the candidates' order. Ties at 0 are common, so those go by rank. */
static uint32_t rough_key(const sl_candidate *candidate)
{
    uint64_t bits = 0;
    memcpy(&bits, &candidate->distance, sizeof bits);
    return candidate->distance > 0 ? (uint32_t)(bits >> 32) | UINT32_C(0x80000000)
                                   : candidate->rank;
}

static bool order_by_keys(sl_ranking *ranking, size_t count)
{
    sl_placing placing;
    for (size_t i = 0; i < count; i++) {
        placing.keys[i] = rough_key(&ranking->items[i]);
    }
    if (!sl_place_keys(&placing, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        ranking->order[placing.places[i]] = (uint8_t)i;
    }
    return true;
}

static bool is_before(const sl_candidate *a, const sl_candidate *b)
{
    return a->distance != b->distance ? a->distance < b->distance : a->rank < b->rank;
}

/* Puts the candidate in the heap, at `place` or below. */
static void sink(sl_ranking *ranking, size_t place, sl_candidate candidate)
{
    sl_candidate *heap = ranking->items;
    for (size_t child = 2 * place + 1; child < ranking->heap_size; child = 2 * place + 1) {
        child += child + 1 < ranking->heap_size && is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &candidate)) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = candidate;
}

void sl_rank(sl_ranking *ranking, sl_candidates candidates)
{
    ranking->items = candidates.items;
    ranking->heap_size = 0;
    ranking->taken = 0;
    if (candidates.count <= SL_MOST_PLACED && order_by_keys(ranking, candidates.count)) {
        return;
    }
    ranking->heap_size = candidates.count;
    for (size_t place = candidates.count / 2; place > 0; place--) {
        sink(ranking, place - 1, candidates.items[place - 1]);
    }
}

const sl_candidate *sl_pop_closest(sl_ranking *ranking)
{
    sl_candidate closest = ranking->items[0];
    sl_candidate *freed = &ranking->items[--ranking->heap_size];
    sink(ranking, 0, *freed);
    *freed = closest;
    return freed;
}
