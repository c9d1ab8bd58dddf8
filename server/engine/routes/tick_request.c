/* Reads a tick's body into an sl_tick. */
#include "routes/tick_request.h"

#include "queries/move.h"
#include "schema/columns.h"
#include "schema/world_entities.h"

static bool read_epoch(decoder *in, const value *json, void *out)
{
    tick_request *request = out;
    request->epoch_json = json;
    return read_id(in, json, &request->epoch);
}

static bool read_tick_number(decoder *in, const value *json, void *out)
{
    tick_request *request = out;
    request->number_json = json;
    return read_whole(in, json, &request->number);
}

static bool read_time(decoder *in, const value *json, void *out)
{
    sl_tick *tick = out;
    tick->has_time = true;
    return read_number(in, json, &tick->time);
}

static bool read_upsert(decoder *in, const value *json, void *out)
{
    sl_tick *tick = out;
    if (!check_entity_count(in, json)) {
        return false;
    }
    tick->upsert = read_items(in, json, read_entity_upsert, sizeof(sl_member_change));
    tick->upsert_count = json->count;
    return tick->upsert != NULL;
}

typedef struct place_parts {
    sl_id_list ids;
    column positions, facings, velocities;
} place_parts;

enum { IDS, POSITIONS, FACINGS, VELOCITIES };

static const field place_fields[] = {
    [IDS] = {"ids", read_id_column, offsetof(place_parts, ids)},
    [POSITIONS] = {"positions", read_column, offsetof(place_parts, positions)},
    [FACINGS] = {"facings", read_column, offsetof(place_parts, facings)},
    [VELOCITIES] = {"velocities", read_column, offsetof(place_parts, velocities)},
};
static const field_table place_table = FIELD_TABLE(place_fields, NULL);

static bool check_length(decoder *in, const field_record *record, size_t which, size_t count,
                         size_t id_count)
{
    size_t each = which == FACINGS ? 1 : 2;
    return !has_field(record, which) || count == each * id_count ||
           refuse(in, field_value(record, which),
                  "%s must have %s for each of the %zu ids, so %zu in all, but has %zu",
                  place_fields[which].name, each == 1 ? "one number" : "two numbers (x, y)",
                  id_count, each * id_count, count);
}

static bool read_place(decoder *in, const value *json, void *out)
{
    static const field_form form = {
        FIELD(IDS), ~FIELD(IDS), "place takes ids, with positions, facings or velocities for each"};
    place_parts parts = {0};
    field_record record;
    if (!read_fields(in, json, &place_table, &parts, &record) || !check_form(in, &record, &form)) {
        return false;
    }
    size_t count = parts.ids.count;
    if (record.given == FIELD(IDS) && count > 0) {
        return refuse_form(in, &record,
                           &(field_form){FIELD(IDS) | FIELD(POSITIONS), 0, form.usage});
    }
    *(sl_placement *)out = (sl_placement){parts.ids, parts.positions.numbers,
                                          parts.velocities.numbers, parts.facings.numbers};
    return check_length(in, &record, POSITIONS, parts.positions.count, count) &&
           check_length(in, &record, FACINGS, parts.facings.count, count) &&
           check_length(in, &record, VELOCITIES, parts.velocities.count, count);
}

static const field filter_fields[] = {FILTER_FIELDS(0)};
static const field_table filter_table = FIELD_TABLE(filter_fields, NULL);

/* Reads true, false or a filter into a pointer to an sl_filter. */
static bool read_filter_setting(decoder *in, const value *json, void *out)
{
    return read_setting(in, json, &filter_table, &(sl_filter){0}, sizeof(sl_filter), out,
                        &(field_record){0});
}

enum { SLIDE_ID, SLIDE_BY };

static const field slide_fields[] = {[SLIDE_ID] = {"id", read_id, offsetof(sl_slide, id)},
                                     [SLIDE_BY] = {"by", read_vector, offsetof(sl_slide, by)},
                                     {"skin", read_non_negative, offsetof(sl_slide, skin)},
                                     {"push", read_filter_setting, offsetof(sl_slide, push)},
                                     FILTER_FIELDS(offsetof(sl_slide, filter))
                                         MOVE_OPTION_FIELDS(offsetof(sl_slide, options))};
