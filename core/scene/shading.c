#include "scene/shading.h"

#include "index/simd.h"

/* The first search reaches this many cells from the eye, and each next one so many times as far. */
#define FIRST_RADIUS 0.6
#define GROWTH 8

enum {
    MOST_TARGETS_IN_ONE_SEARCH = 160,
    MOST_CELLS_IN_ONE_SEARCH = 8, /* from the eye */
    BLOCKS_BETWEEN_DROPS = 24,
    BLOCKS_WORTH_A_TARGET = 16, /* with more, it is quicker to look at each target on its own */
    SPARE_BLOCKS = 64,
    USUAL_RUNS = 2 * MOST_CELLS_IN_ONE_SEARCH + 2,
};

static size_t blocks_for(size_t count)
{
    return (count + SL_SHADE_LANES - 1) / SL_SHADE_LANES;
}

/* Scratch memory in which no whole vector straddles two cache lines. */
static void *allocate_vectors(sl_context *context, size_t bytes)
{
    enum { VECTOR = SL_SHADE_LANES * sizeof(float) };
    char *memory = sl_allocate(context, &context->scratch, bytes / VECTOR + 1, VECTOR);
    return memory ? memory + (VECTOR - (uintptr_t)memory % VECTOR) : NULL;
}

static void gather_targets(sl_shading *shading)
{
    sl_context *context = shading->context;
    sl_patch first_patch;
    SL_LIST(sl_patch) patches = {&first_patch, 0, 1};
    size_t most = 0;
    for (const sl_tier *tier = shading->entities->tiers; tier; tier = tier->next) {
        sl_patch patch = sl_tier_patch(tier, shading->bounds);
        SL_PUSH(context, &patches, patch);
        most += patch.most;
    }
    size_t room = blocks_for(most) * SL_SHADE_LANES + SL_SHADE_SPARE;
    float *numbers = allocate_vectors(context, 4 * room * sizeof *numbers);
    if (!sl_spend(context, 1 + most / 2)) {
        return;
    }
    shading->targets = (sl_near_discs){
        .x = numbers,
        .y = numbers + room,
        .radius = numbers + 2 * room,
        .places = (uint32_t *)(numbers + 3 * room),
    };
    const sl_tier *tier = shading->entities->tiers;
    for (size_t i = 0; i < patches.count; i++, tier = tier->next) {
        if (patches.items[i].most > 0) {
            shading->kernels->gather_discs(tier, &patches.items[i], &shading->sector,
                                           &shading->targets);
        }
    }
    sl_spend(context, shading->targets.count);
}

void sl_begin_shading(sl_shading *shading, sl_context *context, const sl_eye *eye,
                      const sl_entity_grid *entities)
{
    *shading = (sl_shading){
        .context = context,
        .eye = eye,
        .entities = entities,
        .kernels = SL_KERNEL(context, &sl_shade),
        .sector = sl_eye_sector(eye),
        .bounds = sl_cone_bounds(eye),
    };
    gather_targets(shading);
}

static void move_target(sl_near_discs *targets, size_t from, size_t to)
{
    targets->x[to] = targets->x[from];
    targets->y[to] = targets->y[from];
    targets->radius[to] = targets->radius[from];
    targets->places[to] = targets->places[from];
}

void sl_keep_selected(sl_shading *shading, const sl_selector *selector)
{
    sl_near_discs *targets = &shading->targets;
    size_t kept = 0;
    for (size_t i = 0; i < targets->count; i++) {
        if (sl_selects(shading->context, selector, sl_shaded_target(shading, i))) {
            move_target(targets, i, kept++);
        }
    }
    targets->count = kept;
}

/* Of the edges from `first` on, keeps those that block this eye. Returns whether all are straight.
 */
