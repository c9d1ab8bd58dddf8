/* Writes a tick's report as JSON or packed columns, and stores the reply for a retry. */
#include "routes/tick_reply.h"

#include "base/memory.h"
#include "queries/move.h"
#include "schema/columns.h"
#include "schema/projectiles.h"

static const char *const set_names[] = {
    [SL_WATCH] = "sight", [SL_CULL] = "relevant", [SL_SENSOR] = "sensors"};

/* A packed reply holds a pair of ids in its columns if both are numbers. */
static bool has_columns(const sl_set_change *row)
{
    return !row->is_team && row->owner.kind == SL_ID_NUMBER;
}

static void put_set_ids(buffer *out, const char *name, sl_id_list ids, bool skips_numbers)
{
    put_list(out, name);
    for (size_t i = 0; i < ids.count; i++) {
        if (!skips_numbers || ids.items[i].kind != SL_ID_NUMBER) {
            put_id(out, NULL, ids.items[i]);
        }
    }
    put_list_end(out);
}

static void put_row(buffer *out, const sl_set_change *row, bool full, bool skips_numbers)
{
    put_object(out, NULL);
    if (row->is_team) {
        put_id(out, "team", row->owner);
    } else {
        put_id(out, "entity", row->owner);
    }
    put_set_ids(out, "entered", row->entered, skips_numbers);
    put_set_ids(out, "left", row->left, skips_numbers);
    if (full) {
        put_ids(out, "seen", row->seen);
    }
    put_object_end(out);
}

static bool has_text(sl_id_list ids)
{
    bool found = false;
    for (size_t i = 0; i < ids.count; i++) {
        found |= ids.items[i].kind == SL_ID_TEXT;
    }
    return found;
}

static void put_rows(buffer *out, const char *name, sl_set_changes rows, bool full, bool is_packed)
{
    put_list(out, name);
    for (size_t i = 0; i < rows.count && out->state == BUFFER_OK; i++) {
        const sl_set_change *row = &rows.items[i];
        bool in_columns = is_packed && has_columns(row);
        if (!in_columns || full || has_text(row->entered) || has_text(row->left)) {
            put_row(out, row, full, in_columns);
        }
    }
    put_list_end(out);
}

static bool put_pairs(route_call *call, sl_set_changes rows, bool of_entered)
{
    size_t most = 0;
    for (size_t i = 0; i < rows.count; i++) {
        most += of_entered ? rows.items[i].entered.count : rows.items[i].left.count;
    }
    double *pairs = sl_context_allocate(call->in.context, 2 * most, sizeof *pairs);
    if (!pairs) {
        return refuse_from_core(&call->in, call->in.root);
    }
    size_t count = 0;
    for (const sl_set_change *row = rows.items; most > 0 && row < rows.items + rows.count; row++) {
        sl_id_list others = of_entered ? row->entered : row->left;
        for (size_t i = 0; i < others.count && has_columns(row); i++) {
            if (others.items[i].kind == SL_ID_NUMBER) {
                pairs[count++] = (double)row->owner.number;
                pairs[count++] = (double)others.items[i].number;
            }
        }
    }
    put_f64_column(&call->out, &call->out_data, of_entered ? "entered" : "left", pairs, count);
    return true;
}

static bool put_set_changes(route_call *call, const char *name, sl_set_changes rows, bool full)
{
    if (!call_column_data(call)) {
        put_rows(&call->out, name, rows, full, false);
        return true;
    }
    put_object(&call->out, name);
    if (!put_pairs(call, rows, true) || !put_pairs(call, rows, false)) {
        return false;
    }
    put_rows(&call->out, "rows", rows, full, true);
    put_object_end(&call->out);
    return true;
}

static void put_displacements(buffer *out, const char *name, sl_displacements moved)
{
    put_list(out, name);
    for (size_t i = 0; i < moved.count; i++) {
        put_object(out, NULL);
        put_id(out, "id", moved.items[i].id);
        put_vector(out, "position", moved.items[i].position);
        if (moved.items[i].stuck) {
            put_flag(out, "stuck", true);
        }
        put_object_end(out);
    }
    put_list_end(out);
}

