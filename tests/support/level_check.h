/* What must hold for any bytes that are read as a level. A broken promise aborts. */
#ifndef TESTS_SUPPORT_LEVEL_CHECK_H
#define TESTS_SUPPORT_LEVEL_CHECK_H

#include "levels/level.h"

/* Reads an upload as this format, by the conventions and then by `rules`, which end in NULL. */
void check_level(const uint8_t *data, size_t size, level_format format, const char *const *rules);

/* Reads `source`, whose format is taken as given, and which may refer to other files. */
void check_level_file(level_file source, const level_options *options);

#endif