static bool keep_blocking(sl_shading *shading, const sl_edge_grid *index, size_t first)
{
    const sl_eye *eye = shading->eye;
    sl_near_edges *edges = &shading->edges;
    if ((index->all_block & SL_SIGHT) && !eye->scene->hidden) {
        return true;
    }
    bool are_straight = true;
    size_t kept = first;
    for (size_t i = first; i < edges->count; i++) {
        const sl_edge *edge = &index->edges.items[index->lane_edges[edges->lanes[i]]];
        if (sl_edge_blocks(eye->scene, edge, SL_SIGHT) &&
            (!edge->one_way || sl_side(edge->a, edge->b, eye->position) > 0)) {
            /* A round edge's core casts the shadow, which may hide a target but cannot clear one.
             */
            are_straight &= edge->radius == 0;
            edges->a_x[kept] = (float)(edge->a.x - eye->position.x);
            edges->a_y[kept] = (float)(edge->a.y - eye->position.y);
            edges->b_x[kept] = (float)(edge->b.x - eye->position.x);
            edges->b_y[kept] = (float)(edge->b.y - eye->position.y);
            edges->lanes[kept++] = edges->lanes[i];
        }
    }
    edges->count = kept;
    return are_straight;
}

static bool make_room_for_edges(sl_shading *shading, size_t blocks)
{
    size_t room = blocks * SL_LANES + SL_SHADE_SPARE;
    float *numbers = allocate_vectors(shading->context, 5 * room * sizeof *numbers);
    if (!sl_spend(shading->context, blocks / 2)) {
        return false;
    }
    shading->edges = (sl_near_edges){
        .a_x = numbers,
        .a_y = numbers + room,
        .b_x = numbers + 2 * room,
        .b_y = numbers + 3 * room,
        .lanes = (uint32_t *)(numbers + 4 * room),
    };
    return true;
}

/* Replaces the edges with those in the bounds, unless they are too many. */
static bool gather_walls(sl_shading *shading, sl_bounds bounds, bool *are_straight)
{
    const sl_scene *scene = shading->eye->scene;
    const sl_edge_grid *indexes[] = {&scene->map->grid, &scene->added->grid};
    size_t most = BLOCKS_WORTH_A_TARGET * shading->targets.count + SPARE_BLOCKS;
    sl_edge_run first_runs[USUAL_RUNS];
    sl_edge_runs runs[2] = {{.list = {first_runs, 0, USUAL_RUNS}}};
    for (size_t i = 0; i < 2; i++) {
        if (indexes[i]->grids && !sl_edge_grid_runs(shading->context, indexes[i], &shading->sector,
                                                    bounds, most, &runs[i])) {
            return false;
        }
    }
    if (!make_room_for_edges(shading, runs[0].blocks + runs[1].blocks)) {
        return false;
    }
    *are_straight = true;
    for (size_t i = 0; i < 2; i++) {
        size_t first = shading->edges.count;
        shading->map_edge_count = first; /* right once the loop is over */
        if (runs[i].blocks > 0) {
            shading->kernels->gather_edges(indexes[i], &runs[i], &shading->sector, &shading->edges);
            *are_straight &= keep_blocking(shading, indexes[i], first);
        }
    }
    shading->lights = NULL; /* they were for the edges just replaced */
    return shading->edges.error <= SL_LARGEST_SHADED * SL_EDGE_ERROR;
}

/* Replaces the shadows with those of the edges, and drops most of the targets that they hide. */
static bool cast_shadows(sl_shading *shading)
{
    sl_context *context = shading->context;
    const sl_shade_kernels *kernels = shading->kernels;
    sl_shadows *shadows = &shading->shadows;
    shadows->blocks = blocks_for(shading->edges.count);
    shadows->error = shading->edges.error;
    shadows->arcs = allocate_vectors(context, shadows->blocks * sizeof(sl_arcs));
    shadows->wedges = allocate_vectors(context, shadows->blocks * sizeof(sl_wedges));
    if (!sl_spend(context, 2 * shadows->blocks)) {
        return false;
    }
    kernels->cast_arcs(&shading->edges, shadows->arcs);
    kernels->cast_wedges(&shading->edges, shadows);
    for (size_t first = 0; first < shadows->blocks; first += BLOCKS_BETWEEN_DROPS) {
        size_t left = shadows->blocks - first;
        size_t blocks = left < BLOCKS_BETWEEN_DROPS ? left : BLOCKS_BETWEEN_DROPS;
        if (!sl_spend(context, blocks * (shading->targets.count + 15) / 16)) {
            return false;
        }
        kernels->drop_hidden(&shadows->arcs[first], blocks, &shading->targets);
    }
    return true;
}

