/* Frees a body that starts overlapping, or says that it is stuck. */
#ifndef SL_MOTION_DEPENETRATE_H
#define SL_MOTION_DEPENETRATE_H

#include "motion/overlaps.h"

typedef SL_LIST(sl_contact) sl_contacts;

/*
 * For `max_push`: four times the body's extent, or without limit if its centre is inside a wall.
 */
#define SL_DEFAULT_PUSH (-1.0)

typedef struct sl_depenetration {
    sl_vec position;
    sl_contacts contacts; /* what it rests against after a push, or what holds it if it is stuck */
    bool stuck;
} sl_depenetration;

/*
 * Moves the body the shortest way to a free place. Walls push it by at most `max_push`, and
 * entities by no more than it overlaps them. Its centre crosses no wall that it is outside of,
 * unless it is in one wall and shut in by others. A point that heads away from a still surface
 * that it lies on is never pushed to where it would be stopped.
 *
 * If overlaps remain, the body stays put and `obstacles` gets them, in scratch memory. A point then
 * becomes a tiny disc, since a ray cannot move inside a solid.
 */
sl_depenetration sl_depenetrate(sl_context *context, sl_obstacles *obstacles, sl_body *body,
                                sl_vec position, sl_vec motion, double max_push);

/* The radius of the tiny disc that stands in for a point, just enough to keep it strictly outside.
 */
double sl_point_clearance(const sl_scene *scene, sl_vec position);

#endif
