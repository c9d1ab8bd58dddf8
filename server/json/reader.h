/*
 * The fast path from JSON text to values. jansson interprets each joint of an object the first time
 * it is met (see joint.h), reads every string with an escape, and words every syntax error; the
 * rest is comparing bytes and converting numbers. jansson never builds a tree of the whole text.
 *
 * A reader belongs to one thread. Values live in the context given, and only until the reader's
 * next call.
 */
#ifndef SERVER_JSON_READER_H
#define SERVER_JSON_READER_H

#include "base/limits.h"
#include "json/source.h"
#include "json/value.h"

typedef struct reader reader;

/* Returns NULL when out of memory. */
reader *reader_create(const server_limits *limits);
void reader_destroy(reader *self);

/* From now on, a hurried reader gives up, as too_expensive, once it has needed jansson often. */
void reader_hurry(reader *self, bool hurried);

/* NULL sets the problem. */
const value *reader_read(reader *self, sl_context *context, source_text source, problem *failure);

/* Reads the next item and moves on; past the last one, `*item` is NULL. False sets the problem. */
bool reader_read_item(reader *self, sl_context *context, source_text source, list_place *place,
                      const value **item, problem *failure);

#endif
