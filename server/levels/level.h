/*
 * Walls from grids and from level editors' files. Everything returned lives in the context, whose
 * work and memory limits apply. Any thread may call these, each with its own context.
 */
#ifndef SERVER_LEVELS_LEVEL_H
#define SERVER_LEVELS_LEVEL_H

#include <sightline/scene.h>

#include "base/limits.h"
#include "base/problem.h"

typedef struct level_result {
    const sl_wall *walls; /* for sl_map_create; those without an id go by their index */
    size_t wall_count;
    const char *const *warnings; /* short, printable UTF-8 */
    size_t warning_count;
} level_result;

typedef struct level_grid {
    const uint8_t *solid; /* row by row from the least y; non-zero is solid */
    size_t columns, rows;
    sl_vec cell; /* width and height, both positive */
    sl_vec origin;
    bool merge; /* into seamless outlines; else each cell is a wall with the id "column,row" */
} level_grid;

bool level_from_grid(sl_context *context, const level_grid *grid, const server_limits *limits,
                     level_result *result, problem *failure);

typedef enum level_format {
    LEVEL_NATIVE, /* {"walls"}, {"grid"} or nothing known: for the API's own decoder */
    LEVEL_MOVING_AI,
    LEVEL_TILED_XML,
    LEVEL_TILED_JSON,
    LEVEL_TILED_PART, /* a tileset or a template, which level_read refuses by name */
    LEVEL_LDTK,
    LEVEL_UNIVERSAL_VTT,
} level_format;

typedef struct level_file {
    level_format format;
    const char *text; /* without a byte-order mark, converted if it was UTF-16; ends in a NUL */
    size_t length;
    const char *path; /* references are followed from here; NULL for an upload, which has none */
} level_file;

typedef struct level_text {
    const char *text;
    size_t length;
} level_text;

/* Zeroed, it asks for the common conventions and every level. */
typedef struct level_options {
    const level_text *solid; /* rules such as "layer:Walls" */
    size_t solid_count;
    level_text level; /* the one LDtk level to read */
} level_options;

/*
 * Tells an upload's format from its content, at no cost for a body that starts with "walls". The
 * bytes must be followed by a NUL, and are borrowed.
 */
bool level_recognise(sl_context *context, const char *bytes, size_t length, level_file *file,
                     problem *failure);

/* Reads a file in any format but LEVEL_NATIVE. */
bool level_read(sl_context *context, const level_file *file, const level_options *options,
                const server_limits *limits, level_result *result, problem *failure);

/*
 * Loads and recognises a file on disk. The options come from the file beside it with the extension
 * ".rules", and are zeroed when there is none.
 */
bool level_open(sl_context *context, const char *path, const server_limits *limits,
                level_file *file, level_options *options, problem *failure);

/* The length of a file's name without its extension if that is a map's, such as ".tmx"; else 0. */
size_t level_stem_length(const char *file_name);

#endif
