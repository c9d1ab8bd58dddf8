/*
 * Conservative advancement for a point that flies many short legs. Its distance from the nearest
 * obstacle, over the speed at which that can close, is a time in which it needs no collision test.
 * The obstacles nearby are listed once for many legs, so that measuring again is cheap.
 */
#ifndef SL_MOTION_CLEARANCE_H
#define SL_MOTION_CLEARANCE_H

#include "motion/trace.h"

/* With more than this many near, measuring costs more than the collision test that it saves. */
enum { SL_MAX_NEARBY = 32 };

typedef struct sl_nearby_edge {
    sl_vec start, span;
    double inverse_square; /* of the span's length; 0 for a point */
    double radius;
} sl_nearby_edge;

typedef struct sl_nearby_entity {
    sl_vec position, velocity; /* at time 0 */
    double radius;             /* within which the point may hit it */
    double closing_speed;
} sl_nearby_entity;

typedef struct sl_clearance {
    double speed;
    double horizon; /* the time up to which nothing else can be reached */
    bool is_crowded;
    size_t edge_count, entity_count;
    sl_nearby_edge edges[SL_MAX_NEARBY];
    sl_nearby_entity entities[SL_MAX_NEARBY];
} sl_clearance;

/* A point that may go any way from here. */
typedef struct sl_roamer {
    sl_vec position;
    double time;
    double speed;
    double radius; /* within which it hits entities, but not walls */
} sl_roamer;

/* Lists the obstacles that the point can reach by the time `horizon`. */
void sl_list_nearby(sl_context *context, sl_clearance *clearance, const sl_obstacles *obstacles,
                    const sl_roamer *roamer, double horizon);

/* Each returns a time before which the point, having got here since the list was made, cannot hit
 * that kind of obstacle. It may be in the past. */
double sl_clear_of_walls_until(const sl_clearance *clearance, sl_vec position, double time);
double sl_clear_of_entities_until(const sl_clearance *clearance, sl_vec position, double time);

#endif
