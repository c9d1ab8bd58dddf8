/* Answers a column of lines in parallel slices, which share one budget of work. */
#include "queries/bulk.h"

enum { LINES_PER_SLICE = 2048 };

bool read_line_column(decoder *in, const value *json, void *out)
{
    const column *lines = out;
    return read_column(in, json, out) &&
           (lines->count % NUMBERS_PER_LINE == 0 ||
            refuse(in, json, "%s must come as four numbers each (x0, y0, x1, y1), got %zu in all",
                   value_name(in->root, json), lines->count));
}

typedef struct bulk_run {
    const bulk_job *job;
    engine_workspace *caller;
    char *results;
    size_t line_count;
    uint64_t allowance;
    atomic_uint_least64_t spent;
    atomic_flag failed;
    error_info *failure; /* set by the slice that sets `failed` */
} bulk_run;

static void answer_slice(void *subject, size_t index, size_t thread)
{
    bulk_run *run = subject;
    uint64_t spent = atomic_load(&run->spent);
    if (spent > run->allowance) {
        return;
    }
    size_t first = index * LINES_PER_SLICE;
    size_t count = run->line_count - first;
    sl_context *context = workspace_of_thread(run->caller, thread)->context;
    sl_context_set_work(context, run->allowance - spent);
    sl_status status =
        run->job->answer(run->job, context, run->job->lines.numbers + first * NUMBERS_PER_LINE,
                         count < LINES_PER_SLICE ? count : LINES_PER_SLICE,
                         run->results + first * run->job->result_size);
    if (status == SL_OK) {
        atomic_fetch_add(&run->spent, run->allowance - spent - sl_context_work_left(context));
    } else if (!atomic_flag_test_and_set(&run->failed)) {
        error_from_core(run->failure, context);
        atomic_fetch_add(&run->spent, run->allowance + 1);
    }
    if (thread > 0) {
        sl_context_reset(context);
    }
}

const void *bulk_answer(query_call *call, const bulk_job *job)
{
    decoder *in = &call->in;
    size_t line_count = job->lines.count / NUMBERS_PER_LINE;
    bulk_run run = {
        .job = job,
        .caller = call->workspace,
        .results = sl_context_allocate(in->context, line_count, job->result_size),
        .line_count = line_count,
        .allowance = sl_context_work_left(in->context),
        .failed = ATOMIC_FLAG_INIT,
        .failure = in->failure,
    };
    if (!run.results) {
        refuse_from_core(in, in->root);
        return NULL;
    }
    workspace_parallel_for(call->workspace, (line_count + LINES_PER_SLICE - 1) / LINES_PER_SLICE,
                           answer_slice, &run);

    bool failed = atomic_flag_test_and_set(&run.failed);
    sl_context_set_work(in->context, failed ? 0 : run.allowance);
    return !failed && spend_work(in, atomic_load(&run.spent)) ? run.results : NULL;
}
