/* Keeps a collapsed wall's original fields in its attachment, and reads them back. */
#include "schema/given_shape.h"

#include "json/writer.h"

/* An attachment is this header, each ring's length, and then the points of all the rings. It has no
 * pointers and no padding, because the core copies and compares it as bytes. */
typedef struct given_shape {
    uint64_t type;
    field_set fields;
    sl_vec a, b, center, min, max, size;
    double radius, angle;
    uint64_t ring_count;
    uint64_t ring_lengths[];
} given_shape;

static const sl_vec *points_of(const given_shape *given)
{
    return (const sl_vec *)&given->ring_lengths[given->ring_count];
}

static bool has_collapsed(shape_type type, const sl_shape *shape)
{
    static const sl_shape_kind kinds[] = {
        [TYPE_POINT] = SL_POINT,     [TYPE_SEGMENT] = SL_SEGMENT, [TYPE_POLYLINE] = SL_POLYLINE,
        [TYPE_CIRCLE] = SL_CIRCLE,   [TYPE_CAPSULE] = SL_CAPSULE, [TYPE_BOX] = SL_POLYGON,
        [TYPE_POLYGON] = SL_POLYGON,
    };
    return shape->kind != kinds[type];
}

static sl_ring ring_at(const shape_parts *parts, size_t index)
{
    return index == 0 ? parts->points : parts->holes.items[index - 1];
}

static bool attach(decoder *in, const field_record *record, const shape_parts *parts, sl_wall *wall)
{
    size_t ring_count = has_field(record, SHAPE_POINTS) ? 1 + parts->holes.count : 0;
    size_t size = sizeof(given_shape);
    for (size_t i = 0; i < ring_count; i++) {
        size += sizeof(uint64_t) + ring_at(parts, i).count * sizeof(sl_vec);
    }
    given_shape *given = sl_context_allocate(in->context, 1, size);
    if (!given) {
        return refuse_from_core(in, record->object);
    }
    *given = (given_shape){.type = parts->type, .fields = record->given, .ring_count = ring_count};
    const sl_vec none = {0, 0};
    given->a = has_field(record, SHAPE_A) ? parts->a : none;
    given->b = has_field(record, SHAPE_B) ? parts->b : none;
    given->center = has_field(record, SHAPE_CENTER) ? parts->center : none;
    given->min = has_field(record, SHAPE_MIN) ? parts->min : none;
    given->max = has_field(record, SHAPE_MAX) ? parts->max : none;
    given->size = has_field(record, SHAPE_SIZE) ? parts->size : none;
    given->radius = parts->radius;
    given->angle = parts->angle;
    sl_vec *points = (sl_vec *)points_of(given);
    for (size_t i = 0; i < ring_count; i++) {
        sl_ring ring = ring_at(parts, i);
        given->ring_lengths[i] = ring.count;
        memcpy(points, ring.points, ring.count * sizeof *points);
        points += ring.count;
    }
    wall->attachment = (sl_bytes){given, size};
    return true;
}

bool build_wall_shape(decoder *in, const field_record *record, const shape_parts *parts,
                      sl_wall *wall)
{
    return build_shape(in, record, parts, &wall->shape) &&
           (!has_collapsed(parts->type, &wall->shape) || attach(in, record, parts, wall));
}

bool read_given_shape(decoder *in, const sl_wall *wall, shape_parts *parts, field_set *fields)
{
    const given_shape *given = wall->attachment.data;
    *fields = given->fields;
    *parts = (shape_parts){.type = (shape_type)given->type,
                           .a = given->a,
                           .b = given->b,
                           .center = given->center,
                           .min = given->min,
                           .max = given->max,
                           .size = given->size,
                           .radius = given->radius,
                           .angle = given->angle};
    if (given->ring_count == 0) {
        return true;
    }
    sl_ring *rings = sl_context_allocate(in->context, (size_t)given->ring_count, sizeof *rings);
    if (!rings) {
        return refuse_from_core(in, in->root);
    }
    const sl_vec *points = points_of(given);
    for (size_t i = 0; i < given->ring_count; i++) {
        rings[i] = (sl_ring){points, (size_t)given->ring_lengths[i]};
        points += rings[i].count;
    }
    parts->points = rings[0];
    parts->holes = (ring_list){rings + 1, (size_t)given->ring_count - 1};
    return true;
}

static void put_rings(buffer *out, const given_shape *given)
{
    const sl_vec *points = points_of(given);
    put_vectors(out, "points", points, (size_t)given->ring_lengths[0]);
    if (given->ring_count > 1) {
        put_list(out, "holes");
        for (size_t i = 1; i < given->ring_count; i++) {
            points += given->ring_lengths[i - 1];
            put_vectors(out, NULL, points, (size_t)given->ring_lengths[i]);
        }
        put_list_end(out);
    }
}

void put_given_shape(buffer *out, const sl_wall *wall)
{
    const given_shape *given = wall->attachment.data;
    const struct {
        size_t field;
        sl_vec value;
    } vectors[] = {{SHAPE_A, given->a},     {SHAPE_B, given->b},     {SHAPE_CENTER, given->center},
                   {SHAPE_MIN, given->min}, {SHAPE_MAX, given->max}, {SHAPE_SIZE, given->size}};
    put_text(out, "type", shape_type_names[given->type]);
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        if (given->fields & FIELD(vectors[i].field)) {
            put_vector(out, shape_table.fields[vectors[i].field].name, vectors[i].value);
        }
    }
    if (given->fields & FIELD(SHAPE_RADIUS)) {
        put_number(out, "radius", given->radius);
    }
    if (given->fields & FIELD(SHAPE_ANGLE)) {
        put_number(out, "angle", given->angle);
    }
    if (given->ring_count > 0) {
        put_rings(out, given);
    }
}
