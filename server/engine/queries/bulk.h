/* Queries on a column of lines, cut into slices that several threads can answer. */
#ifndef ENGINE_QUERIES_BULK_H
#define ENGINE_QUERIES_BULK_H

#include "queries/query.h"
#include "schema/columns.h"

enum { NUMBERS_PER_LINE = 4 };

/* Reads a `column` that has four numbers for each line: x0, y0, x1, y1. */
field_reader read_line_column;

typedef struct bulk_job bulk_job;
struct bulk_job {
    column lines;
    size_t result_size;
    /* Writes a result for each line of a slice. */
    sl_status (*answer)(const bulk_job *job, sl_context *context, const double *lines, size_t count,
                        void *results);
    const sl_scene *scene;
    sl_channel channel;
};

/*
 * Returns a result for each line, in the context; On failure it returns NULL and sets the error.
 * Neither the results nor the work counted depend on the number of threads.
 */
const void *bulk_answer(query_call *call, const bulk_job *job);

#endif
