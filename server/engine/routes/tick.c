/*
 * POST /worlds/{name}/tick. The next state and the whole reply are made beside the present state,
 * and only then is one put in place of the other, so a tick that fails has changed nothing.
 */
#include <inttypes.h>

#include "registry/history_budget.h"
#include "routes/tick_queries.h"
#include "routes/tick_reply.h"
#include "routes/tick_request.h"
#include "routes/world_query.h"
#include "routes/worlds.h"
#include "schema/wall_changes.h"

typedef struct shared_job {
    engine_workspace *caller;
    sl_task *task;
    void *job;
} shared_job;

static void run_shared_task(void *subject, size_t index, size_t thread)
{
    const shared_job *shared = subject;
    shared->task(shared->job, index, workspace_of_thread(shared->caller, thread)->context);
}

static void run_on_pool(void *caller, size_t count, sl_task *task, void *job)
{
    shared_job shared = {caller, task, job};
    workspace_parallel_for(shared.caller, count, run_shared_task, &shared);
}

static bool refuse_number(decoder *in, const tick_request *request, const sl_world *state,
                          bool has_receipt)
{
    uint64_t last = sl_world_summarize(state).tick;
    bool is_retry = has_receipt && request->number == last;
    refuse_as(in, ERROR_CONFLICT, request->number_json,
              "the world is at tick %" PRIu64 ", so the next must be %" PRIu64 ", got %" PRIu64
              "%s",
              last, last + 1, request->number,
              is_retry ? "; a retry must repeat that tick's body byte for byte" : "");
    return world_conflict(in, state);
}

static bool check_size(decoder *in, const sl_world_summary *summary)
{
    if (summary->member_count > in->limits->entities) {
        return refuse_as(in, ERROR_TOO_LARGE, value_member(in->root, "upsert"),
                         "the world would have %zu entities, over the limit of %zu",
                         summary->member_count, in->limits->entities);
    }
    const value *walls = value_member(in->root, "upsert_walls");
    return !walls || summary->own_edge_count <= in->limits->map_edges ||
           refuse_as(in, ERROR_TOO_LARGE, walls,
                     "the world's own walls would have %zu edges, over the limit of %zu",
                     summary->own_edge_count, in->limits->map_edges);
}

static bool write_reply(route_call *call, const tick_request *request, const world_source *next,
                        const sl_tick_report *report)
{
    sl_world_summary summary = sl_world_summarize(next->state);
    if (!check_size(&call->in, &summary)) {
        return false;
    }
    put_object(&call->out, NULL);
    put_count(&call->out, "tick", summary.tick);
    if (!put_tick_report(call, &request->tick, report) ||
        !tick_queries_answer(call, request->queries, &next->source)) {
        return false;
    }
    put_object_end(&call->out);
    return call_finish_reply(call);
}

static bool commit(route_call *call, stored_world *world, sl_world *next, bool is_numbered)
{
    size_t bytes = 0;
    tick_receipt *receipt = is_numbered ? tick_receipt_create(call, &bytes) : NULL;
    if (is_numbered && !receipt) {
        return false;
    }
    stored_world_advance(world, next, receipt, bytes);
    return true;
}

static bool apply(route_call *call, tick_request *request, stored_world *world,
                  const sl_world *state)
{
    decoder *in = &call->in;
    if (request->upsert_walls &&
        !read_wall_changes(in, request->upsert_walls, state, &request->tick)) {
        return false;
    }
    if (!call->request->must_be_quick) {
        request->tick.crew = (sl_crew){run_on_pool, call->workspace};
    }
    request->tick.defer_index = !request->queries || request->queries->count == 0;
    sl_world *next = NULL;
    sl_tick_report report;
    if (sl_world_tick(in->context, state, &request->tick, &next, &report) != SL_OK) {
        return tick_request_refuse(in);
    }
    world_source source = world_source_of(world, next);
    bool applied = write_reply(call, request, &source, &report) &&
                   commit(call, world, next, request->number_json != NULL);
    sl_world_release(next);
    return applied;
}

/* The caller holds the world's `ticking` lock. */
static bool take_turn(route_call *call, tick_request *request, stored_world *world,
                      const sl_world *state)
{
    world_source source = world_source_of(world, state);
    if (request->epoch_json &&
        !world_check_epoch(&call->in, request->epoch_json, &source, request->epoch)) {
        return false;
    }
    if (request->number_json && request->number != sl_world_summarize(state).tick + 1) {
        return world->receipt && tick_receipt_matches(world->receipt, call)
                   ? tick_receipt_repeat(world->receipt, call)
                   : refuse_number(&call->in, request, state, world->receipt != NULL);
    }
    return apply(call, request, world, state);
}

static bool read_request(route_call *call, tick_request *request)
{
    /* The queries reset the workspace's other context as they go. */
    sl_context_set_work(call->workspace->request_context, sl_context_work_left(call->in.context));
    call->in.context = call->workspace->request_context;
    return call_read_object(call) && tick_request_read(&call->in, request);
}

static bool tick_world(route_call *call, stored_world *world)
{
    /* A world's ticks are much alike, so after a heavy one a quick attempt would only be wasted. */
    bool is_heavy = atomic_load_explicit(&world->last_work, memory_order_relaxed) > QUICK_WORK;
    uint64_t allowance = sl_context_work_left(call->in.context);
    tick_request request;
    if ((is_heavy && !call_may_take_long(call)) || !call_open_body(call) ||
        !read_request(call, &request)) {
        return false;
    }
    if (pthread_mutex_trylock(&world->ticking) != 0) {
        if (!call_may_take_long(call)) {
            return false;
        }
        pthread_mutex_lock(&world->ticking);
    }
    sl_world *state = stored_world_state(world);
    bool answered = take_turn(call, &request, world, state);
    pthread_mutex_unlock(&world->ticking);
    sl_world_release(state);
    stored_world_count_spare(world);
    if (answered || !call_is_deferred_by(call, call->in.failure)) {
        uint64_t work = allowance - sl_context_work_left(call->in.context);
        atomic_store_explicit(&world->last_work, work, memory_order_relaxed);
    }
    return answered;
}

bool worlds_tick(route_call *call)
{
    stored_world *world = stored_world_find(&call->engine->worlds, call->name, call->in.failure);
    if (!world) {
        return false;
    }
    bool answered = tick_world(call, world);
    entry_release(&world->entry);
    history_leave_headroom(&call->engine->worlds, call->engine->bulk_budget.kept_free);
    sl_context_set_work(call->workspace->request_context, UINT64_MAX);
    return answered;
}
