/*
 * A column is a long run of numbers, written as a JSON list or, in a packed body, as a reference to
 * raw little-endian data such as {"f32": [byte offset, count]}.
 */
#ifndef ENGINE_SCHEMA_COLUMNS_H
#define ENGINE_SCHEMA_COLUMNS_H

#include "base/buffer.h"
#include "schema/decoder.h"

typedef struct column {
    const double *numbers; /* in the context, or in the body itself */
    size_t count;
} column;

field_reader read_column;    /* column: finite numbers up to SL_MAX_MAGNITUDE in size */
field_reader read_id_column; /* sl_id_list; as a JSON list it may hold strings too */

/* With `data`, the numbers go there and `out` gets the reference; without, `out` gets a list. */
void put_f64_column(buffer *out, buffer *data, const char *name, const double *numbers,
                    size_t count);
void put_u8_column(buffer *out, buffer *data, const char *name, const uint8_t *numbers,
                   size_t count);

#endif
