/* Stands in for the level file readers, whose libraries have no WebAssembly builds. */
#include <iconv.h>

#include "levels/level.h"

bool level_read(sl_context *context, const level_file *file, const level_options *options,
                const engine_limits *limits, level_result *result, error_info *failure)
{
    (void)context, (void)file, (void)options, (void)limits, (void)result;
    return error_set(failure, ERROR_INVALID,
                     "the WebAssembly engine reads no level files; convert this one to a map with "
                     "sightline import, or GET the map from a daemon");
}

/* This keeps the C library's tables of encodings out. The caller then asks for UTF-8. */
iconv_t iconv_open(const char *to, const char *from)
{
    (void)to, (void)from;
    return (iconv_t)-1; /* NOLINT(performance-no-int-to-ptr): POSIX fixes this value */
}

/* NOLINTNEXTLINE(readability-non-const-parameter): POSIX fixes this signature */
size_t iconv(iconv_t converter, char **in, size_t *left, char **out, size_t *room)
{
    (void)converter, (void)in, (void)left, (void)out, (void)room;
    return (size_t)-1;
}

int iconv_close(iconv_t converter)
{
    (void)converter;
    return -1;
}
