/* POST /path: the shortest way to a goal, or the entities that a sound reaches. */
#include <sightline/navigation.h>

#include <math.h>

#include "queries/arguments.h"

typedef struct path_request {
    scene_request scene;
    const value *from, *to;
    sl_path_query query;
} path_request;

enum { FROM, TO, RADIUS, RANGE, PARTIAL, CHANNEL, EXCLUDE_WALLS };

static const field fields[] = {
    [FROM] = {"from", read_later, offsetof(path_request, from)},
    [TO] = {"to", read_later, offsetof(path_request, to)},
    [RADIUS] = {"radius", read_non_negative, offsetof(path_request, query.traveler.radius)},
    [RANGE] = {"range", read_non_negative, offsetof(path_request, query.range)},
    [PARTIAL] = {"partial", read_flag, offsetof(path_request, query.partial)},
    [CHANNEL] = {"channel", read_channel, offsetof(path_request, query.traveler.channel)},
    [EXCLUDE_WALLS] = {"exclude_walls", read_id_list,
                       offsetof(path_request, query.traveler.exclude_walls)},
};
static const field_table table = FIELD_TABLE(fields, &search_table);

#define USAGE "/path takes from and to for a path, or from and range for hearing"
#define TRAVELER (FIELD(RADIUS) | FIELD(CHANNEL) | FIELD(EXCLUDE_WALLS))

static const field_form path_form = {FIELD(FROM) | FIELD(TO),
                                     TRAVELER | FIELD(RANGE) | FIELD(PARTIAL), USAGE};
static const field_form hearing_form = {FIELD(FROM) | FIELD(RANGE), TRAVELER, USAGE};

/* Of the disc at the origin that holds the shape however it is turned. */
static double radius_around(const sl_shape *shape)
{
    const sl_vec *points = shape->outline ? shape->outline->points : (sl_vec[]){shape->a, shape->b};
    size_t count = shape->outline ? shape->outline->point_count : 2;
    double square = 0;
    for (size_t i = 0; i < count; i++) {
        square = fmax(square, points[i].x * points[i].x + points[i].y * points[i].y);
    }
    return sqrt(square) + shape->radius;
}

static void put_path(buffer *out, const sl_path *path)
{
    static const char *const reasons[] = {
        [SL_PATH_BLOCKED] = "blocked", [SL_PATH_TOO_LONG] = "range", [SL_PATH_BAD_GOAL] = "goal"};
    put_flag(out, "found", path->outcome == SL_PATH_FOUND);
    if (path->outcome != SL_PATH_FOUND) {
        put_text(out, "reason", reasons[path->outcome]);
    }
    if (path->point_count > 0) {
        put_number(out, "length", path->length);
        put_list(out, "points");
        for (size_t i = 0; i < path->point_count; i++) {
            put_vector(out, NULL, path->points[i]);
        }
        put_list_end(out);
    }
}

static bool answer_path(query_call *call, path_request *request)
{
    sl_entity spelled_out;
    const sl_entity *goal = read_entity_argument(call, request->to, &spelled_out);
    if (!goal) {
        return false;
    }
    request->query.to = goal->position;
    sl_path path;
    if (!query_check(call,
                     sl_find_path(call->in.context, call->view.scene, &request->query, &path))) {
        return false;
    }
    put_path(call->out, &path);
    return true;
}

static bool answer_hearing(query_call *call, const path_request *request)
{
    const sl_path_query *given = &request->query;
    sl_hearing_query query = {given->from, given->traveler, given->range, request->scene.filter};
    sl_listener_list reached;
    /* All of them, because the sound starts elsewhere if it is pushed out of a wall. */
    if (!query_needs_all_entities(call) ||
        !query_check(call, sl_hear(call->in.context, call->view.scene, &query, &reached))) {
        return false;
    }
    put_list(call->out, "reached");
    for (size_t i = 0; i < reached.count; i++) {
        put_object(call->out, NULL);
        put_id(call->out, "id", reached.items[i].entity->id);
        put_number(call->out, "length", reached.items[i].length);
        put_vector(call->out, "via", reached.items[i].via);
        put_object_end(call->out);
    }
    put_list_end(call->out);
    return true;
}

static bool answer(query_call *call, const value *json)
{
    path_request request = {.query = sl_default_path_query()};
    field_record record;
    if (!query_begin(call, json, &table, &request, &record) ||
        !check_form(&call->in, &record,
                    request.to || !has_field(&record, RANGE) ? &path_form : &hearing_form)) {
        return false;
    }
    sl_entity spelled_out;
    const sl_entity *from =
        read_subject_argument(call, request.from, &request.scene.filter, &spelled_out);
    if (!from) {
        return false;
    }
    request.query.from = from->position;
    if (!has_field(&record, RADIUS)) {
        request.query.traveler.radius = radius_around(&from->shape);
    }
    return request.to ? answer_path(call, &request) : answer_hearing(call, &request);
}

const query_type path_query = {"path", answer};
