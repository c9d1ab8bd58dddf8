/*
 * engine_handle: runs a request's handler within its limits of work and memory. Also has the
 * helpers with which handlers read the body and finish the reply.
 */
#include "routes/call.h"

#include <stdlib.h>

#include "registry/history_budget.h"
#include "routes/parameters.h"
#include "routes/routes.h"
#include "routes/worlds.h"
#include "json/packed.h"

/* The limits of a request that must be quick, because its thread serves other connections. They
 * allow a millisecond or two. */
enum {
    QUICK_BODY_BYTES = 384 * 1024,
    QUICK_REPLY_BYTES = 1024 * 1024,
};

#define JSON_TYPE "application/json"

bool call_may_take_long(route_call *call)
{
    return !call->request->must_be_quick ||
           error_set(call->in.failure, ERROR_TOO_EXPENSIVE, "this cannot be done quickly");
}

static uint64_t work_allowance(const route_call *call)
{
    const engine_request *request = call->request;
    uint64_t wanted = request->must_be_quick ? QUICK_WORK : request->work_allowance;
    return wanted > 0 && wanted < call->in.limits->work ? wanted : call->in.limits->work;
}

static bool is_rationed(const route_call *call)
{
    return call->request->must_be_quick || work_allowance(call) < call->in.limits->work;
}

bool call_is_deferred_by(const route_call *call, const error_info *failure)
{
    return failure->code == ERROR_TOO_EXPENSIVE && is_rationed(call);
}

bool call_check_work_to_spare(route_call *call)
{
    return !is_rationed(call) ||
           sl_context_work_left(call->in.context) > work_allowance(call) / 2 + 1 ||
           error_set(call->in.failure, ERROR_TOO_EXPENSIVE, "this needs a larger allowance");
}

static bool open_packed_body(route_call *call)
{
    packed_parts parts;
    if (!packed_split(call->request->body, call->request->body_length, &parts, call->in.failure)) {
        return false;
    }
    buffer_append(&call->packed_json, parts.json, parts.json_length);
    buffer_append(&call->packed_json, "", 1);
    if (call->packed_json.state != BUFFER_OK) {
        return error_out_of_memory(call->in.failure);
    }
    call->source = source_of(call->packed_json.data, parts.json_length);
    call->in.data = parts.data;
    call->in.data_length = parts.data_length;
    return true;
}

bool call_open_body(route_call *call)
{
    if (packed_is_type(call->request->content_type)) {
        return open_packed_body(call);
    }
    call->source = source_of(call->request->body, call->request->body_length);
    call->source.has_binary_numbers = call->request->has_binary_numbers;
    return true;
}

const value *call_read_source(route_call *call)
{
    decoder *in = &call->in;
    in->root = reader_read(call->workspace->reader, in->context, call->source, in->failure);
    return in->root;
}

const value *call_read_object(route_call *call)
{
    static const value empty = {.kind = VALUE_OBJECT};
    call->in.root = call->request->body_length == 0 ? &empty : call_read_source(call);
    return call->in.root;
}

static size_t reply_allowance(const engine_request *request, size_t limit)
{
    return request->must_be_quick && QUICK_REPLY_BYTES < limit ? QUICK_REPLY_BYTES : limit;
}

bool call_check_reply(route_call *call)
{
    if (call->out.state == BUFFER_OVER_LIMIT || call->out_data.state == BUFFER_OVER_LIMIT) {
        return error_set(call->in.failure, ERROR_TOO_EXPENSIVE,
                         "the reply would pass the limit of %zu bytes; ask for less at once",
                         call->in.limits->reply_bytes);
    }
    return (call->out.state == BUFFER_OK && call->out_data.state == BUFFER_OK) ||
           error_out_of_memory(call->in.failure);
}

bool call_finish_reply(route_call *call)
{
    call->is_finished = true;
    put_finish(&call->out);
    if (call->in.data) {
        packed_frame(&call->out, &call->out_data);
    }
    return call_check_reply(call);
}