static const field_table slide_table = FIELD_TABLE(slide_fields, NULL);

static bool read_slide(decoder *in, const value *json, void *out)
{
    static const field_form form = {FIELD(SLIDE_ID) | FIELD(SLIDE_BY),
                                    ~(FIELD(SLIDE_ID) | FIELD(SLIDE_BY)),
                                    "a slide takes id and by"};
    sl_slide *slide = out;
    *slide = (sl_slide){0};
    field_record record;
    return read_fields(in, json, &slide_table, slide, &record) && check_form(in, &record, &form) &&
           check_move_options(in, json, &slide->options);
}

static bool read_slides(decoder *in, const value *json, void *out)
{
    sl_tick *tick = out;
    tick->slide = read_items(in, json, read_slide, sizeof(sl_slide));
    tick->slide_count = json->count;
    return tick->slide != NULL;
}

static bool read_separation_limit(decoder *in, const value *json, void *out)
{
    sl_separation *separation = out;
    separation->has_limit = true;
    return read_non_negative(in, json, &separation->limit);
}

static const field separation_fields[] = {{"limit", read_separation_limit, 0},
                                          FILTER_FIELDS(offsetof(sl_separation, filter))};
static const field_table separation_table = FIELD_TABLE(separation_fields, NULL);

static bool read_separation(decoder *in, const value *json, void *out)
{
    return read_setting(in, json, &separation_table, &(sl_separation){0}, sizeof(sl_separation),
                        out, &(field_record){0});
}

static bool read_queries(decoder *in, const value *json, void *out)
{
    if (json->kind != VALUE_LIST) {
        return refuse_value(in, json, "a list such as [{\"cast\": {...}}]");
    }
    *(const value **)out = json;
    return json->count <= in->limits->batch_items ||
           refuse_as(in, ERROR_TOO_LARGE, json, "%u queries are more than the limit of %zu",
                     json->count, in->limits->batch_items);
}

static const field fields[] = {
    {"epoch", read_epoch, 0},
    {"tick", read_tick_number, 0},
    {"time", read_time, offsetof(tick_request, tick)},
    {"remove", read_id_list, offsetof(tick_request, tick.remove)},
    {"remove_walls", read_id_list, offsetof(tick_request, tick.remove_walls)},
    {"upsert", read_upsert, offsetof(tick_request, tick)},
    {"upsert_walls", read_later, offsetof(tick_request, upsert_walls)},
    {"place", read_place, offsetof(tick_request, tick.place)},
    {"slide", read_slides, offsetof(tick_request, tick)},
    {"separate", read_separation, offsetof(tick_request, tick.separate)},
    {"locate", read_filter_setting, offsetof(tick_request, tick.locate)},
    {"queries", read_queries, offsetof(tick_request, queries)},
    {"full", read_flag, offsetof(tick_request, tick.full)},
};
static const field_table table = FIELD_TABLE(fields, NULL);

bool tick_request_read(decoder *in, tick_request *request)
{
    *request = (tick_request){0};
    return read_fields(in, in->root, &table, request, &(field_record){0});
}

bool tick_request_refuse(decoder *in)
{
    const sl_error *error = sl_context_error(in->context);
    bool is_time = error->list && strcmp(error->list, "time") == 0;
    if (!is_time && (!error->list || strcmp(error->list, "place") != 0)) {
        return refuse_from_core(in, in->root);
    }
    error_from_core(in->failure, in->context);
    in->failure->path[0] = '\0';
    const value *blamed = value_member(in->root, error->list);
    if (!blamed) {
        return error_prepend_key(in->failure, error->list);
    }
    if (!is_time) {
        const value *ids = value_member(blamed, "ids");
        blamed = ids->kind == VALUE_LIST ? value_item(ids, error->index) : ids;
    }
    value_locate(in->root, blamed, in->failure);
    return false;
}
