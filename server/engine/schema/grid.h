/* Reads a map that is drawn as rows of characters. */
#ifndef ENGINE_SCHEMA_GRID_H
#define ENGINE_SCHEMA_GRID_H

#include "levels/level.h"
#include "schema/decoder.h"

/* `merge` applies unless the grid has its own setting. The walls live in the decoder's context. */
bool grid_read(decoder *in, const value *json, bool merge, level_result *level);

field_reader read_cell_size; /* sl_vec, from a number or a vector */

#endif
