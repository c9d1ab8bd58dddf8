/* Splits a command line into flags and their values, for the daemon and its subcommands. */
#ifndef DAEMON_FLAGS_H
#define DAEMON_FLAGS_H

#include <stdbool.h>

typedef struct command_line {
    char *const *arguments; /* those not yet taken */
    int count;
} command_line;

/* Takes the next argument, or returns NULL if there are no more. */
const char *flags_next(command_line *line);

/* Whether the argument is "--NAME" or "--NAME=VALUE". */
bool flag_is(const char *argument, const char *name);

/* Returns the VALUE of "--NAME=VALUE", or NULL. */
const char *flag_attached_value(const char *flag);

/*
 * Returns a flag's attached value, or else takes the next argument unless that is another flag.
 * Returns NULL if the flag has no value.
 */
const char *flags_take_value(command_line *line, const char *flag);

#endif
