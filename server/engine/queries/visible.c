/* POST /visible: who sees whom. */
#include <sightline/sight.h>

#include "queries/arguments.h"
#include "queries/bulk.h"

typedef struct visible_request {
    scene_request scene;
    const value *observer, *target, *targets;
    bool exposure;
    column lines;
    sl_wall_filter walls;
} visible_request;

enum { OBSERVER, TARGET, TARGETS, EXPOSURE, LINES, CHANNEL };

static const field fields[] = {
    [OBSERVER] = {"observer", read_later, offsetof(visible_request, observer)},
    [TARGET] = {"target", read_later, offsetof(visible_request, target)},
    [TARGETS] = {"targets", read_later, offsetof(visible_request, targets)},
    [EXPOSURE] = {"exposure", read_flag, offsetof(visible_request, exposure)},
    [LINES] = {"lines", read_line_column, offsetof(visible_request, lines)},
    [CHANNEL] = {"channel", read_channel, offsetof(visible_request, walls.channel)},
};
static const field_table table = FIELD_TABLE(fields, &search_table);

#define USAGE "/visible takes an observer, alone or with a target or targets; or lines"

static const field_form one_form = {FIELD(OBSERVER),
                                    FIELD(TARGET) | FIELD(EXPOSURE) | FIELD(CHANNEL), USAGE};
static const field_form many_form = {FIELD(OBSERVER) | FIELD(TARGETS),
                                     FIELD(EXPOSURE) | FIELD(CHANNEL), USAGE};
static const field_form lines_form = {FIELD(LINES), FIELD(CHANNEL), USAGE};

static bool answer_target(query_call *call, const sl_entity *observer, const value *json,
                          bool want_exposure)
{
    static const char *const reasons[] = {
        [SL_OUT_OF_RANGE] = "range", [SL_OUT_OF_FOV] = "fov", [SL_BEHIND_WALL] = "wall"};
    sl_entity spelled_out;
    const sl_entity *target = read_entity_argument(call, json, &spelled_out);
    sl_sighting sighting;
    if (!target || !query_check(call, sl_visible(call->in.context, call->view.scene, observer,
                                                 target, want_exposure, &sighting))) {
        return false;
    }
    put_flag(call->out, "visible", sighting.verdict == SL_SEEN);
    put_number(call->out, "distance", sighting.distance);
    put_number(call->out, "angle", sighting.angle);
    if (sighting.verdict != SL_SEEN) {
        put_text(call->out, "reason", reasons[sighting.verdict]);
    }
    if (sighting.verdict == SL_BEHIND_WALL) {
        put_id(call->out, "blocked_by", sighting.blocked_by->id);
    }
    if (want_exposure) {
        put_number(call->out, "exposure", sighting.exposure);
    }
    return true;
}

static bool answer_targets(query_call *call, const sl_entity *observer,
                           const visible_request *request)
{
    if (request->targets->kind != VALUE_LIST) {
        return refuse_value(&call->in, request->targets, "a list");
    }
    if (!check_entity_count(&call->in, request->targets)) {
        return false;
    }
    put_list(call->out, "results");
    for (const value *target = request->targets->first; target; target = target->next) {
        put_object(call->out, NULL);
        if (!answer_target(call, observer, target, request->exposure)) {
            return false;
        }
        put_object_end(call->out);
    }
    put_list_end(call->out);
    return true;
}

static bool put_exposures(query_call *call, const sl_entity *observer, sl_entity_list seen)
{
    put_list(call->out, "results");
    for (size_t i = 0; i < seen.count; i++) {
        sl_sighting sighting;
        if (!query_check(call, sl_visible(call->in.context, call->view.scene, observer,
                                          seen.items[i], true, &sighting))) {
            return false;
        }
        put_object(call->out, NULL);
        put_id(call->out, "id", seen.items[i]->id);
        put_number(call->out, "distance", sighting.distance);
        put_number(call->out, "angle", sighting.angle);
        put_number(call->out, "exposure", sighting.exposure);
        put_object_end(call->out);
    }
    put_list_end(call->out);
    return true;
}

static bool answer_seen(query_call *call, const sl_entity *observer, const visible_request *request)
{
    const sl_filter *filter = &request->scene.filter;
    sl_entity_list seen;
    sl_area area = {observer->position, observer->position, observer->range};
    if (!query_needs_entities(call, area) ||
        !query_check(call, sl_seen(call->in.context, call->view.scene, observer, filter, &seen))) {
        return false;
    }
    put_entity_ids(call->out, "seen", seen);
    return !request->exposure || put_exposures(call, observer, seen);
}

static sl_status answer_slice(const bulk_job *job, sl_context *context, const double *lines,
                              size_t count, void *results)
{
    return sl_visible_lines(context, job->scene, lines, count, results);
}

static bool answer_lines(query_call *call, column lines)
{
    bulk_job job = {lines, sizeof(uint8_t), answer_slice, call->view.scene, SL_SIGHT};
    const uint8_t *visible = bulk_answer(call, &job);
    if (visible) {
        put_u8_column(call->out, call->out_data, "visible", visible,
                      lines.count / NUMBERS_PER_LINE);
    }
    return visible != NULL;
}

static bool answer(query_call *call, const value *json)
{
    visible_request request = {0};
    field_record record;
    if (!query_begin(call, json, &table, &request, &record) ||
        !query_filter_walls(call, request.walls)) {
        return false;
    }
    if (has_field(&record, LINES)) {
        return check_form(&call->in, &record, &lines_form) && answer_lines(call, request.lines);
    }
    if (!check_form(&call->in, &record, request.targets ? &many_form : &one_form)) {
        return false;
    }
    sl_entity spelled_out;
    const sl_entity *observer =
        read_subject_argument(call, request.observer, &request.scene.filter, &spelled_out);
    if (!observer) {
        return false;
    }
    if (request.target) {
        return answer_target(call, observer, request.target, request.exposure);
    }
    return request.targets ? answer_targets(call, observer, &request)
                           : answer_seen(call, observer, &request);
}

const query_type visible_query = {"visible", answer};
