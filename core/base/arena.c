/* The slow paths of an arena: getting chunks from the system, reusing them and freeing them. */
#include "base/arena.h"

#include <assert.h>
#include <stdalign.h>
#include <stdlib.h>

struct sl_chunk {
    sl_chunk *previous;
    size_t capacity;
    alignas(SL_ARENA_ALIGNMENT) char data[];
};

enum { SMALLEST_CHUNK = 1024, LARGEST_SHARED_CHUNK = 1024 * 1024 };

static sl_chunk *new_chunk(sl_arena *arena, size_t capacity)
{
    if (!sl_meter_count(arena->meter, (ptrdiff_t)capacity)) {
        return NULL;
    }
    sl_chunk *chunk = malloc(sizeof *chunk + capacity);
    if (!chunk) {
        sl_meter_count(arena->meter, -(ptrdiff_t)capacity);
        return NULL;
    }
    chunk->capacity = capacity;
    arena->bytes += capacity;
    return chunk;
}

static void free_spares(sl_arena *arena, size_t bytes_kept)
{
    while (arena->spare && arena->bytes > bytes_kept) {
        sl_chunk *chunk = arena->spare;
        arena->spare = chunk->previous;
        arena->bytes -= chunk->capacity;
        sl_meter_count(arena->meter, -(ptrdiff_t)chunk->capacity);
        free(chunk);
    }
}

static sl_chunk *take_spare(sl_arena *arena, size_t bytes)
{
    for (sl_chunk **link = &arena->spare; *link; link = &(*link)->previous) {
        sl_chunk *chunk = *link;
        if (chunk->capacity >= bytes) {
            *link = chunk->previous;
            return chunk;
        }
    }
    return NULL;
}

/* Chunks grow with the arena, so that small arenas stay small and large ones call malloc rarely. */
static size_t next_capacity(const sl_arena *arena, size_t bytes)
{
    size_t usual = arena->bytes < LARGEST_SHARED_CHUNK ? arena->bytes : LARGEST_SHARED_CHUNK;
    if (usual < SMALLEST_CHUNK) {
        usual = SMALLEST_CHUNK;
    }
    return bytes > usual ? bytes : usual;
}

static void start_chunk(sl_arena *arena, sl_chunk *chunk)
{
    chunk->previous = arena->chunk;
    arena->chunk = chunk;
    arena->next = chunk->data;
    arena->end = chunk->data + chunk->capacity;
}

sl_growth sl_arena_grow(sl_arena *arena, size_t bytes, size_t allowance)
{
    arena->has_grown = true;
    bytes += SL_ARENA_GAP + SL_ARENA_ALIGNMENT;
    sl_chunk *chunk = take_spare(arena, bytes);
    if (!chunk) {
        size_t held = arena->bytes;
        free_spares(arena, 0);
        size_t freed = held - arena->bytes;
        size_t capacity = next_capacity(arena, bytes);
        if (capacity > freed && capacity - freed > allowance) {
            return SL_OVER_ALLOWANCE;
        }
        chunk = new_chunk(arena, capacity);
        if (!chunk) {
            return SL_REFUSED;
        }
    }
    start_chunk(arena, chunk);
    return SL_GROWN;
}

void sl_arena_retire_chunks(sl_arena *arena, const sl_chunk *last_kept)
{
    while (arena->chunk != last_kept) {
        sl_chunk *chunk = arena->chunk;
        assert(chunk && "the mark is newer than the arena, or belongs to another");
        arena->chunk = chunk->previous;
        chunk->previous = arena->spare;
        arena->spare = chunk;
    }
    arena->end = arena->chunk ? arena->chunk->data + arena->chunk->capacity : NULL;
}

void sl_arena_clear(sl_arena *arena, size_t bytes_kept)
{
    if (!arena->has_grown && arena->bytes <= bytes_kept) { /* as under any steady load */
        arena->next = arena->chunk ? arena->chunk->data : NULL;
        return;
    }
    arena->has_grown = false;
    sl_arena_rewind(arena, (sl_arena_mark){0});
    free_spares(arena, bytes_kept);
    size_t largest = 0;
    for (const sl_chunk *chunk = arena->spare; chunk; chunk = chunk->previous) {
        largest = chunk->capacity > largest ? chunk->capacity : largest;
    }
    if (largest > 0) { /* the largest chunk is the likeliest to be enough by itself */
        start_chunk(arena, take_spare(arena, largest));
    }
}
