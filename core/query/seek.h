/* Flies a missile that has no lock straight on, until the moment that it can acquire a target. */
#ifndef SL_QUERY_SEEK_H
#define SL_QUERY_SEEK_H

#include "motion/autopilot.h"
#include "query/acquire.h"

/* Returns the target, or NULL if the missile stopped or reached its end time without one. The
 * seeker's position and time are taken from the pilot. */
const sl_entity *sl_seek(sl_autopilot *pilot, sl_seeker seeker);

#endif