static bool put_located(route_call *call, sl_entity_list located)
{
    buffer *out = &call->out;
    buffer *data = call_column_data(call);
    size_t count = located.count;
    double *ids = sl_context_allocate(call->in.context, count, 5 * sizeof *ids);
    if (!ids) {
        return refuse_from_core(&call->in, call->in.root);
    }
    double *positions = ids + count;
    double *velocities = positions + 2 * count;
    bool has_text_ids = false;
    for (size_t i = 0; i < count; i++) {
        const sl_entity *entity = located.items[i];
        has_text_ids |= entity->id.kind == SL_ID_TEXT;
        ids[i] = has_text_ids ? 0 : (double)entity->id.number;
        memcpy(&positions[2 * i], &entity->position, sizeof(sl_vec));
        memcpy(&velocities[2 * i], &entity->velocity, sizeof(sl_vec));
    }
    put_object(out, "located");
    if (has_text_ids) {
        put_list(out, "ids");
        for (size_t i = 0; i < count; i++) {
            put_id(out, NULL, located.items[i]->id);
        }
        put_list_end(out);
    } else {
        put_f64_column(out, data, "ids", ids, count);
    }
    put_f64_column(out, data, "positions", positions, 2 * count);
    put_f64_column(out, data, "velocities", velocities, 2 * count);
    put_object_end(out);
    return true;
}

bool put_tick_report(route_call *call, const sl_tick *tick, const sl_tick_report *report)
{
    buffer *out = &call->out;
    if (report->reset) {
        put_flag(out, "reset", true);
    }
    for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
        if (!put_set_changes(call, set_names[kind], report->changes[kind], tick->full)) {
            return false;
        }
    }
    put_list(out, "slid");
    for (size_t i = 0; i < tick->slide_count; i++) {
        put_object(out, NULL);
        put_id(out, "id", tick->slide[i].id);
        put_movement(out, &report->slid[i]);
        if (tick->slide[i].push) {
            put_displacements(out, "pushed", report->pushed[i]);
        }
        put_object_end(out);
    }
    put_list_end(out);
    if (tick->separate) {
        put_displacements(out, "separated", report->separated);
    }
    if (report->has_projectiles) {
        put_projectile_events(out, "projectiles", report->projectiles);
    }
    return !tick->locate || put_located(call, report->located);
}

struct tick_receipt {
    plane plane; /* these two change what the same bytes mean */
    bool is_packed;
    size_t body_length, reply_length;
    char bytes[]; /* the body, then the reply */
};

tick_receipt *tick_receipt_create(const route_call *call, size_t *bytes)
{
    const engine_request *request = call->request;
    *bytes = sizeof(tick_receipt) + request->body_length + call->out.length;
    tick_receipt *receipt = memory_allocate(&call->engine->budget, *bytes);
    if (!receipt) {
        error_out_of_memory(call->in.failure);
        return NULL;
    }
    *receipt = (tick_receipt){call->in.plane, call->in.data != NULL, request->body_length,
                              call->out.length};
    memcpy(receipt->bytes, request->body, request->body_length);
    memcpy(receipt->bytes + request->body_length, call->out.data, call->out.length);
    return receipt;
}

bool tick_receipt_matches(const tick_receipt *receipt, const route_call *call)
{
    const engine_request *request = call->request;
    return receipt->plane == call->in.plane && receipt->is_packed == (call->in.data != NULL) &&
           receipt->body_length == request->body_length &&
           memcmp(receipt->bytes, request->body, request->body_length) == 0;
}

bool tick_receipt_repeat(const tick_receipt *receipt, route_call *call)
{
    buffer_append(&call->out, receipt->bytes + receipt->body_length, receipt->reply_length);
    call->is_finished = true;
    return call_check_reply(call);
}
