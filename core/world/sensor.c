/* Sweeps sensors and entities against each other, along their trajectories in one tick. */
#include "world/sensor.h"

#include "geometry/intersect.h"
#include "geometry/tolerance.h"
#include "index/entity_grid_build.h"
#include "motion/trace.h"
#include "world/trajectory.h"

/* A turn is cut into steps no finer than this. A chord then strays 2e-7 radii from its arc. */
#define FINEST_TURN_DEGREES 0.0625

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

/* An entity over a part of the tick in which it goes straight and turns at a steady rate. */
typedef struct sweep {
    const sl_entity *entity;
    sl_vec from, to;
    double first_angle, turn;
} sweep;

static bool is_still(const sl_trajectory *trajectory)
{
    return trajectory->bend_count == 0 && sl_vec_equal(trajectory->start, trajectory->end.position);
}

/* An entity that is new or was teleported crosses nothing, unless it has since been moved. */
static bool takes_part(const sl_update *update, uint32_t index, const sl_trajectory *trajectory)
{
    return update->transitions[index] == SL_MOVED || !is_still(trajectory);
}

/* For each entity, whether its disc shows that it is in none of the layers. */
static const bool *find_unwanted(const sl_update *update, uint32_t layer_flags)
{
    sl_context *context = update->context;
    bool *is_unwanted = sl_allocate_zeroed(context, &context->scratch,
                                           sl_count_with_departed(update->world), sizeof(bool));
    sl_discs all = {0};
    if (is_unwanted && layer_flags) {
        sl_entity_grid_around(context, &update->world->entity_set.grid, (sl_vec){0, 0}, INFINITY,
                              &all);
    }
    for (size_t i = 0; i < all.count; i++) {
        const sl_disc *disc = all.items[i];
        is_unwanted[disc->number] =
            (disc->flags & SL_HAS_LAYER_BITS) && !(disc->flags & layer_flags);
    }
    return is_unwanted;
}

bool sl_index_paths(const sl_update *update, uint32_t layer_flags, sl_entity_grid *paths)
{
    sl_context *context = update->context;
    uint32_t entity_count = sl_count_with_departed(update->world);
    const bool *is_unwanted = find_unwanted(update, layer_flags);
    sl_disc *discs = SL_SCRATCH(context, sl_disc, entity_count);
    if (sl_failed(context)) {
        return false;
    }
    size_t count = 0;
    for (uint32_t i = 0; i < entity_count; i++) {
        if (is_unwanted[i]) {
            continue;
        }
        sl_trajectory trajectory = sl_trajectory_of(update, i);
        if (takes_part(update, i, &trajectory)) {
            discs[count] = sl_disc_around_trajectory(&trajectory, &update->world->entities[i], i);
            discs[count++].flags |= is_still(&trajectory) ? 0 : SL_HAS_MOVED;
        }
    }
    return sl_entity_grid_build(context, &context->scratch, paths, discs, count);
}

/*
 * Returns whether `mover`, grown by `padding`, overlaps `obstacle` on its way from one point to
 * another.
 */
static bool passes_over(sl_context *context, const sl_entity *mover, sl_vec from, sl_vec to,
                        double padding, const sl_entity *obstacle)
{
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    double radius = mover->shape.radius + padding;
    bool overlaps = false;
    /* A disc sweeps a capsule, so the answer is exact, and a mere graze does not count. */
    if (sl_shape_is_disc(&mover->shape) && (radius > 0 || sl_shape_is_solid(&obstacle->shape))) {
        sl_edge path = {.a = from, .b = to, .radius = radius};
        overlaps = sl_intersect_shapes(context, (sl_edges){.items = &path, .count = 1},
                                       sl_entity_edges(context, obstacle)) == SL_OVERLAPPING;
    } else {
        sl_scene empty = {.entities = &SL_NO_ENTITIES};
        sl_body body = {sl_placed(context, &mover->shape, (sl_vec){0, 0}, mover->angle), padding};
        sl_leg leg = {.from = from, .to = to, .may_start_inside = true};
        sl_impact impact;
        overlaps = sl_trace(context, &(sl_obstacles){.scene = &empty, .extra = obstacle}, &body,
                            &leg, &impact);
    }
    sl_arena_rewind(&context->scratch, mark);
    return overlaps;
}

