/* POST /fog: the cells of a grid that some observers see. */
#include <sightline/sight.h>

#include "queries/arguments.h"
#include "schema/columns.h"
#include "schema/grid.h"

typedef struct fog_request {
    scene_request scene;
    const value *observers;
    sl_id team;
    sl_wall_filter walls;
    sl_fog_query query;
} fog_request;

static bool read_size(decoder *in, const value *json, void *out)
{
    sl_fog_query *query = out;
    if (json->kind != VALUE_LIST || json->count != 2) {
        return refuse_value(in, json, "a list of two whole numbers, [columns, rows]");
    }
    return read_count(in, json->first, &query->columns) &&
           read_count(in, json->first->next, &query->rows);
}

enum { SIZE };

static const field grid_fields[] = {
    [SIZE] = {"size", read_size, 0},
    {"cell", read_cell_size, offsetof(sl_fog_query, cell)},
    {"origin", read_vector, offsetof(sl_fog_query, origin)},
};
static const field_table grid_table = FIELD_TABLE(grid_fields, NULL);

static const field_form grid_form = {FIELD(SIZE), ~FIELD(SIZE),
                                     "the grid of /fog takes a size, [columns, rows]"};

static bool read_grid(decoder *in, const value *json, void *out)
{
    field_record record;
    return read_fields(in, json, &grid_table, out, &record) && check_form(in, &record, &grid_form);
}

enum { OBSERVERS, TEAM, GRID, ANY, CHANNEL };

static const field fields[] = {
    [OBSERVERS] = {"observers", read_later, offsetof(fog_request, observers)},
    [TEAM] = {"team", read_id, offsetof(fog_request, team)},
    [GRID] = {"grid", read_grid, offsetof(fog_request, query)},
    [ANY] = {"any", read_flag, offsetof(fog_request, query.any)},
    [CHANNEL] = {"channel", read_channel, offsetof(fog_request, walls.channel)},
};
static const field_table table = FIELD_TABLE(fields, &scene_table);

#define USAGE "/fog takes a grid, and either observers or a team"

static const field_form observers_form = {FIELD(OBSERVERS) | FIELD(GRID),
                                          FIELD(ANY) | FIELD(CHANNEL), USAGE};
static const field_form team_form = {FIELD(TEAM) | FIELD(GRID), FIELD(ANY) | FIELD(CHANNEL), USAGE};

static bool read_observers(query_call *call, fog_request *request)
{
    decoder *in = &call->in;
    const value *list = request->observers;
    if (list->kind != VALUE_LIST) {
        return refuse_value(in, list, "a list");
    }
    if (!check_entity_count(in, list)) {
        return false;
    }
    sl_entity *spelled_out = sl_context_allocate(in->context, list->count, sizeof *spelled_out);
    const sl_entity **observers =
        (const sl_entity **)sl_context_allocate(in->context, list->count, sizeof(sl_entity *));
    if (!spelled_out || !observers) {
        return refuse_from_core(in, list);
    }
    size_t count = 0;
    for (const value *item = list->first; item; item = item->next, count++) {
        observers[count] =
            read_subject_argument(call, item, &request->scene.filter, &spelled_out[count]);
        if (!observers[count]) {
            return false;
        }
    }
    request->query.observers = (sl_entity_list){observers, count};
    return true;
}

static bool find_observers(query_call *call, fog_request *request)
{
    if (request->observers) {
        return read_observers(call, request);
    }
    return query_check(call, sl_team_members(call->in.context, call->view.present, request->team,
                                             &request->query.observers));
}

static bool answer(query_call *call, const value *json)
{
    fog_request request = {.query = sl_default_fog_query()};
    field_record record;
    const uint8_t *cells = NULL;
    if (!query_begin(call, json, &table, &request, &record) ||
        !check_form(&call->in, &record, has_field(&record, TEAM) ? &team_form : &observers_form) ||
        !query_filter_walls(call, request.walls) || !find_observers(call, &request) ||
        !query_check(call, sl_fog(call->in.context, call->view.scene, &request.query, &cells))) {
        return false;
    }
    put_u8_column(call->out, call->out_data, "cells", cells,
                  request.query.columns * request.query.rows);
    return true;
}

const query_type fog_query = {"fog", answer};
