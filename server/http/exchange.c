#include "http/exchange.h"

#include <math.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/machine.h"
#include "base/memory.h"
#include "http/response.h"
#include "http/status.h"

static void refuse(http_exchange *exchange, error_code code, const char *message)
{
    body_free(&exchange->body);
    api_refuse(code, message, &exchange->reply);
    exchange->reply.route = "refused";
    exchange->reply.error_count = 1;
}

/* A reply stays in memory for as long as its client takes to read it. */
static void count_reply(http_exchange *exchange)
{
    exchange->counted_reply_bytes = body_counted_bytes(exchange->reply.body_length);
    if (exchange->counted_reply_bytes > 0) {
        memory_charge(exchange->counted_reply_bytes);
    }
}

static void log_request(const http_exchange *exchange, double seconds)
{
    const api_reply *reply = &exchange->reply;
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

static enum MHD_Result send_reply(http_exchange *exchange)
{
    http_shared *shared = exchange->home->shared;
    double now = clock_now();
    metrics_record(shared->metrics, exchange->home->index, &exchange->reply, now - exchange->since);
    log_request(exchange, now - exchange->since);

    bool is_last = exchange->stage == EXCHANGE_HEAD || !exchange->admitted ||
                   atomic_load(&shared->state) >= SERVER_DRAINING;
    exchange->input_unread = is_last;
    exchange->stage = EXCHANGE_SENDING;
    exchange->since = now;
    return response_queue(exchange->connection, &exchange->reply, &exchange->head, &shared->access,
                          is_last);
}

static bool check_head(http_exchange *exchange, problem *failure)
{
    const http_shared *shared = exchange->home->shared;
    const request_head *head = &exchange->head;
    if (!exchange->admitted && !access_is_probe(head)) {
        return problem_set(failure, ERROR_BUSY,
                           "the daemon has its limit of %zu connections; reuse one, or raise "
                           "--max-connections",
                           shared->settings.connections);
    }
    return access_check(&shared->access, head, exchange->over_tcp, failure) &&
           body_check_length(head->body_length, shared->limits.body_bytes, failure);
}

/* A reply made now spares us the body but closes the connection, so others wait for the end. */
static enum MHD_Result take_head(http_exchange *exchange)
{
    problem failure;
    request_head *head = &exchange->head;
    bool framed = head_read(head, exchange->connection, &failure);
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
    problem failure;
    size_t most = exchange->head.transfer_encoding ? exchange->home->shared->limits.body_bytes
                                                   : (size_t)exchange->head.body_length;
    if (!exchange->reply.status && !body_append(&exchange->body, data, length, most, &failure)) {
        refuse(exchange, failure.code, failure.message);
    }
}

static bool build_request(http_exchange *exchange, problem *failure)
{
    static const alignas(8) char no_body[] = "";
    const request_head *head = &exchange->head;
    size_t count = 0;
    if (!head_read_parameters(exchange->connection, &exchange->parameters, &count, failure)) {
        return false;
    }
    exchange->request = (api_request){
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

/* Returns false if the request needs the pool. */
static bool answer_quickly(http_exchange *exchange)
{
    problem failure;
    if (access_is_preflight(&exchange->head)) {
        exchange->reply = (api_reply){.status = MHD_HTTP_NO_CONTENT, .route = "preflight"};
    } else if (!build_request(exchange, &failure)) {
        refuse(exchange, failure.code, failure.message);
    } else if (!status_handle(exchange->home->shared, &exchange->request, &exchange->reply) &&
               !api_handle(exchange->home->worker, &exchange->request, &exchange->reply)) {
        exchange->reply = (api_reply){0};
        return false;
    }
    count_reply(exchange);
    return true;
}

/*
 * malloc keeps what a thread frees for that thread alone, so the budget would be spent once for
 * each of them. A request that took no time cannot have used much.
 */
static void return_freed_memory(const http_shared *shared, double seconds_worked)
{
    if (seconds_worked > 0.01) {
        machine_return_memory(memory_in_use() + shared->limits.memory_bytes / 8);
    }
}

static void answer_at_leisure(void *subject, api_worker *worker)
{
    http_exchange *exchange = subject;
    const http_shared *shared = exchange->home->shared;
    double began = clock_now();
    if (atomic_load(&shared->state) == SERVER_OVERDUE) {
        refuse(exchange, ERROR_BUSY, "the daemon is stopping; try again");
    } else {
        exchange->request.must_be_quick = false;
        api_handle(worker, &exchange->request, &exchange->reply);
        count_reply(exchange);
        body_free(&exchange->body);
    }
    exchange->home->hand_back(exchange->home, exchange);
    return_freed_memory(shared, clock_now() - began);
}

static enum MHD_Result hand_to_pool(http_exchange *exchange)
{
    exchange->stage = EXCHANGE_WORKING;
    exchange->job = (heavy_job){.run = answer_at_leisure,
                                .subject = exchange,
                                .is_bulk = exchange->body.length > BODY_BULK_BYTES};
    if (!pool_submit(exchange->home->shared->pool, &exchange->job)) {
        refuse(exchange, ERROR_BUSY,
               "too many large requests are waiting; try again, or raise --max-queue");
        return send_reply(exchange);
    }
    MHD_suspend_connection(exchange->connection);
    return MHD_YES;
}

static enum MHD_Result take_end_of_request(http_exchange *exchange)
{
    if (exchange->reply.status || answer_quickly(exchange)) {
        return send_reply(exchange);
    }
    /* Suspended now, libmicrohttpd would read again on resuming, and drop a client that has shut
     * its sending side. It calls again at once, and by then has finished reading. */
    exchange->stage = EXCHANGE_DEFERRED;
    return MHD_YES;
}

void exchange_begin(http_exchange *exchange)
{
    exchange->stage = EXCHANGE_HEAD;
    exchange->since = clock_now();
    exchange->input_unread = true;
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
        exchange->head = (request_head){.method = method, .path = path, .version = version};
        return take_head(exchange);
    case EXCHANGE_BODY:
        if (*length == 0) {
            return take_end_of_request(exchange);
        }
        take_body(exchange, data, *length);
        *length = 0;
        return MHD_YES;
    case EXCHANGE_DEFERRED:
        return hand_to_pool(exchange);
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

void exchange_end(http_exchange *exchange)
{
    if (exchange->counted_reply_bytes > 0) {
        memory_release(exchange->counted_reply_bytes);
        exchange->counted_reply_bytes = 0;
    }
    body_free(&exchange->body);
    free(exchange->parameters);
    free(exchange->reply.body);
    exchange->parameters = NULL;
    exchange->reply = (api_reply){0};
    exchange->stage = EXCHANGE_IDLE;
    exchange->since = clock_now();
}
