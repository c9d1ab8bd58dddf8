#include "scene/shading.h"

#include "index/simd.h"

#include <string.h>

/* The first search reaches this many cells from the eye, and each next one so many times as far. */
#define FIRST_RADIUS 0.6
#define GROWTH 8

enum {
    BLOCKS_BETWEEN_DROPS = 4,
    EDGES_WORTH_A_TARGET = 64, /* with more, it is quicker to look at each target on its own */
    SPARE_EDGES = 256,
};

static size_t blocks_for(size_t count)
{
    return (count + SL_SHADE_LANES - 1) / SL_SHADE_LANES;
}

static size_t at_most(size_t count, size_t limit)
{
    return count < limit ? count : limit;
}

/* Lanes past the last target get a radius that never survives. */
static void pad_targets(sl_shading *shading)
{
    for (size_t lane = 0; lane < SL_SHADE_LANES; lane++) {
        shading->shaded.radius[shading->targets.count + lane] = NAN;
    }
}

static bool write_targets(sl_shading *shading)
{
    const sl_eye *eye = shading->eye;
    const sl_vec origin = eye->position;
    const sl_discs targets = shading->targets;
    size_t room = targets.count + SL_SHADE_LANES;
    float *numbers = SL_SCRATCH(shading->context, float, 4 * room);
    if (!numbers) {
        return false;
    }
    const sl_shaded shaded = {numbers, numbers + room, numbers + 2 * room, numbers + 3 * room};
    for (size_t i = 0; i < targets.count; i++) {
        shaded.x[i] = (float)(targets.items[i]->center.x - origin.x);
        shaded.y[i] = (float)(targets.items[i]->center.y - origin.y);
        shaded.radius[i] = (float)targets.items[i]->radius;
    }
    memset(&shaded.x[targets.count], 0, SL_SHADE_LANES * sizeof(float));
    memset(&shaded.y[targets.count], 0, SL_SHADE_LANES * sizeof(float));
    shading->shaded = shaded;
    pad_targets(shading);
    sl_vec edge = eye->near > 0 ? (sl_vec){0, 0} : eye->cone_edge;
    sl_shade_cone cone = {(float)eye->facing.x, (float)eye->facing.y, (float)edge.x, (float)edge.y};
    shading->kernels->clip(&shaded, blocks_for(targets.count), &cone, shading->error);
    return true;
}

static void drop_hidden(sl_shading *shading)
{
    const sl_disc **targets = shading->targets.items;
    const sl_shaded shaded = shading->shaded;
    size_t blocks = blocks_for(shading->targets.count);
    size_t kept = 0;
    for (size_t first = 0; first < blocks; first += SL_BLOCKS_IN_MASK) {
        uint64_t left = shading->kernels->survivors(
            &shading->shaded, first, at_most(blocks - first, SL_BLOCKS_IN_MASK), shading->error);
        for (; left; left &= left - 1, kept++) {
            size_t place = first * SL_SHADE_LANES + (size_t)__builtin_ctzll(left);
            targets[kept] = targets[place];
            shaded.x[kept] = shaded.x[place];
            shaded.y[kept] = shaded.y[place];
            shaded.radius[kept] = shaded.radius[place];
            shaded.depth[kept] = shaded.depth[place];
        }
    }
    shading->targets.count = kept;
    pad_targets(shading);
}

static sl_bounds bounds_of_sight(const sl_shading *shading)
{
    sl_bounds bounds = sl_bounds_around(shading->eye->position, 0);
    for (size_t i = 0; i < shading->targets.count; i++) {
        const sl_disc *target = shading->targets.items[i];
        bounds = sl_bounds_join(bounds, sl_bounds_around(target->center, target->radius));
    }
    return bounds;
}

static void add_edges(sl_shading *shading, const sl_edge_grid *index, sl_indices numbers)
{
    const sl_eye *eye = shading->eye;
    const sl_edge *all = index->edges.items;
    const sl_edge **listed = shading->edges.items;
    size_t first = shading->edges.count;
    if ((index->all_block & SL_SIGHT) && !eye->scene->hidden) {
        for (size_t i = 0; i < numbers.count; i++) {
            listed[first + i] = &all[numbers.items[i]];
        }
        shading->edges.count += numbers.count;
        return;
    }
    for (size_t i = 0; i < numbers.count; i++) {
        const sl_edge *edge = &all[numbers.items[i]];
        if (sl_edge_blocks(eye->scene, edge, SL_SIGHT) &&
            (!edge->one_way || sl_side(edge->a, edge->b, eye->position) > 0)) {
            shading->edges.items[shading->edges.count++] = edge;
            /* Only its core casts a shadow here, which may hide a target but cannot clear one. */
            shading->has_round_walls |= edge->radius > 0;
        }
    }
}

