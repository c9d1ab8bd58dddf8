/* The `sightline` command: chooses the subcommand, and starts and stops the daemon's parts. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config.h"
#include "engine.h"
#include "host.h"
#include "http/probe.h"
#include "http/server.h"
#include "import.h"
#include "platform/log.h"
#include "platform/machine.h"
#include "platform/periodic.h"
#include "storage/map_folder.h"
#include "storage/storage.h"

enum { EXIT_USAGE = 2, SECONDS_BETWEEN_EXPIRIES = 1 };

typedef struct daemon_parts {
    engine_instance *engine;
    http_server *server;
    storage *data; /* NULL without --data */
    periodic expiry;
} daemon_parts;

static int complain(const error_info *failure, int status)
{
    fprintf(stderr, "sightline: %s\n", failure->message);
    return status;
}

static void expire_worlds(void *engine)
{
    error_info ignored; /* storage has logged it, and the next round tries again */
    engine_expire_worlds(engine, &ignored);
}

static bool start(daemon_parts *parts, const server_config *config, error_info *failure)
{
    engine_use_simd(parts->engine, !config->no_simd);
    /* Listening comes first, so that a port in use is reported before a long load. */
    parts->server = http_server_open(&config->http, &config->limits, failure);
    if (!parts->server ||
        (config->maps_folder && !map_folder_load(parts->engine, config->maps_folder, failure))) {
        return false;
    }
    if (config->data_folder) {
        parts->data =
            storage_open(parts->engine, config->data_folder, config->checkpoint_seconds, failure);
        if (!parts->data) {
            return false;
        }
    }
    return http_server_start(parts->server, parts->engine, failure) &&
           (periodic_start(&parts->expiry) || error_out_of_memory(failure));
}

/* From the start-up line on, standard error is the log, so a failure is reported there. */
static int serve_until_stopped(const daemon_parts *parts)
{
    printf("sightline %s listening on %s\n", SIGHTLINE_VERSION, http_server_address(parts->server));
    fflush(stdout);
    http_server_run(parts->server);
    error_info failure;
    if (parts->data && !storage_finish(parts->data, &failure)) {
        LOG_EVENT(LOG_ERROR, "checkpoint_failed", LOG_TEXT("message", failure.message));
        return EXIT_FAILURE;
    }
    LOG_EVENT(LOG_INFO, "stopped", LOG_NUMBER("worlds", engine_count(parts->engine).worlds));
    return EXIT_SUCCESS;
}

static int serve(const server_config *config)
{
    error_info failure;
    daemon_parts parts = {.engine = engine_create(&config->limits, &daemon_host)};
    if (!parts.engine) {
        error_out_of_memory(&failure);
        return complain(&failure, EXIT_FAILURE);
    }
    periodic_init(&parts.expiry, "expiry", SECONDS_BETWEEN_EXPIRIES, expire_worlds, parts.engine);
    int status = start(&parts, config, &failure) ? serve_until_stopped(&parts)
                                                 : complain(&failure, EXIT_FAILURE);
    http_server_close(parts.server);
    periodic_stop(&parts.expiry);
    storage_close(parts.data);
    engine_destroy(parts.engine);
    return status;
}

static void prepare_process(const server_config *config)
{
    /* A closed pipe or a file past its size limit is an error to report, not a reason to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* One write for each line of the log. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    log_set_level(config->log_level);
    machine_tune_allocator();
}

static bool has_argument(int count, char **arguments, const char *wanted)
{
    for (int i = 0; i < count; i++) {
        if (strcmp(arguments[i], wanted) == 0) {
            return true;
        }
    }
    return false;
}

/* Returns the exit status. */
typedef int command(const server_config *config);

static int run(command *chosen, int count, char **arguments)
{
    if (has_argument(count, arguments, "--help") || has_argument(count, arguments, "-h")) {
        config_print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (has_argument(count, arguments, "--version")) {
        puts("sightline " SIGHTLINE_VERSION);
        return EXIT_SUCCESS;
    }
    server_config config;
    error_info failure;
    if (!config_read(&config, count, arguments, &failure)) {
        return complain(&failure, EXIT_USAGE);
    }
    prepare_process(&config);
    return chosen(&config);
}

static int check_health(const server_config *config)
{
    error_info failure;
    return probe_health(&config->http, &failure) ? EXIT_SUCCESS : complain(&failure, EXIT_FAILURE);
}

/* Its limits are the daemon's defaults, or those in the environment. */
static int import(int count, char **arguments)
{
    server_config config;
    error_info failure;
    if (!config_read(&config, 0, NULL, &failure)) {
        return complain(&failure, EXIT_USAGE);
    }
    return import_command(count, arguments, &config.limits);
}

int main(int argc, char **argv)
{
    const char *first = argc > 1 ? argv[1] : "";
    if (strcmp(first, "health") == 0) {
        return run(check_health, argc - 2, argv + 2);
    }
    if (strcmp(first, "import") == 0) {
        return import(argc - 2, argv + 2);
    }
    return run(serve, argc - 1, argv + 1);
}
