/* Sweeps a body against walls and entities, an edge at a time. */
#include "motion/body_trace.h"

#include "motion/one_way.h"
#include "motion/overlaps.h"

static sl_sweep make_sweep(const sl_tracer *trace, sl_vec from, sl_vec to)
{
    sl_edges body = sl_body_edges(trace->context, trace->body, from);
    return (sl_sweep){body, sl_unit(sl_sub(to, from)), sl_distance(from, to),
                      sl_bounds_magnitude(sl_edges_bounds(body))};
}

static bool find_impact(const sl_tracer *trace, const sl_sweep *sweep, const sl_edge *edge,
                        sl_edges near, sl_toi *toi)
{
    if (!edge->one_way) {
        return sl_time_of_impact(sweep, edge, toi);
    }
    return trace->obstacles->has_platforms
               ? sl_platform_impact(trace->context, sweep, trace->body->skin, edge, near, toi)
               : sl_one_way_impact(trace->context, sweep, edge, toi);
}

static void sweep_edges(sl_tracer *trace, const sl_sweep *sweep, sl_edges edges)
{
    for (size_t i = 0;
         i < edges.count && sweep->length > 0 && sl_spend(trace->context, 4 * sweep->body.count);
         i++) {
        sl_toi toi;
        if (find_impact(trace, sweep, &edges.items[i], edges, &toi)) {
            sl_record_impact(trace, &edges.items[i], edges.items[i].owner,
                             sl_toi_as_fraction(toi, sweep));
        }
    }
}

/* Searches the path in stretches that double, so that an early hit on a long path is cheap. */
void sl_sweep_walls(sl_tracer *trace)
{
    sl_context *context = trace->context;
    const sl_leg *leg = trace->leg;
    sl_sweep sweep = make_sweep(trace, leg->from, leg->to);
    sl_course course = sl_body_course(trace->body, leg->from, sl_sub(leg->to, leg->from));
    sl_bounds bounds = sl_edges_bounds(sweep.body);
    double stretch = sl_wall_spacing(trace->obstacles->scene, leg->from) + sl_bounds_extent(bounds);
    double done = 0;
    while (done < sweep.length && !sl_failed(context)) {
        double end = trace->all ? sweep.length : sl_min(2 * done + stretch, sweep.length);
        sl_swept_box swept = sl_swept_box_of(bounds, sl_scale(sweep.direction, end));
        swept.from = sl_advance(swept.from, sweep.direction, done);
        const sl_obstacles *obstacles = trace->obstacles;
        sweep_edges(
            trace, &sweep,
            sl_walls_in_way(context, obstacles, &swept, obstacles->has_platforms ? NULL : &course));
        if (trace->found && trace->first->fraction * sweep.length < end) {
            return;
        }
        done = end;
    }
}

void sl_record_overlaps(sl_tracer *trace)
{
    const sl_leg *leg = trace->leg;
    sl_course course = sl_body_course(trace->body, leg->from, sl_sub(leg->to, leg->from));
    sl_edges body = sl_body_edges(trace->context, trace->body, leg->from);
    sl_indices owners =
        sl_overlapped(trace->context, trace->obstacles, body, &course, SL_BEYOND_ROUNDING);
    for (size_t i = 0; i < owners.count; i++) {
        sl_record_inside(trace, owners.items[i], leg->from);
    }
}

void sl_sweep_entity(sl_tracer *trace, const sl_ray *path, sl_edges outline, uint32_t owner)
{
    const sl_overlaps *overlaps = trace->obstacles->overlaps;
    size_t kept = 0;
    for (size_t i = 0; i < outline.count; i++) {
        outline.items[kept] = outline.items[i];
        outline.items[kept].owner = owner;
        kept += !overlaps || !sl_overlaps_cover(overlaps, &outline.items[kept]);
    }
    if (kept > 0) {
        sl_sweep sweep = make_sweep(trace, path->from, path->to);
        sweep_edges(trace, &sweep, sl_edges_slice(outline, 0, kept));
    }
}

void sl_record_deepening(sl_tracer *trace)
{
    const sl_overlaps *overlaps = trace->obstacles->overlaps;
    const sl_leg *leg = trace->leg;
    double rounding = sl_tolerance(sl_magnitude(leg->from) + sl_magnitude(leg->to)) / 16;
    sl_spend(trace->context, overlaps->list.count);
    for (size_t i = 0; i < overlaps->list.count; i++) {
        const sl_overlap *overlap = &overlaps->list.items[i];
        const sl_entity *entity = sl_contact_with(trace->obstacles, overlap->edge.owner).entity;
        sl_vec move = sl_sub(leg->to, leg->from);
        move = entity ? sl_advance(move, entity->velocity, -leg->duration) : move;
        double closing = -sl_dot(move, overlap->normal);
        if (closing > rounding && !overlap->is_concentric) {
            /* The most direct comes first, which settles a slide among many in few legs. */
            double priority = SL_FACE_PRIORITY + closing / sl_length(move);
            sl_toi toi = {.priority = priority, .point = overlap->point, .normal = overlap->normal};
            sl_record_impact(trace, NULL, overlap->edge.owner, toi);
        }
    }
}
