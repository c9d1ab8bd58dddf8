/* Reads and writes columns of numbers, as JSON lists or as packed data. */
#include "schema/columns.h"

#include <inttypes.h>
#include <math.h>

#include "schema/primitives.h"
#include "json/packed.h"
#include "json/writer.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "packed columns are used as they stand");

typedef enum column_type { F64, F32, U32, U8 } column_type;

static const size_t widths[] = {[F64] = 8, [F32] = 4, [U32] = 4, [U8] = 1};

typedef struct extent {
    uint64_t offset, count;
} extent;

static bool read_extent(decoder *in, const value *json, void *out)
{
    extent *place = out;
    if (json->kind != VALUE_LIST || json->count != 2) {
        return refuse_value(in, json, "[byte offset in the data, count of numbers]");
    }
    return read_whole(in, json->first, &place->offset) &&
           read_whole(in, json->first->next, &place->count);
}

static const field reference_fields[] = {
    [F64] = {"f64", read_extent, 0},
    [F32] = {"f32", read_extent, 0},
    [U32] = {"u32", read_extent, 0},
    [U8] = {"u8", read_extent, 0},
};
static const field_table reference_table = FIELD_TABLE(reference_fields, NULL);

static bool read_reference(decoder *in, const value *json, column_type *type, extent *place)
{
    if (!in->data) {
        return refuse(in, json, "%s must be a list, unless the Content-Type is " PACKED_TYPE,
                      value_name(in->root, json));
    }
    field_record record;
    if (!read_fields(in, json, &reference_table, place, &record)) {
        return false;
    }
    if (__builtin_popcountll(record.given) != 1) {
        return refuse(in, json, "a packed column takes exactly one of f64, f32, u32 and u8");
    }
    *type = (column_type)__builtin_ctzll(record.given);
    if (place->offset > in->data_length ||
        place->count > (in->data_length - place->offset) / widths[*type]) {
        return refuse(in, field_value(&record, *type),
                      "%" PRIu64 " numbers of %zu bytes from offset %" PRIu64
                      " do not fit in %zu bytes of data",
                      place->count, widths[*type], place->offset, in->data_length);
    }
    return true;
}

static void widen(const char *bytes, column_type type, size_t count, double *numbers)
{
    switch (type) {
    case F64:
        memcpy(numbers, bytes, count * sizeof *numbers);
        break;
    case F32:
        for (size_t i = 0; i < count; i++) {
            float number = 0;
            memcpy(&number, bytes + i * sizeof number, sizeof number);
            numbers[i] = number;
        }
        break;
    case U32:
        for (size_t i = 0; i < count; i++) {
            uint32_t number = 0;
            memcpy(&number, bytes + i * sizeof number, sizeof number);
            numbers[i] = number;
        }
        break;
    case U8:
        for (size_t i = 0; i < count; i++) {
            numbers[i] = (uint8_t)bytes[i];
        }
        break;
    }
}

/* The numbers may be NaN or out of range: the caller checks them. */
static bool read_packed(decoder *in, const value *json, column *read)
{
    column_type type = F64;
    extent place = {0};
    /* Many references may name the same data, so its length does not bound the work. */
    if (!read_reference(in, json, &type, &place) || !spend_work(in, place.count)) {
        return false;
    }
    const char *bytes = in->data + place.offset;
    if (type == F64 && place.offset % sizeof(double) == 0) {
        *read = (column){(const double *)(const void *)bytes, (size_t)place.count};
        return true;
    }
    double *numbers = sl_context_allocate(in->context, (size_t)place.count, sizeof *numbers);
    if (!numbers) {
        return refuse_from_core(in, json);
    }
    widen(bytes, type, (size_t)place.count, numbers);
    *read = (column){numbers, (size_t)place.count};
    return true;
}

static bool refuse_number(decoder *in, const value *json, const column *read, size_t index,
                          const char *wanted)
{
    const char *name = value_name(in->root, json);
    if (isnan(read->numbers[index])) {
        return refuse(in, json, "the number at index %zu of %s must be %s, but is not a number",
                      index, name, wanted);
    }
    return refuse(in, json, "the number at index %zu of %s must be %s, got %g", index, name, wanted,
                  read->numbers[index]);
}

bool read_column(decoder *in, const value *json, void *out)
{
    column *read = out;
    if (json->kind != VALUE_OBJECT) {
        *read = (column){read_items(in, json, read_number, sizeof(double)), json->count};
        return read->numbers != NULL;
    }
    if (!read_packed(in, json, read)) {
        return false;
    }
    for (size_t i = 0; i < read->count; i++) {
        if (!(fabs(read->numbers[i]) <= SL_MAX_MAGNITUDE)) {
            return refuse_number(in, json, read, i, "no more than 1e15 in size");
        }
    }
    return true;
}

bool read_id_column(decoder *in, const value *json, void *out)
{
    if (json->kind != VALUE_OBJECT) {
        return read_id_list(in, json, out);
    }
    column read = {0};
    if (!read_packed(in, json, &read)) {
        return false;
    }
    sl_id *ids = sl_context_allocate(in->context, read.count, sizeof *ids);
    if (!ids) {
        return refuse_from_core(in, json);
    }
    for (size_t i = 0; i < read.count; i++) {
        if (!is_id_number(read.numbers[i])) {
            return refuse_number(in, json, &read, i, "an integer from 0 to 2^53");
        }
        ids[i] = sl_id_number((uint64_t)read.numbers[i]);
    }
    *(sl_id_list *)out = (sl_id_list){ids, read.count};
    return true;
}

static void put_packed(buffer *out, buffer *data, const char *name, column_type type,
                       const void *numbers, size_t count)
{
    packed_pad(data);
    put_object(out, name);
    put_list(out, reference_fields[type].name);
    put_count(out, NULL, data->length);
    put_count(out, NULL, count);
    put_list_end(out);
    put_object_end(out);
    buffer_append(data, numbers, count * widths[type]);
}

void put_f64_column(buffer *out, buffer *data, const char *name, const double *numbers,
                    size_t count)
{
    if (data) {
        put_packed(out, data, name, F64, numbers, count);
        return;
    }
    put_list(out, name);
    for (size_t i = 0; i < count; i++) {
        put_number(out, NULL, numbers[i]);
    }
    put_list_end(out);
}

void put_u8_column(buffer *out, buffer *data, const char *name, const uint8_t *numbers,
                   size_t count)
{
    if (data) {
        put_packed(out, data, name, U8, numbers, count);
        return;
    }
    put_list(out, name);
    for (size_t i = 0; i < count; i++) {
        put_count(out, NULL, numbers[i]);
    }
    put_list_end(out);
}
