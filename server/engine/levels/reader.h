/*
 * The state that all level readers share, with helpers for errors, warnings, work and memory.
 * Failure is sticky: the first cause is kept and reader_spend then returns false, so a series of
 * reads needs only one check at the end.
 */
#ifndef ENGINE_LEVELS_READER_H
#define ENGINE_LEVELS_READER_H

#include <sightline/scene.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/limits.h"
#include "levels/level.h"

/* A growing array in the context's memory. A zeroed list is empty. */
#define READER_LIST(type)                                                                          \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for a total of `needed` items. Gives false if the read has failed. */
#define READER_RESERVE(reader, list, needed)                                                       \
    ((needed) <= (list)->capacity ||                                                               \
     ((list)->items = reader_grow((reader), (list)->items, (list)->count, &(list)->capacity,       \
                                  (needed), sizeof *(list)->items),                                \
      (needed) <= (list)->capacity))

#define READER_PUSH(reader, list, ...)                                                             \
    (READER_RESERVE(reader, list, (list)->count + 1) &&                                            \
     ((list)->items[(list)->count++] = (__VA_ARGS__), true))

/* Where in the file the reader is, for messages. Any part may be NULL. */
typedef struct reader_place {
    const char *file; /* the name of a referenced file */
    const char *level;
    const char *layer;
    const char *object;
} reader_place;

typedef struct level_reader {
    sl_context *context;
    const engine_limits *limits;
    error_info *failure;
    bool failed;
    level_file_loader *load_file;       /* NULL for an upload */
    level_file_matcher *match_files;    /* NULL for an upload */
    const level_type_files *type_files; /* NULL for an upload */
    reader_place place;
    READER_LIST(const char *) warnings;
    READER_LIST(sl_wall) walls;
    size_t edge_count;
    READER_LIST(map_object) objects;
    size_t object_edge_count;
    buffer properties;             /* scratch, for one object at a time */
    bool nothing_solid;            /* the read failed only because nothing is solid */
    double cell_size;              /* the editor's grid size, which scales the search for gaps */
    READER_LIST(sl_vec) points;    /* scratch, for one shape at a time */
    READER_LIST(level_part) parts; /* see level_result */
    READER_LIST(struct lattice) lattices;       /* see lattice.h */
    READER_LIST(struct reference *) references; /* see reference.h */
} level_reader;

/* These record a failure at the current place, unless one is already recorded, and return false. */
bool reader_fail(level_reader *reader, error_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool reader_fail_with(level_reader *reader, const error_info *cause);
bool reader_run_out_of_memory(level_reader *reader);

/* Records the failure of a call to the core. Returns whether the read can go on. */
bool reader_check(level_reader *reader, sl_status status);

/* Hands over what has been read. Returns false if the read has failed. */
bool reader_finish(const level_reader *reader, level_result *result);

/* Adds a warning at the current place. Repeats are dropped, and the total is limited. */
void reader_warn(level_reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/*
 * For a step that the walls do not depend on: if the step failed by a fault of the file, turns the
 * failure into a warning that ends with the consequence. Returns whether it did.
 */
bool reader_forgive(level_reader *reader, const char *consequence);

/* Counts work. Returns false when the read has failed, for this reason or any other. */
bool reader_spend(level_reader *reader, uint64_t units);

/* These return NULL when they fail the read. */
void *reader_allocate(level_reader *reader, size_t count, size_t size);
char *reader_copy(level_reader *reader, const char *text, size_t length);

/* Grows a list for READER_RESERVE. On failure the items stay where they are. */
void *reader_grow(level_reader *reader, void *items, size_t count, size_t *capacity, size_t needed,
                  size_t size);

typedef struct excerpt {
    char text[164];
} excerpt;

/* Shortens text from a file and replaces its control characters, for use in a message. */
excerpt excerpt_of(const char *text);

#endif
