/* Files as Windows tools save them. */
#ifndef SERVER_LEVELS_ENCODING_H
#define SERVER_LEVELS_ENCODING_H

#include "levels/reader.h"

/* Drops a byte-order mark and converts UTF-16 to UTF-8. The text is followed by a NUL, as before.
 */
bool encoding_to_utf8(level_reader *reader, level_text *text);

#endif
