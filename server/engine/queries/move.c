/* POST /move: move a body, and slide it along what stops it. */
#include "queries/move.h"

#include "queries/arguments.h"

typedef struct move_request {
    scene_request scene;
    const value *position;
    sl_move_query query;
} move_request;

bool read_max_push(decoder *in, const value *json, void *out)
{
    sl_move_options *options = out;
    options->has_max_push = true;
    return read_non_negative(in, json, &options->max_push);
}

bool read_max_slope(decoder *in, const value *json, void *out)
{
    sl_move_options *options = out;
    options->has_max_slope = true;
    return read_non_negative(in, json, &options->max_slope) &&
           (options->max_slope <= 90 || refuse_value(in, json, "from 0 to 90"));
}

bool check_move_options(decoder *in, const value *json, const sl_move_options *options)
{
    bool needs_up = options->has_max_slope || options->step > 0 || options->snap > 0;
    return !needs_up || options->up.x != 0 || options->up.y != 0 ||
           refuse(in, json, "max_slope, step and snap need up, such as \"up\": [0, 1]");
}

enum { POSITION, BY, RADIUS, SHAPE, SKIN };

static const field fields[] = {
    [POSITION] = {"position", read_later, offsetof(move_request, position)},
    [BY] = {"by", read_vector, offsetof(move_request, query.by)},
    [RADIUS] = {"radius", read_radius_as_shape, offsetof(move_request, query.shape)},
    [SHAPE] = {"shape", read_shape, offsetof(move_request, query.shape)},
    [SKIN] = {"skin", read_non_negative, offsetof(move_request, query.skin)},
    MOVE_OPTION_FIELDS(offsetof(move_request, query.options))};
static const field_table table = FIELD_TABLE(fields, &search_table);

static const field_form form = {FIELD(POSITION) | FIELD(BY), ~(FIELD(POSITION) | FIELD(BY)),
                                "/move takes position and by"};

/* A body that is an entity brings its shape. */
static bool place_body(query_call *call, const field_record *record, move_request *request)
{
    sl_move_query *query = &request->query;
    query->filter = request->scene.filter;
    sl_entity spelled_out;
    const sl_entity *body =
        read_subject_argument(call, request->position, &query->filter, &spelled_out);
    if (!body) {
        return false;
    }
    query->position = body->position;
    return has_field(record, RADIUS) || has_field(record, SHAPE) ||
           entity_local_shape(&call->in, body, &query->shape);
}

static void put_contact(buffer *out, const char *name, const sl_contact *contact)
{
    put_object(out, name);
    put_thing_met(out, contact);
    put_vector(out, "normal", contact->normal);
    put_object_end(out);
}

void put_movement(buffer *out, const sl_movement *movement)
{
    put_vector(out, "position", movement->position);
    put_list(out, "contacts");
    for (size_t i = 0; i < movement->contact_count; i++) {
        put_contact(out, NULL, &movement->contacts[i]);
    }
    put_list_end(out);
    if (movement->stuck) {
        put_flag(out, "stuck", true);
    }
    if (movement->is_character) {
        put_flag(out, "grounded", movement->grounded);
    }
    if (movement->grounded) {
        put_contact(out, "ground", &movement->ground);
    }
}

static bool answer(query_call *call, const value *json)
{
    decoder *in = &call->in;
    move_request request = {.query = sl_default_move_query()};
    field_record record;
    sl_movement movement;
    if (!query_begin(call, json, &table, &request, &record) || !check_form(in, &record, &form) ||
        !check_move_options(in, json, &request.query.options) ||
        !check_one_size(in, &record, RADIUS, SHAPE) || !place_body(call, &record, &request) ||
        (request.query.filter.has_layers && !query_needs_all_entities(call)) ||
        !query_check(call, sl_move(in->context, call->view.scene, &request.query, &movement))) {
        return false;
    }
    put_movement(call->out, &movement);
    return true;
}

const query_type move_query = {"move", answer};
