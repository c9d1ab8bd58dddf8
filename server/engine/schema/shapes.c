/* Reads a shape in any of its JSON forms, and builds the sl_shape. */
#include "schema/shapes.h"

#include "schema/primitives.h"

enum { BOX_EDGES = 4 };

static bool count_edges(decoder *in, const value *json, size_t edges)
{
    in->edges += edges;
    return in->edges <= in->limits->map_edges ||
           refuse_as(in, ERROR_TOO_LARGE, json,
                     "the shapes have more than the limit of %zu edges in all",
                     in->limits->map_edges);
}

const char *const shape_type_names[SHAPE_TYPE_COUNT] = {
    [TYPE_POINT] = "point",     [TYPE_SEGMENT] = "segment", [TYPE_POLYLINE] = "polyline",
    [TYPE_CIRCLE] = "circle",   [TYPE_CAPSULE] = "capsule", [TYPE_BOX] = "box",
    [TYPE_POLYGON] = "polygon",
};

static bool read_type(decoder *in, const value *json, void *out)
{
    size_t index = 0;
    bool known = read_keyword(in, json, shape_type_names, SHAPE_TYPE_COUNT, &index);
    *(shape_type *)out = (shape_type)index;
    return known;
}

static bool read_ring(decoder *in, const value *json, void *out)
{
    sl_ring *ring = out;
    if (json->kind != VALUE_LIST || json->count < 2 || is_vector(json)) {
        return refuse_value(in, json, "a list of two or more vectors, such as [[0, 0], [4, 0]]");
    }
    if (!count_edges(in, json, json->count - 1)) {
        return false;
    }
    *ring = (sl_ring){read_items(in, json, read_vector, sizeof(sl_vec)), json->count};
    return ring->points != NULL;
}

static bool read_rings(decoder *in, const value *json, void *out)
{
    ring_list *rings = out;
    *rings = (ring_list){read_items(in, json, read_ring, sizeof(sl_ring)), json->count};
    return rings->items != NULL;
}

static bool read_size(decoder *in, const value *json, void *out)
{
    const sl_vec *size = out;
    return read_vector(in, json, out) &&
           ((size->x >= 0 && size->y >= 0) || refuse(in, json, "size must not be negative"));
}

static const field shape_fields[] = {
    [SHAPE_TYPE] = {"type", read_type, offsetof(shape_parts, type)},
    [SHAPE_AT] = {"at", read_vector, offsetof(shape_parts, at)},
    [SHAPE_A] = {"a", read_vector, offsetof(shape_parts, a)},
    [SHAPE_B] = {"b", read_vector, offsetof(shape_parts, b)},
    [SHAPE_POINTS] = {"points", read_ring, offsetof(shape_parts, points)},
    [SHAPE_HOLES] = {"holes", read_rings, offsetof(shape_parts, holes)},
    [SHAPE_CENTER] = {"center", read_vector, offsetof(shape_parts, center)},
    [SHAPE_RADIUS] = {"radius", read_non_negative, offsetof(shape_parts, radius)},
    [SHAPE_MIN] = {"min", read_vector, offsetof(shape_parts, min)},
    [SHAPE_MAX] = {"max", read_vector, offsetof(shape_parts, max)},
    [SHAPE_SIZE] = {"size", read_size, offsetof(shape_parts, size)},
    [SHAPE_ANGLE] = {"angle", read_number, offsetof(shape_parts, angle)},
};
const field_table shape_table = FIELD_TABLE(shape_fields, NULL);

#define TYPED(fields) (FIELD(SHAPE_TYPE) | (fields))
#define BOX_USAGE "a box takes min and max, or center, size and an optional angle"

static const field_form forms[] = {
    [TYPE_POINT] = {TYPED(FIELD(SHAPE_AT)), 0, "a point takes at"},
    [TYPE_SEGMENT] = {TYPED(FIELD(SHAPE_A) | FIELD(SHAPE_B)), 0, "a segment takes a and b"},
    [TYPE_POLYLINE] = {TYPED(FIELD(SHAPE_POINTS)), 0, "a polyline takes points"},
    [TYPE_CIRCLE] = {TYPED(FIELD(SHAPE_CENTER) | FIELD(SHAPE_RADIUS)), 0,
                     "a circle takes center and radius"},
    [TYPE_CAPSULE] = {TYPED(FIELD(SHAPE_A) | FIELD(SHAPE_B) | FIELD(SHAPE_RADIUS)), 0,
                      "a capsule takes a, b and radius"},
    [TYPE_BOX] = {TYPED(FIELD(SHAPE_MIN) | FIELD(SHAPE_MAX)), 0, BOX_USAGE},
    [TYPE_POLYGON] = {TYPED(FIELD(SHAPE_POINTS)), FIELD(SHAPE_HOLES),
                      "a polygon takes points and optional holes"},
};
static const field_form centered_box = {TYPED(FIELD(SHAPE_CENTER) | FIELD(SHAPE_SIZE)),
                                        FIELD(SHAPE_ANGLE), BOX_USAGE};
