/*
 * Answers one query, or a batch of them. A batch is read and answered an item at a time, so it
 * needs memory for only one. A large one is cut into slices for several threads. Every outcome
 * depends only on each item and on sums over all of them, never on their order in time, so the
 * bytes are the same on any number of threads.
 */
#include "routes/batch.h"

#include "json/token.h"

enum {
    ITEM_SHARE_OF_WORK = 4, /* so that one runaway item fails alone */
    SLICES_PER_THREAD = 16,
    ITEMS_BETWEEN_TALLIES = 64,
    QUICK_ERRORS = 100, /* wording an error can cost as much as many queries */
};

typedef struct slice {
    list_place start;
    const char *stop; /* the comma where the next slice starts, or NULL */
    buffer out;
    size_t item_count, error_count;
    uint64_t work, bytes; /* not yet added to the batch's */
    bool unreadable;
    error_info failure;
} slice;

typedef struct batch {
    route_call *call;
    const scene_source *source;
    slice *slices;
    size_t slice_count;
    uint64_t work_limit, item_work_limit;
    atomic_uint_least64_t work, bytes;
    atomic_bool over_limit, out_of_memory; /* the rest is then read, but not answered */
} batch;

query_call query_call_for(route_call *call, engine_workspace *workspace, const scene_source *source)
{
    query_call query = {.workspace = workspace,
                        .in = call->in,
                        .source = source,
                        .out = &call->out,
                        .out_data = call_column_data(call)};
    query.in.context = workspace->context;
    return query;
}

static bool is_abandoned(const batch *whole)
{
    return atomic_load_explicit(&whole->over_limit, memory_order_relaxed) ||
           atomic_load_explicit(&whole->out_of_memory, memory_order_relaxed);
}

static void tally(batch *whole, slice *part)
{
    uint64_t work = atomic_fetch_add(&whole->work, part->work) + part->work;
    uint64_t bytes = atomic_fetch_add(&whole->bytes, part->bytes) + part->bytes;
    part->work = 0;
    part->bytes = 0;
    if (work > whole->work_limit || bytes > whole->call->out.limit ||
        part->out.state == BUFFER_OVER_LIMIT) {
        atomic_store(&whole->over_limit, true);
    }
    if (part->out.state == BUFFER_NO_MEMORY) {
        atomic_store(&whole->out_of_memory, true);
    }
}

static void report_item(batch *whole, slice *part, size_t index)
{
    bool has_many_errors = whole->call->request->must_be_quick && part->error_count == QUICK_ERRORS;
    if (part->failure.code == ERROR_BUSY) {
        atomic_store(&whole->out_of_memory, true);
    } else if (has_many_errors || call_is_deferred_by(whole->call, &part->failure)) {
        atomic_store(&whole->over_limit, true);
    }
    error_prepend_index(&part->failure, index);
    put_error(&part->out, &part->failure);
    part->error_count++;
}

static void answer_item(batch *whole, slice *part, query_call *query, const value *item)
{
    size_t index = part->start.index + part->item_count++;
    if (is_abandoned(whole)) {
        return;
    }
    size_t length_before = part->out.length;
    sl_context_set_work(query->in.context, whole->item_work_limit);
    if (!query_answer(query, whole->call->query, item)) {
        report_item(whole, part, index);
    }
    part->work += whole->item_work_limit - sl_context_work_left(query->in.context);
    part->bytes += part->out.length - length_before;
    if (part->item_count % ITEMS_BETWEEN_TALLIES == 0 ||
        part->work > whole->work_limit / ITEMS_BETWEEN_TALLIES) {
        tally(whole, part);
    }
}

/* A quick attempt that runs out of work is thrown away, so it stops as soon as that is likely. */
static bool should_defer(batch *whole, const slice *part, const char *next_item)
{
    const route_call *call = whole->call;
    if (!call->request->must_be_quick || part->item_count % ITEMS_BETWEEN_TALLIES != 0) {
        return false;
    }
    uint64_t bytes_read = (uint64_t)(next_item - call->source.begin);
    uint64_t length = (uint64_t)(call->source.end - call->source.begin);
    return atomic_load(&whole->work) * length > whole->work_limit * bytes_read;
}

static query_call begin_slice(batch *whole, slice *part, engine_workspace *workspace)
{
    query_call query = query_call_for(whole->call, workspace, whole->source);
    query.in.failure = &part->failure;
    query.out = &part->out;
    return query;
}

