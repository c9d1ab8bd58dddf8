/* Finds an item in an array by its id. Read-only once built, so any thread may search it. */
#ifndef SL_BASE_ID_TABLE_H
#define SL_BASE_ID_TABLE_H

#include <sightline/id.h>

#include "base/list.h"

/* An index that stands for "no such item". */
#define SL_NOWHERE UINT32_MAX
#define SL_MAX_IDS (UINT32_MAX / 8)

typedef struct sl_id_table {
    const char *items; /* each begins with its sl_id */
    size_t item_size;
    uint32_t count;
    uint32_t mask;
    uint32_t *buckets; /* an item's index plus one; NULL when the ids are consecutive numbers */
    uint64_t seed;     /* of the hash */
} sl_id_table;

/* Borrows the items. A repeated id fails the call, blaming `list`. */
bool sl_id_table_build(sl_context *context, sl_arena *arena, sl_id_table *table, const void *items,
                       size_t count, size_t item_size, const char *list);

/*
 * The same, for the old table's items without those at the sorted indices `removed`, followed by
 * any new ones. It hashes only the ids that come and go, unless the table must change its size.
 */
bool sl_id_table_derive(sl_context *context, sl_arena *arena, sl_id_table *table, const void *items,
                        size_t count, const sl_id_table *old, sl_indices removed, const char *list);

/* Whether the id is the number that comes `steps` after the first. */
static inline bool sl_id_follows(sl_id first, uint32_t steps, sl_id id)
{
    return id.kind == SL_ID_NUMBER && id.number == first.number + steps;
}

/* A table of items whose ids are consecutive numbers. It takes no memory. */
static inline sl_id_table sl_id_table_consecutive(const void *items, size_t count, size_t item_size)
{
    return (sl_id_table){.items = items, .item_size = item_size, .count = (uint32_t)count};
}

/* An item's id. Consecutive ids are computed, because reading one often misses the cache. */
static inline sl_id sl_id_table_at(const sl_id_table *table, uint32_t index)
{
    assert(index < table->count);
    const sl_id *id =
        (const void *)(table->items + (table->buckets ? index * table->item_size : 0));
    return table->buckets ? *id : sl_id_number(id->number + index);
}

/* The item's index, or SL_NOWHERE. */
uint32_t sl_id_table_find(const sl_id_table *table, sl_id id);

/* For each id, the index of the first that equals it, or SL_NOWHERE if it is absent. The array is
 * scratch memory; NULL fails the call. */
uint32_t *sl_id_firsts(sl_context *context, const sl_id *ids, uint32_t count);

/* The id as a message shows it, cut short if need be. */
typedef struct sl_id_label {
    char text[72];
} sl_id_label;

sl_id_label sl_label(sl_id id);

/* Makes the id own its text. */
bool sl_id_keep(sl_context *context, sl_arena *arena, sl_id *id);

#endif
