/* POST /home: one step of a homing missile. */
#include <math.h>

#include <sightline/missile.h>

#include "queries/arguments.h"
#include "schema/projectiles.h"

enum { POSITION, HEADING, SPEED };

static const field missile_fields[] = {
    [POSITION] = {"position", read_vector, offsetof(sl_missile, position)},
    [HEADING] = {"heading", read_heading, offsetof(sl_missile, heading)},
    [SPEED] = {"speed", read_non_negative, offsetof(sl_missile, speed)},
    {"turn_rate", read_non_negative, offsetof(sl_missile, turn_rate)},
    {"age", read_non_negative, offsetof(sl_missile, age)},
    {"lock_delay", read_non_negative, offsetof(sl_missile, lock_delay)},
    {"hit_radius", read_non_negative, offsetof(sl_missile, hit_radius)},
    {"lifetime", read_non_negative, offsetof(sl_missile, lifetime)},
    {"guidance", read_guidance, offsetof(sl_missile, guidance)},
    {"target", read_id, offsetof(sl_missile, target)},
    {"owner", read_id, offsetof(sl_missile, owner)},
};
static const field_table missile_table = FIELD_TABLE(missile_fields, NULL);

static bool read_missile(decoder *in, const value *json, void *out)
{
    enum { REQUIRED = FIELD(POSITION) | FIELD(HEADING) | FIELD(SPEED) };
    static const field_form form = {REQUIRED, ~(field_set)REQUIRED,
                                    "a missile needs position, heading and speed"};
    *(sl_missile *)out = sl_default_missile();
    field_record record;
    return read_fields(in, json, &missile_table, out, &record) && check_form(in, &record, &form);
}

typedef struct home_request {
    scene_request scene;
    const value *target;
    sl_home_query query;
} home_request;

enum { MISSILE, DT, TARGET, ACQUIRE, RANGE, VISIBLE, CHANNEL, EXCLUDE_WALLS, PATH };

static const field fields[] = {
    [MISSILE] = {"missile", read_missile, offsetof(home_request, query.missile)},
    [DT] = {"dt", read_non_negative, offsetof(home_request, query.dt)},
    [TARGET] = {"target", read_later, offsetof(home_request, target)},
    [ACQUIRE] = {"acquire", read_acquire, offsetof(home_request, query.acquire)},
    [RANGE] = {"range", read_non_negative, offsetof(home_request, query.range)},
    [VISIBLE] = {"visible", read_flag, offsetof(home_request, query.visible)},
    [CHANNEL] = {"channel", read_channel, offsetof(home_request, query.channel)},
    [EXCLUDE_WALLS] = {"exclude_walls", read_id_list, offsetof(home_request, query.exclude_walls)},
    [PATH] = {"path", read_flag, offsetof(home_request, query.want_path)},
};
static const field_table table = FIELD_TABLE(fields, &search_table);

enum { REQUIRED_IN_REQUEST = FIELD(MISSILE) | FIELD(DT) };
static const field_form form = {REQUIRED_IN_REQUEST, ~(field_set)REQUIRED_IN_REQUEST,
                                "/home takes a missile and dt"};

/* Fields that are unlimited or absent are left out, so the next request can send this as it is. */
static void put_missile(buffer *out, const sl_missile *missile)
{
    put_object(out, "missile");
    put_vector(out, "position", missile->position);
    put_number(out, "heading", missile->heading);
    put_number(out, "speed", missile->speed);
    if (isfinite(missile->turn_rate)) {
        put_number(out, "turn_rate", missile->turn_rate);
    }
    put_number(out, "age", missile->age);
    put_number(out, "lock_delay", missile->lock_delay);
    put_number(out, "hit_radius", missile->hit_radius);
    if (isfinite(missile->lifetime)) {
        put_number(out, "lifetime", missile->lifetime);
    }
    put_text(out, "guidance", guidance_names[missile->guidance]);
    if (missile->target.kind != SL_ID_NONE) {
        put_id(out, "target", missile->target);
    }
    if (missile->owner.kind != SL_ID_NONE) {
        put_id(out, "owner", missile->owner);
    }
    put_object_end(out);
}

static void put_intercept(buffer *out, const sl_intercept *intercept)
{
    if (!intercept->exists) {
        put_null(out, "intercept");
        return;
    }
    put_object(out, "intercept");
    put_vector(out, "point", intercept->point);
    put_number(out, "time", intercept->time);
    put_object_end(out);
}

static void put_flight(buffer *out, const sl_flight *flight, bool with_path)
{
    static const char *const statuses[] = {
        [SL_FLYING] = "flying", [SL_TRACKING] = "tracking", [SL_HIT_TARGET] = "hit",
        [SL_HIT_WALL] = "wall", [SL_EXPIRED] = "expired",
    };
    put_missile(out, &flight->missile);
    put_text(out, "status", statuses[flight->status]);
    put_id(out, "target", flight->target ? flight->target->id : (sl_id){0});
    put_number(out, "time", flight->time);
    put_intercept(out, &flight->intercept);
    if (flight->status == SL_HIT_WALL) {
        put_id(out, "wall", flight->wall->id);
    }
    if (with_path) {
        put_vectors(out, "path", flight->path, flight->path_count);
    }
}

static bool answer(query_call *call, const value *json)
{
    home_request request = {.query = sl_default_home_query()};
    sl_home_query *query = &request.query;
    field_record record;
    if (!query_begin(call, json, &table, &request, &record) ||
        !check_form(&call->in, &record, &form)) {
        return false;
    }
    query->filter = request.scene.filter;
    query->has_range = has_field(&record, RANGE);
    sl_entity spelled_out;
    if (request.target) {
        query->target = read_entity_argument(call, request.target, &spelled_out);
        if (!query->target) {
            return false;
        }
    }
    sl_flight flight;
    if (!query_needs_all_entities(call) ||
        !query_check(call, sl_home(call->in.context, call->view.scene, query, &flight))) {
        return false;
    }
    put_flight(call->out, &flight, query->want_path);
    return true;
}

const query_type home_query = {"home", answer};
