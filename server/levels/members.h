/* A walk over JSON text that builds nothing. It finds extents; jansson judges the text later. */
#ifndef SERVER_LEVELS_MEMBERS_H
#define SERVER_LEVELS_MEMBERS_H

#include "levels/level.h"

/* Moves `*at` on to the value of the next member at any depth, and gives its key without quotes. */
bool members_next_key(const char **at, const char *end, level_text *key);

/* The end of the value that starts at `at`, or `end` if it is cut short. */
const char *members_value_end(const char *at, const char *end);

bool members_key_is(level_text key, const char *name);

#endif
