/* A bump allocator: many allocations, freed together. Not for use by two threads at once. */
#ifndef SL_BASE_ARENA_H
#define SL_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

#include <sightline/context.h>

typedef struct sl_chunk sl_chunk;

/* A meter is asked before memory is taken. It is a budget or a function; both may be NULL. */
typedef struct sl_meter {
    const sl_budget *budget;
    bool (*function)(ptrdiff_t bytes);
} sl_meter;

/* Asks for a positive count of bytes, or gives back a negative one. */
static inline bool sl_meter_count(sl_meter meter, ptrdiff_t bytes)
{
    if (meter.budget) {
        return meter.budget->meter(meter.budget->owner, bytes);
    }
    return !meter.function || meter.function(bytes);
}

/* A zeroed arena is empty and ready. */
typedef struct sl_arena {
    sl_chunk *chunk;  /* the newest chunk in use */
    sl_chunk *spare;  /* chunks freed by a rewind, kept for reuse */
    char *next, *end; /* the room left in `chunk` */
    size_t bytes;     /* held from the system */
    sl_meter meter;
    bool has_grown; /* since it was last cleared */
} sl_arena;

typedef struct sl_arena_mark {
    sl_chunk *chunk;
    char *next;
} sl_arena_mark;

enum { SL_ARENA_ALIGNMENT = 16 };

/* Under AddressSanitizer, a poisoned gap follows each allocation. */
#if defined(SL_GUARD_ARENAS)
#include <sanitizer/asan_interface.h>
enum { SL_ARENA_GAP = SL_ARENA_ALIGNMENT };
#define SL_ALLOW_ACCESS(start, bytes) __asan_unpoison_memory_region(start, bytes)
#define SL_FORBID_ACCESS(start, bytes) __asan_poison_memory_region(start, bytes)
#else
enum { SL_ARENA_GAP = 0 };
#define SL_ALLOW_ACCESS(start, bytes) ((void)0)
#define SL_FORBID_ACCESS(start, bytes) ((void)0)
#endif

/* The bytes that an array takes in an arena, with its padding. */
static inline size_t sl_room_for(size_t count, size_t size)
{
    return (count * size + SL_ARENA_GAP + SL_ARENA_ALIGNMENT - 1) &
           ~(size_t)(SL_ARENA_ALIGNMENT - 1);
}

/* Takes from the current chunk, or returns NULL when that has no room. */
static inline void *sl_arena_take(sl_arena *arena, size_t bytes)
{
    size_t rounded = sl_room_for(1, bytes);
    if (!arena->next || rounded > (size_t)(arena->end - arena->next)) {
        return NULL;
    }
    void *memory = arena->next;
    arena->next += rounded;
    SL_ALLOW_ACCESS(memory, bytes);
    SL_FORBID_ACCESS((char *)memory + bytes, rounded - bytes);
    return memory;
}

typedef enum sl_growth { SL_GROWN, SL_OVER_ALLOWANCE, SL_REFUSED } sl_growth;

/* Starts a chunk with room for `bytes`, holding at most `allowance` more from the system. */
sl_growth sl_arena_grow(sl_arena *arena, size_t bytes, size_t allowance);

static inline sl_arena_mark sl_arena_save(const sl_arena *arena)
{
    return (sl_arena_mark){arena->chunk, arena->next};
}

/* Moves the chunks newer than `last_kept` to the spares. */
void sl_arena_retire_chunks(sl_arena *arena, const sl_chunk *last_kept);

/* Takes back everything allocated since the mark. */
static inline void sl_arena_rewind(sl_arena *arena, sl_arena_mark mark)
{
    if (arena->chunk != mark.chunk) {
        sl_arena_retire_chunks(arena, mark.chunk);
    }
    arena->next = mark.next;
}

/* Takes back everything, and frees chunks until the arena holds at most `bytes_kept`. */
void sl_arena_clear(sl_arena *arena, size_t bytes_kept);

#endif
