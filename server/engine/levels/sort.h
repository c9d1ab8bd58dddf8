/* Sorts a level's lists within the memory limit. */
#ifndef ENGINE_LEVELS_SORT_H
#define ENGINE_LEVELS_SORT_H

#include "levels/reader.h"

/*
 * Calls qsort, counting the copy that qsort may allocate against the memory budget. If the copy
 * does not fit, the read fails and the items stay as they are.
 */
void reader_sort(level_reader *reader, void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *));

#endif
