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
static bool cast_shadows(sl_shading *shading)
{
    sl_outlook *outlook = shading->outlook;
    sl_context *context = outlook->context;
    const sl_shade_kernels *kernels = outlook->kernels;
    sl_shadows *shadows = &shading->shadows;
    shadows->blocks = sl_shade_blocks(outlook->edges.count);
    shadows->error = outlook->edges.error;
    shadows->arcs = sl_allocate_vectors(context, shadows->blocks * sizeof(sl_arcs));
    shadows->wedges = sl_allocate_vectors(context, shadows->blocks * sizeof(sl_wedges));
    if (!sl_spend(context, 2 * shadows->blocks)) {
        return false;
    }
    kernels->cast_arcs(&outlook->edges, shadows->arcs);
    kernels->cast_wedges(&outlook->edges, shadows);
    for (size_t first = 0; first < shadows->blocks; first += BLOCKS_BETWEEN_DROPS) {
        size_t left = shadows->blocks - first;
        size_t blocks = left < BLOCKS_BETWEEN_DROPS ? left : BLOCKS_BETWEEN_DROPS;
        if (!sl_spend(context, blocks * (1 + outlook->targets.count / 16))) {
            return false;
        }
        kernels->drop_hidden(&shadows->arcs[first], blocks, &outlook->targets);
    }
    return true;
}

static bool light_targets(sl_shading *shading)
{
    const sl_outlook *outlook = shading->outlook;
    size_t count = outlook->targets.count;
    size_t blocks = shading->shadows.blocks;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(sl_outlook_target(outlook, i));
    }
    shading->lights = SL_SCRATCH(outlook->context, uint8_t, count);
    if (!sl_spend(outlook->context, count * blocks / 6)) {
        return false;
    }
    size_t second_looks = outlook->kernels->light(&shading->shadows, &outlook->targets,
                                                  &outlook->sector, shading->lights);
    return sl_spend(outlook->context, second_looks * blocks / 6);
}

/* The coarse test misses what is close behind a long wall, which would widen the next search. */
static void drop_the_rest_of_the_hidden(sl_shading *shading)
{
    sl_outlook *outlook = shading->outlook;
    sl_near_discs *targets = &outlook->targets;
    size_t kept = 0;
    for (size_t i = 0; i < targets->count; i++) {
        if (shading->lights[i] != SL_HIDDEN) {
            shading->lights[kept] = shading->lights[i];
            sl_move_target(targets, i, kept++);
        }
    }
    targets->count = kept;
}

static sl_bounds bounds_of_sight(const sl_outlook *outlook)
{
    sl_bounds bounds = sl_bounds_around(outlook->eye->position, 0);
    for (size_t i = 0; i < outlook->targets.count; i++) {
        const sl_disc *target = sl_outlook_target(outlook, i);
        bounds = sl_bounds_join(bounds, sl_bounds_around(target->center, target->radius));
    }
    return bounds;
}

static sl_bounds common_part(sl_bounds a, sl_bounds b)
{
    return (sl_bounds){{sl_max(a.min.x, b.min.x), sl_max(a.min.y, b.min.y)},
                       {sl_min(a.max.x, b.max.x), sl_min(a.max.y, b.max.y)}};
}

static double reach_of(const sl_eye *eye, sl_bounds bounds)
{
    return sl_bounds_magnitude(
        (sl_bounds){sl_sub(bounds.min, eye->position), sl_sub(bounds.max, eye->position)});
}

/* Goes on until it has every wall that can matter, or until they are too many. */
static void search_outwards(sl_shading *shading, sl_bounds bounds, double radius)
{
    sl_outlook *outlook = shading->outlook;
    const sl_eye *eye = outlook->eye;
    const bool is_staged = radius < INFINITY;
    while (sl_gather_walls(outlook, common_part(bounds, sl_bounds_around(eye->position, radius))) &&
           cast_shadows(shading) && light_targets(shading)) {
        if (is_staged) {
            drop_the_rest_of_the_hidden(shading);
        }
        if (radius >= reach_of(eye, bounds) || outlook->targets.count == 0) {
            shading->is_complete = !outlook->has_round_edges; /* a core can hide, but not clear */
            return;
        }
        bounds = common_part(bounds, bounds_of_sight(outlook));
        radius = radius > 0 ? radius * GROWTH : INFINITY;
    }
}

bool sl_shade_targets(sl_shading *shading, sl_outlook *outlook)
{
    const sl_eye *eye = outlook->eye;
    const sl_near_discs *targets = &outlook->targets;
    sl_bounds bounds = eye->range < INFINITY ? outlook->bounds : bounds_of_sight(outlook);
    double reach = reach_of(eye, bounds);
    if (reach + targets->largest + targets->error > SL_LARGEST_SHADED) {
        return false;
    }
    double cell = sl_wall_spacing(eye->scene, eye->position);
    *shading = (sl_shading){
        .outlook = outlook,
        .shadows.usual =
            (float)sl_clamp(sl_min(2 * cell, reach), 1 / SL_LARGEST_SHADED, SL_LARGEST_SHADED),
        .shadows.for_discs = targets->largest > 0,
    };
    bool is_small =
        targets->count <= MAX_TARGETS_IN_ONE_SEARCH && reach <= cell * MAX_CELLS_IN_ONE_SEARCH;
    search_outwards(shading, bounds, is_small ? INFINITY : cell * FIRST_RADIUS);
    shading->found = SL_SCRATCH(outlook->context, uint32_t, outlook->edges.count + SL_SHADE_SPARE);
    return shading->lights && !sl_failed(outlook->context);
}

size_t sl_find_edges_before(const sl_shading *shading, size_t target)
{
    sl_outlook *outlook = shading->outlook;
    size_t count =
        outlook->kernels->find_before(&shading->shadows, &outlook->targets, target, shading->found);
    sl_spend(outlook->context, shading->shadows.blocks / 2 + 4 * count);
    return count;
}
