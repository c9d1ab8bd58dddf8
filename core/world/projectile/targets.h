/* The entities that projectiles may hit in one tick, indexed along their trajectories. */
#ifndef SL_WORLD_PROJECTILE_TARGETS_H
#define SL_WORLD_PROJECTILE_TARGETS_H

#include "index/entity_occupancy.h"
#include "index/entity_search.h"
#include "world/trajectory.h"

typedef struct sl_target {
    uint32_t index; /* in the new world */
    bool is_projectile;
    sl_trajectory trajectory;
} sl_target;

/* In scratch memory. */
typedef struct sl_targets {
    const sl_update *update;
    double duration;          /* of the tick; above 0 */
    SL_LIST(sl_target) list;  /* in the entities' order */
    sl_entity_grid grid;      /* its discs are numbered by their place in the list */
    sl_occupancy occupancy;   /* of those discs */
    size_t projectile_count;  /* of the targets */
    const sl_scene *straight; /* see sl_straighten_targets; or NULL */
} sl_targets;

/*
 * Lists every entity that some projectile's filter or lock may name. A projectile among them gets
 * a trajectory that goes straight on, for the caller to correct. `reached` has all the space that
 * the projectiles can affect in this tick, or is NULL if that is unknown.
 */
bool sl_list_targets(sl_targets *targets, const sl_occupancy *reached);

bool sl_index_targets(sl_targets *targets);

/* The target that is this entity of the new world, or NULL. */
const sl_target *sl_find_target(const sl_targets *targets, uint32_t index);

/*
 * Makes the scene in which homing projectiles look for a lock: every entity at the start of its
 * trajectory, with the velocity that takes it straight to the end.
 */
bool sl_straighten_targets(sl_targets *targets);

/* A target on one straight stretch of its trajectory. Times are seconds from the tick's start. */
typedef struct sl_target_motion {
    sl_vec position, velocity; /* at the time asked for */
    double until;              /* when the stretch ends; not later, if the target is gone */
} sl_target_motion;

sl_target_motion sl_target_motion_at(const sl_targets *targets, const sl_target *target,
                                     double time);

/* The target's entity, in that motion. */
static inline sl_entity sl_target_entity(const sl_targets *targets, const sl_target *target,
                                         sl_target_motion motion)
{
    sl_entity entity = targets->update->world->entities[target->index];
    entity.position = motion.position;
    entity.velocity = motion.velocity;
    return entity;
}

#endif
