/*
 * A proximity fuse. It trips when a missile is within a radius of an entity, unless a wall lies
 * between the missile and the nearest point of that entity. Each side of a polygon has a nearest
 * point of its own.
 */
#ifndef SL_MOTION_FUSE_H
#define SL_MOTION_FUSE_H

#include "motion/trace.h"

typedef struct sl_fuse {
    const sl_scene *scene;
    unsigned channel; /* of the walls that shield entities; 0 for none */
    double radius;    /* including `tolerance` */
    double tolerance; /* an entity that pokes no further than this through a wall is shielded */
} sl_fuse;

/*
 * The first moment on the leg at which the entity trips the fuse, as a fraction of the leg in
 * `toi->distance`, which is INFINITY if it never does. The entity keeps its velocity, and is at its
 * position at time 0. The leg must cross no wall.
 */
bool sl_fuse_trips(sl_context *context, const sl_fuse *fuse, const sl_leg *leg,
                   const sl_entity *entity, sl_toi *toi);

/* The first of the obstacles' entities to trip the fuse, or NULL. The earlier entity wins a tie. */
const sl_entity *sl_first_to_trip(sl_context *context, const sl_fuse *fuse, const sl_leg *leg,
                                  const sl_obstacles *obstacles, double *fraction);

#endif