static void choose_budget(route_call *call, route_handler *handler)
{
    bool is_bulk = !call->request->must_be_quick && handler != worlds_tick;
    memory_budget *budget = is_bulk ? &call->engine->bulk_budget : &call->engine->budget;
    call->packed_json.budget = budget;
    call->out.budget = budget;
    call->out_data.budget = budget;
    workspace_use_budget(call->workspace, budget);
}

static bool answer(route_call *call, engine_reply *reply)
{
    route_handler *handler = route_find(call, reply);
    choose_budget(call, handler);
    return handler && parameters_read(call) &&
           (call->request->body_length <= QUICK_BODY_BYTES || call_may_take_long(call)) &&
           handler(call) && (call->is_finished || call_finish_reply(call));
}

static const char *reply_type(const route_call *call)
{
    if (call->file_type) {
        return call->file_type;
    }
    return call->in.data ? PACKED_TYPE : JSON_TYPE;
}

static void reply_with_error(const error_info *failure, engine_reply *reply)
{
    buffer out = {0};
    put_error(&out, failure);
    put_finish(&out);
    reply->status = error_status(failure->code);
    reply->content_type = JSON_TYPE;
    reply->body = buffer_take(&out, &reply->body_length);
    reply->error_count = 1;
}

static void end_call(route_call *call)
{
    buffer_free(&call->packed_json);
    buffer_free(&call->out);
    buffer_free(&call->out_data);
    sl_context_reset(call->workspace->context);
    sl_context_reset(call->workspace->request_context);
    if (!call->request->must_be_quick) {
        workspace_shrink(call->workspace);
    }
}

static bool attempt(engine_workspace *workspace, const engine_request *request, engine_reply *reply)
{
    const engine_limits *limits = &workspace->engine->limits;
    size_t reply_limit = reply_allowance(request, limits->reply_bytes);
    error_info failure;
    route_call call = {
        .engine = workspace->engine,
        .workspace = workspace,
        .request = request,
        .in = {.context = workspace->context, .limits = limits, .failure = &failure},
        .status = 200,
        .out = {.limit = reply_limit, .has_binary_numbers = request->has_binary_numbers},
        .out_data = {.limit = reply_limit},
    };
    sl_context_set_work(workspace->context, work_allowance(&call));
    reader_hurry(workspace->reader, request->must_be_quick);
    *reply = (engine_reply){.route = "unknown"};

    bool answered = answer(&call, reply);
    bool put_off = !answered && call_is_deferred_by(&call, &failure);
    if (answered) {
        reply->status = call.status;
        reply->content_type = reply_type(&call);
        reply->is_file = call.file_type != NULL;
        reply->body = buffer_take(&call.out, &reply->body_length);
        reply->query_count = call.query_count;
        reply->error_count = call.error_count;
    } else if (!put_off) {
        reply_with_error(&failure, reply);
    }
    end_call(&call);
    return !put_off;
}

/*
 * The history of a world cannot be reclaimed in the middle of its tick. So a request that ran out
 * of memory, and therefore changed nothing, is repeated after history has given way. The repeats
 * are counted, because running matches always make more history, and the request may never fit.
 */
bool engine_handle(engine_workspace *workspace, const engine_request *request, engine_reply *reply)
{
    for (unsigned round = 0; attempt(workspace, request, reply); round++) {
        if (reply->status != error_status(ERROR_BUSY) || round == HISTORY_GIVE_WAY_ROUNDS ||
            atomic_load(&workspace->engine->budget.reclaimable) == 0) {
            return true;
        }
        free(reply->body);
        *reply = (engine_reply){0};
        if (request->must_be_quick) {
            break;
        }
        history_give_way(&workspace->engine->worlds, round);
    }
    return false;
}

void engine_refuse(error_code code, const char *message, engine_reply *reply)
{
    error_info failure;
    error_set(&failure, code, "%s", message);
    *reply = (engine_reply){0};
    reply_with_error(&failure, reply);
}
