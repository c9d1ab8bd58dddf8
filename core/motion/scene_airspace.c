/* Tests a missile's legs against a scene, and skips the tests that its clearance makes needless. */
#include "motion/scene_airspace.h"

#include "geometry/tolerance.h"
#include "motion/fuse.h"
#include "motion/safe_position.h"
#include "scene/few_walls.h"

/* Listing the nearby obstacles pays if at least so many legs like this one are left to fly. */
enum { LEGS_WORTH_LISTING = 3 };

/* A list covers as far as the missile flies in so many legs. */
enum { MAX_LEGS_PER_LIST = 256, MIN_LEGS_PER_LIST = 16 };

/* A step is short if the missile can turn by no more than this in it. */
#define SHORT_STEP_DEGREES 16

/* How far ahead the launch is tested from the origin, where rounding gives no length. */
#define MIN_LAUNCH_PROBE 0x1p-60

static void list_nearby(sl_scene_airspace *airspace, double horizon)
{
    const sl_autopilot *pilot = airspace->pilot;
    /* The hit tolerance grows a little as the missile moves, so twice that is allowed. */
    sl_roamer roamer = {pilot->position, pilot->time, pilot->missile->speed,
                        pilot->missile->hit_radius + 2 * sl_hit_tolerance(pilot)};
    /* The horizon is put a little later, so that a leg which ends on it is within it. */
    sl_list_nearby(pilot->context, &airspace->clearance, &airspace->obstacles, &roamer,
                   horizon * (1 + SL_NEAR_TIE));
}

static double clear_until(void *state, const sl_leg *leg)
{
    sl_scene_airspace *airspace = state;
    const sl_autopilot *pilot = airspace->pilot;
    sl_clearance *clearance = &airspace->clearance;
    double now = leg->start_time;
    double leg_end = now + leg->duration;
    if (leg_end >= clearance->horizon) {
        double time_left = pilot->end_time - now;
        if (time_left <= LEGS_WORTH_LISTING * leg->duration) {
            return now;
        }
        list_nearby(airspace, now + sl_min(time_left, airspace->legs_per_list * leg->duration));
        if (clearance->is_crowded && airspace->legs_per_list > MIN_LEGS_PER_LIST) {
            /* A smaller circle holds fewer obstacles, so the next leg tries again with one. */
            airspace->legs_per_list /= 4;
            clearance->horizon = now;
        }
    }
    if (leg_end >= airspace->walls_clear_until) {
        airspace->walls_clear_until = sl_clear_of_walls_until(clearance, leg->from, now);
    }
    if (leg_end >= airspace->entities_clear_until) {
        airspace->entities_clear_until = sl_clear_of_entities_until(clearance, leg->from, now);
    }
    return sl_min(airspace->walls_clear_until, airspace->entities_clear_until);
}

static void stop_at_wall(sl_scene_airspace *airspace, const sl_leg *leg, sl_leg_end *end)
{
    const sl_obstacles walls = {.scene = airspace->obstacles.scene,
                                .channel = airspace->obstacles.channel};
    const sl_body point = {0};
    sl_impact impact;
    if (sl_advance_body(airspace->pilot->context, &walls, &point, leg, &end->position, &impact)) {
        airspace->wall_hit = impact.earliest_wall ? impact.earliest_wall : impact.contact.wall;
        end->fraction = impact.fraction;
    }
}

/* `end` says how far along the leg the walls let the missile go. */
static void stop_at_entity(sl_scene_airspace *airspace, sl_leg leg, sl_leg_end *end)
{
    const sl_autopilot *pilot = airspace->pilot;
    const sl_obstacles *obstacles = &airspace->obstacles;
    double tolerance = sl_hit_tolerance(pilot);
    const sl_fuse fuse = {obstacles->scene, obstacles->channel,
                          pilot->missile->hit_radius + tolerance, tolerance};
    leg.to = end->position;
    leg.duration *= end->fraction;
    double fraction = 1;
    airspace->entity_hit = sl_first_to_trip(pilot->context, &fuse, &leg, obstacles, &fraction);
    if (airspace->entity_hit) {
        airspace->wall_hit = NULL;
        *end = (sl_leg_end){sl_lerp(leg.from, leg.to, fraction), end->fraction * fraction};
    }
}

static bool stops(void *state, const sl_leg *leg, sl_leg_end *end)
{
    sl_scene_airspace *airspace = state;
    /* A launch is tested whole, whatever the clearance. */
    double leg_end = leg->may_start_inside ? INFINITY : leg->start_time + leg->duration;
    *end = (sl_leg_end){leg->to, 1};
    if (leg_end >= airspace->walls_clear_until) {
        stop_at_wall(airspace, leg, end);
    }
    if (leg_end >= airspace->entities_clear_until) {
        stop_at_entity(airspace, *leg, end);
    }
    return airspace->wall_hit || airspace->entity_hit;
}

void sl_enter_scene(sl_scene_airspace *airspace, sl_autopilot *pilot, const sl_obstacles *obstacles)
{
    /* The clearance's lists are large, and are left as they are until they are needed. */
    airspace->pilot = pilot;
    airspace->obstacles = *obstacles;
    airspace->wall_hit = NULL;
    airspace->entity_hit = NULL;
    airspace->walls_clear_until = 0;
    airspace->entities_clear_until = 0;
    airspace->legs_per_list = MAX_LEGS_PER_LIST;
    airspace->clearance.horizon = 0;
    pilot->airspace = (sl_airspace){stops, clear_until, airspace};
    pilot->clear_time = 0;
}

/* In a short step that may be flown in chords, one list serves the launch and all the legs. */
static bool is_launch_clear(sl_scene_airspace *airspace)
{
    const sl_autopilot *pilot = airspace->pilot;
    const sl_obstacles *obstacles = &airspace->obstacles;
    double max_turn = pilot->missile->turn_rate * (pilot->end_time - pilot->time);
    if (!obstacles->extra || !(max_turn > 0 && max_turn <= SHORT_STEP_DEGREES)) {
        return false;
    }
    list_nearby(airspace, pilot->end_time);
    const sl_leg stay = {.from = pilot->position, .to = pilot->position, .start_time = pilot->time};
    if (clear_until(airspace, &stay) <= pilot->time) {
        return false;
    }
    /* The clearance measures to the sides of a polygon, from within as from without. */
    return !sl_is_in_polygon(pilot->context, obstacles->scene, obstacles->channel, pilot->position);
}

void sl_check_launch(sl_scene_airspace *airspace, sl_autopilot *pilot)
{
    if (is_launch_clear(airspace)) {
        return;
    }
    /* The test looks a little way ahead, because a missile that leaves a wall's side has not hit
     * that wall. */
    sl_vec start = pilot->position;
    double probe = sl_tolerance(sl_magnitude(start)) + MIN_LAUNCH_PROBE;
    sl_leg leg = {.from = start,
                  .to = sl_advance(start, sl_direction(pilot->heading), probe),
                  .start_time = pilot->time,
                  .may_start_inside = true};
    sl_leg_end end;
    pilot->is_stopped = stops(airspace, &leg, &end);
    if (pilot->is_stopped && !sl_vec_equal(start, end.position)) {
        pilot->position = end.position;
        if (pilot->path) {
            SL_PUSH(pilot->context, pilot->path, end.position);
        }
    }
}
