/* Writes each kind of shape, and the fields of a wall, as JSON. */
#include "schema/scene_writer.h"

#include "schema/given_shape.h"

static void put_polygon_fields(buffer *out, const sl_outline *outline)
{
    put_vectors(out, "points", outline->points, outline->ring_ends[0]);
    if (outline->ring_count > 1) {
        put_list(out, "holes");
        for (size_t ring = 1; ring < outline->ring_count; ring++) {
            uint32_t start = outline->ring_ends[ring - 1];
            put_vectors(out, NULL, outline->points + start, outline->ring_ends[ring] - start);
        }
        put_list_end(out);
    }
}

static void put_shape_fields(buffer *out, const sl_shape *shape)
{
    switch (shape->kind) {
    case SL_POINT:
        put_text(out, "type", "point");
        put_vector(out, "at", shape->a);
        break;
    case SL_SEGMENT:
    case SL_CAPSULE:
        put_text(out, "type", shape->kind == SL_SEGMENT ? "segment" : "capsule");
        put_vector(out, "a", shape->a);
        put_vector(out, "b", shape->b);
        break;
    case SL_POLYLINE:
        put_text(out, "type", "polyline");
        put_vectors(out, "points", shape->outline->points, shape->outline->point_count);
        break;
    case SL_CIRCLE:
        put_text(out, "type", "circle");
        put_vector(out, "center", shape->a);
        break;
    case SL_POLYGON:
        put_text(out, "type", "polygon");
        put_polygon_fields(out, shape->outline);
        break;
    }
    if (shape->radius > 0) {
        put_number(out, "radius", shape->radius);
    }
}

void put_shape(buffer *out, const char *name, const sl_shape *shape)
{
    put_object(out, name);
    put_shape_fields(out, shape);
    put_object_end(out);
}

static void put_channels(buffer *out, const char *name, unsigned channels)
{
    put_list(out, name);
    if (channels & SL_SIGHT) {
        put_text(out, NULL, "sight");
    }
    if (channels & SL_MOTION) {
        put_text(out, NULL, "motion");
    }
    if (channels & SL_SHOTS) {
        put_text(out, NULL, "shots");
    }
    put_list_end(out);
}

void put_wall(buffer *out, const sl_wall *wall)
{
    put_object(out, NULL);
    if (wall->id.kind != SL_ID_NONE) {
        put_id(out, "id", wall->id);
    }
    if (has_given_shape(wall)) {
        put_given_shape(out, wall);
    } else {
        put_shape_fields(out, &wall->shape);
    }
    if (wall->blocks != SL_ALL_CHANNELS) {
        put_channels(out, "blocks", wall->blocks);
    }
    if (wall->open) {
        put_flag(out, "open", true);
    }
    if (wall->one_way) {
        put_flag(out, "one_way", true);
    }
    if (wall->restitution != 1) {
        put_number(out, "restitution", wall->restitution);
    }
    put_object_end(out);
}
