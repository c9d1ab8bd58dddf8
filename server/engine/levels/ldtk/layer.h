/* Makes the walls and objects of one layer of an LDtk level. */
#ifndef ENGINE_LEVELS_LDTK_LAYER_H
#define ENGINE_LEVELS_LDTK_LAYER_H

#include "levels/document.h"
#include "levels/rules.h"

typedef struct ldtk_layer {
    const document *file; /* the file that holds the layer */
    node source;
    node definition; /* names the layer's values; absent for a level read without its project */
    node tileset;    /* the definition of the layer's tileset, which has the enum tags */
    const char *level_name; /* NULL if the level is the only one read */
    sl_vec level_position;
} ldtk_layer;

bool ldtk_add_layer(level_reader *reader, solid_rules *rules, const ldtk_layer *layer);

#endif
