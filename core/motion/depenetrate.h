/* Frees a body that starts overlapping. */
#ifndef SL_MOTION_DEPENETRATE_H
#define SL_MOTION_DEPENETRATE_H

#include "motion/body.h"

typedef SL_LIST(sl_contact) sl_contacts;

/*
 * Moves the body the shortest way to a free place, and appends what it then rests against. Its
 * centre crosses no wall that it is outside of, unless it is in one wall and shut in by others.
 *
 * With no free place nearby it stays put. A sweep cannot stop the parts of it that are already
 * through a wall, so unless it is a circle, `body` then becomes the largest ball that fits there.
 */
sl_vec sl_depenetrate(sl_context *context, const sl_obstacles *obstacles, sl_body *body,
                      sl_vec position, sl_vec motion, sl_contacts *contacts);

#endif
