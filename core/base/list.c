/* Growing a list, and sorting lists of integers without unpredictable branches. */
#include "base/list.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16, LONGEST_INSERTION_SORT = 3 };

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

static int compare_indices(const void *a, const void *b)
{
    return SL_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Counts the keys below each of a block of them, in a loop that compilers vectorise. */
static void place_block(const int32_t *keys, size_t count, const int32_t *block, uint32_t *places)
{
    uint32_t below[SL_KEY_BLOCK] = {0};
    for (size_t i = 0; i < count; i++) {
#pragma GCC unroll 4
        for (size_t lane = 0; lane < SL_KEY_BLOCK; lane++) {
            below[lane] += keys[i] < block[lane];
        }
    }
    memcpy(places, below, sizeof below);
}

bool sl_order_keys(sl_ordering *ordering, size_t count)
{
    assert(count <= SL_MAX_KEYS);
    uint32_t places[SL_MAX_KEYS];
    memset(&ordering->keys[count], 0, SL_KEY_BLOCK * sizeof *ordering->keys);
    for (size_t first = 0; first < count; first += SL_KEY_BLOCK) {
        place_block(ordering->keys, count, &ordering->keys[first], &places[first]);
    }
    size_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        ordering->order[places[i]] = (uint8_t)i;
        sum += places[i];
    }
    return sum == count * (count - 1) / 2; /* equal keys share the lower place */
}

static void sort_by_insertion(uint32_t *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint32_t item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1] > item; place--) {
            items[place] = items[place - 1];
        }
        items[place] = item;
    }
}

static void sort_few(uint32_t *items, size_t count)
{
    sl_ordering ordering;
    for (size_t i = 0; i < count; i++) {
        ordering.keys[i] = (int32_t)((int64_t)items[i] + INT32_MIN);
    }
    if (!sl_order_keys(&ordering, count)) {
        sort_by_insertion(items, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        items[i] = (uint32_t)((int64_t)ordering.keys[ordering.order[i]] - INT32_MIN);
    }
}

/* Moves the items that lack the bit to the front, without a branch, and returns how many. */
static size_t split_by_bit(uint32_t *items, size_t count, uint32_t bit)
{
    size_t lacking = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t item = items[i];
        items[i] = items[lacking];
        items[lacking] = item;
        lacking += !(item & bit);
    }
    return lacking;
}

static int compare_keys(const void *a, const void *b)
{
    return SL_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

void sl_sort_keys(uint64_t *keys, size_t count)
{
    sl_sort(keys, count, sizeof *keys, compare_keys);
}

/* A radix sort on the highest bit in which the items differ, so it recurses at most 32 deep. */
void sl_sort_indices(uint32_t *items, size_t count) /* NOLINT(misc-no-recursion) */
{
    if (count <= LONGEST_INSERTION_SORT) {
        sort_by_insertion(items, count);
        return;
    }
    if (count <= SL_MAX_KEYS) {
        sort_few(items, count);
        return;
    }
    uint32_t differing = 0;
    for (size_t i = 0; i < count; i++) {
        differing |= items[i] ^ items[0];
    }
    if (differing) {
        size_t lower = split_by_bit(items, count, UINT32_C(0x80000000) >> __builtin_clz(differing));
        sl_sort_indices(items, lower);
        sl_sort_indices(items + lower, count - lower);
    }
}

bool sl_sorted_indices_have(sl_indices sorted, uint32_t index)
{
    return sorted.count > 0 &&
           bsearch(&index, sorted.items, sorted.count, sizeof index, compare_indices) != NULL;
}

void sl_toggle_index(sl_context *context, sl_indices *list, size_t first, uint32_t index)
{
    sl_spend(context, (list->count - first) / 8);
    for (size_t i = first; i < list->count; i++) {
        if (list->items[i] == index) {
            list->items[i] = list->items[--list->count];
            return;
        }
    }
    SL_PUSH(context, list, index);
}
