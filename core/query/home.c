#include "geometry/check.h"
#include "geometry/tolerance.h"
#include "motion/guidance.h"
#include "motion/safe_position.h"
#include "query/acquire.h"

/* A chase that never ends is refused here, long before it has used a whole request's work. */
enum { MAX_MANEUVERS = 1000000 };

typedef struct flight_state {
    sl_context *context;
    const sl_scene *scene;
    const sl_home_query *query;
    sl_selector selector;
    sl_vec position;
    double heading;
    double time, end_time;
    const sl_entity *target;
    sl_vec aim; /* the point of the target to steer for, at time 0 */
    sl_contact struck;
    SL_LIST(sl_vec) path;
} flight_state;

static bool has_struck(const flight_state *flight)
{
    return flight->struck.wall || flight->struck.entity;
}

static double hit_tolerance(const flight_state *flight)
{
    double size = sl_max(sl_magnitude(flight->position), sl_magnitude(flight->aim));
    return SL_HIT_SLACK + SL_HIT_ROUNDING * size;
}

static void lock(flight_state *flight, const sl_entity *target)
{
    if (target && !sl_id_equal(target->id, flight->query->missile.owner)) {
        flight->target = target;
        flight->aim = sl_closest_on_entity(flight->context, target, target->position).point;
    }
}

static const sl_entity *acquire(flight_state *flight)
{
    if (flight->query->acquire == SL_ACQUIRE_FIRST) {
        return sl_acquire_first(flight->context, &flight->selector);
    }
    return sl_acquire_nearest(flight->context, &flight->selector, flight->position, flight->time);
}

/* Flies a straight leg, unless an entity or a wall stops it. Returns the share that it flew. */
static double fly_leg(flight_state *flight, sl_vec to, double duration, bool is_first)
{
    sl_context *context = flight->context;
    const sl_obstacles walls = {.scene = flight->scene, .channel = SL_SHOTS};
    const sl_obstacles entities = {flight->scene, 0, &flight->selector, flight->target};
    const sl_body point = {0};
    const sl_body warhead = {.skin = flight->query->missile.hit_radius + hit_tolerance(flight)};
    sl_leg leg = {flight->position, to, flight->time, duration, is_first};
    sl_impact impact;
    double share = 1;
    if (sl_advance_body(context, &walls, &point, &leg, &flight->position, &impact)) {
        flight->struck = impact.contact;
        flight->struck.wall = impact.earliest_wall ? impact.earliest_wall : impact.contact.wall;
        share = impact.fraction;
        leg.to = flight->position;
        leg.duration *= share;
    }
    if (sl_trace(context, &entities, &warhead, &leg, &impact)) {
        flight->struck = impact.contact;
        flight->position = sl_lerp(leg.from, leg.to, impact.fraction);
        share *= impact.fraction;
    }
    bool ends_step = share == 1 && duration >= flight->end_time - flight->time;
    flight->time = ends_step ? flight->end_time : flight->time + duration * share;
    if (flight->query->want_path && !sl_vec_equal(leg.from, flight->position)) {
        SL_PUSH(context, &flight->path, flight->position);
    }
    return share;
}

static void perform(flight_state *flight, sl_maneuver maneuver)
{
    double speed = flight->query->missile.speed;
    double share = 1;
    if (maneuver.turn_time > 0) {
        /* An arc's chord points half way through the turn, and is shorter by sin(x) / x. */
        double half = maneuver.degrees / 2;
        double shortening =
            fabs(half) > 0x1p-30 ? sl_direction(half).y / (half * SL_RADIANS_PER_DEGREE) : 1;
        sl_vec end = sl_advance(flight->position, sl_direction(flight->heading + half),
                                speed * maneuver.turn_time * shortening);
        share = fly_leg(flight, end, maneuver.turn_time, false);
    }
    if (maneuver.degrees != 0) {
        flight->heading = remainder(flight->heading + maneuver.degrees * share, 360);
    }
    double run_time = sl_min(maneuver.run_time, flight->end_time - flight->time);
    if (run_time > 0 && !has_struck(flight)) {
        sl_vec end = sl_advance(flight->position, sl_direction(flight->heading), speed * run_time);
        fly_leg(flight, end, run_time, false);
    }
}

