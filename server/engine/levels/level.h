/*
 * The public face of the level readers, which make walls from grids and from level editors' files.
 * Results are stored in the context, which must come from memory_context_create, and whose work and
 * memory limits apply. Any thread may call these functions with a context of its own.
 */
#ifndef ENGINE_LEVELS_LEVEL_H
#define ENGINE_LEVELS_LEVEL_H

#include <sightline/scene.h>

#include "base/error.h"
#include "base/limits.h"
#include "levels/map_object.h"

enum { LEVEL_PART_TEXT_SIZE = 256 };

/* One level of a project whose levels do not make a single map. */
typedef struct level_part {
    char name[LEVEL_PART_TEXT_SIZE];   /* LEVEL, or WORLD.LEVEL if there are several worlds */
    char choice[LEVEL_PART_TEXT_SIZE]; /* the option "level" that reads it alone */
} level_part;

typedef struct level_result {
    const sl_wall *walls; /* ready for sl_map_create; a wall's index stands in for a missing id */
    size_t wall_count;
    const map_object *objects;
    size_t object_count;
    const char *const *warnings; /* short, printable UTF-8 */
    size_t warning_count;
    bool nothing_solid; /* set when a read fails only because no rule took anything */

    /* Set when a read fails only because one of these must be chosen. */
    const level_part *parts;
    size_t part_count;
} level_result;

bool level_from_grid(sl_context *context, const level_grid *grid, const engine_limits *limits,
                     level_result *result, error_info *failure);

/*
 * Recognises a file's format from its content, reading no further than the first of its "walls".
 * The bytes are borrowed, and must be followed by a NUL.
 */
bool level_recognise(sl_context *context, const char *bytes, size_t length, level_file *file,
                     error_info *failure);

/* Reads a file in any format but LEVEL_NATIVE. */
bool level_read(sl_context *context, const level_file *file, const level_options *options,
                const engine_limits *limits, level_result *result, error_info *failure);

/* Reads options from the contents of a ".rules" file. The path is used only in messages. */
bool level_parse_rules_file(sl_context *context, const char *path, loaded_file rules,
                            level_options *options, error_info *failure);

#endif
