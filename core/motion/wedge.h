/* Tells when a ball that touches two surfaces would bounce between them for ever, in no time. */
#ifndef SL_MOTION_WEDGE_H
#define SL_MOTION_WEDGE_H

#include <sightline/motion.h>

typedef struct sl_surface {
    sl_vec normal; /* unit */
    double restitution, friction;
} sl_surface;

/*
 * The ball has just bounced off `last`, and touches `next` too. If it would never get away from the
 * two, this returns true and sets `velocity` to the limit of its bounces: zero in a wedge, and the
 * part along the surfaces in a corridor.
 */
bool sl_wedge_traps(const sl_surface *next, const sl_surface *last, sl_vec *velocity);

#endif
