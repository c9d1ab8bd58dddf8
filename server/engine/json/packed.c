/* Splits a packed body into its JSON and its binary data, and frames a packed reply. */
#include "json/packed.h"

#include <strings.h>

enum { ALIGNMENT = 8 };

bool packed_is_type(const char *content_type)
{
    const size_t length = sizeof PACKED_TYPE - 1;
    return content_type && strncasecmp(content_type, PACKED_TYPE, length) == 0 &&
           strchr("; \t", content_type[length]);
}

static size_t padding_after(size_t length)
{
    return (ALIGNMENT - length % ALIGNMENT) % ALIGNMENT;
}

bool packed_split(const char *body, size_t length, packed_parts *parts, error_info *failure)
{
    uint32_t json_length = 0;
    if (length < sizeof json_length) {
        return error_set(failure, ERROR_INVALID,
                         "a packed body starts with a 4-byte length, but its size is %zu", length);
    }
    memcpy(&json_length, body, sizeof json_length);
    if (json_length > length - sizeof json_length) {
        return error_set(failure, ERROR_INVALID,
                         "a packed body starts with its JSON's length as a little-endian uint32; "
                         "this says %u bytes, but %zu follow",
                         json_length, length - sizeof json_length);
    }
    size_t at = sizeof json_length + json_length;
    for (; at < length && padding_after(at) > 0; at++) {
        if (body[at] != '\0') {
            return error_set(failure, ERROR_INVALID,
                             "byte %zu must be zero: a packed body's JSON is padded with zeros "
                             "to a multiple of 8 from the body's start",
                             at);
        }
    }
    /* A body that ends before its padding does has no data, but the pointer must be aligned. */
    *parts = (packed_parts){.json = body + sizeof json_length,
                            .json_length = json_length,
                            .data = at < length ? body + at : body,
                            .data_length = length - at};
    return true;
}

void packed_pad(buffer *bytes)
{
    static const char zeros[ALIGNMENT];
    buffer_append(bytes, zeros, padding_after(bytes->length));
}

void packed_frame(buffer *json, const buffer *data)
{
    uint32_t length = (uint32_t)json->length;
    if (buffer_room(json, sizeof length + ALIGNMENT + data->length)) {
        memmove(json->data + sizeof length, json->data, length);
        memcpy(json->data, &length, sizeof length);
        json->length += sizeof length;
        packed_pad(json);
        buffer_append(json, data->data, data->length);
    }
}
