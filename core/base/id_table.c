/* An open-addressing hash table from ids to array indices. */
#include "base/id_table.h"

#include <inttypes.h>
#include <stdio.h>

static sl_id id_at(const sl_id_table *table, uint32_t index)
{
    return *(const sl_id *)(const void *)(table->items + index * table->item_size);
}

/* The finaliser of SplitMix64. */
static uint64_t mix(uint64_t value)
{
    value = (value ^ (value >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94d049bb133111eb);
    return value ^ (value >> 31);
}

static uint32_t first_bucket(const sl_id_table *table, sl_id id)
{
    uint64_t hash = table->seed;
    if (id.kind == SL_ID_NUMBER) {
        return (uint32_t)mix(hash ^ id.number) & table->mask;
    }
    hash = mix(hash + id.length);
    for (size_t done = 0; done < id.length; done += sizeof hash) {
        uint64_t word = 0;
        size_t left = id.length - done;
        memcpy(&word, id.text + done, left < sizeof word ? left : sizeof word);
        hash = mix(hash ^ word);
    }
    return (uint32_t)hash & table->mask;
}

/* The bucket that holds the id, or the empty bucket where the id belongs. */
static uint32_t *probe(const sl_id_table *table, sl_id id)
{
    uint32_t bucket = first_bucket(table, id);
    while (table->buckets[bucket] && !sl_id_equal(id_at(table, table->buckets[bucket] - 1), id)) {
        bucket = (bucket + 1) & table->mask;
    }
    return &table->buckets[bucket];
}

static bool ids_are_consecutive(const sl_id_table *table)
{
    for (uint32_t i = 0; i < table->count; i++) {
        if (!sl_id_follows(id_at(table, 0), i, id_at(table, i))) {
            return false;
        }
    }
    return true;
}

static bool make_buckets(sl_context *context, sl_arena *arena, sl_id_table *table)
{
    uint32_t capacity = 4;
    while (capacity < 2 * table->count) {
        capacity *= 2;
    }
    table->mask = capacity - 1;
    table->buckets = sl_allocate_zeroed(context, arena, capacity, sizeof *table->buckets);
    /* An address is the seed, so that nobody can choose ids that all collide. */
    table->seed = (uintptr_t)table->buckets;
    return table->buckets != NULL;
}

static bool insert_from(sl_context *context, sl_id_table *table, uint32_t first, const char *list)
{
    for (uint32_t i = first; i < table->count; i++) {
        uint32_t *bucket = probe(table, id_at(table, i));
        if (*bucket) {
            sl_fail(context, SL_INVALID,
                    "the id %s is used twice in %s; list it once (where an id may be left out, "
                    "it is the item's index)",
                    sl_label(id_at(table, i)).text, list);
            return sl_blame(context, list, i);
        }
        *bucket = i + 1;
    }
    return true;
}

bool sl_id_table_build(sl_context *context, sl_arena *arena, sl_id_table *table, const void *items,
                       size_t count, size_t item_size, const char *list)
{
    if (count > SL_MAX_IDS) {
        return sl_fail(context, SL_TOO_EXPENSIVE, "there are too many %s", list);
    }
    *table = sl_id_table_consecutive(items, count, item_size);
    if (ids_are_consecutive(table)) {
        return true;
    }
    return make_buckets(context, arena, table) && insert_from(context, table, 0, list);
}

/* Empties the item's bucket, and moves back each later item whose search would now end there. */
static void erase(sl_id_table *table, uint32_t index)
{
    uint32_t mask = table->mask;
    uint32_t hole = (uint32_t)(probe(table, id_at(table, index)) - table->buckets);
    for (uint32_t next = (hole + 1) & mask; table->buckets[next]; next = (next + 1) & mask) {
        uint32_t home = first_bucket(table, id_at(table, table->buckets[next] - 1));
        if (((next - home) & mask) >= ((next - hole) & mask)) {
            table->buckets[hole] = table->buckets[next];
            hole = next;
        }
    }
    table->buckets[hole] = 0;
}

/* Erases the removed items, and gives the others the indices that they have without them. */
static bool close_gaps(sl_context *context, sl_id_table *table, sl_indices removed)
{
    uint32_t *new_values = SL_SCRATCH(context, uint32_t, table->count + 1);
    if (!new_values) {
        return false;
    }
    new_values[0] = 0;
    for (uint32_t i = 0, gone = 0; i < table->count; i++) {
        if (gone < removed.count && removed.items[gone] == i) {
            erase(table, i);
            gone++;
        }
        new_values[i + 1] = i + 1 - gone;
    }
    for (size_t i = 0, size = (size_t)table->mask + 1; i < size; i++) {
        table->buckets[i] = new_values[table->buckets[i]];
    }
    return true;
}

bool sl_id_table_derive(sl_context *context, sl_arena *arena, sl_id_table *table, const void *items,
                        size_t count, const sl_id_table *old, sl_indices removed, const char *list)
{
    size_t capacity = (size_t)old->mask + 1;
    bool fits = 2 * count <= capacity && 8 * count > capacity && count <= SL_MAX_IDS;
    if (!old->buckets || !fits || 2 * removed.count > count) {
        return sl_id_table_build(context, arena, table, items, count, old->item_size, list);
    }
    *table = *old;
    table->buckets = sl_duplicate(context, arena, old->buckets, capacity, sizeof *old->buckets);
    if (!table->buckets || (removed.count > 0 && !close_gaps(context, table, removed))) {
        return false;
    }
    table->items = items;
    table->count = (uint32_t)count;
    return insert_from(context, table, old->count - (uint32_t)removed.count, list);
}

uint32_t sl_id_table_find(const sl_id_table *table, sl_id id)
{
    if (table->count == 0 || id.kind == SL_ID_NONE) {
        return SL_NOWHERE;
    }
    if (table->buckets) {
        uint32_t found = *probe(table, id);
        return found ? found - 1 : SL_NOWHERE;
    }
    if (id.kind != SL_ID_NUMBER) {
        return SL_NOWHERE;
    }
    uint64_t index = id.number - id_at(table, 0).number;
    return index < table->count ? (uint32_t)index : SL_NOWHERE;
}

uint32_t *sl_id_firsts(sl_context *context, const sl_id *ids, uint32_t count)
{
    sl_id_table table = {.items = (const char *)ids, .item_size = sizeof *ids, .count = count};
    uint32_t *firsts = SL_SCRATCH(context, uint32_t, count);
    if (!firsts || !make_buckets(context, &context->scratch, &table)) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *bucket = ids[i].kind == SL_ID_NONE ? NULL : probe(&table, ids[i]);
        if (bucket && !*bucket) {
            *bucket = i + 1;
        }
        firsts[i] = bucket ? *bucket - 1 : SL_NOWHERE;
    }
    return firsts;
}

static bool continues_a_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

sl_id_label sl_label(sl_id id)
{
    enum { LONGEST_SHOWN = 64 };
    sl_id_label label = {"null"};
    if (id.kind == SL_ID_NUMBER) {
        (void)snprintf(label.text, sizeof label.text, "%" PRIu64, id.number);
    } else if (id.kind == SL_ID_TEXT) {
        uint32_t shown = id.length < LONGEST_SHOWN ? id.length : LONGEST_SHOWN;
        while (shown > 0 && shown < id.length && continues_a_character(id.text[shown])) {
            shown--;
        }
        (void)snprintf(label.text, sizeof label.text, "\"%.*s%s\"", (int)shown, id.text,
                       shown < id.length ? "..." : "");
    }
    return label;
}

bool sl_id_keep(sl_context *context, sl_arena *arena, sl_id *id)
{
    if (id->kind != SL_ID_TEXT) {
        return true;
    }
    id->text = sl_duplicate(context, arena, id->text, id->length, 1);
    return id->text != NULL;
}
