/*
 * The reader of requests: strict JSON to values, in one pass. Tests compare its values and its
 * errors with jansson's.
 *
 * A reader belongs to one thread. The context given must hold no error. Values live in that
 * context, and only until the reader's next call.
 */
#ifndef ENGINE_JSON_READER_H
#define ENGINE_JSON_READER_H

#include "base/limits.h"
#include "json/source.h"
#include "json/value.h"

typedef struct reader reader;

/* Returns NULL when out of memory. */
reader *reader_create(const engine_limits *limits);
void reader_destroy(reader *self);

/*
 * Finding the field for a key that is not cached is slow. From now on, a hurried reader gives up as
 * too_expensive once it has met many such keys.
 */
void reader_hurry(reader *self, bool hurried);

/* Reads a whole text. On failure it returns NULL and sets the error. */
const value *reader_read(reader *self, sl_context *context, source_text source,
                         error_info *failure);

/*
 * Reads the next item and moves on. Past the last item, `*item` is NULL. On failure it returns
 * false and sets the error.
 */
bool reader_read_item(reader *self, sl_context *context, source_text source, list_place *place,
                      const value **item, error_info *failure);

#endif
