/* The state that the readers of an LDtk layer's cells, tiles and entities share. */
#ifndef ENGINE_LEVELS_LDTK_PLACED_LAYER_H
#define ENGINE_LEVELS_LDTK_PLACED_LAYER_H

#include "levels/ldtk/layer.h"
#include "levels/survey.h"

typedef struct placed_layer {
    level_reader *reader;
    solid_rules *rules;
    const ldtk_layer *layer;
    sl_vec corner;
    double cell;
    verdict judged;
    layer_survey survey;
} placed_layer;

#endif
