/* Writes and checks a stored file's first line: its format, length and checksum. */
#include "storage/record.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "storage/files.h"

static const char magic[] = "sightline ";

static size_t write_header(unsigned long format, const char *contents, size_t length,
                           char header[RECORD_HEADER_SIZE])
{
    unsigned long checksum = crc32_z(0, (const Bytef *)contents, length);
    return (size_t)snprintf(header, RECORD_HEADER_SIZE, "%s%lu %zu %08lx\n", magic, format, length,
                            checksum);
}

size_t record_header(const char *contents, size_t length, char header[RECORD_HEADER_SIZE])
{
    return write_header(memchr(contents, '\n', length) ? 2 : 1, contents, length, header);
}

int record_write(int folder, const char *file, const char *contents, size_t length, bool wait)
{
    char header[RECORD_HEADER_SIZE];
    const struct iovec parts[] = {{header, record_header(contents, length, header)},
                                  {(char *)contents, length}};
    int error = file_write(folder, file, parts, 2, wait);
    if (error) {
        file_remove(folder, file);
    }
    return error;
}

bool record_check(const char *file, size_t length, size_t *start, error_info *failure)
{
    const char *line_end = memchr(file, '\n', length);
    if (!line_end || strncmp(file, magic, strlen(magic)) != 0) {
        return error_set(failure, ERROR_STORAGE, "it does not begin as a stored file does");
    }
    char *rest = NULL;
    unsigned long format = strtoul(file + strlen(magic), &rest, 10);
    if (format < 1 || format > RECORD_NEWEST_FORMAT) {
        return error_set(failure, ERROR_STORAGE,
                         "it has format %lu, and this release reads only up to %d", format,
                         RECORD_NEWEST_FORMAT);
    }
    *start = (size_t)(line_end + 1 - file);
    unsigned long long announced = strtoull(rest, NULL, 10);
    if (announced != length - *start) {
        return error_set(failure, ERROR_STORAGE, "it holds %zu bytes where it should hold %llu",
                         length - *start, announced);
    }
    char expected[RECORD_HEADER_SIZE];
    if (write_header(format, file + *start, length - *start, expected) != *start ||
        memcmp(file, expected, *start) != 0) {
        return error_set(failure, ERROR_STORAGE, "its checksum does not match its contents");
    }
    return true;
}
