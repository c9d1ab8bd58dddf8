/* sl_cast: what a ray or a swept shape hits. */
#include "geometry/check.h"
#include "motion/disc_sweep.h"
#include "motion/safe_position.h"
#include "scene/wall_filter.h"

static sl_hit hit_at(const sl_leg *leg, const sl_impact *impact, sl_vec position)
{
    return (sl_hit){impact->contact, impact->fraction * sl_distance(leg->from, leg->to),
                    impact->fraction, impact->inside, position};
}

static sl_hit make_hit(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                       const sl_leg *leg, const sl_impact *impact, bool is_first)
{
    sl_hit hit = hit_at(leg, impact, leg->from);
    if (impact->earliest_wall) {
        hit.contact.wall = impact->earliest_wall;
    }
    if (sl_body_is_point(body, leg->from)) {
        hit.distance = sl_distance(leg->from, impact->contact.point);
        hit.contact.point = sl_safe_ray_point(context, obstacles, leg->from, impact);
        hit.position = hit.contact.point;
    } else if (!impact->inside) {
        hit.position = is_first ? sl_safe_stop(context, obstacles, body, leg, impact)
                                : sl_stop_at_edge(context, body, leg, impact);
    }
    return hit;
}

static bool cast_disc(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                      const sl_leg *leg, sl_hit_list *hits)
{
    sl_impact impact;
    sl_vec position;
    sl_disc_outcome outcome = sl_sweep_disc(context, obstacles, body, leg, &position, &impact);
    sl_hit *hit = SL_RESULT(context, sl_hit, outcome == SL_DISC_STOPPED);
    *hits = (sl_hit_list){hit, hit && outcome == SL_DISC_STOPPED};
    if (hits->count > 0) {
        *hit = hit_at(leg, &impact, position);
    }
    return outcome != SL_DISC_UNSURE;
}

static sl_hit_list cast(sl_context *context, const sl_scene *scene, const sl_cast_query *query)
{
    sl_selector selector = sl_select(context, scene->entities, &query->filter);
    sl_obstacles obstacles = {
        .scene = sl_without_walls(context, scene, query->exclude_walls),
        .channel = sl_query_channel(scene, query->channel, SL_SHOTS),
        .entities = &selector,
    };
    sl_body body = {.shape = query->shape};
    sl_leg leg = {query->from, query->to, .may_start_inside = true};
    sl_hit_list quick;
    if (!query->all && cast_disc(context, &obstacles, &body, &leg, &quick)) {
        return quick;
    }
    sl_vec offset = sl_take_point_offset(&body, leg.from);
    leg.from = sl_add(leg.from, offset);
    leg.to = sl_add(leg.to, offset);
    leg.from = sl_safe_start(context, &obstacles, &body, leg.from, sl_sub(leg.to, leg.from));
    sl_impact first;
    sl_impacts impacts = {.items = &first};
    if (query->all) {
        impacts = sl_trace_all(context, &obstacles, &body, &leg);
    } else {
        impacts.count = sl_trace(context, &obstacles, &body, &leg, &first);
    }
    sl_hit *hits = SL_RESULT(context, sl_hit, impacts.count);
    for (size_t i = 0; hits && i < impacts.count; i++) {
        hits[i] = make_hit(context, &obstacles, &body, &leg, &impacts.items[i], i == 0);
        hits[i].position =
            sl_remove_offset(context, &obstacles, hits[i].position, offset, query->from);
        obstacles.channel = 0; /* later hits lie beyond earlier walls */
    }
    return (sl_hit_list){hits, hits ? impacts.count : 0};
}

sl_status sl_cast(sl_context *context, const sl_scene *scene, const sl_cast_query *query,
                  sl_hit_list *hits)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_vector(context, "from", query->from) &&
        sl_check_vector(context, "to", query->to) && sl_check_shape(context, &query->shape) &&
        sl_check_channel(context, query->channel)) {
        *hits = cast(context, scene, query);
    }
    return sl_end(context, mark);
}