static bool light_centers(sl_shading *shading)
{
    size_t count = shading->targets.count;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(sl_shaded_target(shading, i));
    }
    shading->lights = SL_SCRATCH(shading->context, uint8_t, count);
    if (!sl_spend(shading->context, count * shading->shadows.blocks / 4)) {
        return false;
    }
    shading->kernels->light_centers(&shading->shadows, &shading->targets, &shading->sector,
                                    shading->lights);
    return true;
}

bool sl_one_wall_hides(const sl_shading *shading, size_t target)
{
    const sl_shadows *shadows = &shading->shadows;
    if (shading->lights[target] != SL_HIDDEN) {
        return false;
    }
    return !shadows->for_discs ||
           (sl_spend(shading->context, shadows->blocks / 4) &&
            shading->kernels->hides_disc(shadows, &shading->targets, target));
}

/* The coarse test misses what is close behind a long wall, which would widen the next search. */
static void drop_the_rest_of_the_hidden(sl_shading *shading)
{
    sl_near_discs *targets = &shading->targets;
    size_t kept = 0;
    for (size_t i = 0; i < targets->count; i++) {
        if (!sl_one_wall_hides(shading, i)) {
            shading->lights[kept] = shading->lights[i];
            move_target(targets, i, kept++);
        }
    }
    targets->count = kept;
}

static sl_bounds bounds_of_sight(const sl_shading *shading)
{
    sl_bounds bounds = sl_bounds_around(shading->eye->position, 0);
    for (size_t i = 0; i < shading->targets.count; i++) {
        const sl_disc *target = sl_shaded_target(shading, i);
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

bool sl_shade_targets(sl_shading *shading)
{
    const sl_eye *eye = shading->eye;
    sl_bounds bounds = eye->range < INFINITY ? shading->bounds : bounds_of_sight(shading);
    double cell = sl_wall_spacing(eye->scene, eye->position);
    bool is_small = shading->targets.count <= MOST_TARGETS_IN_ONE_SEARCH &&
                    reach_of(eye, bounds) <= cell * MOST_CELLS_IN_ONE_SEARCH;
    double radius = is_small ? INFINITY : cell * FIRST_RADIUS;
    if (reach_of(eye, bounds) + shading->targets.largest + shading->targets.error >
        SL_LARGEST_SHADED) {
        return false;
    }
    shading->shadows.for_discs = shading->targets.largest > 0;
    shading->shadows.usual =
        (float)sl_clamp(sl_min(2 * cell, reach_of(eye, bounds)), 0x1p-30, 0x1p50);
    bool are_straight = false;
    while (gather_walls(shading, common_part(bounds, sl_bounds_around(eye->position, radius)),
                        &are_straight) &&
           cast_shadows(shading) && light_centers(shading)) {
        shading->is_complete = are_straight && radius >= reach_of(eye, bounds);
        if (!is_small) {
            drop_the_rest_of_the_hidden(shading);
        }
        if (radius >= reach_of(eye, bounds) || shading->targets.count == 0) {
            break;
        }
        bounds = common_part(bounds, bounds_of_sight(shading));
        radius = radius > 0 ? radius * GROWTH : INFINITY;
    }
    shading->found = SL_SCRATCH(shading->context, uint32_t, shading->edges.count + SL_SHADE_SPARE);
    return shading->lights && !sl_failed(shading->context);
}

size_t sl_find_edges_before(const sl_shading *shading, size_t target)
{
    size_t count =
        shading->kernels->find_before(&shading->shadows, &shading->targets, target, shading->found);
    sl_spend(shading->context, shading->shadows.blocks / 2 + 4 * count);
    return count;
}
