/*
 * The core reduces a shape that collapses, such as a segment of no length, to a simpler kind. A
 * wall must be read back and changed as the type that it was given, so the fields of a collapsed
 * shape are kept in the wall's attachment.
 */
#ifndef ENGINE_SCHEMA_GIVEN_SHAPE_H
#define ENGINE_SCHEMA_GIVEN_SHAPE_H

#include <sightline/scene.h>

#include "base/buffer.h"
#include "schema/shapes.h"

/* Builds the shape as build_shape does, and also sets the wall's attachment. */
bool build_wall_shape(decoder *in, const field_record *record, const shape_parts *parts,
                      sl_wall *wall);

static inline bool has_given_shape(const sl_wall *wall)
{
    return wall->attachment.size > 0;
}

/*
 * Recovers the parts that the wall was given, and which fields those are. The parts borrow the
 * wall.
 */
bool read_given_shape(decoder *in, const sl_wall *wall, shape_parts *parts, field_set *fields);

/* Writes those fields as members of the wall's object. */
void put_given_shape(buffer *out, const sl_wall *wall);

#endif
