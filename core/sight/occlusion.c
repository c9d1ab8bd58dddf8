/*
 * Runs the occlusion kernels on the candidates, in one search of the walls or in widening stages.
 */
#include "sight/occlusion.h"

/* The first search reaches this many cells from the eye, and each next one so many times as far. */
#define FIRST_RADIUS 0.6
#define GROWTH 8

enum {
    MAX_TARGETS_IN_ONE_SEARCH = 160,
    MAX_CELLS_IN_ONE_SEARCH = 8, /* from the eye */
    BLOCKS_BETWEEN_DROPS = 24,
};

/* Replaces the shadows with those of the edges, and drops most of the targets that they hide. */
static bool cast_shadows(sl_occlusion *occlusion)
{
    sl_candidates *candidates = occlusion->candidates;
    sl_context *context = candidates->context;
    const sl_occlusion_kernels *kernels = candidates->kernels;
    sl_shadows *shadows = &occlusion->shadows;
    shadows->blocks = sl_shadow_blocks(candidates->edges.count);
    shadows->has_caps = candidates->edges.caps != NULL;
    shadows->error = candidates->edges.error;
    shadows->arcs = sl_allocate_vectors(context, shadows->blocks * sizeof(sl_arcs));
    shadows->wedges = sl_allocate_vectors(context, shadows->blocks * sizeof(sl_wedges));
    if (!sl_spend(context, 2 * shadows->blocks)) {
        return false;
    }
    kernels->cast_arcs(&candidates->edges, shadows->arcs);
    kernels->cast_wedges(&candidates->edges, shadows);
    for (size_t first = 0; first < shadows->blocks; first += BLOCKS_BETWEEN_DROPS) {
        size_t left = shadows->blocks - first;
        size_t blocks = left < BLOCKS_BETWEEN_DROPS ? left : BLOCKS_BETWEEN_DROPS;
        if (!sl_spend(context, blocks * (1 + candidates->targets.count / 16))) {
            return false;
        }
        kernels->drop_occluded(&shadows->arcs[first], blocks, &candidates->targets);
    }
    return true;
}

static bool classify_remaining(sl_occlusion *occlusion)
{
    const sl_candidates *candidates = occlusion->candidates;
    size_t count = candidates->targets.count;
    size_t blocks = occlusion->shadows.blocks;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(sl_candidate_target(candidates, i));
    }
    occlusion->classes = SL_SCRATCH(candidates->context, uint8_t, count);
    if (!sl_spend(candidates->context, count * blocks / 6)) {
        return false;
    }
    size_t disc_tests = candidates->kernels->classify(&occlusion->shadows, &candidates->targets,
                                                      &candidates->sector, occlusion->classes);
    return sl_spend(candidates->context, disc_tests * blocks / 6);
}

/* The coarse test misses what is close behind a long wall, which would widen the next search. */
static void drop_all_occluded(sl_occlusion *occlusion)
{
    sl_candidates *candidates = occlusion->candidates;
    sl_local_discs *targets = &candidates->targets;
    size_t kept = 0;
    for (size_t i = 0; i < targets->count; i++) {
        if (occlusion->classes[i] != SL_OCCLUDED) {
            occlusion->classes[kept] = occlusion->classes[i];
            sl_move_target(targets, i, kept++);
        }
    }
    targets->count = kept;
}

static sl_bounds bounds_of_sight(const sl_candidates *candidates)
{
    sl_bounds bounds = sl_bounds_around(candidates->observer->position, 0);
    for (size_t i = 0; i < candidates->targets.count; i++) {
        const sl_disc *target = sl_candidate_target(candidates, i);
        bounds = sl_bounds_join(bounds, sl_bounds_around(target->center, target->radius));
    }
    return bounds;
}

static double reach_of(const sl_observer *observer, sl_bounds bounds)
{
    return sl_bounds_magnitude((sl_bounds){sl_sub(bounds.min, observer->position),
                                           sl_sub(bounds.max, observer->position)});
}

/* Widens the search until it has every wall that can matter, or until the walls are too many. */
static void search_outwards(sl_occlusion *occlusion, sl_bounds bounds, double radius)
{
    sl_candidates *candidates = occlusion->candidates;
    const sl_observer *observer = candidates->observer;
    const bool is_staged = radius < INFINITY;
    while (sl_gather_walls(candidates, sl_bounds_common(
                                           bounds, sl_bounds_around(observer->position, radius))) &&
           cast_shadows(occlusion) && classify_remaining(occlusion)) {
        if (is_staged) {
            drop_all_occluded(occlusion);
        }
        if (radius >= reach_of(observer, bounds) || candidates->targets.count == 0) {
            occlusion->is_complete = !candidates->has_reduced_edges;
            return;
        }
        bounds = sl_bounds_common(bounds, bounds_of_sight(candidates));
        radius = radius > 0 ? radius * GROWTH : INFINITY;
    }
}

bool sl_classify_targets(sl_occlusion *occlusion, sl_candidates *candidates)
{
    const sl_observer *observer = candidates->observer;
    const sl_local_discs *targets = &candidates->targets;
    assert(observer->location.around.count == 0 && observer->location.through.count == 0);
    sl_bounds bounds =
        observer->range < INFINITY ? candidates->bounds : bounds_of_sight(candidates);
    double reach = reach_of(observer, bounds);
    if (reach + targets->largest + targets->error > SL_MAX_OCCLUSION_EXTENT) {
        return false;
    }
    double cell = sl_wall_spacing(observer->scene, observer->position);
    *occlusion = (sl_occlusion){
        .candidates = candidates,
        .shadows.typical_distance = (float)sl_clamp(
            sl_min(2 * cell, reach), 1 / SL_MAX_OCCLUSION_EXTENT, SL_MAX_OCCLUSION_EXTENT),
        .shadows.for_discs = targets->largest > 0,
    };
    bool is_small =
        targets->count <= MAX_TARGETS_IN_ONE_SEARCH && reach <= cell * MAX_CELLS_IN_ONE_SEARCH;
    search_outwards(occlusion, bounds, is_small ? INFINITY : cell * FIRST_RADIUS);
    occlusion->found =
        SL_SCRATCH(candidates->context, uint32_t, candidates->edges.count + SL_KERNEL_PADDING);
    return occlusion->classes && !sl_failed(candidates->context);
}

size_t sl_find_occluders(const sl_occlusion *occlusion, size_t target)
{
    sl_candidates *candidates = occlusion->candidates;
    size_t count = candidates->kernels->find_occluders(&occlusion->shadows, &candidates->targets,
                                                       target, occlusion->found);
    sl_spend(candidates->context, occlusion->shadows.blocks / 2 + 4 * count);
    return count;
}
