/*
 * Bytes that grow at the end, counted against the memory budget. A failure to grow is remembered
 * in `state`, so a writer checks once, when it has finished.
 */
#ifndef ENGINE_BASE_BUFFER_H
#define ENGINE_BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/memory.h"

typedef enum buffer_state { BUFFER_OK, BUFFER_OVER_LIMIT, BUFFER_NO_MEMORY } buffer_state;

/* A zeroed buffer is empty, has no limit, and counts against no budget. */
typedef struct buffer {
    char *data;
    size_t length, capacity;
    size_t limit;          /* the greatest capacity, or 0 */
    memory_budget *budget; /* or NULL */
    buffer_state state;
    bool has_binary_numbers; /* tells the JSON writer which form to use */
} buffer;

bool buffer_grow(buffer *bytes, size_t extra);

/* Returns room for `extra` more bytes, or NULL. The caller adds what it writes to `length`. */
static inline char *buffer_room(buffer *bytes, size_t extra)
{
    if (extra >= bytes->capacity - bytes->length && !buffer_grow(bytes, extra)) {
        return NULL;
    }
    return bytes->data + bytes->length;
}

static inline void buffer_append(buffer *bytes, const void *data, size_t length)
{
    char *room = buffer_room(bytes, length);
    if (room && length > 0) {
        memcpy(room, data, length);
        bytes->length += length;
    }
}

static inline void buffer_append_text(buffer *bytes, const char *text)
{
    buffer_append(bytes, text, strlen(text));
}

void buffer_printf(buffer *bytes, const char *format, ...) __attribute__((format(printf, 2, 3)));

/*
 * Hands over the bytes, followed by a NUL, for the caller to free; they leave the memory budget and
 * the buffer is empty again. Returns NULL if the buffer had failed.
 */
char *buffer_take(buffer *bytes, size_t *length);

/* Returns an empty buffer with the same settings. */
static inline buffer buffer_like(const buffer *model)
{
    return (buffer){.limit = model->limit,
                    .budget = model->budget,
                    .has_binary_numbers = model->has_binary_numbers};
}

/* Leaves the buffer empty and ready, with the same settings. */
void buffer_free(buffer *bytes);

#endif
