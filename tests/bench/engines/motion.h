/*
 * The jobs of motion.py. Each of the scene's entities is a disc of the setting `radius`, at its
 * start, heading along its facing. With `boxes`, a wall's two ends are the corners of a solid box.
 *
 *   slide    SLIDE_STEPS moves of `length` each; the answer is where each disc ends
 *   cast     one sweep of `length`; the answer is where each disc stops
 *   reflect  a flight of `length`, with bounces; the answer is where each disc ends
 */
#ifndef BENCH_MOTION_H
#define BENCH_MOTION_H

#include "engine.h"

enum { SLIDE_STEPS = 120 };

static inline point advanced(point from, point direction, double amount)
{
    point to = {from.x + direction.x * amount, from.y + direction.y * amount};
    return to;
}

static inline void answer_add_point(bench_answer *answer, point place)
{
    answer_add(answer, place.x);
    answer_add(answer, place.y);
}

/* A peer defines these two, and peer_motion.c builds the jobs on them. The sweep returns the
 * fraction at which the disc first meets a wall, and sets the normal; or it returns 1. */
void peer_prepare_sweeps(const bench_scene *scene);
double peer_sweep(point from, point move, point *normal);

#endif
