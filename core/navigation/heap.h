/* A binary heap of numbered things, least key first. It is a list, so it grows in scratch memory.
 */
#ifndef SL_NAVIGATION_HEAP_H
#define SL_NAVIGATION_HEAP_H

#include "base/list.h"

typedef struct sl_heap_entry {
    double key;
    uint32_t number;
} sl_heap_entry;

typedef SL_LIST(sl_heap_entry) sl_heap;

/* Puts the entry in the hole, or as far above it as its key allows. */
static inline void sl_heap_sift_up(sl_heap *heap, size_t hole, sl_heap_entry entry)
{
    while (hole > 0 && entry.key < heap->items[(hole - 1) / 2].key) {
        heap->items[hole] = heap->items[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    heap->items[hole] = entry;
}

static inline void sl_heap_push(sl_context *context, sl_heap *heap, double key, uint32_t number)
{
    if (SL_RESERVE(context, heap, 1)) {
        sl_heap_sift_up(heap, heap->count++, (sl_heap_entry){key, number});
    }
}

/* The heap must not be empty. The hole goes all the way down first, which takes no branches. */
static inline sl_heap_entry sl_heap_pop(sl_heap *heap)
{
    sl_heap_entry *items = heap->items;
    sl_heap_entry least = items[0];
    size_t count = --heap->count;
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += items[child + 1].key < items[child].key;
        items[hole] = items[child];
        hole = child;
    }
    sl_heap_sift_up(heap, hole, items[count]);
    return least;
}

#endif
