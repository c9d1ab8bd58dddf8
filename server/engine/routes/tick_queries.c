/* Answers each of a tick's `queries`, and reports a failure in that query's result. */
#include "routes/tick_queries.h"

#include "base/spelling.h"
#include "routes/batch.h"

/* Each query gets only a share of the work, so that a runaway query fails alone. */
enum { QUERY_SHARE_OF_WORK = 4 };

/* The one member of the item that is not null. On failure it returns NULL and sets the error. */
static const value *find_request(decoder *in, const value *item)
{
    const value *request = NULL;
    size_t count = 0;
    for (const value *member = item->kind == VALUE_OBJECT ? item->first : NULL; member;
         member = member->next) {
        const char *key = member->key->text;
        if (member->kind != VALUE_NULL &&
            (!in->ignore_unknown || query_type_named(key, strlen(key)))) {
            request = member;
            count++;
        }
    }
    if (count != 1) {
        refuse(in, item, "each of the queries is an object with one member, such as %s",
               "{\"cast\": {\"from\": [0, 0], \"to\": [9, 0]}}");
        return NULL;
    }
    return request;
}

static bool refuse_name(decoder *in, const value *request)
{
    const char *names[QUERY_TYPE_COUNT];
    for (size_t i = 0; i < QUERY_TYPE_COUNT; i++) {
        names[i] = query_types[i]->name;
    }
    char advice[SPELLING_ADVICE_SIZE];
    const char *key = request->key->text;
    return refuse(in, request, "there is no query \"%.80s\"; %s", key,
                  spelling_advise(key, strlen(key), names, QUERY_TYPE_COUNT, advice));
}

/* The error's path starts from the item. */
static bool answer_item(query_call *query, const value *item)
{
    query->in.root = item;
    const value *request = find_request(&query->in, item);
    if (!request) {
        return false;
    }
    const char *key = request->key->text;
    const query_type *type = query_type_named(key, strlen(key));
    if (!type) {
        return refuse_name(&query->in, request);
    }
    return query_answer(query, type, request) || error_prepend_key(query->in.failure, key);
}

static bool answer_or_report(route_call *call, query_call *query, const value *item, size_t index)
{
    sl_context *context = query->in.context;
    uint64_t left = sl_context_work_left(call->in.context);
    uint64_t share = call->in.limits->work / QUERY_SHARE_OF_WORK;
    uint64_t allowance = left < share ? left : share;
    sl_context_set_work(context, allowance);
    bool answered = answer_item(query, item);
    sl_context_set_work(call->in.context, left - (allowance - sl_context_work_left(context)));
    sl_context_reset(context);
    call->query_count++;
    if (answered) {
        return true;
    }
    error_info *failure = call->in.failure;
    if (failure->code == ERROR_BUSY || call_is_deferred_by(call, failure)) {
        return false;
    }
    error_prepend_index(failure, index);
    error_prepend_key(failure, "queries");
    put_error(&call->out, failure);
    call->error_count++;
    return true;
}

bool tick_queries_answer(route_call *call, const value *queries, const scene_source *source)
{
    query_call query = query_call_for(call, call->workspace, source);
    put_list(&call->out, "results");
    size_t index = 0;
    for (const value *item = queries ? queries->first : NULL; item; item = item->next) {
        if (!answer_or_report(call, &query, item, index++) || !call_check_reply(call)) {
            return false;
        }
    }
    put_list_end(&call->out);
    return true;
}