static void answer_slice(void *subject, size_t index, size_t thread)
{
    batch *whole = subject;
    slice *part = &whole->slices[index];
    engine_workspace *workspace = workspace_of_thread(whole->call->workspace, thread);
    query_call query = begin_slice(whole, part, workspace);
    list_place place = part->start;
    const char *end = whole->call->source.end;
    for (bool more = true; more && token_start(place.at, end) != part->stop;) {
        const value *item = NULL;
        part->unreadable = !reader_read_item(workspace->reader, workspace->context,
                                             whole->call->source, &place, &item, &part->failure);
        more = item && !part->unreadable;
        if (more) {
            answer_item(whole, part, &query, item);
            if (should_defer(whole, part, place.at)) {
                atomic_store(&whole->over_limit, true);
                more = false;
            }
        }
        sl_context_reset(workspace->context);
    }
    tally(whole, part);
    if (thread > 0) {
        workspace_shrink(workspace);
    }
}

/* The columns of a packed reply are numbered by their place in it, so they are written in order. */
static size_t slices_wanted(const route_call *call)
{
    const engine_workspace *workspace = call->workspace;
    bool spread = workspace->helpers && !call->in.data;
    return spread ? SLICES_PER_THREAD * (workspace->helpers->count + 1) : 1;
}

static void add_slice(batch *whole, list_place start)
{
    if (whole->slice_count > 0) {
        whole->slices[whole->slice_count - 1].stop = start.at;
    }
    whole->slices[whole->slice_count++] =
        (slice){.start = start, .out = buffer_like(&whole->call->out)};
}

/* Cuts the list into slices, and refuses one of too many items before any is answered. */
static bool cut(batch *whole, list_place place)
{
    route_call *call = whole->call;
    size_t wanted = slices_wanted(call);
    whole->slices = sl_context_allocate(call->workspace->request_context, wanted, sizeof(slice));
    if (!whole->slices) {
        return error_from_core(call->in.failure, call->workspace->request_context);
    }
    add_slice(whole, place);

    size_t length = (size_t)(call->source.end - call->source.begin);
    size_t most_items = call->in.limits->batch_items;
    if (wanted == 1 && length / 2 <= most_items) {
        return true;
    }
    while (source_list_skip(call->source, &place, length / wanted + 1)) {
        add_slice(whole, place);
    }
    return place.index < most_items ||
           error_set(call->in.failure, ERROR_TOO_LARGE,
                     "a batch of %zu items is over the limit of %zu; send it in parts",
                     place.index + 1, most_items);
}

static bool judge(const batch *whole)
{
    const decoder *in = &whole->call->in;
    for (size_t i = 0; i < whole->slice_count; i++) {
        if (whole->slices[i].unreadable) {
            *in->failure = whole->slices[i].failure;
            return false;
        }
    }
    if (atomic_load(&whole->over_limit)) {
        return error_set(in->failure, ERROR_TOO_EXPENSIVE,
                         "this batch needs more than the limit of %zu units of work, or of %zu "
                         "bytes of reply; send it in parts",
                         in->limits->work, in->limits->reply_bytes);
    }
    return !atomic_load(&whole->out_of_memory) || error_out_of_memory(in->failure);
}

/* The first slice's buffer becomes the reply, so a batch of one slice is never copied. */
static void join(batch *whole)
{
    route_call *call = whole->call;
    call->out = whole->slices[0].out;
    for (size_t i = 0; i < whole->slice_count; i++) {
        slice *part = &whole->slices[i];
        if (i > 0) {
            buffer_append(&call->out, part->out.data, part->out.length);
            buffer_free(&part->out);
        }
        call->query_count += part->item_count;
        call->error_count += part->error_count;
    }
    put_list_end(&call->out);
}

static bool answer_list(route_call *call, const scene_source *source, list_place start)
{
    batch whole = {.call = call,
                   .source = source,
                   .work_limit = sl_context_work_left(call->in.context),
                   .item_work_limit = call->in.limits->work / ITEM_SHARE_OF_WORK};
    if (whole.item_work_limit > whole.work_limit) {
        whole.item_work_limit = whole.work_limit;
    }
    if (!cut(&whole, start)) {
        return false;
    }
    put_list(&whole.slices[0].out, NULL);
    workspace_parallel_for(call->workspace, whole.slice_count, answer_slice, &whole);
    join(&whole);
    return judge(&whole);
}

bool batch_answer(route_call *call, const scene_source *source)
{
    if (!call_open_body(call)) {
        return false;
    }
    list_place start;
    if (source_list_start(call->source, &start)) {
        return answer_list(call, source, start);
    }
    const value *request = call_read_source(call);
    query_call query = query_call_for(call, call->workspace, source);
    call->query_count = 1;
    return request && query_answer(&query, call->query, request);
}
