/*
 * The frame of a packed body or reply: a little-endian uint32 length, that many bytes of JSON,
 * zeros up to a multiple of 8 from the start, then the columns' data.
 */
#ifndef ENGINE_JSON_PACKED_H
#define ENGINE_JSON_PACKED_H

#include "base/buffer.h"
#include "base/error.h"

#define PACKED_TYPE "application/vnd.sightline.packed"

typedef struct packed_parts {
    const char *json, *data;
    size_t json_length, data_length;
} packed_parts;

/* Ignores the type's letter case and parameters. `content_type` may be NULL. */
bool packed_is_type(const char *content_type);

/* The parts point into the body. */
bool packed_split(const char *body, size_t length, packed_parts *parts, error_info *failure);

/* Appends zeros up to a multiple of 8. */
void packed_pad(buffer *bytes);

/* Turns finished JSON into a whole packed reply. */
void packed_frame(buffer *json, const buffer *data);

#endif
