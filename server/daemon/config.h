/* The daemon's settings: each from its flag, or else the environment, or else its default. */
#ifndef DAEMON_CONFIG_H
#define DAEMON_CONFIG_H

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"
#include "base/limits.h"
#include "http/settings.h"
#include "platform/log.h"

/* Texts point into the arguments and the environment, and are NULL when not given. */
typedef struct server_config {
    http_settings http;
    engine_limits limits;
    const char *maps_folder;
    const char *data_folder;
    double checkpoint_seconds;
    log_level log_level;
    bool no_simd;
} server_config;

/* `arguments` are the flags alone, without the program's name. */
bool config_read(server_config *config, int count, char **arguments, error_info *failure);

void config_print_help(FILE *out);

#endif
