/* Shapes as an editor stores them, and the walls that they become. */
#ifndef ENGINE_LEVELS_EDITOR_SHAPE_H
#define ENGINE_LEVELS_EDITOR_SHAPE_H

#include "levels/reader.h"
#include "levels/transform.h"
#include "levels/wall_options.h"

typedef enum editor_shape_kind {
    EDITOR_RECTANGLE, /* rectangles, ellipses and capsules fill the box from (0, 0) to `size` */
    EDITOR_ELLIPSE,
    EDITOR_CAPSULE,
    EDITOR_POLYGON,
    EDITOR_POLYLINE,
    EDITOR_MARKER, /* a point or a text, which never becomes a wall */
} editor_shape_kind;

typedef struct editor_shape {
    editor_shape_kind kind;
    sl_vec size;
    const sl_vec *points;
    size_t point_count;
    bool snaps; /* placed points are rounded, so that the shapes of neighbouring tiles meet */
} editor_shape;

/* Whether the shape is a point or a text, or has no size. */
bool editor_shape_is_marker(const editor_shape *drawn);

/* Fails the read if a point is beyond the range of coordinates. */
bool editor_check_reach(level_reader *reader, sl_vec point);

/*
 * Places a shape in the map. A marker becomes a point. A curve that is neither a circle nor a
 * capsule becomes a polygon. A polygon that crosses itself becomes a polyline, with a warning.
 */
bool editor_shape_place(level_reader *reader, const editor_shape *drawn, transform placement,
                        sl_shape *shape);

/* Places a shape and adds its walls. A marker has none. */
bool editor_shape_add(level_reader *reader, const editor_shape *drawn, transform placement,
                      wall_options options);

#endif
