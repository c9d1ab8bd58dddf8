/* POST /nearest: the closest point of a shape, or the closest things in the scene. */
#include <sightline/proximity.h>

#include "queries/arguments.h"

typedef struct nearest_request {
    scene_request scene;
    const value *point, *shape;
    sl_nearest_query query;
    sl_wall_filter walls;
} nearest_request;

static bool read_of_walls(decoder *in, const value *json, void *out)
{
    static const char *const names[] = {[false] = "entities", [true] = "walls"};
    size_t index = 0;
    bool known = read_keyword(in, json, names, COUNT_OF(names), &index);
    *(bool *)out = index;
    return known;
}

enum { POINT, SHAPE, K, RANGE, OF, VISIBLE, CHANNEL };

static const field fields[] = {
    [POINT] = {"point", read_later, offsetof(nearest_request, point)},
    [SHAPE] = {"shape", read_later, offsetof(nearest_request, shape)},
    [K] = {"k", read_count, offsetof(nearest_request, query.count)},
    [RANGE] = {"range", read_non_negative, offsetof(nearest_request, query.range)},
    [OF] = {"of", read_of_walls, offsetof(nearest_request, query.of_walls)},
    [VISIBLE] = {"visible", read_flag, offsetof(nearest_request, query.only_visible)},
    [CHANNEL] = {"channel", read_channel, offsetof(nearest_request, walls.channel)},
};
static const field_table table = FIELD_TABLE(fields, &search_table);

#define USAGE                                                                                      \
    "/nearest takes a point, with either a shape or any of k, range, of, visible and channel"

static const field_form shape_form = {FIELD(POINT) | FIELD(SHAPE), 0, USAGE};
static const field_form search_form = {
    FIELD(POINT), FIELD(K) | FIELD(RANGE) | FIELD(OF) | FIELD(VISIBLE) | FIELD(CHANNEL), USAGE};

/* A segment of no length is a point by now, but whoever sent it still expects `t`. */
static bool was_sent_as_segment(const value *json)
{
    if (json->kind == VALUE_LIST) {
        return json->count == 2 && !is_vector(json);
    }
    return value_member(json, "a") && !value_member(json, "radius");
}

static bool answer_shape(query_call *call, nearest_request *request)
{
    sl_shape shape;
    sl_closest closest;
    if (!read_shape_argument(call, request->shape, &request->query.filter, &shape) ||
        !query_check(call,
                     sl_closest_point(call->in.context, request->query.point, &shape, &closest))) {
        return false;
    }
    put_vector(call->out, "point", closest.point);
    put_number(call->out, "distance", closest.distance);
    put_flag(call->out, "inside", closest.inside);
    if (shape.kind == SL_SEGMENT) {
        put_number(call->out, "t", closest.t);
    } else if (was_sent_as_segment(request->shape)) {
        put_number(call->out, "t", 0);
    }
    return true;
}

static bool answer_search(query_call *call, const sl_nearest_query *query)
{
    sl_neighbor_list nearest;
    sl_area area = {query->point, query->point, query->range};
    if ((!query->of_walls && !query_needs_entities(call, area)) ||
        !query_check(call, sl_nearest(call->in.context, call->view.scene, query, &nearest))) {
        return false;
    }
    put_list(call->out, "nearest");
    for (size_t i = 0; i < nearest.count; i++) {
        put_object(call->out, NULL);
        put_id(call->out, "id", nearest.items[i].id);
        put_vector(call->out, "point", nearest.items[i].point);
        put_number(call->out, "distance", nearest.items[i].distance);
        put_object_end(call->out);
    }
    put_list_end(call->out);
    return true;
}

static bool answer(query_call *call, const value *json)
{
    nearest_request request = {.query = sl_default_nearest_query()};
    field_record record;
    if (!query_begin(call, json, &table, &request, &record) ||
        !query_filter_walls(call, request.walls) ||
        !check_form(&call->in, &record, request.shape ? &shape_form : &search_form)) {
        return false;
    }
    request.query.filter = request.scene.filter;
    sl_entity spelled_out;
    const sl_entity *subject =
        read_subject_argument(call, request.point, &request.query.filter, &spelled_out);
    if (!subject) {
        return false;
    }
    request.query.point = subject->position;
    return request.shape ? answer_shape(call, &request) : answer_search(call, &request.query);
}

const query_type nearest_query = {"nearest", answer};
