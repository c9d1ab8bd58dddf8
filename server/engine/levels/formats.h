/*
 * The entry point for each level format. Each adds walls and cells to the reader, or fails the
 * read.
 */
#ifndef ENGINE_LEVELS_FORMATS_H
#define ENGINE_LEVELS_FORMATS_H

#include "levels/document.h"
#include "levels/rules.h"

bool moving_ai_read(level_reader *reader, const level_file *file);

bool tiled_read(level_reader *reader, const document *file, solid_rules *rules);

bool tiled_read_world(level_reader *reader, const document *file, solid_rules *rules);

/* `choice` names a level, a world or a depth, or is "" for every level. */
bool ldtk_read(level_reader *reader, const document *file, solid_rules *rules, const char *choice);

bool universal_vtt_read(level_reader *reader, const document *file, solid_rules *rules);

bool foundry_read(level_reader *reader, const document *file);

#endif
