/*
 * A caller in the same process can spare both sides the printing and parsing of doubles. In the
 * JSON of such a call, a number may be this mark and then the eight bytes of a finite double.
 * Nothing else differs, so the same reader, decoders and writer serve it.
 */
#ifndef ENGINE_JSON_BINARY_NUMBER_H
#define ENGINE_JSON_BINARY_NUMBER_H

#include <math.h>
#include <string.h>

enum { BINARY_NUMBER_MARK = '#', BINARY_NUMBER_SIZE = 1 + sizeof(double) };

static inline size_t binary_number_write(double number, char room[BINARY_NUMBER_SIZE])
{
    room[0] = BINARY_NUMBER_MARK;
    memcpy(room + 1, &number, sizeof number);
    return BINARY_NUMBER_SIZE;
}

/* `at` is a mark. Returns the end of the number, or NULL if it is cut short or is not finite. */
static inline const char *binary_number_read(const char *at, const char *end, double *number)
{
    if (end - at < BINARY_NUMBER_SIZE) {
        return NULL;
    }
    memcpy(number, at + 1, sizeof *number);
    return isfinite(*number) ? at + BINARY_NUMBER_SIZE : NULL;
}

#endif
