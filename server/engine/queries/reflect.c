/* POST /reflect: a mirrored velocity, or a ball swept among walls. */
#include "queries/arguments.h"

typedef struct reflect_request {
    scene_request scene;
    const value *position;
    sl_vec normal;
    sl_reflect_query query;
} reflect_request;

enum {
    POSITION,
    VELOCITY,
    NORMAL,
    DT,
    RADIUS,
    SKIN,
    MAX_BOUNCES,
    RESTITUTION,
    FRICTION,
    CHANNEL,
    EXCLUDE_WALLS,
    STOP
};

static const field fields[] = {
    [POSITION] = {"position", read_later, offsetof(reflect_request, position)},
    [VELOCITY] = {"velocity", read_vector, offsetof(reflect_request, query.velocity)},
    [NORMAL] = {"normal", read_direction, offsetof(reflect_request, normal)},
    [DT] = {"dt", read_non_negative, offsetof(reflect_request, query.dt)},
    [RADIUS] = {"radius", read_non_negative, offsetof(reflect_request, query.radius)},
    [SKIN] = {"skin", read_non_negative, offsetof(reflect_request, query.skin)},
    [MAX_BOUNCES] = {"max_bounces", read_count, offsetof(reflect_request, query.max_bounces)},
    [RESTITUTION] = {"restitution", read_non_negative,
                     offsetof(reflect_request, query.restitution)},
    [FRICTION] = {"friction", read_share, offsetof(reflect_request, query.friction)},
    [CHANNEL] = {"channel", read_channel, offsetof(reflect_request, query.channel)},
    [EXCLUDE_WALLS] = {"exclude_walls", read_id_list,
                       offsetof(reflect_request, query.exclude_walls)},
    [STOP] = {"stop", read_flag, offsetof(reflect_request, query.stop)},
};
static const field_table table = FIELD_TABLE(fields, &search_table);

#define USAGE "/reflect takes velocity and normal, or position, velocity and dt"
#define SURFACE (FIELD(RESTITUTION) | FIELD(FRICTION))
#define BALL                                                                                       \
    (SURFACE | FIELD(RADIUS) | FIELD(SKIN) | FIELD(MAX_BOUNCES) | FIELD(CHANNEL) |                 \
     FIELD(EXCLUDE_WALLS) | FIELD(STOP))

static const field_form mirror_form = {FIELD(VELOCITY) | FIELD(NORMAL), SURFACE, USAGE};
static const field_form ball_form = {FIELD(POSITION) | FIELD(VELOCITY) | FIELD(DT), BALL, USAGE};
static const field_form entity_form = {FIELD(POSITION) | FIELD(DT), BALL | FIELD(VELOCITY), USAGE};

static bool is_ball(const sl_shape *shape)
{
    bool is_round = shape->kind == SL_POINT || shape->kind == SL_CIRCLE;
    return is_round && shape->a.x == 0 && shape->a.y == 0;
}

/* A ball that is an entity brings its velocity and its radius. */
static bool place_ball(query_call *call, const field_record *record, reflect_request *request)
{
    const value *json = request->position;
    bool is_entity = json && (is_id(json) || value_member(json, "position"));
    if (!check_form(&call->in, record, is_entity ? &entity_form : &ball_form)) {
        return false;
    }
    sl_reflect_query *query = &request->query;
    query->filter = request->scene.filter;
    sl_entity spelled_out;
    const sl_entity *ball = read_subject_argument(call, json, &query->filter, &spelled_out);
    if (!ball) {
        return false;
    }
    query->position = ball->position;
    if (!has_field(record, VELOCITY)) {
        query->velocity = ball->velocity;
    }
    if (has_field(record, RADIUS)) {
        return true;
    }
    query->radius = ball->shape.radius;
    return is_ball(&ball->shape) ||
           refuse(&call->in, json,
                  "this entity is not a circle about its position; give the ball's radius");
}

static void put_bounce(buffer *out, const char *name, const sl_bounce *bounce)
{
    put_object(out, name);
    put_number(out, "time", bounce->time);
    put_vector(out, "position", bounce->position);
    put_vector(out, "point", bounce->contact.point);
    put_vector(out, "normal", bounce->contact.normal);
    put_thing_met(out, &bounce->contact);
    put_object_end(out);
}

static void put_reflection(buffer *out, const sl_reflection *reflection, bool may_stop)
{
    put_vector(out, "position", reflection->position);
    put_vector(out, "velocity", reflection->velocity);
    put_list(out, "bounces");
    for (size_t i = 0; i < reflection->bounce_count; i++) {
        put_bounce(out, NULL, &reflection->bounces[i]);
    }
    put_list_end(out);
    put_number(out, "remaining", reflection->remaining);
    if (reflection->hit) {
        put_bounce(out, "hit", reflection->hit);
    } else if (may_stop) {
        put_null(out, "hit");
    }
}

static bool answer(query_call *call, const value *json)
{
    reflect_request request = {.query = sl_default_reflect_query()};
    const sl_reflect_query *query = &request.query;
    field_record record;
    if (!query_begin(call, json, &table, &request, &record)) {
        return false;
    }
    if (has_field(&record, NORMAL) || (!request.position && !has_field(&record, DT))) {
        if (!check_form(&call->in, &record, &mirror_form)) {
            return false;
        }
        put_vector(call->out, "velocity",
                   sl_mirror(query->velocity, request.normal, query->restitution, query->friction));
        return true;
    }
    sl_reflection reflection;
    if (!place_ball(call, &record, &request) ||
        ((query->filter.has_layers || query->stop) && !query_needs_all_entities(call)) ||
        !query_check(call, sl_reflect(call->in.context, call->view.scene, query, &reflection))) {
        return false;
    }
    put_reflection(call->out, &reflection, query->stop);
    return true;
}

const query_type reflect_query = {"reflect", answer};
