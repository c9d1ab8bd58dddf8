/*
 * Walls from grids and from level editors' files. Everything returned lives in the context, whose
 * work and memory limits apply. Any thread may call these, each with its own context.
 */
#ifndef SERVER_LEVELS_LEVEL_H
#define SERVER_LEVELS_LEVEL_H

#include <sightline/scene.h>

#include "base/limits.h"
#include "base/problem.h"
#include "levels/input.h"

typedef struct level_result {
    const sl_wall *walls; /* for sl_map_create; those without an id go by their index */
    size_t wall_count;
    const char *const *warnings; /* short, printable UTF-8 */
    size_t warning_count;
} level_result;

bool level_from_grid(sl_context *context, const level_grid *grid, const server_limits *limits,
                     level_result *result, problem *failure);

/*
 * Tells an upload's format from its content, at no cost for a body that starts with "walls". The
 * bytes must be followed by a NUL, and are borrowed.
 */
bool level_recognise(sl_context *context, const char *bytes, size_t length, level_file *file,
                     problem *failure);

/* Reads a file in any format but LEVEL_NATIVE. */
bool level_read(sl_context *context, const level_file *file, const level_options *options,
                const server_limits *limits, level_result *result, problem *failure);

/* Reads options from the contents of a ".rules" file. The path is used only in messages. */
bool level_parse_rules_file(sl_context *context, const char *path, loaded_file rules,
                            level_options *options, problem *failure);

#endif
