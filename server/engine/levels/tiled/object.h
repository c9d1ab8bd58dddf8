/*
 * Reads a Tiled object, from a layer or from a tile's collision shapes, and applies its template.
 */
#ifndef ENGINE_LEVELS_TILED_OBJECT_H
#define ENGINE_LEVELS_TILED_OBJECT_H

#include "levels/tiled/map.h"

typedef struct tiled_object {
    const char *name;
    sl_vec position;
    double rotation;
    editor_shape drawn;
    const char *unknown_shape; /* the name of an element that may be a newer shape, or NULL */
    uint32_t gid;              /* 0 unless the object shows a tile */
    tiled_tilesets *tilesets; /* the tilesets that the gid refers to: the map's or the template's */
    verdict judged;
    node template_source;
    const reference *missing_template;
} tiled_object;

bool tiled_read_object(tiled_map *map, const document *holder, node source, tiled_object *object);

/* Warns if the object has a shape that this reader does not know. */
void tiled_check_shape(tiled_map *map, const tiled_object *object);

#endif
