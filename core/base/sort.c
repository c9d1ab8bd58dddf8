/*
 * A general sort in bounded memory. The C library's qsort may allocate a copy of its array, which
 * no memory limit would see. So a large array is partitioned in place, and qsort gets only pieces
 * of a bounded size.
 */
#include "base/list.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_PIECE_BYTES = 256 * 1024 };

typedef struct sort_order {
    size_t size; /* of an item */
    int (*compare)(const void *, const void *);
} sort_order;

static void swap(char *a, char *b, size_t size)
{
    size_t done = 0;
    for (uint64_t word = 0; done + sizeof word <= size; done += sizeof word) {
        memcpy(&word, a + done, sizeof word);
        memmove(a + done, b + done, sizeof word);
        memcpy(b + done, &word, sizeof word);
    }
    for (; done < size; done++) {
        char byte = a[done];
        a[done] = b[done];
        b[done] = byte;
    }
}

static void sift_down(sort_order order, char *items, size_t parent, size_t count)
{
    for (size_t child = 2 * parent + 1; child < count; parent = child, child = 2 * child + 1) {
        char *greater = items + child * order.size;
        if (child + 1 < count && order.compare(greater, greater + order.size) < 0) {
            child++;
            greater += order.size;
        }
        if (order.compare(items + parent * order.size, greater) >= 0) {
            return;
        }
        swap(items + parent * order.size, greater, order.size);
    }
}

static void heap_sort(sort_order order, char *items, size_t count)
{
    for (size_t parent = count / 2; parent-- > 0;) {
        sift_down(order, items, parent, count);
    }
    while (count-- > 1) {
        swap(items, items + count * order.size, order.size);
        sift_down(order, items, 0, count);
    }
}

/* Moves the median of an evenly spaced sample to the front. */
static void choose_pivot(sort_order order, char *items, size_t count)
{
    size_t samples = count < 63 ? count : 63;
    for (size_t i = 1; i < samples; i++) {
        swap(items + i * order.size, items + i * (count / samples) * order.size, order.size);
    }
    heap_sort(order, items, samples);
    swap(items, items + samples / 2 * order.size, order.size);
}

/* Partitions about the first item, and returns the place where that item ends up. */
static size_t partition(sort_order order, char *items, size_t count)
{
    char *low = items + order.size;
    char *high = items + (count - 1) * order.size;
    for (;;) {
        while (low <= high && order.compare(low, items) < 0) {
            low += order.size;
        }
        while (low <= high && order.compare(high, items) > 0) {
            high -= order.size;
        }
        if (low >= high) {
            swap(items, high, order.size);
            return (size_t)(high - items) / order.size;
        }
        swap(low, high, order.size);
        low += order.size;
        high -= order.size;
    }
}

/* Heapsort takes over when `depth` runs out, so no input takes quadratic time. */
static void introsort(sort_order order, char *items, size_t count, /* NOLINT(misc-no-recursion) */
                      unsigned depth)
{
    if (count * order.size <= LARGEST_PIECE_BYTES) {
        qsort(items, count, order.size, order.compare);
    } else if (depth == 0) {
        heap_sort(order, items, count);
    } else {
        choose_pivot(order, items, count);
        size_t pivot = partition(order, items, count);
        introsort(order, items, pivot, depth - 1);
        introsort(order, items + (pivot + 1) * order.size, count - pivot - 1, depth - 1);
    }
}

void sl_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    enum { MAX_DEPTH = 32 };
    if (count > 1) {
        introsort((sort_order){size, compare}, items, count, MAX_DEPTH);
    }
}
