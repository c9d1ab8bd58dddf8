/* sl_home: one step of a homing missile, from its launch and lock to the report of how it ended. */
#include "geometry/check.h"
#include "motion/scene_airspace.h"
#include "query/seek.h"
#include "scene/channel.h"
#include "scene/wall_filter.h"

/* Ages are sums of many steps, so one that is short of the lock delay by this share has met it. */
#define AGE_ROUNDING 0x1p-44

typedef struct flight_state {
    const sl_home_query *query;
    sl_obstacles obstacles; /* whose extra entity is the target */
    sl_autopilot pilot;
    sl_scene_airspace *airspace;
} flight_state;

static void lock(flight_state *flight, const sl_entity *target)
{
    if (target && !sl_id_equal(target->id, flight->query->missile.owner)) {
        flight->obstacles.extra = target;
        flight->pilot.track = sl_track_of(flight->pilot.context, target);
    }
    sl_enter_scene(flight->airspace, &flight->pilot, &flight->obstacles);
}

static sl_seeker seeker_of(const flight_state *flight)
{
    const sl_home_query *query = flight->query;
    return (sl_seeker){
        .scene = flight->obstacles.scene,
        .selector = flight->obstacles.entities,
        .acquire = query->acquire,
        .range = query->has_range ? query->range : INFINITY,
        .visible = query->visible,
    };
}

/* Returns whether the missile got past its lock delay. */
static bool fly(flight_state *flight)
{
    const sl_missile *missile = &flight->query->missile;
    sl_autopilot *pilot = &flight->pilot;
    sl_check_launch(flight->airspace, pilot);
    sl_fly_straight(pilot, missile->lock_delay - missile->age);
    if (pilot->is_stopped ||
        missile->age + pilot->time < missile->lock_delay * (1 - AGE_ROUNDING)) {
        return false;
    }
    if (!flight->obstacles.extra) {
        const sl_entity *target = sl_seek(pilot, seeker_of(flight));
        if (!target) {
            return true;
        }
        lock(flight, target);
    }
    sl_fly_guided(pilot);
    return true;
}

static sl_intercept intercept_of(const sl_missile *missile, const sl_entity *target)
{
    if (!target) {
        return (sl_intercept){0};
    }
    sl_vec offset = sl_sub(target->position, missile->position);
    double time = sl_intercept_time(offset, target->velocity, missile->speed);
    if (time < 0 || time > SL_MAX_MAGNITUDE) {
        return (sl_intercept){0};
    }
    return (sl_intercept){true, sl_advance(target->position, target->velocity, time), time};
}

static void report(const flight_state *flight, bool is_armed, sl_flight *result)
{
    const sl_missile *missile = &flight->query->missile;
    const sl_autopilot *pilot = &flight->pilot;
    const sl_entity *locked = flight->obstacles.extra;
    *result = (sl_flight){.missile = *missile, .time = pilot->time};
    result->missile.position = pilot->position;
    result->missile.heading = pilot->heading == -180 ? 180 : pilot->heading;
    result->missile.age += pilot->time;
    result->missile.target = locked ? locked->id : (sl_id){0};
    result->target = is_armed ? locked : NULL;
    result->status = result->target ? SL_TRACKING : SL_FLYING;
    if (flight->airspace->entity_hit) {
        result->target = flight->airspace->entity_hit;
        result->status = SL_HIT_TARGET;
    } else if (flight->airspace->wall_hit) {
        result->wall = flight->airspace->wall_hit;
        result->status = SL_HIT_WALL;
    } else if (pilot->time >= missile->lifetime - missile->age) {
        result->missile.age = sl_max(missile->age, missile->lifetime);
        result->status = SL_EXPIRED;
    }
    result->intercept = intercept_of(missile, locked ? locked : result->target);
    if (pilot->path) {
        result->path = SL_KEEP(pilot->context, pilot->path);
        result->path_count = pilot->path->count;
    }
}

static void home(sl_context *context, const sl_scene *scene, const sl_home_query *query,
                 sl_flight *result)
{
    const sl_missile *missile = &query->missile;
    sl_filter filter = query->filter;
    filter.subject = missile->owner;
    const sl_selector selector = sl_select(context, scene->entities, &filter);
    sl_waypoints path = {0};
    sl_scene_airspace airspace;
    flight_state flight = {
        .query = query,
        .obstacles = {.scene = sl_without_walls(context, scene, query->exclude_walls),
                      .channel = sl_query_channel(scene, query->channel, SL_SHOTS),
                      .entities = &selector},
        .pilot = {.context = context,
                  .missile = missile,
                  .position = missile->position,
                  .heading = sl_wrap_degrees(missile->heading),
                  .end_time = sl_clamp(missile->lifetime - missile->age, 0, query->dt)},
        .airspace = &airspace,
    };
    if (query->want_path) {
        SL_PUSH(context, &path, missile->position);
        flight.pilot.path = &path;
    }
    lock(&flight, query->target ? query->target : sl_scene_entity(scene, missile->target));
    bool has_expired = missile->age >= missile->lifetime;
    report(&flight, !has_expired && fly(&flight), result);
}

static bool check_missile(sl_context *context, const sl_missile *missile)
{
    return sl_check_vector(context, "position", missile->position) &&
           sl_check_number(context, "heading", missile->heading) &&
           sl_check_amount(context, "speed", missile->speed) &&
           sl_check_limit(context, "turn_rate", missile->turn_rate) &&
           sl_check_amount(context, "age", missile->age) &&
           sl_check_amount(context, "lock_delay", missile->lock_delay) &&
           sl_check_amount(context, "hit_radius", missile->hit_radius) &&
           sl_check_limit(context, "lifetime", missile->lifetime) &&
           sl_check_between(context, "guidance", missile->guidance, SL_PURSUIT, SL_PROPORTIONAL);
}

sl_status sl_home(sl_context *context, const sl_scene *scene, const sl_home_query *query,
                  sl_flight *flight)
{
    sl_arena_mark mark = sl_begin(context);
    if (check_missile(context, &query->missile) && sl_check_amount(context, "dt", query->dt) &&
        sl_check_between(context, "acquire", query->acquire, SL_ACQUIRE_NEAREST, SL_ACQUIRE_NONE) &&
        sl_check_channel(context, query->channel) &&
        (!query->has_range || sl_check_limit(context, "range", query->range)) &&
        (!query->target || sl_check_entity(context, query->target))) {
        home(context, scene, query, flight);
        sl_check_arrival(context, flight->missile.position);
    }
    return sl_end(context, mark);
}
