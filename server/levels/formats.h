/* A reader for each format. Each adds walls and cells to the reader, or fails it. */
#ifndef SERVER_LEVELS_FORMATS_H
#define SERVER_LEVELS_FORMATS_H

#include "levels/reader.h"

bool moving_ai_read(level_reader *reader, const level_file *file);

#endif
