/* Readers for shapes. Their edges count against the limit for one map or query. */
#ifndef ENGINE_SCHEMA_SHAPES_H
#define ENGINE_SCHEMA_SHAPES_H

#include <sightline/shape.h>

#include "schema/decoder.h"

/* sl_shape, from an object with a type, a vector, or a list of vectors. */
field_reader read_shape;

/* sl_shape: a circle about the origin, from its radius. */
field_reader read_radius_as_shape;

/* An object that is a shape and more, such as a wall, extends shape_table and calls build_shape. */

typedef enum shape_type {
    TYPE_POINT,
    TYPE_SEGMENT,
    TYPE_POLYLINE,
    TYPE_CIRCLE,
    TYPE_CAPSULE,
    TYPE_BOX,
    TYPE_POLYGON,
} shape_type;

enum { SHAPE_TYPE_COUNT = TYPE_POLYGON + 1 };

extern const char *const shape_type_names[SHAPE_TYPE_COUNT];

typedef struct ring_list {
    const sl_ring *items;
    size_t count;
} ring_list;

typedef struct shape_parts {
    shape_type type;
    sl_vec at, a, b, center, min, max, size;
    double radius, angle;
    sl_ring points;
    ring_list holes;
} shape_parts;

enum {
    SHAPE_TYPE,
    SHAPE_AT,
    SHAPE_A,
    SHAPE_B,
    SHAPE_POINTS,
    SHAPE_HOLES,
    SHAPE_CENTER,
    SHAPE_RADIUS,
    SHAPE_MIN,
    SHAPE_MAX,
    SHAPE_SIZE,
    SHAPE_ANGLE,
};

extern const field_table shape_table;

/* Returns every field that a shape of this type may have. */
field_set shape_type_fields(shape_type type);

/* Reads a shape's fields without building the shape. `parts` must start zeroed. */
bool read_shape_parts(decoder *in, const value *json, shape_parts *parts, field_record *record);

/* Builds a shape from a record of shape_table, whose `parts` must have started zeroed. */
bool build_shape(decoder *in, const field_record *record, const shape_parts *parts,
                 sl_shape *shape);

/* Returns whether the value is a shape without a type: a vector or a list of vectors. */
bool is_bare_shape(const value *json);

#endif
