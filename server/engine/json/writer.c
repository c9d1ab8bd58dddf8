/* Writes strings, numbers, ids, vectors and errors as JSON. */
#include "json/writer.h"

#include <math.h>

#include "base/number.h"
#include "base/utf8.h"
#include "json/binary_number.h"

/* Ids and counts are shorter as digits, so they stay so even among binary numbers. */
static bool is_small_count(double number)
{
    return number >= 0 && number <= INT32_MAX && number == (int32_t)number;
}

void put_bare_number(buffer *out, double number)
{
    if (!isfinite(number)) {
        put_null(out, NULL);
        return;
    }
    char *room = buffer_room(out, NUMBER_TEXT_SIZE);
    if (room) {
        size_t length = out->has_binary_numbers && !is_small_count(number)
                            ? binary_number_write(number, room)
                            : number_format(number, room);
        room[length] = ',';
        out->length += length + 1;
    }
}

static bool stands_for_itself(char byte)
{
    return (unsigned char)byte >= ' ' && (unsigned char)byte < 0x80 && byte != '"' && byte != '\\';
}

/* Writes a character that needs escaping or is not ASCII, and returns its length. */
static size_t put_special_character(buffer *out, const char *at, const char *end)
{
    size_t length = utf8_character_length(at, end);
    if (length == 0) {
        buffer_append_text(out, "\xEF\xBF\xBD");
        return 1;
    }
    if (length > 1) {
        buffer_append(out, at, length);
    } else if (*at == '"' || *at == '\\') {
        buffer_append(out, (char[]){'\\', *at}, 2);
    } else {
        buffer_printf(out, "\\u%04x", (unsigned)*at);
    }
    return length;
}

void put_bare_string(buffer *out, const char *text, size_t length)
{
    const char *end = text + length;
    buffer_append_text(out, "\"");
    while (text < end && out->state == BUFFER_OK) {
        const char *run = text;
        while (text < end && stands_for_itself(*text)) {
            text++;
        }
        buffer_append(out, run, (size_t)(text - run));
        if (text < end) {
            text += put_special_character(out, text, end);
        }
    }
    buffer_append_text(out, "\",");
}

void put_key(buffer *out, const char *name)
{
    put_text(out, NULL, name);
    put_finish(out);
    buffer_append_text(out, ":");
}

void put_json(buffer *out, const char *name, const char *json, size_t length)
{
    put_name(out, name);
    buffer_append(out, json, length);
    buffer_append_text(out, ",");
}

void put_bare_id(buffer *out, sl_id id)
{
    if (id.kind == SL_ID_TEXT) {
        put_bare_string(out, id.text, id.length);
    } else if (id.kind == SL_ID_NUMBER) {
        put_count(out, NULL, id.number);
    } else {
        put_null(out, NULL);
    }
}

void put_bare_vector(buffer *out, sl_vec vector)
{
    put_list(out, NULL);
    put_bare_number(out, vector.x);
    put_bare_number(out, vector.y);
    put_list_end(out);
}

void put_vectors(buffer *out, const char *name, const sl_vec *vectors, size_t count)
{
    put_list(out, name);
    for (size_t i = 0; i < count; i++) {
        put_bare_vector(out, vectors[i]);
    }
    put_list_end(out);
}

void put_ids(buffer *out, const char *name, sl_id_list ids)
{
    put_list(out, name);
    for (size_t i = 0; i < ids.count; i++) {
        put_id(out, NULL, ids.items[i]);
    }
    put_list_end(out);
}

void put_finish(buffer *out)
{
    if (out->length > 0 && out->data[out->length - 1] == ',') {
        out->length--;
    }
}

void put_closing(buffer *out, char bracket)
{
    put_finish(out);
    buffer_append(out, (char[]){bracket, ','}, 2);
}

void put_error(buffer *out, const error_info *failure)
{
    put_object(out, NULL);
    put_object(out, "error");
    put_text(out, "code", error_name(failure->code));
    put_text(out, "message", failure->message);
    put_text(out, "path", failure->path);
    if (failure->line > 0) {
        put_count(out, "line", failure->line);
        put_count(out, "column", failure->column);
    }
    if (failure->has_tick) {
        put_count(out, "tick", failure->tick);
    }
    put_object_end(out);
    put_object_end(out);
}
