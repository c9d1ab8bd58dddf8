/* Finds the maps that a pattern of a Tiled world names. */
#ifndef DAEMON_STORAGE_FILE_PATTERN_H
#define DAEMON_STORAGE_FILE_PATTERN_H

#include "levels/input.h"

level_file_matcher file_pattern_match;

#endif
