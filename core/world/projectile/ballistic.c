/* Flies a projectile that does not steer: sl_reflect finds its path among the walls. */
#include "world/projectile/flight.h"

#include "geometry/tolerance.h"

static bool reflect_off_walls(const sl_flier *flier, double duration, sl_reflection *path)
{
    sl_context *context = flier->salvo->context;
    const sl_projectile *settings = flier->settings;
    size_t limit = flier->salvo->max_bounces;
    const sl_reflect_query query = {
        .position = flier->position,
        .velocity = flier->velocity,
        .dt = duration,
        .radius = flier->radius,
        .restitution = settings->restitution,
        .friction = settings->friction,
        .max_bounces = flier->state.bounces < limit ? flier->state.bounces + 1 : limit,
        .channel = sl_projectile_channel(settings),
    };
    *path = (sl_reflection){0};
    sl_status status = sl_reflect(context, flier->walls, &query, path);
    /* sl_reflect refuses a path that leaves the world, but a projectile just expires there. */
    bool has_left = status == SL_TOO_EXPENSIVE && sl_magnitude(path->position) > SL_MAX_MAGNITUDE;
    return has_left || sl_nested(context, status);
}

/*
 * A path that does not begin along the velocity has been pushed out of a wall. A reflection that
 * takes no time then tells where to, and how many of the bounces were part of that push.
 */
static size_t push_out(sl_flier *flier, const sl_reflection *path)
{
    bool bounces = path->bounce_count > 0;
    double time = bounces ? path->bounces[0].time : flier->end_time;
    sl_vec reached = bounces ? path->bounces[0].position : path->position;
    sl_vec expected = sl_advance(flier->position, flier->velocity, time);
    double size = sl_magnitude(flier->position) + sl_magnitude(reached) + flier->radius;
    sl_reflection launch;
    if (sl_distance(reached, expected) <= SL_SLOP_TOLERANCES * sl_tolerance(size) ||
        !reflect_off_walls(flier, 0, &launch)) {
        return 0;
    }
    sl_start_from(flier, launch.position);
    return launch.bounce_count;
}

void sl_fly_ballistic(sl_flier *flier)
{
    sl_reflection path;
    if (!reflect_off_walls(flier, flier->end_time, &path)) {
        return;
    }
    size_t launch_bounces = push_out(flier, &path);
    for (size_t i = 0; i < path.bounce_count; i++) {
        const sl_bounce *bounce = &path.bounces[i];
        if (i >= launch_bounces && !sl_fly_leg(flier, bounce->position, bounce->time, true)) {
            return;
        }
        bool is_last = i + 1 == path.bounce_count;
        sl_meet_wall(flier, &bounce->contact,
                     is_last ? path.velocity : sl_rebound(flier, &bounce->contact));
        if (flier->has_ended) {
            return;
        }
    }
    if (sl_fly_leg(flier, path.position, flier->end_time, false)) {
        flier->velocity = path.velocity;
    }
}