static sl_maneuver plan(const flight_state *flight)
{
    const sl_missile *missile = &flight->query->missile;
    const sl_entity *target = flight->target;
    double time_left = flight->end_time - flight->time;
    if (!target || missile->turn_rate == 0 || missile->speed == 0) {
        return (sl_maneuver){.run_time = time_left};
    }
    sl_vec unturn = sl_direction(-flight->heading);
    sl_vec offset =
        sl_sub(sl_advance(flight->aim, target->velocity, flight->time), flight->position);
    double body_radius = sl_shape_is_disc(&target->shape) ? target->shape.radius : 0;
    sl_chase chase = {
        .guidance = missile->guidance,
        .speed = missile->speed,
        .turn_rate = missile->turn_rate,
        .offset = sl_rotate(offset, unturn),
        .velocity = sl_rotate(target->velocity, unturn),
        .reach = missile->hit_radius + body_radius + hit_tolerance(flight),
        .tolerance = hit_tolerance(flight),
        .time_left = time_left,
    };
    return sl_steer(&chase);
}

static void give_chase(flight_state *flight)
{
    for (size_t maneuvers = 0;
         flight->time < flight->end_time && !has_struck(flight) && sl_spend(flight->context, 64);
         maneuvers++) {
        if (maneuvers == MAX_MANEUVERS) {
            sl_fail(flight->context, SL_TOO_EXPENSIVE,
                    "this flight needs over a million changes of course; use a shorter dt");
            return;
        }
        perform(flight, plan(flight));
    }
}

/* Returns whether the missile got past its lock delay. */
static bool fly(flight_state *flight)
{
    const sl_missile *missile = &flight->query->missile;
    double delay = sl_max(missile->lock_delay - missile->age, 0);
    sl_vec start = flight->position;
    /* A missile on a solid's edge that is flying away from it has not hit it. */
    double hair = sl_tolerance(sl_magnitude(start)) + 0x1p-60;
    sl_vec heading = sl_direction(flight->heading);
    fly_leg(flight, sl_advance(start, heading, hair), 0, true);
    if (!has_struck(flight)) {
        flight->position = start;
        flight->path.count = flight->path.count > 0 ? 1 : 0;
        perform(flight, (sl_maneuver){.run_time = delay});
    }
    if (has_struck(flight) || missile->age + flight->time < missile->lock_delay * (1 - 0x1p-44)) {
        return false;
    }
    if (!flight->target) {
        lock(flight, acquire(flight));
    }
    give_chase(flight);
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

static sl_flight report(flight_state *flight, bool is_armed)
{
    const sl_missile *missile = &flight->query->missile;
    sl_flight result = {.missile = *missile, .time = flight->time, .wall = flight->struck.wall};
    result.missile.position = flight->position;
    result.missile.heading = flight->heading == -180 ? 180 : flight->heading;
    result.missile.age += flight->time;
    result.missile.target = flight->target ? flight->target->id : (sl_id){0};
    result.target = is_armed ? flight->target : NULL;
    result.status = result.target ? SL_TRACKING : SL_FLYING;
    if (flight->struck.entity) {
        result.target = flight->struck.entity;
        result.status = SL_HIT_TARGET;
    } else if (flight->struck.wall) {
        result.status = SL_HIT_WALL;
    } else if (flight->time >= missile->lifetime - missile->age) {
        result.missile.age = sl_max(missile->age, missile->lifetime);
        result.status = SL_EXPIRED;
    }
    result.intercept = intercept_of(missile, flight->target ? flight->target : result.target);
    result.path = SL_KEEP(flight->context, &flight->path);
    result.path_count = flight->path.count;
    return result;
}

static sl_flight home(sl_context *context, const sl_scene *scene, const sl_home_query *query)
{
    const sl_missile *missile = &query->missile;
    sl_filter filter = query->filter;
    filter.subject = missile->owner;
    flight_state flight = {
        .context = context,
        .scene = scene,
        .query = query,
        .selector = sl_select(context, scene->entities, &filter),
        .position = missile->position,
        .heading = remainder(missile->heading, 360),
        .end_time = sl_clamp(missile->lifetime - missile->age, 0, query->dt),
    };
    if (query->want_path) {
        SL_PUSH(context, &flight.path, flight.position);
    }
    lock(&flight, query->target ? query->target : sl_scene_entity(scene, missile->target));
    bool is_spent = missile->age >= missile->lifetime;
    return report(&flight, !is_spent && fly(&flight));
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
        sl_check_between(context, "acquire", query->acquire, SL_ACQUIRE_NEAREST,
                         SL_ACQUIRE_FIRST) &&
        (!query->target || sl_check_entity(context, query->target))) {
        *flight = home(context, scene, query);
        sl_check_arrival(context, flight->missile.position);
    }
    return sl_end(context, mark);
}
