/* Reserves memory round a call to qsort. */
#include "levels/sort.h"

#include <stdlib.h>

#include "base/memory.h"

void reader_sort(level_reader *reader, void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *))
{
    memory_budget *budget = memory_budget_of(reader->context);
    if (!memory_reserve(budget, count * size)) {
        reader_run_out_of_memory(reader);
        return;
    }
    qsort(items, count, size, compare);
    memory_release(budget, count * size);
}
