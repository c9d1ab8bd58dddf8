/* The airspace of a scene: its walls, and entities that keep their velocity. */
#ifndef SL_MOTION_SCENE_AIRSPACE_H
#define SL_MOTION_SCENE_AIRSPACE_H

#include "motion/autopilot.h"
#include "motion/clearance.h"

typedef struct sl_scene_airspace {
    const sl_autopilot *pilot;
    sl_obstacles obstacles;
    const sl_wall *wall_hit; /* what stopped the missile: one of these two, or neither */
    const sl_entity *entity_hit;
    double walls_clear_until, entities_clear_until;
    int legs_per_list;
    sl_clearance clearance;
} sl_scene_airspace;

/* Makes the airspace the pilot's. Call it again if the pilot's track or the obstacles change. */
void sl_enter_scene(sl_scene_airspace *airspace, sl_autopilot *pilot,
                    const sl_obstacles *obstacles);

/* Stops a missile that starts in a wall, or with an entity in its hit radius. Legs assume that
 * this has been done. */
void sl_check_launch(sl_scene_airspace *airspace, sl_autopilot *pilot);

#endif