/* Sweeps `one` in the frame of `other`, which then stands still where it ends. Neither turns. */
static bool meet_while_sliding(sl_context *context, const sweep *one, const sweep *other)
{
    sl_vec from = sl_add(one->from, sl_sub(other->to, other->from));
    sl_entity still = *other->entity;
    still.position = other->to;
    still.velocity = (sl_vec){0, 0};
    return !sl_vec_equal(from, one->to) &&
           passes_over(context, one->entity, from, one->to, 0, &still);
}

/*
 * In the frame of a turning sensor the target follows a curve. This sweeps the target along the
 * curve's chord, padded to cover the curve, and halves the turn for as long as that overlaps.
 */
static bool meet_while_turning(sl_context *context, sweep sensor, sweep target)
{
    sl_vec first = sl_sub(target.from, sensor.from);
    sl_vec last = sl_sub(target.to, sensor.to);
    double radians = fabs(sensor.turn) * SL_RADIANS_PER_DEGREE;
    bool is_finest = fabs(sensor.turn) <= FINEST_TURN_DEGREES;
    /* A curve strays from its chord by at most an eighth of its second derivative. */
    double furthest = sl_max(sl_length(first), sl_length(last));
    double padding = radians * (radians * furthest + 2 * sl_distance(first, last)) / 8;
    if (!sl_shape_is_disc(&target.entity->shape)) {
        padding += sl_shape_reach(&target.entity->shape) * radians / 2;
    }
    double middle_angle = sensor.first_angle + sensor.turn / 2;
    sl_entity mover = {.shape = target.entity->shape, .angle = target.entity->angle - middle_angle};
    if (!sl_spend(context, 32) ||
        !passes_over(context, &mover, sl_rotate(first, sl_direction(-sensor.first_angle)),
                     sl_rotate(last, sl_direction(-(sensor.first_angle + sensor.turn))),
                     is_finest ? 0 : padding, &(sl_entity){.shape = sensor.entity->shape})) {
        return false;
    }
    if (is_finest) {
        return true;
    }
    sweep later_sensor = {sensor.entity, sl_lerp(sensor.from, sensor.to, 0.5), sensor.to,
                          middle_angle, sensor.turn / 2};
    sweep later_target = {target.entity, sl_lerp(target.from, target.to, 0.5), target.to, 0, 0};
    sensor.to = later_sensor.from;
    sensor.turn /= 2;
    target.to = later_target.from;
    return meet_while_turning(context, sensor, target) ||
           meet_while_turning(context, later_sensor, later_target);
}

/*
 * This cheap test rejects the many paths that pass a sensor's position while the sensor is
 * elsewhere.
 */
static bool come_near(const sweep *sensor, const sweep *target, double reach)
{
    sl_vec first = sl_sub(target->from, sensor->from);
    sl_vec last = sl_sub(target->to, sensor->to);
    double size = sl_magnitude(sensor->from) + sl_magnitude(sensor->to) + sl_magnitude(first) +
                  sl_magnitude(last) + reach;
    return sl_length(sl_closest_on_segment(first, last, (sl_vec){0, 0}, NULL)) <=
           reach + sl_tolerance(size);
}

static bool sweeps_meet(sl_context *context, const sweep *sensor, const sweep *target, double reach)
{
    if (!come_near(sensor, target, reach) || !sl_spend(context, 32)) {
        return false;
    }
    if (sensor->turn != 0) {
        return meet_while_turning(context, *sensor, *target);
    }
    return sl_shape_is_disc(&sensor->entity->shape) && !sl_shape_is_disc(&target->entity->shape)
               ? meet_while_sliding(context, sensor, target)
               : meet_while_sliding(context, target, sensor);
}

/* A sensor over the whole tick. */
typedef struct moving_sensor {
    const sl_entity *entity;
    sl_trajectory trajectory;
    double turn; /* the shorter way round, to the entity's angle */
    double reach;
} moving_sensor;

