#include "base/list.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16, LONGEST_INSERTION_SORT = 48 };

void *sl_list_grow(sl_context *context, void *items, size_t count, size_t *capacity, size_t needed,
                   size_t size)
{
    size_t larger = *capacity ? *capacity * 2 : FIRST_CAPACITY;
    if (larger < needed) {
        larger = needed;
    }
    void *moved = sl_allocate(context, &context->scratch, larger, size);
    if (!moved) {
        return items;
    }
    if (count > 0) {
        memcpy(moved, items, count * size);
    }
    *capacity = larger;
    return moved;
}

void sl_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1) {
        qsort(items, count, size, compare);
    }
}

static int compare_indices(const void *a, const void *b)
{
    return SL_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

void sl_sort_indices(uint32_t *items, size_t count)
{
    if (count > LONGEST_INSERTION_SORT) {
        qsort(items, count, sizeof *items, compare_indices);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint32_t item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1] > item; place--) {
            items[place] = items[place - 1];
        }
        items[place] = item;
    }
}

bool sl_sorted_indices_have(sl_indices sorted, uint32_t index)
{
    return sorted.count > 0 &&
           bsearch(&index, sorted.items, sorted.count, sizeof index, compare_indices) != NULL;
}
