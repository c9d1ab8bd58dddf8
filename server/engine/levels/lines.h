/* Reads text a line at a time. */
#ifndef ENGINE_LEVELS_LINES_H
#define ENGINE_LEVELS_LINES_H

#include "levels/input.h"

typedef struct line_reader {
    const char *at, *end;
    size_t number; /* the number of the line last returned, counting from 1 */
} line_reader;

/* Gives the next non-blank line, trimmed, or returns false. Lines may end in LF, CRLF or CR. */
bool lines_next(line_reader *lines, level_text *line);

/* If the line starts with this word, in any case, removes the word and the separator after it. */
bool lines_take_word(level_text *line, const char *word);

#endif
