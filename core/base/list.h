/* Growing arrays in a context's scratch memory. A zeroed list is empty. */
#ifndef SL_BASE_LIST_H
#define SL_BASE_LIST_H

#include "base/context.h"

#define SL_LIST(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

typedef SL_LIST(uint32_t) sl_indices;

/* Moves the items to a block with room for `needed`. On failure the list stays as it was. */
void *sl_list_grow(sl_context *context, void *items, size_t count, size_t *capacity, size_t needed,
                   size_t size);

/* Makes room for `extra` more items. False fails the call. */
#define SL_RESERVE(context, list, extra)                                                           \
    ((list)->count + (extra) <= (list)->capacity ||                                                \
     ((list)->items = sl_list_grow((context), (list)->items, (list)->count, &(list)->capacity,     \
                                   (list)->count + (extra), sizeof *(list)->items),                \
      (list)->count + (extra) <= (list)->capacity))

/* Appends an item. When there is no room it fails the call and leaves the list as it was. */
#define SL_PUSH(context, list, ...)                                                                \
    (SL_RESERVE(context, list, 1) ? (void)((list)->items[(list)->count++] = (__VA_ARGS__))         \
                                  : (void)0)

/* A copy of the items that outlives the call. */
#define SL_KEEP(context, list)                                                                     \
    sl_duplicate((context), &(context)->results, (list)->items, (list)->count,                     \
                 sizeof *(list)->items)

/* qsort, but in bounded memory, and an empty list may have no items. The order must be total, or
 * results would depend on the C library. */
void sl_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

enum { SL_MAX_KEYS = 48, SL_KEY_BLOCK = 16 };

/* A rank sort for a few keys. It compares every pair, but has no branches to mispredict. */
typedef struct sl_ordering {
    int32_t keys[SL_MAX_KEYS + SL_KEY_BLOCK];
    uint8_t order[SL_MAX_KEYS]; /* the keys' indices, lowest key first */
} sl_ordering;

/* Takes up to SL_MAX_KEYS keys. Returns false, and no useful order, if two are equal. */
bool sl_order_keys(sl_ordering *ordering, size_t count);

void sl_sort_keys(uint64_t *keys, size_t count);
void sl_sort_indices(uint32_t *items, size_t count);
bool sl_sorted_indices_have(sl_indices sorted, uint32_t index);

/* Removes the index if the list has it at or after `first`, and otherwise appends it. */
void sl_toggle_index(sl_context *context, sl_indices *list, size_t first, uint32_t index);

#define SL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
