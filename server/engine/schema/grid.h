/* A map drawn as rows of characters. */
#ifndef SERVER_API_GRID_H
#define SERVER_API_GRID_H

#include "levels/level.h"
#include "json/decoder.h"

/* `merge` holds unless the grid says otherwise. The walls live in the decoder's context. */
bool grid_read(decoder *in, const value *json, bool merge, level_result *level);

#endif
