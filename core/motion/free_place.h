/* A bounded search for the nearest place at which a body overlaps nothing. */
#ifndef SL_MOTION_FREE_PLACE_H
#define SL_MOTION_FREE_PLACE_H

#include "motion/body.h"

typedef struct sl_trapped_body {
    const sl_obstacles *obstacles;
    sl_body body;
    sl_vec position;
    sl_course course;
    sl_indices overlapped; /* the sorted owners of what it overlaps */
    sl_indices burying;    /* the sorted owners of the solids that its centre is in or on */
    bool may_pass;         /* the way out may lead through other walls, and past entities */
} sl_trapped_body;

/* Whether the way to this position takes the centre through a wall that it is outside of. */
bool sl_passes_a_wall(sl_context *context, const sl_trapped_body *trapped, sl_vec position);

/* Whether the move takes the body through an entity, or between two. */
bool sl_passes_an_entity(sl_context *context, const sl_trapped_body *trapped, sl_vec move);

/*
 * Finds the shortest move, no longer than `limit`, that frees the body from walls and entities.
 * Among very many edges it settles for the best of a few fixed directions.
 */
bool sl_find_free_place(sl_context *context, const sl_trapped_body *trapped, double limit,
                        sl_vec *move);

/* The same for a body in a crowd, which happens every tick: it tries only the likeliest places. */
bool sl_find_place_in_crowd(sl_context *context, const sl_trapped_body *trapped, double limit,
                            sl_vec *move);

#endif
