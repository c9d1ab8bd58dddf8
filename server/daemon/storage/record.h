/*
 * The format of a stored file: one line that vouches for the rest, then the contents.
 *
 *     sightline <format> <bytes of contents> <their CRC-32, as 8 hexadecimal digits>
 *
 * In format 1 the contents are one line. Format 2 adds another, for a map's objects. A file gets
 * the oldest format that can hold it, so that an earlier release reads all that it understands.
 * Every release reads the formats of all earlier ones. Any thread may call these.
 */
#ifndef DAEMON_STORAGE_RECORD_H
#define DAEMON_STORAGE_RECORD_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

enum { RECORD_NEWEST_FORMAT = 2, RECORD_HEADER_SIZE = 64 };

/* Writes the first line, with its line feed and a NUL, and returns its length. */
size_t record_header(const char *contents, size_t length, char header[RECORD_HEADER_SIZE]);

/* Writes a whole file as file_write does, and leaves none after a failure. Returns 0 or an errno.
 */
int record_write(int folder, const char *file, const char *contents, size_t length, bool wait);

/* Checks a whole file, which a NUL must follow, and finds where its contents start. */
bool record_check(const char *file, size_t length, size_t *start, error_info *failure);

#endif