static const field_form untyped = {
    TYPED(0), ~TYPED(0),
    "a shape's type is point, segment, polyline, circle, capsule, box or polygon"};

static const field_form *form_of(const field_record *record, shape_type type)
{
    if (!has_field(record, SHAPE_TYPE)) {
        return &untyped;
    }
    bool centered = type == TYPE_BOX && !(record->given & (FIELD(SHAPE_MIN) | FIELD(SHAPE_MAX))) &&
                    (has_field(record, SHAPE_CENTER) || has_field(record, SHAPE_SIZE));
    return centered ? &centered_box : &forms[type];
}

field_set shape_type_fields(shape_type type)
{
    field_set fields = forms[type].required | forms[type].optional;
    return type == TYPE_BOX ? fields | centered_box.required | centered_box.optional : fields;
}

static bool build_box(decoder *in, const field_record *record, const shape_parts *parts,
                      sl_shape *shape)
{
    if (parts->min.x > parts->max.x || parts->min.y > parts->max.y) {
        return refuse(in, field_value(record, SHAPE_MAX),
                      "max must not be less than min on either axis");
    }
    sl_status status =
        has_field(record, SHAPE_MIN)
            ? sl_box(in->context, parts->min, parts->max, shape)
            : sl_turned_box(in->context, parts->center, parts->size, parts->angle, shape);
    return check_core(in, record->object, status) && count_edges(in, record->object, BOX_EDGES);
}

static bool build_polygon(decoder *in, const field_record *record, const shape_parts *parts,
                          sl_shape *shape)
{
    if (parts->points.count < 3) {
        return refuse_value(in, field_value(record, SHAPE_POINTS), "three or more vectors");
    }
    size_t ring_count = 1 + parts->holes.count;
    sl_ring *rings = sl_context_allocate(in->context, ring_count, sizeof *rings);
    if (!rings) {
        return refuse_from_core(in, record->object);
    }
    rings[0] = parts->points;
    for (size_t i = 1; i < ring_count; i++) {
        rings[i] = parts->holes.items[i - 1];
    }
    /* Reading the rings counted every edge but the one that closes each. */
    return count_edges(in, record->object, ring_count) &&
           check_core(in, record->object, sl_polygon(in->context, rings, ring_count, shape));
}

bool build_shape(decoder *in, const field_record *record, const shape_parts *parts, sl_shape *shape)
{
    if (!check_form(in, record, form_of(record, parts->type))) {
        return false;
    }
    switch (parts->type) {
    case TYPE_POLYLINE:
        return check_core(
            in, record->object,
            sl_polyline(in->context, parts->points.points, parts->points.count, shape));
    case TYPE_BOX:
        return build_box(in, record, parts, shape);
    case TYPE_POLYGON:
        return build_polygon(in, record, parts, shape);
    case TYPE_POINT:
        *shape = sl_point(parts->at);
        break;
    case TYPE_SEGMENT:
        *shape = sl_segment(parts->a, parts->b);
        break;
    case TYPE_CIRCLE:
        *shape = sl_circle(parts->center, parts->radius);
        break;
    case TYPE_CAPSULE:
        *shape = sl_capsule(parts->a, parts->b, parts->radius);
        break;
    }
    return count_edges(in, record->object, 1);
}

bool is_bare_shape(const value *json)
{
    return json->kind == VALUE_LIST || (is_vector(json) && !value_member(json, "type"));
}

static bool read_bare_parts(decoder *in, const value *json, shape_parts *parts,
                            field_record *record)
{
    *record = (field_record){json, &shape_table, FIELD(SHAPE_TYPE)};
    if (is_vector(json)) {
        parts->type = TYPE_POINT;
        record->given |= FIELD(SHAPE_AT);
        return read_vector(in, json, &parts->at);
    }
    if (json->kind == VALUE_LIST && json->count == 2) {
        parts->type = TYPE_SEGMENT;
        record->given |= FIELD(SHAPE_A) | FIELD(SHAPE_B);
        return read_vector(in, json->first, &parts->a) &&
               read_vector(in, json->first->next, &parts->b);
    }
    parts->type = TYPE_POLYLINE;
    record->given |= FIELD(SHAPE_POINTS);
    return read_ring(in, json, &parts->points);
}

bool read_shape_parts(decoder *in, const value *json, shape_parts *parts, field_record *record)
{
    if (is_bare_shape(json)) {
        return read_bare_parts(in, json, parts, record);
    }
    if (json->kind != VALUE_OBJECT) {
        return refuse_value(in, json, "a shape, a vector or a list of vectors");
    }
    return read_fields(in, json, &shape_table, parts, record);
}

bool read_shape(decoder *in, const value *json, void *out)
{
    shape_parts parts = {0};
    field_record record = {json, &shape_table, 0};
    return read_shape_parts(in, json, &parts, &record) && build_shape(in, &record, &parts, out);
}

bool read_radius_as_shape(decoder *in, const value *json, void *out)
{
    double radius = 0;
    if (!read_non_negative(in, json, &radius)) {
        return false;
    }
    *(sl_shape *)out = sl_circle((sl_vec){0}, radius);
    return true;
}
