/* Records the corners of a tick's moves, and finds positions along the resulting trajectories. */
#include "world/trajectory.h"

#include "geometry/check.h"
#include "geometry/tolerance.h"

/* A point that an entity has left in this tick. The newest comes first. */
struct sl_corner {
    sl_vec position;
    const sl_corner *previous;
};

sl_stretch sl_stretch_at(const sl_trajectory *trajectory, double phase)
{
    size_t passed = 0;
    for (size_t high = trajectory->bend_count; passed < high;) {
        size_t middle = passed + (high - passed) / 2;
        if (trajectory->bends[middle].phase <= phase) {
            passed = middle + 1;
        } else {
            high = middle;
        }
    }
    return (sl_stretch){
        passed > 0 ? trajectory->bends[passed - 1] : (sl_timed_point){0, trajectory->start},
        passed < trajectory->bend_count ? trajectory->bends[passed] : trajectory->end,
    };
}

sl_vec sl_velocity_on(sl_stretch stretch, double seconds)
{
    sl_vec move = sl_sub(stretch.to.position, stretch.from.position);
    /* A stretch may take next to no time, so the speed is capped to keep later formulas finite. */
    seconds = sl_max(seconds * (stretch.to.phase - stretch.from.phase),
                     2 * sl_magnitude(move) / SL_MAX_COORDINATE);
    return seconds > 0 ? (sl_vec){move.x / seconds, move.y / seconds} : (sl_vec){0, 0};
}

sl_disc sl_disc_around_trajectory(const sl_trajectory *trajectory, const sl_entity *entity,
                                  uint32_t index)
{
    sl_bounds bounds = sl_trajectory_bounds(trajectory);
    double radius = sl_shape_reach(&entity->shape) + sl_distance(bounds.min, bounds.max) / 2;
    radius += sl_tolerance(radius + sl_bounds_magnitude(bounds));
    return (sl_disc){sl_bounds_center(bounds), radius, index, entity->sensor ? SL_IS_SENSOR : 0};
}

bool sl_begin_trajectories(sl_update *update)
{
    sl_context *context = update->context;
    const sl_entity_table *table = update->world->table;
    bool has_moves = update->tick->slide_count > 0 || update->tick->separate;
    if (has_moves && (table->totals.senses[SL_SENSOR] > 0 || table->totals.projectiles > 0)) {
        update->corners = (const sl_corner **)sl_allocate_zeroed(context, &context->scratch,
                                                                 table->count, sizeof(sl_corner *));
    }
    return !sl_failed(context);
}

/* Corners are not scratch memory, because the stages that add them rewind that. */
static void add_corner(const sl_update *update, uint32_t index, sl_vec position)
{
    sl_corner *corner = SL_RESULT(update->context, sl_corner, 1);
    if (corner) {
        *corner = (sl_corner){position, update->corners[index]};
        update->corners[index] = corner;
    }
}

void sl_move_entity(const sl_update *update, uint32_t index, const sl_movement *movement)
{
    sl_entity *entity = &update->world->entities[index];
    if (update->corners && !sl_vec_equal(entity->position, movement->position)) {
        add_corner(update, index, entity->position);
        for (size_t i = 0; i < movement->corner_count; i++) {
            add_corner(update, index, movement->corners[i]);
        }
    }
    entity->position = movement->position;
}

/* Sets each bend's phase to its share of the whole length. */
static void pace_evenly(sl_vec start, sl_timed_point *bends, size_t count, sl_vec end)
{
    double length = 0;
    for (size_t i = 0; i < count; i++) {
        length += sl_distance(start, bends[i].position);
        start = bends[i].position;
        bends[i].phase = length;
    }
    length += sl_distance(start, end);
    for (size_t i = 0; i < count; i++) {
        bends[i].phase /= length;
    }
}

static const sl_trajectory *join_corners(const sl_update *update, uint32_t index)
{
    size_t count = 0;
    for (const sl_corner *corner = update->corners[index]; corner; corner = corner->previous) {
        count++;
    }
    sl_trajectory *trajectory = SL_SCRATCH(update->context, sl_trajectory, 1);
    sl_timed_point *bends = SL_SCRATCH(update->context, sl_timed_point, count);
    if (!trajectory || !bends || count == 0) {
        return NULL;
    }
    const sl_corner *corner = update->corners[index];
    for (size_t i = count; corner; corner = corner->previous) {
        bends[--i].position = corner->position;
    }
    *trajectory = sl_trajectory_of(update, index);
    if (update->transitions[index] != SL_MOVED ||
        sl_vec_equal(trajectory->start, bends->position)) {
        trajectory->start = bends->position;
        bends++;
        count--;
    }
    pace_evenly(trajectory->start, bends, count, trajectory->end.position);
    trajectory->bends = bends;
    trajectory->bend_count = count;
    return trajectory;
}

bool sl_allocate_trajectories(sl_update *update)
{
    sl_context *context = update->context;
    if (!update->trajectories) {
        update->trajectories = (const sl_trajectory **)sl_allocate_zeroed(
            context, &context->scratch, update->world->table->count, sizeof(sl_trajectory *));
    }
    return update->trajectories != NULL;
}

bool sl_end_trajectories(sl_update *update)
{
    if (update->corners && sl_allocate_trajectories(update)) {
        for (uint32_t i = 0; i < update->world->table->count; i++) {
            if (update->corners[i]) {
                update->trajectories[i] = join_corners(update, i);
            }
        }
    }
    return !sl_failed(update->context);
}
