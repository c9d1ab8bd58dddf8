/* The input of the level readers: a grid, or a file and its options. */
#ifndef ENGINE_LEVELS_INPUT_H
#define ENGINE_LEVELS_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <sightline/context.h>
#include <sightline/vector.h>

typedef struct level_grid {
    const uint8_t *solid; /* row by row from the lowest y; non-zero is solid */
    size_t columns, rows;
    sl_vec cell; /* width and height, both positive */
    sl_vec origin;
    bool merge; /* if false, each cell is a wall with the id "column,row" */
} level_grid;

#define LEVEL_FORMAT_NAMES "Tiled, LDtk, Universal VTT, Foundry VTT or Moving AI"

typedef enum level_format {
    LEVEL_NATIVE, /* {"walls"}, {"grid"} or unrecognised: left to the API's decoder */
    LEVEL_MOVING_AI,
    LEVEL_TILED_XML,
    LEVEL_TILED_JSON,
    LEVEL_TILED_WORLD,
    LEVEL_LDTK,
    LEVEL_UNIVERSAL_VTT,
    LEVEL_FOUNDRY,
    LEVEL_COMPANION,   /* no level, but kept beside levels, as a tileset is */
    LEVEL_UNSUPPORTED, /* a level in a format that has no reader */
} level_format;

typedef struct level_text {
    const char *text;
    size_t length;
} level_text;

/* The outcome of loading a file. */
typedef struct loaded_file {
    level_text bytes;   /* in the context's memory, and followed by a NUL */
    const char *fault;  /* a static text that says why the file was not loaded, or NULL */
    bool out_of_memory; /* the fault is a refused allocation, and the context has the error */
} loaded_file;

/* Loads a file of at most `max_bytes`. The host supplies this, because the readers open no file. */
typedef loaded_file level_file_loader(sl_context *context, const char *path, size_t max_bytes);

/* Receives a file's name, which lasts only for the call, and the two numbers in that name. */
typedef void level_match_visitor(void *state, const char *name, sl_vec numbers);

/*
 * Visits each file beside `holder` whose name matches a regular expression, in order of name.
 * Returns a static text that says why the search failed, or NULL. The host supplies this too.
 */
typedef const char *level_file_matcher(const char *holder, const char *pattern,
                                       level_match_visitor *visit, void *state);

enum { LEVEL_MAX_TYPE_FILES = 4, LEVEL_TYPE_PATH_SIZE = 512 };

/* The files that define Tiled's custom classes. For each class, the first definition counts. */
typedef struct level_type_files {
    char paths[LEVEL_MAX_TYPE_FILES][LEVEL_TYPE_PATH_SIZE]; /* relative to the level */
    size_t count;
} level_type_files;

typedef struct level_file {
    level_format format;
    const char *kind; /* names a companion or an unsupported level, for its refusal */
    const char *text; /* UTF-8 without a byte-order mark, followed by a NUL */
    size_t length;

    /* These are NULL for an upload, which cannot refer to other files. */
    const char *path;        /* references are relative to this file */
    level_file_loader *load; /* loads a referenced file */
    level_file_matcher *match;
    const level_type_files *type_files;
} level_file;

/* Zeroed options ask for the usual conventions and for every level. */
typedef struct level_options {
    const level_text *solid; /* rules such as "layer:Walls" */
    size_t solid_count;
    level_text level; /* the one LDtk level to read */
} level_options;

#endif
