/* POST /cast: what a ray, or a swept shape, hits. */
#include <math.h>

#include "queries/arguments.h"
#include "queries/bulk.h"

typedef struct cast_request {
    scene_request scene;
    const value *from, *to;
    sl_vec direction;
    double range;
    column rays;
    sl_cast_query query;
} cast_request;

enum { FROM, TO, DIRECTION, RANGE, RADIUS, SHAPE, CHANNEL, ALL, RAYS, EXCLUDE_WALLS };

static const field fields[] = {
    [FROM] = {"from", read_later, offsetof(cast_request, from)},
    [TO] = {"to", read_later, offsetof(cast_request, to)},
    [DIRECTION] = {"direction", read_direction, offsetof(cast_request, direction)},
    [RANGE] = {"range", read_non_negative, offsetof(cast_request, range)},
    [RADIUS] = {"radius", read_radius_as_shape, offsetof(cast_request, query.shape)},
    [SHAPE] = {"shape", read_shape, offsetof(cast_request, query.shape)},
    [CHANNEL] = {"channel", read_channel, offsetof(cast_request, query.channel)},
    [ALL] = {"all", read_flag, offsetof(cast_request, query.all)},
    [RAYS] = {"rays", read_line_column, offsetof(cast_request, rays)},
    [EXCLUDE_WALLS] = {"exclude_walls", read_id_list, offsetof(cast_request, query.exclude_walls)},
};
static const field_table table = FIELD_TABLE(fields, &search_table);

#define USAGE "/cast takes from and to; or from, direction and range; or rays"
#define WALLS (FIELD(CHANNEL) | FIELD(EXCLUDE_WALLS))
#define OPTIONS (FIELD(RADIUS) | FIELD(SHAPE) | WALLS | FIELD(ALL))

static const field_form to_form = {FIELD(FROM) | FIELD(TO), OPTIONS, USAGE};
static const field_form direction_form = {FIELD(FROM) | FIELD(DIRECTION) | FIELD(RANGE), OPTIONS,
                                          USAGE};
static const field_form rays_form = {FIELD(RAYS), WALLS, USAGE};

/* Scaling first keeps the squares of a tiny direction from vanishing. */
static sl_vec travel(sl_vec from, sl_vec direction, double range)
{
    double scale = fmax(fabs(direction.x), fabs(direction.y));
    sl_vec scaled = {direction.x / scale, direction.y / scale};
    double steps = range / sqrt(scaled.x * scaled.x + scaled.y * scaled.y);
    return (sl_vec){from.x + scaled.x * steps, from.y + scaled.y * steps};
}

static bool aim(query_call *call, cast_request *request)
{
    sl_cast_query *query = &request->query;
    query->filter = request->scene.filter;
    sl_entity spelled_out;
    const sl_entity *from =
        read_subject_argument(call, request->from, &query->filter, &spelled_out);
    if (!from) {
        return false;
    }
    query->from = from->position;
    if (!request->to) {
        query->to = travel(query->from, request->direction, request->range);
        return true;
    }
    const sl_entity *to = read_entity_argument(call, request->to, &spelled_out);
    if (to) {
        query->to = to->position;
    }
    return to != NULL;
}

static void put_hit(buffer *out, const char *name, const sl_hit *hit)
{
    put_object(out, name);
    put_thing_met(out, &hit->contact);
    put_vector(out, "point", hit->contact.point);
    put_vector(out, "normal", hit->contact.normal);
    put_number(out, "distance", hit->distance);
    put_number(out, "fraction", hit->fraction);
    put_flag(out, "inside", hit->inside);
    put_vector(out, "position", hit->position);
    put_object_end(out);
}

static void put_hits(buffer *out, sl_hit_list hits, bool all)
{
    if (all) {
        put_list(out, "hits");
        for (size_t i = 0; i < hits.count; i++) {
            put_hit(out, NULL, &hits.items[i]);
        }
        put_list_end(out);
    } else if (hits.count > 0) {
        put_hit(out, "hit", &hits.items[0]);
    } else {
        put_null(out, "hit");
    }
}

static sl_status answer_slice(const bulk_job *job, sl_context *context, const double *rays,
                              size_t count, void *results)
{
    return sl_cast_rays(context, job->scene, job->channel, rays, count, results);
}

static bool answer_rays(query_call *call, column rays, sl_channel channel)
{
    bulk_job job = {rays, sizeof(double), answer_slice, call->view.scene, channel};
    const double *fractions = bulk_answer(call, &job);
    if (fractions) {
        put_f64_column(call->out, call->out_data, "fractions", fractions,
                       rays.count / NUMBERS_PER_LINE);
    }
    return fractions != NULL;
}

static bool answer(query_call *call, const value *json)
{
    decoder *in = &call->in;
    cast_request request = {.query = sl_default_cast_query()};
    field_record record;
    if (!query_begin(call, json, &table, &request, &record)) {
        return false;
    }
    if (has_field(&record, RAYS)) {
        return check_form(in, &record, &rays_form) &&
               query_filter_walls(call, (sl_wall_filter){.exclude = request.query.exclude_walls}) &&
               answer_rays(call, request.rays, request.query.channel);
    }
    bool directed = !request.to && (has_field(&record, DIRECTION) || has_field(&record, RANGE));
    const sl_cast_query *query = &request.query;
    sl_hit_list hits;
    if (!check_form(in, &record, directed ? &direction_form : &to_form) ||
        !check_one_size(in, &record, RADIUS, SHAPE) || !aim(call, &request) ||
        !query_needs_entities(call, area_swept_by(&query->shape, query->from, query->to)) ||
        !query_check(call, sl_cast(in->context, call->view.scene, query, &hits))) {
        return false;
    }
    put_hits(call->out, hits, request.query.all);
    return true;
}

const query_type cast_query = {"cast", answer};
