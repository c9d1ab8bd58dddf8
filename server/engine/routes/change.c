/* Applies a PUT or a DELETE to a registry, after reserving room for the end of the reply. */
#include "routes/change.h"

static bool reserve_reply_ending(route_call *call)
{
    buffer_room(&call->out, sizeof "\"stored\":false,},\n");
    return call_check_reply(call);
}

bool change_put(route_call *call, registry *things, registry_entry *entry)
{
    if (!reserve_reply_ending(call)) {
        return false;
    }
    bool replaced = false;
    change_outcome outcome = registry_put(things, entry, &replaced, call->in.failure);
    if (outcome == CHANGE_REFUSED) {
        return false;
    }
    call->status = replaced ? 200 : 201;
    put_flag(&call->out, "stored", outcome == CHANGE_STORED);
    put_object_end(&call->out);
    return true;
}

bool change_delete(route_call *call, registry *things)
{
    put_object(&call->out, NULL);
    put_text(&call->out, "name", call->name);
    put_flag(&call->out, "deleted", true);
    if (!call_may_take_long(call) || !reserve_reply_ending(call)) {
        return false;
    }
    change_outcome outcome = registry_remove(things, call->name, call->in.failure);
    if (outcome == CHANGE_REFUSED) {
        return false;
    }
    if (outcome == CHANGE_UNSTORED && registry_is_durable(things)) {
        put_flag(&call->out, "stored", false);
    }
    put_object_end(&call->out);
    return true;
}
