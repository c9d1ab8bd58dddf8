/* Flies a projectile that does not steer: sl_reflect finds its path among the walls. */
#include "world/projectile/flight.h"

static bool reflect_off_walls(const sl_flier *flier, sl_reflection *path)
{
    sl_context *context = flier->salvo->context;
    const sl_projectile *settings = flier->settings;
    size_t limit = flier->salvo->max_bounces;
    const sl_reflect_query query = {
        .position = flier->position,
        .velocity = flier->velocity,
        .dt = flier->end_time,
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

void sl_fly_ballistic(sl_flier *flier)
{
    sl_reflection path;
    if (!reflect_off_walls(flier, &path)) {
        return;
    }
    for (size_t i = 0; i < path.bounce_count; i++) {
        const sl_bounce *bounce = &path.bounces[i];
        if (!sl_fly_leg(flier, bounce->position, bounce->time, true)) {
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
