/* The broad phase for entities that keep their velocity while a body travels along a leg. */
#ifndef SL_MOTION_MOVING_ENTITIES_H
#define SL_MOTION_MOVING_ENTITIES_H

#include "motion/trace.h"

/* The leg in the entity's frame, in which the entity stands still. */
static inline sl_ray sl_leg_relative_to(const sl_leg *leg, const sl_entity *entity)
{
    return (sl_ray){sl_advance(leg->from, entity->velocity, -leg->start_time),
                    sl_advance(leg->to, entity->velocity, -(leg->start_time + leg->duration)),
                    true};
}

/* As sl_entities_near, for the entities that may come within `reach` of the body while it goes as
 * far along the leg as the point `end`. */
sl_indices sl_entities_near_leg(sl_context *context, const sl_obstacles *obstacles,
                                const sl_leg *leg, sl_vec end, double reach);

#endif
