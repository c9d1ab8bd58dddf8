/* Moves a body in straight legs, turning it along what it meets, and records its path. */
#ifndef SL_MOTION_SLIDE_H
#define SL_MOTION_SLIDE_H

#include "motion/depenetrate.h"
#include "motion/trace.h"

/* A move ends after this many legs, which only a long slide along a finely drawn curve needs. */
enum { SL_MAX_LEGS = 256 };

/* A move in progress. While its lists only grow, a copy of it is a state to go back to. */
typedef struct sl_mover {
    sl_context *context;
    const sl_obstacles *obstacles;
    const sl_body *body;
    sl_vec position;
    sl_contacts contacts;
    SL_LIST(sl_vec) corners;  /* the start of each leg that got anywhere */
    SL_LIST(sl_vec) blocking; /* the normals that it has met; see `first_blocking` */
    size_t first_blocking;    /* the first of them since the body last got anywhere */
} sl_mover;

/* Moves the body by as much of `by` as it can. Returns whether something stopped it. */
bool sl_move_leg(sl_mover *mover, sl_vec by, sl_impact *impact);

/* Removes the contacts from `first` up to `end`. */
void sl_forget_contacts(sl_mover *mover, size_t first, size_t end);

/*
 * Whether the body may go on by `by` along a contact with this normal. It may not if that leads
 * into another contact that it has at this place, as in a corner.
 */
bool sl_may_turn(sl_mover *mover, sl_vec normal, sl_vec by);

/* Moves the body by `by`, sliding until it would turn back or go into a second contact. */
void sl_slide_body(sl_mover *mover, sl_vec by);

#endif
