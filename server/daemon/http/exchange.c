/* Takes a request from its head to its reply, by way of the scheduler if it is heavy. */
#include "http/exchange.h"

#include <math.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "http/status.h"
#include "platform/clock.h"
#include "platform/log.h"

static void refuse(http_exchange *exchange, error_code code, const char *message)
{
    body_free(&exchange->body);
    free(exchange->reply.body);
    engine_refuse(code, message, &exchange->reply);
    exchange->reply.route = "refused";
    exchange->reply.error_count = 1;
}

static void refuse_for_full_queue(http_exchange *exchange)
{
    refuse(exchange, ERROR_BUSY,
           "too many large requests are waiting; try again, or raise --max-queue");
}

/*
 * Frees the request's body, and counts the reply against the budget until the client has read it.
 */
static void hold_reply(http_exchange *exchange)
{
    error_info failure;
    body_free(&exchange->body);
    size_t length = exchange->reply.body_length;
    if (length > IO_UNCOUNTED_BYTES &&
        !reservation_charge(&exchange->reply_reservation, length, exchange->is_tick, &failure)) {
        refuse(exchange, failure.code, failure.message);
    }
}

static void log_request(const http_exchange *exchange, double seconds)
{
    const engine_reply *reply = &exchange->reply;
    log_level level = reply->status == MHD_HTTP_INTERNAL_SERVER_ERROR ? LOG_ERROR : LOG_DEBUG;
    if (log_wants(level)) {
        LOG_EVENT(level, "request", LOG_TEXT("method", exchange->head.method),
                  LOG_TEXT("path", exchange->head.path), LOG_NUMBER("status", reply->status),
                  LOG_NUMBER("queries", reply->query_count),
                  LOG_NUMBER("errors", reply->error_count),
                  LOG_NUMBER("reply_bytes", reply->body_length),
                  LOG_NUMBER("microseconds", round(1e6 * seconds)));
    }
}

static void record_reply(const http_exchange *exchange, double now)
{
    const connection_thread *owner = exchange->owner;
    metrics_record(owner->shared->metrics, owner->index, &exchange->reply, now - exchange->since);
    log_request(exchange, now - exchange->since);
}

static enum MHD_Result send_reply(http_exchange *exchange)
{
    http_shared *shared = exchange->owner->shared;
    double now = clock_now();
    record_reply(exchange, now);

    bool is_last = exchange->stage == EXCHANGE_HEAD || !exchange->admitted ||
                   atomic_load(&shared->state) >= SERVER_DRAINING;
    exchange->input_unread = is_last;
    exchange->stage = EXCHANGE_SENDING;
    if (atomic_load(&exchange->reply_reservation.is_evicted)) {
        return MHD_NO;
    }
    exchange->since = now;
    exchange->outgoing = (outgoing_reply){
        .reply = &exchange->reply,
        .pacer = exchange->is_tick ? NULL : &exchange->owner->pacer,
        .began = now,
    };
    return response_queue(exchange->connection, &exchange->outgoing, &exchange->head,
                          &shared->access, is_last);
}

static bool check_head(http_exchange *exchange, error_info *failure)
{
    const http_shared *shared = exchange->owner->shared;
    const request_head *head = &exchange->head;
    if (!exchange->admitted && strcmp(head->path, "/healthz") != 0) {
        return error_set(failure, ERROR_BUSY,
                         "the daemon has its limit of %zu connections; reuse one, or raise "
                         "--max-connections",
                         shared->settings.connections);
    }
    return access_check(&shared->access, head, exchange->over_tcp, failure) &&
           body_check_length(head->body_length, shared->limits.body_bytes, failure);
}

/* A head this large leaves libmicrohttpd no room for the reply's headers, so the request must not
 * run. */
static enum MHD_Result refuse_large_head(http_exchange *exchange)
{
    refuse(exchange, ERROR_TOO_LARGE,
           "the request's line and headers are over the limit of 30 KiB");
    exchange->reply.status = MHD_HTTP_REQUEST_HEADER_FIELDS_TOO_LARGE;
    if (exchange->owner->shared->secrets.key) {
        return send_reply(exchange);
    }
    record_reply(exchange, clock_now());
    response_send_directly(exchange->connection, &exchange->reply);
    return MHD_NO;
}

/* Replying before the body is read closes the connection. So a refusal is sent early only if that
 * avoids reading a body, or if the framing is bad. */
