/*
 * Where each entity is at every moment of a tick. Sensors, projectiles and history need this, since
 * a slide or a ricochet does not go in a straight line.
 */
#ifndef SL_WORLD_TRAJECTORY_H
#define SL_WORLD_TRAJECTORY_H

#include "world/state.h"

/* A phase is a share of the tick: 0 at the old world's time, and 1 at the new world's. */
typedef struct sl_timed_point {
    double phase;
    sl_vec position;
} sl_timed_point;

/* Straight lines between timed points, whose phases never decrease. */
struct sl_trajectory {
    sl_vec start;
    const sl_timed_point *bends;
    size_t bend_count;
    sl_timed_point end; /* before phase 1 only for a projectile that ended */
};

/* The straight part of a trajectory that the entity is on from some phase. */
typedef struct sl_stretch {
    sl_timed_point from, to;
} sl_stretch;

/* At or after the trajectory's end, this gives its last stretch. */
sl_stretch sl_stretch_at(const sl_trajectory *trajectory, double phase);

static inline sl_vec sl_position_on(sl_stretch stretch, double phase)
{
    if (phase >= stretch.to.phase) {
        return stretch.to.position;
    }
    double share = (phase - stretch.from.phase) / (stretch.to.phase - stretch.from.phase);
    return sl_lerp(stretch.from.position, stretch.to.position, share);
}

/* In a tick that takes `seconds`. */
sl_vec sl_velocity_on(sl_stretch stretch, double seconds);

static inline sl_bounds sl_trajectory_bounds(const sl_trajectory *trajectory)
{
    sl_bounds bounds = sl_bounds_of(trajectory->start, trajectory->end.position);
    for (size_t i = 0; i < trajectory->bend_count; i++) {
        bounds = sl_bounds_with(bounds, trajectory->bends[i].position);
    }
    return bounds;
}

/* A disc that holds the entity all along the trajectory, for an entity index. */
sl_disc sl_disc_around_trajectory(const sl_trajectory *trajectory, const sl_entity *entity,
                                  uint32_t index);

/* Starts to record the corners of moves, if the new world has anything that needs them. */
bool sl_begin_trajectories(sl_update *update);

/* Takes an entity of the new world along a movement. */
void sl_move_entity(const sl_update *update, uint32_t index, const sl_movement *movement);

/* Makes sure that the update has its array of trajectories. */
bool sl_allocate_trajectories(sl_update *update);

/* Turns the recorded corners into trajectories, which each entity follows at an even pace. */
bool sl_end_trajectories(sl_update *update);

/* Whether the entity is where the last tick left it. */
static inline bool sl_starts_in_place(const sl_update *update, uint32_t index)
{
    return update->transitions[index] == SL_MOVED &&
           sl_vec_equal(update->before->entities[sl_old_index(update, index)].position,
                        update->world->entities[index].position);
}

/* An entity that is new or was teleported stands still, unless it has since been moved. */
static inline sl_trajectory sl_trajectory_of(const sl_update *update, uint32_t index)
{
    if (update->trajectories && update->trajectories[index]) {
        return *update->trajectories[index];
    }
    sl_vec end = update->world->entities[index].position;
    sl_vec start = update->transitions[index] == SL_MOVED
                       ? update->before->entities[sl_old_index(update, index)].position
                       : end;
    return (sl_trajectory){.start = start, .end = {1, end}};
}

#endif
