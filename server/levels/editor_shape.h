/* Shapes as an editor stores them, and the walls that they become. */
#ifndef SERVER_LEVELS_EDITOR_SHAPE_H
#define SERVER_LEVELS_EDITOR_SHAPE_H

#include "levels/reader.h"
#include "levels/transform.h"

typedef enum figure_kind {
    FIGURE_RECTANGLE, /* this and the next two fill the box from (0, 0) to their size */
    FIGURE_ELLIPSE,
    FIGURE_CAPSULE,
    FIGURE_POLYGON,
    FIGURE_POLYLINE,
    FIGURE_MARKER, /* never a wall */
} figure_kind;

typedef struct figure {
    figure_kind kind;
    sl_vec size;
    const sl_vec *points;
    size_t point_count;
} figure;

/* A point, a text, or a shape with no size. */
bool figure_is_marker(const figure *drawn);

/*
 * Adds the figure's wall, unless it is a marker. A curve that is no circle or capsule becomes a
 * polygon, and a polygon that crosses itself becomes its outline, with a warning.
 */
bool figure_add(level_reader *reader, const figure *drawn, transform placement);

#endif
