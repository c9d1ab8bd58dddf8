/* POST /view: the region that an observer sees. */
#include <math.h>

#include <sightline/sight.h>

#include "queries/arguments.h"

typedef struct view_request {
    scene_request scene;
    const value *observer;
    double tolerance;
    sl_wall_filter walls;
} view_request;

enum { OBSERVER, TOLERANCE, CHANNEL };

static const field fields[] = {
    [OBSERVER] = {"observer", read_later, offsetof(view_request, observer)},
    [TOLERANCE] = {"tolerance", read_positive, offsetof(view_request, tolerance)},
    [CHANNEL] = {"channel", read_channel, offsetof(view_request, walls.channel)},
};
static const field_table table = FIELD_TABLE(fields, &scene_table);

static const field_form form = {FIELD(OBSERVER), FIELD(TOLERANCE) | FIELD(CHANNEL),
                                "/view takes an observer"};

static bool check_range(decoder *in, const value *json, const sl_entity *observer)
{
    if (isfinite(observer->range)) {
        return true;
    }
    error_set(in->failure, ERROR_INVALID, "/view needs an observer with a range");
    if (value_member(json, "position")) {
        error_prepend_key(in->failure, "range");
    }
    value_locate(in->root, json, in->failure);
    return false;
}

static bool answer(query_call *call, const value *json)
{
    decoder *in = &call->in;
    view_request request = {0};
    field_record record;
    if (!query_begin(call, json, &table, &request, &record) ||
        !query_filter_walls(call, request.walls) || !check_form(in, &record, &form)) {
        return false;
    }
    sl_entity spelled_out;
    const sl_entity *observer =
        read_subject_argument(call, request.observer, &request.scene.filter, &spelled_out);
    sl_region region;
    if (!observer || !check_range(in, request.observer, observer) ||
        !query_check(
            call, sl_view(in->context, call->view.scene, observer, request.tolerance, &region))) {
        return false;
    }
    put_vectors(call->out, "polygon", region.points, region.point_count);
    put_number(call->out, "area", region.area);
    return true;
}

const query_type view_query = {"view", answer};
