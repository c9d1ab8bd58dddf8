/*
 * A target in range is left out only on proof that it stays hidden. A wall graph, if there is one,
 * settles most targets together. A quick search of the lines of sight settles nearly all the rest,
 * and a thorough search of whole paths takes what is left.
 */
#include "world/cull/cull.h"

#include "world/cull/beam_search.h"
#include "world/cull/first_wall.h"
#include "world/cull/graph_search.h"
#include "world/cull/path_search.h"

enum { WORK_OF_A_PAIR = 32 }; /* laying out a corridor, before any wall is looked at */

/* Whether all within `reach` of the point is inside one polygon that blocks sight. */
static bool is_buried(sl_context *context, const sl_scene *scene, sl_vec point, double reach)
{
    sl_indices around = sl_locate_point(context, scene, SL_SIGHT, point).around;
    sl_swept_box swept = sl_swept_box_along(point, point, reach);
    sl_edges near =
        around.count > 0 ? sl_walls_near(context, scene, SL_SIGHT, &swept) : (sl_edges){0};
    for (size_t i = 0; i < around.count && sl_spend(context, near.count); i++) {
        bool is_deep = true;
        for (size_t j = 0; is_deep && j < near.count; j++) {
            const sl_edge *side = &near.items[j];
            is_deep = side->owner != around.items[i] ||
                      sl_compare_distance(point, side->a, side->b, reach, 0) > 0;
        }
        if (is_deep) {
            return true;
        }
    }
    return false;
}

static bool is_cut_off(const sl_corridor *corridor)
{
    sl_context *context = corridor->viewer->context;
    const sl_scene *scene = corridor->viewer->scene;
    sl_ray ray = {corridor->origin, corridor->anchor, false};
    if (!sl_vec_equal(ray.from, ray.to) && sl_raycast_any(context, scene, SL_SIGHT, &ray)) {
        return sl_all_paths_are_stopped(corridor);
    }
    /* The target is seen now, unless both are inside one polygon. */
    return corridor->length > sl_corridor_width(corridor) &&
           (is_buried(context, scene, corridor->origin, corridor->margin) ||
            is_buried(context, scene, corridor->center, corridor->margin + corridor->reach));
}

/* The index has found the target's disc in range, but another shape may not fill its disc. */
static bool is_in_range(const sl_corridor *corridor, double range)
{
    double limit = range + 2 * corridor->margin;
    return corridor->is_disc || corridor->length + corridor->reach <= limit ||
           sl_closest_on_entity(corridor->viewer->context, corridor->target, corridor->origin)
                   .distance <= limit;
}

/* A target at the viewer's own position is seen, wherever its shape lies. */
static bool may_coincide(const sl_corridor *corridor)
{
    const sl_viewer *viewer = corridor->viewer;
    return corridor->length <= 2 * corridor->margin &&
           sl_vec_equal(corridor->center, corridor->target->position) &&
           sl_line_is_clear(viewer->context, viewer->scene, SL_MOTION, viewer->position,
                            corridor->target->position);
}

/* One viewer's set in the making. */
typedef struct culling {
    sl_viewer viewer;
    double range;
    bool is_in_polygon; /* then a line of sight that crosses no edge may still be blind */
    sl_indices relevant;
} culling;

/* `wall` is the first edge that hides the target's position, or NULL. */
static bool is_relevant(const culling *job, const sl_disc *target, const sl_edge *wall)
{
    if (!wall && target->flags & SL_IS_DISC && !job->is_in_polygon) {
        return true;
    }
    sl_corridor corridor;
    sl_lay_corridor(&corridor, &job->viewer, target);
    if (may_coincide(&corridor)) {
        return true;
    }
    if (!is_in_range(&corridor, job->range)) {
        return false;
    }
    sl_cull_verdict verdict = sl_search_beams(&corridor, wall);
    if (verdict == SL_STAYS_HIDDEN || (verdict == SL_MAY_SHOW && !job->is_in_polygon)) {
        return verdict == SL_MAY_SHOW;
    }
    sl_place_target(&corridor);
    return !sl_failed(job->viewer.context) && !is_cut_off(&corridor);
}