/* Cuts the tick at the bends of both trajectories, and sweeps each part. */
static bool trajectories_meet(sl_context *context, const moving_sensor *sensor,
                              const sl_entity *target, const sl_trajectory *trajectory)
{
    double reach = sensor->reach + sl_shape_reach(&target->shape);
    double end = sl_min(sensor->trajectory.end.phase, trajectory->end.phase);
    for (double phase = 0; phase < end && sl_spend(context, 1);) {
        sl_stretch own = sl_stretch_at(&sensor->trajectory, phase);
        sl_stretch other = sl_stretch_at(trajectory, phase);
        double next = sl_min(own.to.phase, other.to.phase);
        sweep of_sensor = {sensor->entity, sl_position_on(own, phase), sl_position_on(own, next),
                           sensor->entity->angle - sensor->turn * (1 - phase),
                           sensor->turn * (next - phase)};
        sweep of_target = {target, sl_position_on(other, phase), sl_position_on(other, next), 0, 0};
        if (sweeps_meet(context, &of_sensor, &of_target, reach)) {
            return true;
        }
        phase = next;
    }
    return false;
}

static sl_swept_box ground_covered(sl_context *context, const moving_sensor *sensor)
{
    const sl_trajectory *trajectory = &sensor->trajectory;
    if (sensor->turn != 0 || trajectory->bend_count > 0) {
        sl_bounds bounds = sl_bounds_grow(sl_trajectory_bounds(trajectory), sensor->reach);
        return sl_swept_box_of(bounds, (sl_vec){0, 0});
    }
    return sl_swept_box_of(sl_edges_bounds(sl_entity_edges(context, sensor->entity)),
                           sl_sub(trajectory->start, trajectory->end.position));
}

/* A selector cannot find a departed entity by its id, so that one's id is compared here. */
static bool selects(sl_context *context, const sl_selector *selector, const sl_disc *path)
{
    bool passes = sl_selects(context, selector, path);
    sl_id_list excluded = selector->filter->exclude;
    for (size_t i = 0; passes && path->number >= selector->set->count && i < excluded.count; i++) {
        passes = !sl_id_equal(excluded.items[i], selector->set->entities[path->number].id);
    }
    return passes;
}

sl_indices sl_find_crossings(sl_context *context, const sl_update *update,
                             const sl_entity_grid *paths, uint32_t sensor,
                             const sl_selector *selector, sl_indices overlapping)
{
    sl_indices crossings = {0};
    const sl_entity *entities = update->world->entities;
    const sl_entity *entity = &entities[sensor];
    moving_sensor own = {entity, sl_trajectory_of(update, sensor), 0,
                         sl_shape_reach(&entity->shape)};
    if (!takes_part(update, sensor, &own.trajectory)) {
        return crossings;
    }
    if (update->transitions[sensor] == SL_MOVED) {
        uint32_t old_index = sl_old_index(update, sensor);
        if (!update->before->table->rows[old_index].senses[SL_SENSOR]) {
            return crossings;
        }
        double old_angle = update->before->entities[old_index].angle;
        if (old_angle != entity->angle && !sl_shape_is_disc(&entity->shape)) {
            own.turn = remainder(entity->angle - old_angle, 360);
        }
    }
    sl_swept_box ground = ground_covered(context, &own);
    sl_discs near = {0};
    if (!sl_failed(context)) {
        sl_entity_grid_gather(context, paths, &ground, &near);
    }
    bool has_moved = own.turn != 0 || !is_still(&own.trajectory);
    for (size_t i = 0; i < near.count && sl_spend(context, 16); i++) {
        const sl_disc *path = near.items[i];
        if ((has_moved || path->flags & SL_HAS_MOVED) && selects(context, selector, path) &&
            !sl_sorted_indices_have(overlapping, path->number)) {
            sl_trajectory trajectory = sl_trajectory_of(update, path->number);
            if (trajectories_meet(context, &own, &entities[path->number], &trajectory)) {
                SL_PUSH(context, &crossings, path->number);
            }
        }
    }
    return crossings;
}