static enum MHD_Result take_head(http_exchange *exchange)
{
    error_info failure;
    request_head *head = &exchange->head;
    bool framed = head_read(head, exchange->connection, &failure);
    if (head->library_bytes > MAX_HEAD_BYTES) {
        return refuse_large_head(exchange);
    }
    if (!framed || !check_head(exchange, &failure)) {
        refuse(exchange, failure.code, failure.message);
        if (!framed || head->body_length > 0 || head->transfer_encoding) {
            return send_reply(exchange);
        }
    }
    exchange->stage = EXCHANGE_BODY;
    return MHD_YES;
}

static void take_body(http_exchange *exchange, const char *data, size_t length)
{
    error_info failure;
    size_t max_length = exchange->head.transfer_encoding
                            ? exchange->owner->shared->limits.body_bytes
                            : (size_t)exchange->head.body_length;
    bool has_priority = max_length > IO_UNCOUNTED_BYTES && exchange->is_tick;
    if (max_length > IO_BULK_BYTES && !has_priority) {
        pacer_count(&exchange->owner->pacer, length, exchange->since);
    }
    if (!exchange->reply.status &&
        !body_append(&exchange->body, data, length, max_length, has_priority, &failure)) {
        refuse(exchange, failure.code, failure.message);
    }
}

static bool build_request(http_exchange *exchange, error_info *failure)
{
    static const alignas(8) char no_body[] = "";
    const request_head *head = &exchange->head;
    size_t count = 0;
    if (!head_read_parameters(exchange->connection, &exchange->parameters, &count, failure)) {
        return false;
    }
    exchange->request = (engine_request){
        /* libmicrohttpd leaves the body out of a reply to HEAD. */
        .method = strcmp(head->method, "HEAD") == 0 ? "GET" : head->method,
        .path = head->path,
        .parameters = exchange->parameters,
        .parameter_count = count,
        .content_type = head->content_type,
        .body = exchange->body.data ? exchange->body.data : no_body,
        .body_length = exchange->body.length,
        .must_be_quick = true,
    };
    return true;
}

/* A request that has run out of memory has changed nothing, so it can simply be repeated. */
static bool call_api(http_exchange *exchange, engine_workspace *workspace)
{
    io_budget *io = &exchange->owner->shared->io;
    double first_failure = INFINITY;
    while (engine_handle(workspace, &exchange->request, &exchange->reply)) {
        if (exchange->reply.status != MHD_HTTP_SERVICE_UNAVAILABLE) {
            return true;
        }
        first_failure = fmin(first_failure, clock_now());
        if (!io_budget_evict(io, exchange->is_tick, first_failure)) {
            return true;
        }
        free(exchange->reply.body);
        exchange->reply.body = NULL;
    }
    exchange->reply = (engine_reply){0};
    return false;
}

/* Returns false if the request was deferred to another thread. */
static bool answer(http_exchange *exchange, engine_workspace *workspace)
{
    error_info failure;
    if (!reservation_set_state(&exchange->body.reservation, RESERVATION_IN_USE, &failure)) {
        refuse(exchange, failure.code, failure.message);
        return true;
    }
    if (!call_api(exchange, workspace)) {
        reservation_set_state(&exchange->body.reservation, RESERVATION_QUEUED, &failure);
        return false;
    }
    hold_reply(exchange);
    return true;
}

/* Returns false if the request needs a heavy thread. */
static bool answer_quickly(http_exchange *exchange)
{
    error_info failure;
    if (access_is_preflight(&exchange->head)) {
        exchange->reply = (engine_reply){.status = MHD_HTTP_NO_CONTENT, .route = "preflight"};
    } else if (!build_request(exchange, &failure)) {
        refuse(exchange, failure.code, failure.message);
    } else if (status_handle(exchange->owner->shared, &exchange->request, &exchange->reply)) {
        hold_reply(exchange);
    } else {
        return answer(exchange, exchange->owner->workspace);
    }
    return true;
}

static bool attempt_on_heavy_thread(void *subject, engine_workspace *workspace,
                                    uint64_t work_allowance)
{
    http_exchange *exchange = subject;
    if (atomic_load(&exchange->owner->shared->state) == SERVER_OVERDUE) {
        refuse(exchange, ERROR_BUSY, "the daemon is stopping; try again");
        return true;
    }
    exchange->request.must_be_quick = false;
    exchange->request.work_allowance = work_allowance;
    return answer(exchange, workspace);
}