static void cull_packet(culling *job, const sl_disc *const *targets, size_t count)
{
    sl_context *context = job->viewer.context;
    sl_disc discs[SL_PACKET_RAYS];
    sl_ray rays[SL_PACKET_RAYS];
    const sl_edge *walls[SL_PACKET_RAYS];
    for (size_t i = 0; i < count; i++) {
        discs[i] = sl_target_disc(&job->viewer, targets[i]);
        rays[i] = (sl_ray){job->viewer.position, discs[i].center, false};
    }
    sl_raycast_packet(context, job->viewer.scene, SL_SIGHT, rays, count, walls);
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    for (size_t i = 0; i < count && sl_spend(context, WORK_OF_A_PAIR); i++) {
        job->relevant.items[job->relevant.count] = targets[i]->number;
        job->relevant.count += is_relevant(job, &discs[i], walls[i]);
        sl_arena_rewind(&context->scratch, mark);
    }
}

static bool is_relevant_in_graph(const culling *job, const sl_disc *indexed)
{
    const sl_viewer *viewer = &job->viewer;
    if (indexed->flags & SL_IS_DISC && sl_shows_after_sidestep(viewer, indexed)) {
        return true;
    }
    sl_disc disc = sl_target_disc(viewer, indexed);
    return is_relevant(job, &disc, sl_wall_in_sight(viewer, viewer->position, disc.center));
}

_Static_assert((int)SL_GRAPH_TARGETS == SL_PACKET_RAYS,
               "both take the targets in the same batches");

static void cull_in_graph(culling *job, const sl_disc *const *targets, size_t count)
{
    sl_context *context = job->viewer.context;
    sl_target_bits bits = sl_classify_in_graph(&job->viewer, targets, count);
    for (size_t i = 0; i < count; i++) {
        job->relevant.items[job->relevant.count] = targets[i]->number;
        job->relevant.count += bits.in_view >> i & 1;
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    uint64_t open = ~(bits.in_view | bits.cut_off) & UINT64_MAX >> (SL_GRAPH_TARGETS - count);
    for (; open && sl_spend(context, WORK_OF_A_PAIR); open &= open - 1) {
        const sl_disc *target = targets[__builtin_ctzll(open)];
        job->relevant.items[job->relevant.count] = target->number;
        job->relevant.count += is_relevant_in_graph(job, target);
        sl_arena_rewind(&context->scratch, mark);
    }
}

static sl_discs selected_near(sl_context *context, const sl_selector *selector, sl_vec point,
                              double reach)
{
    sl_discs near = {0};
    sl_entity_grid_around(context, &selector->set->grid, point,
                          reach + (reach + sl_magnitude(point)) * SL_FRAME_ERROR, &near);
    size_t kept = 0;
    for (size_t i = 0; i < near.count; i++) {
        near.items[kept] = near.items[i];
        kept += sl_selects(context, selector, near.items[i]);
    }
    near.count = kept;
    return near;
}

sl_indices sl_find_relevant(sl_context *context, const sl_scene *scene, const sl_wall_graph *graph,
                            const sl_entity *viewer, const sl_sense *cull,
                            const sl_selector *selector)
{
    sl_junction_cache junctions;
    culling job = {
        .viewer = sl_make_viewer(context, scene, viewer, cull->margin, &junctions),
        .range = cull->has_range ? cull->range : viewer->range,
        .is_in_polygon =
            sl_locate_point(context, scene, SL_SIGHT, viewer->position).around.count > 0,
    };
    /* The graph's proofs assume that every wall holds the eye back. */
    job.viewer.graph = job.is_in_polygon || job.viewer.is_free ? NULL : graph;
    sl_discs near =
        selected_near(context, selector, viewer->position, job.range + 2 * cull->margin);
    if (!SL_RESERVE(context, &job.relevant, near.count)) {
        return job.relevant;
    }
    for (size_t first = 0; first < near.count && !sl_failed(context); first += SL_PACKET_RAYS) {
        size_t left = near.count - first;
        size_t count = left < SL_PACKET_RAYS ? left : SL_PACKET_RAYS;
        if (SL_USES_WALL_GRAPHS && job.viewer.graph) {
            cull_in_graph(&job, &near.items[first], count);
        } else {
            cull_packet(&job, &near.items[first], count);
        }
    }
    return job.relevant;
}
