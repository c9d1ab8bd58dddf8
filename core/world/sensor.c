#include "world/sensor.h"

#include "geometry/intersect.h"
#include "index/entity_grid_build.h"
#include "motion/trace.h"

/* Beside the entity index's own flags. */
enum { HAS_MOVED = 0x100 };

sl_indices sl_find_overlapping(sl_context *context, const sl_scene *scene, const sl_entity *sensor,
                               const sl_selector *selector)
{
    sl_obstacles obstacles = {.scene = scene, .entities = selector};
    sl_indices found =
        sl_overlapped(context, &obstacles, sl_entity_edges(context, sensor), NULL, SL_ANY_OVERLAP);
    for (size_t i = 0; i < found.count; i++) {
        found.items[i] -= SL_ENTITY_OWNER;
    }
    sl_sort_indices(found.items, found.count);
    return found;
}

typedef struct mover {
    const sl_entity *entity;
    sl_vec start;
} mover;

/* One that is new or has jumped has a path only if it then slides. */
static bool has_path(const sl_update *update, uint32_t index)
{
    return update->transitions[index] == SL_MOVED ||
           (update->slide_starts &&
            !sl_vec_equal(update->slide_starts[index], update->world->entities[index].position));
}

/* The member must have a path. */
static mover mover_at(const sl_update *update, uint32_t index)
{
    sl_vec start = update->transitions[index] == SL_MOVED
                       ? update->before->entities[sl_old_index(update, index)].position
                       : update->slide_starts[index];
    return (mover){&update->world->entities[index], start};
}

static sl_vec move_of(mover one)
{
    return sl_sub(one.entity->position, one.start);
}

bool sl_index_paths(const sl_update *update, sl_entity_grid *paths)
{
    sl_context *context = update->context;
    sl_disc *discs = SL_SCRATCH(context, sl_disc, update->world->table->count);
    size_t count = 0;
    for (uint32_t i = 0; discs && i < update->world->table->count; i++) {
        if (has_path(update, i)) {
            mover one = mover_at(update, i);
            double radius = sl_shape_reach(&one.entity->shape) + sl_length(move_of(one)) / 2;
            double rounding = (radius + sl_magnitude(one.start)) * 0x1p-44;
            uint32_t flags = (one.entity->sensor ? SL_IS_SENSOR : 0) |
                             (sl_is_zero(move_of(one)) ? 0 : HAS_MOVED);
            discs[count++] = (sl_disc){sl_lerp(one.start, one.entity->position, 0.5),
                                       radius + rounding, i, flags};
        }
    }
    return discs && sl_entity_grid_build(context, &context->scratch, paths, discs, count);
}

/* Whether `one` meets `other`, as seen from `other`, which then stands still where it ends. */
static bool sweeps_over(sl_context *context, const sl_scene *scene, mover one, mover other)
{
    const sl_shape *shape = &one.entity->shape;
    sl_leg leg = {.from = sl_add(one.start, move_of(other)), .to = one.entity->position};
    if (sl_vec_equal(leg.from, leg.to)) {
        return false;
    }
    /* A disc sweeps a capsule, so the answer is exact, and a mere graze does not count. */
    if (sl_shape_is_disc(shape) && (shape->radius > 0 || sl_shape_is_solid(&other.entity->shape))) {
        sl_edge path = {.a = leg.from, .b = leg.to, .radius = shape->radius};
        return sl_intersect_shapes(context, (sl_edges){.items = &path, .count = 1},
                                   sl_entity_edges(context, other.entity)) == SL_OVERLAPPING;
    }
    sl_entity still = *other.entity;
    still.velocity = (sl_vec){0, 0};
    sl_body body = {.shape = sl_placed(context, shape, (sl_vec){0, 0}, one.entity->angle)};
    sl_impact impact;
    leg.may_start_inside = true;
    return sl_trace(context, &(sl_obstacles){.scene = scene, .extra = &still}, &body, &leg,
                    &impact);
}

/* Long paths cross many sensors' ground, but seldom while the sensor is there. */
static bool come_near(mover sensor, mover target, double reach)
{
    sl_vec start = sl_sub(target.start, sensor.start);
    sl_vec end = sl_sub(target.entity->position, sensor.entity->position);
    double size = sl_magnitude(sensor.start) + sl_magnitude(sensor.entity->position) +
                  sl_magnitude(start) + sl_magnitude(end) + reach;
    return sl_length(sl_closest_on_segment(start, end, (sl_vec){0, 0}, NULL)) <=
           reach + size * 0x1p-44;
}

static bool paths_meet(sl_context *context, const sl_scene *scene, mover sensor, mover target,
                       double sensor_reach)
{
    if (!come_near(sensor, target, sensor_reach + sl_shape_reach(&target.entity->shape)) ||
        !sl_spend(context, 32)) {
        return false;
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    bool meet = sl_shape_is_disc(&sensor.entity->shape) && !sl_shape_is_disc(&target.entity->shape)
                    ? sweeps_over(context, scene, sensor, target)
                    : sweeps_over(context, scene, target, sensor);
    sl_arena_rewind(&context->scratch, mark);
    return meet;
}

sl_indices sl_find_crossings(sl_context *context, const sl_update *update,
                             const sl_entity_grid *paths, uint32_t sensor,
                             const sl_selector *selector, sl_indices overlapping)
{
    sl_indices crossings = {0};
    bool was_off = update->transitions[sensor] == SL_MOVED &&
                   !update->before->entities[sl_old_index(update, sensor)].sensor;
    if (was_off || !has_path(update, sensor)) {
        return crossings;
    }
    mover own = mover_at(update, sensor);
    sl_vec move = move_of(own);
    double reach = sl_shape_reach(&own.entity->shape);
    sl_swept_box swept =
        sl_swept_box_of(sl_edges_bounds(sl_entity_edges(context, own.entity)), sl_negate(move));
    sl_discs near = {0};
    if (!sl_failed(context)) {
        sl_entity_grid_gather(context, paths, &swept, &near);
    }
    for (size_t i = 0; i < near.count && sl_spend(context, 16); i++) {
        const sl_disc *path = near.items[i];
        if ((path->flags & HAS_MOVED || !sl_is_zero(move)) && sl_selects(context, selector, path) &&
            !sl_sorted_indices_have(overlapping, path->number) &&
            paths_meet(context, &update->world->scene, own, mover_at(update, path->number),
                       reach)) {
            SL_PUSH(context, &crossings, path->number);
        }
    }
    return crossings;
}