static void finish_on_heavy_thread(void *subject, bool is_answered)
{
    http_exchange *exchange = subject;
    if (!is_answered) {
        refuse_for_full_queue(exchange);
    }
    exchange->owner->hand_back(exchange->owner, exchange);
}

static enum MHD_Result hand_to_scheduler(http_exchange *exchange)
{
    error_info failure;
    if (!reservation_check(&exchange->body.reservation, &failure)) {
        refuse(exchange, failure.code, failure.message);
        return send_reply(exchange);
    }
    http_shared *shared = exchange->owner->shared;
    exchange->stage = EXCHANGE_WORKING;
    exchange->heavy = (heavy_request){
        .attempt = attempt_on_heavy_thread,
        .finish = finish_on_heavy_thread,
        .subject = exchange,
        .forecast = engine_forecast(shared->engine, &exchange->request),
        .body_length = exchange->body.length,
    };
    if (!scheduler_submit(shared->scheduler, &exchange->heavy)) {
        refuse_for_full_queue(exchange);
        return send_reply(exchange);
    }
    MHD_suspend_connection(exchange->connection);
    return MHD_YES;
}

static enum MHD_Result take_end_of_request(http_exchange *exchange)
{
    if (exchange->is_tick) {
        pacer_note_tick(&exchange->owner->pacer, exchange->since);
    }
    if (exchange->reply.status || answer_quickly(exchange)) {
        return send_reply(exchange);
    }
    /* If the connection were suspended now, libmicrohttpd would read again on resuming and drop a
     * client that has shut its sending side. The handler is called again at once, and suspends
     * then. */
    exchange->stage = EXCHANGE_DEFERRED;
    return MHD_YES;
}

void exchange_begin(http_exchange *exchange, const char *target)
{
    exchange->head = (request_head){.has_raw_space = target && strchr(target, ' ')};
    head_skip_cookies(exchange->connection);
    exchange->stage = EXCHANGE_HEAD;
    exchange->since = clock_now();
    exchange->input_unread = true;
    connection_thread *owner = exchange->owner;
    exchange->body.reservation = exchange->reply_reservation =
        (io_reservation){.budget = &owner->shared->io,
                         .eviction_notice = &owner->has_evicted_reservations,
                         .is_established = exchange->is_established};
}

enum MHD_Result exchange_advance(void *unused, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *data,
                                 size_t *length, void **state)
{
    (void)unused;
    (void)connection;
    http_exchange *exchange = *state;
    switch (exchange ? exchange->stage : EXCHANGE_IDLE) {
    case EXCHANGE_HEAD:
        exchange->head.method = method;
        exchange->head.path = path;
        exchange->head.version = version;
        exchange->is_tick = engine_is_tick(method, path);
        return take_head(exchange);
    case EXCHANGE_BODY:
        if (*length == 0) {
            return take_end_of_request(exchange);
        }
        take_body(exchange, data, *length);
        *length = 0;
        return MHD_YES;
    case EXCHANGE_DEFERRED:
        return hand_to_scheduler(exchange);
    case EXCHANGE_ANSWERED:
        return send_reply(exchange);
    default:
        return MHD_NO;
    }
}

void exchange_resume(http_exchange *exchange)
{
    exchange->stage = EXCHANGE_ANSWERED;
    MHD_resume_connection(exchange->connection);
}

bool exchange_free_evicted(http_exchange *exchange)
{
    error_info failure;
    if (!reservation_check(&exchange->body.reservation, &failure)) {
        if (exchange->stage == EXCHANGE_BODY) {
            refuse(exchange, failure.code, failure.message);
        } else if (exchange->stage == EXCHANGE_WORKING &&
                   scheduler_withdraw(exchange->owner->shared->scheduler, &exchange->heavy)) {
            refuse(exchange, failure.code, failure.message);
            exchange_resume(exchange);
        }
    }
    return exchange->stage != EXCHANGE_SENDING ||
           reservation_check(&exchange->reply_reservation, &failure);
}

void exchange_end(http_exchange *exchange)
{
    exchange->is_established = true;
    reservation_release(&exchange->reply_reservation);
    body_free(&exchange->body);
    free(exchange->parameters);
    free(exchange->reply.body);
    exchange->parameters = NULL;
    exchange->reply = (engine_reply){0};
    exchange->stage = EXCHANGE_IDLE;
    exchange->since = clock_now();
}
