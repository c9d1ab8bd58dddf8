/* The playground and the OpenAPI document, which the build turns into arrays (see embed.cmake). */
#ifndef DAEMON_WEB_FILES_H
#define DAEMON_WEB_FILES_H

#include "base/host.h"

extern const web_page web_files[];
extern const size_t web_file_count;

#endif
