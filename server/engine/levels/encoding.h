/* Turns the bytes of a level file into UTF-8 text. */
#ifndef ENGINE_LEVELS_ENCODING_H
#define ENGINE_LEVELS_ENCODING_H

#include "levels/reader.h"

/* Converts UTF-16 to UTF-8 and drops a byte-order mark. The result is still followed by a NUL. */
bool encoding_to_utf8(level_reader *reader, level_text *text);

#endif
