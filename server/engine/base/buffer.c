/* Grows, formats into and frees byte buffers, and counts them against the memory budget. */
#include "base/buffer.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SMALLEST_CAPACITY = 512, UNCOUNTED_CAPACITY = 4096 };

/* Small buffers go uncounted, so that a full engine can still say so, and answer a DELETE. */
static size_t counted(const buffer *bytes, size_t capacity)
{
    return bytes->budget && capacity > UNCOUNTED_CAPACITY ? capacity : 0;
}

static void release(const buffer *bytes, size_t count)
{
    if (count > 0) {
        memory_release(bytes->budget, count);
    }
}

static bool fail(buffer *bytes, buffer_state state)
{
    bytes->state = state;
    return false;
}

/* One byte is always kept spare, for the NUL that buffer_take adds. */
bool buffer_grow(buffer *bytes, size_t extra)
{
    size_t limit = bytes->limit ? bytes->limit : PTRDIFF_MAX / 2;
    if (bytes->state != BUFFER_OK) {
        return false;
    }
    if (bytes->length >= limit || extra >= limit - bytes->length) {
        return fail(bytes, BUFFER_OVER_LIMIT);
    }
    size_t capacity = bytes->capacity ? 2 * bytes->capacity : SMALLEST_CAPACITY;
    if (capacity <= bytes->length + extra) {
        capacity = bytes->length + extra + 1;
    }
    if (capacity > limit) {
        capacity = limit;
    }
    size_t growth = counted(bytes, capacity) - counted(bytes, bytes->capacity);
    if (growth > 0 && !memory_reserve(bytes->budget, growth)) {
        return fail(bytes, BUFFER_NO_MEMORY);
    }
    char *data = realloc(bytes->data, capacity);
    if (!data) {
        release(bytes, growth);
        return fail(bytes, BUFFER_NO_MEMORY);
    }
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
}

void buffer_printf(buffer *bytes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *room = length > 0 ? buffer_room(bytes, (size_t)length) : NULL;
    if (room) {
        va_start(arguments, format);
        bytes->length += (size_t)vsnprintf(room, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
}

char *buffer_take(buffer *bytes, size_t *length)
{
    char *data = NULL;
    *length = 0;
    if (bytes->state == BUFFER_OK && buffer_room(bytes, 0)) {
        data = bytes->data;
        data[bytes->length] = '\0';
        *length = bytes->length;
        bytes->data = NULL;
    }
    buffer_free(bytes);
    return data;
}

void buffer_free(buffer *bytes)
{
    release(bytes, counted(bytes, bytes->capacity));
    free(bytes->data);
    *bytes = buffer_like(bytes);
}
