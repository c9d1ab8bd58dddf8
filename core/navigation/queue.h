/*
 * A priority queue for A*, most of whose entries are never taken out. Only those near the least key
 * go in a heap. The rest wait in no order, until the heap runs dry.
 */
#ifndef SL_NAVIGATION_QUEUE_H
#define SL_NAVIGATION_QUEUE_H

#include "geometry/vector.h"
#include "navigation/heap.h"

/* A zeroed queue is empty. Keys must not be negative. */
typedef struct sl_queue {
    sl_heap near, far;
    double threshold; /* between the two */
    double width;     /* how far it was above the least key, when it was set */
} sl_queue;

/* Returns whether the entry is likely to be taken out. */
static inline bool sl_queue_push(sl_context *context, sl_queue *queue, double key, uint32_t number)
{
    if (key > queue->threshold) {
        SL_PUSH(context, &queue->far, (sl_heap_entry){key, number});
        return false;
    }
    sl_heap_push(context, &queue->near, key, number);
    return true;
}

/* Makes `near` hold the least key. Returns false if the queue is empty. */
static inline bool sl_queue_refill(sl_context *context, sl_queue *queue)
{
    enum { FIRST_WIDTHS_PER_KEY = 64 };
    sl_heap *far = &queue->far;
    if (queue->near.count == 0 && far->count > 0 && sl_spend(context, far->count / 2)) {
        double least = INFINITY;
        for (size_t i = 0; i < far->count; i++) {
            least = sl_min(far->items[i].key, least);
        }
        queue->width = sl_max(least / FIRST_WIDTHS_PER_KEY, 2 * queue->width);
        queue->threshold = least + queue->width;
        size_t count = far->count;
        far->count = 0;
        for (size_t i = 0; i < count; i++) {
            sl_queue_push(context, queue, far->items[i].key, far->items[i].number);
        }
    }
    return queue->near.count > 0;
}

#endif
