/* An object on a layer or in a tile, with its template applied. */
#ifndef SERVER_LEVELS_TILED_OBJECT_H
#define SERVER_LEVELS_TILED_OBJECT_H

#include "levels/tiled/map.h"

typedef struct tiled_object {
    const char *name;
    sl_vec position;
    double rotation;
    figure drawn;
    const char *unknown_shape; /* an element that a later Tiled may mean as one, or NULL */
    uint32_t gid;              /* 0 unless it shows a tile */
    tiled_tilesets *tilesets;  /* that number the gid: the map's, or the template's own */
    verdict judged;
    const reference *missing_template;
} tiled_object;

/* The template is left unread unless `with_template`. */
bool tiled_read_object(tiled_map *map, const document *holder, node source, bool with_template,
                       tiled_object *object);

/* Warns if the object's shape is a guess. */
void tiled_check_shape(tiled_map *map, const tiled_object *object);

#endif