/* Adds the shadows of the walls in the bounds that it has not met yet, unless they are too many. */
static bool add_walls(sl_shading *shading, sl_bounds bounds)
{
    sl_context *context = shading->context;
    const sl_scene *scene = shading->eye->scene;
    const sl_edge_grid *indexes[] = {&scene->map->grid, &scene->added->grid};
    size_t most = EDGES_WORTH_A_TARGET * shading->targets.count + SPARE_EDGES;
    sl_swath swath = sl_swath_of(bounds, (sl_vec){0, 0});
    sl_indices numbers[2] = {{0}, {0}};
    for (size_t i = 0; i < 2; i++) {
        if (!sl_edge_grid_list(context, indexes[i], &swath, &shading->sector, most, &numbers[i])) {
            return false;
        }
        sl_drop_visited(context, &numbers[i], i == 0 ? 0 : (uint32_t)indexes[0]->edges.count);
    }
    size_t blocks = blocks_for(numbers[0].count + numbers[1].count);
    if (!SL_RESERVE(context, &shading->shadows, blocks) ||
        !SL_RESERVE(context, &shading->edges, blocks * SL_SHADE_LANES)) {
        return false;
    }
    for (size_t i = 0; i < 2; i++) {
        add_edges(shading, indexes[i], numbers[i]);
    }
    for (sl_edge_pointers *edges = &shading->edges; edges->count % SL_SHADE_LANES > 0;
         edges->count++) {
        edges->items[edges->count] = edges->items[edges->count - 1]; /* a repeat does no harm */
    }
    return true;
}

static void shade_with_new_walls(sl_shading *shading)
{
    size_t first = shading->shadows.count;
    size_t end = shading->edges.count / SL_SHADE_LANES;
    shading->shadows.count = end;
    while (first < end && shading->targets.count > 0) {
        size_t groups = blocks_for(shading->targets.count);
        size_t blocks =
            at_most(end - first, groups > 3 ? BLOCKS_BETWEEN_DROPS + first / 4 : SIZE_MAX);

        sl_shadows *shadows = &shading->shadows.items[first];
        shading->kernels->cast(&shading->edges.items[first * SL_SHADE_LANES], blocks,
                               shading->eye->position, shading->error, shadows);
        shading->kernels->shade(shadows, blocks, &shading->shaded, groups);
        sl_spend(shading->context, blocks * (4 + 2 * groups));
        drop_hidden(shading);
        first += blocks;
    }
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

/* Holds all that the eye can see. The index's margin covers the rounding in it. */
static sl_sector sector_of(const sl_eye *eye)
{
    sl_sector sector = {.center = eye->position, .radius = eye->range * (1 + 0x1p-40)};
    if (eye->cone_edge.x > 0 && eye->near == 0) {
        sector.normals[0] = sl_rotate(eye->facing, (sl_vec){eye->cone_edge.y, eye->cone_edge.x});
        sector.normals[1] = sl_rotate(eye->facing, (sl_vec){eye->cone_edge.y, -eye->cone_edge.x});
    }
    return sector;
}

void sl_shade_targets(sl_shading *shading, sl_context *context, const sl_eye *eye, sl_discs targets,
                      double largest_radius)
{
    const sl_edge_grid *map = &eye->scene->map->grid;
    const sl_edge_grid *added = &eye->scene->added->grid;
    *shading = (sl_shading){.context = context,
                            .eye = eye,
                            .sector = sector_of(eye),
                            .targets = targets,
                            .kernels = SL_KERNEL(context, &sl_shade)};
    sl_bounds bounds = eye->range < INFINITY ? sl_cone_bounds(eye) : bounds_of_sight(shading);
    double size = reach_of(eye, bounds) + 2 * largest_radius + sl_max(map->longest, added->longest);

    bool fits_floats = size > 0x1p-20 && size < 0x1p50;
    shading->error = fits_floats ? (float)(size * SL_SHADE_ERROR) : 0;
    if (!fits_floats || !write_targets(shading) ||
        !sl_begin_visit(context, map->edges.count + added->edges.count)) {
        return;
    }

    double radius = sl_wall_spacing(eye->scene, eye->position) * FIRST_RADIUS;
    while (shading->targets.count > 0 && !sl_failed(context) &&
           add_walls(shading, common_part(bounds, sl_bounds_around(eye->position, radius)))) {
        shade_with_new_walls(shading);
        if (radius >= reach_of(eye, bounds)) {
            shading->is_complete = !shading->has_round_walls;
            return;
        }
        bounds = common_part(bounds, bounds_of_sight(shading));
        radius = radius > 0 ? radius * GROWTH : INFINITY;
    }
}

void sl_edges_shading(const sl_shading *shading, size_t target, sl_edge_pointers *edges)
{

    const sl_shaded *discs = &shading->shaded;
    edges->count = 0;
    for (size_t first = 0; first < shading->shadows.count; first += SL_BLOCKS_IN_MASK) {
        size_t blocks = at_most(shading->shadows.count - first, SL_BLOCKS_IN_MASK);
        uint64_t found =
            shading->kernels->find(&shading->shadows.items[first], blocks, discs->x[target],
                                   discs->y[target], -discs->radius[target] - shading->error);
        for (; found; found &= found - 1) {
            SL_PUSH(shading->context, edges,
                    shading->edges.items[first * SL_SHADE_LANES + (size_t)__builtin_ctzll(found)]);
        }
    }
    sl_spend(shading->context, shading->shadows.count + 4 * edges->count);
}
