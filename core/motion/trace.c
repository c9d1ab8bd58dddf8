/* Traces a leg against the walls and then the entities, for the first impact or for all. */
#include "motion/trace.h"

#include "motion/body_trace.h"
#include "motion/moving_entities.h"
#include "motion/ray_trace.h"

/* The owners of the entities that the body may meet before any wall that has been found. */
static sl_indices entities_in_reach(const sl_tracer *trace)
{
    const sl_leg *leg = trace->leg;
    double reach = sl_shape_reach(&trace->body->shape) + trace->body->skin;
    double share = trace->found ? sl_min(trace->first->fraction * (1 + SL_NEAR_TIE), 1) : 1;
    sl_vec end = sl_lerp(leg->from, leg->to, share);
    if (trace->obstacles->entities && leg->start_time + leg->duration > 0) {
        return sl_entities_near_leg(trace->context, trace->obstacles, leg, end, reach);
    }
    sl_swept_box swept = sl_swept_box_along(leg->from, end, reach);
    return sl_entities_near(trace->context, trace->obstacles, &swept);
}

static void trace_entities(sl_tracer *trace)
{
    sl_context *context = trace->context;
    sl_indices owners = entities_in_reach(trace);
    for (size_t i = 0; i < owners.count && !sl_failed(context); i++) {
        const sl_entity *entity = sl_entity_of(trace->obstacles, owners.items[i]);
        sl_ray path = sl_leg_relative_to(trace->leg, entity);
        sl_edges outline = sl_entity_edges(context, entity);
        if (trace->is_ray) {
            sl_raycast_entity(trace, &path, outline, owners.items[i]);
        } else {
            sl_sweep_entity(trace, &path, outline, owners.items[i]);
        }
    }
}

static void run(sl_tracer *trace)
{
    const sl_obstacles *obstacles = trace->obstacles;
    trace->is_ray = sl_body_is_point(trace->body, trace->leg->from);
    if (!trace->is_ray && trace->leg->may_start_inside) {
        sl_record_overlaps(trace);
    }
    if (!trace->is_ray && obstacles->overlaps) {
        sl_record_deepening(trace);
        if (trace->found) {
            return;
        }
    }
    if (obstacles->channel && sl_scene_has_walls(obstacles->scene)) {
        if (trace->is_ray) {
            sl_raycast_walls(trace);
        } else {
            sl_sweep_walls(trace);
        }
    }
    if ((obstacles->entities && obstacles->scene->entities->count > 0) || obstacles->extra) {
        trace_entities(trace);
    }
}

bool sl_trace(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
              const sl_leg *leg, sl_impact *first)
{
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_tracer trace = {context, obstacles, body, leg, .first = first};
    run(&trace);
    sl_arena_rewind(&context->scratch, mark);
    return trace.found && !sl_failed(context);
}

sl_impacts sl_trace_edges(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                          const sl_leg *leg)
{
    sl_impacts all = {0};
    sl_tracer trace = {context, obstacles, body, leg, .all = &all};
    run(&trace);
    return all;
}

static int compare_by_time(const void *a, const void *b)
{
    const sl_impact *first = a;
    const sl_impact *second = b;
    int order = SL_COMPARE(first->fraction, second->fraction);
    if (order == 0 && !first->contact.wall == !second->contact.wall) {
        order = SL_COMPARE(second->inside, first->inside); /* as when only the first is wanted */
    }
    return order ? order : SL_COMPARE(first->rank, second->rank);
}

sl_impacts sl_trace_all(sl_context *context, const sl_obstacles *obstacles, const sl_body *body,
                        const sl_leg *leg)
{
    sl_impacts all = sl_trace_edges(context, obstacles, body, leg);
    sl_impacts firsts = {0};
    uint64_t *keys = SL_SCRATCH(context, uint64_t, all.count);
    if (!keys || !sl_spend(context, 16 * all.count)) {
        return firsts;
    }
    /* A key holds an impact's rank above its place in the list, which makes the sort stable. */
    for (size_t i = 0; i < all.count; i++) {
        keys[i] = (uint64_t)all.items[i].rank << 32 | i;
    }
    sl_sort_keys(keys, all.count);
    for (size_t i = 0; i < all.count; i++) {
        const sl_impact *impact = &all.items[(uint32_t)keys[i]];
        sl_impact *last = firsts.count > 0 ? &firsts.items[firsts.count - 1] : NULL;
        if (!last || last->rank != impact->rank) {
            SL_PUSH(context, &firsts, *impact);
        } else if (sl_compare_impacts(impact, last) < 0) {
            *last = *impact;
        }
    }
    sl_sort(firsts.items, firsts.count, sizeof *firsts.items, compare_by_time);
    return firsts;
}
