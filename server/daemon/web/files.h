/* The playground and the OpenAPI document, which the build turns into arrays (see embed.cmake). */
#ifndef DAEMON_WEB_FILES_H
#define DAEMON_WEB_FILES_H

#include <stddef.h>

typedef struct web_file {
    const char *path; /* such as "playground/main.js" */
    const char *content_type;
    const unsigned char *bytes;
    size_t length;
} web_file;

extern const web_file web_files[];
extern const size_t web_file_count;

#endif
