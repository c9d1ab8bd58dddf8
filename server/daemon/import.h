/* The `sightline import` command. */
#ifndef DAEMON_IMPORT_H
#define DAEMON_IMPORT_H

#include "base/limits.h"

/* `arguments` are the words after "import". Returns the process's exit status. */
int import_command(int count, char *const *arguments, const engine_limits *limits);

#endif
