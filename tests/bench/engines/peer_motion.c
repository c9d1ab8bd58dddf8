/* The slide and the bounce that a team would write around a peer's swept query. */
#include "motion.h"

#include <math.h>

/* A peer cannot sweep from a point of contact, so the disc stops this far off the wall. */
#define GAP 0.004

enum { MAX_SLIDES = 4, MAX_BOUNCES = 64 };

/* `kept` is the share of the move into a wall that comes back out: 0 slides, and 1 bounces. */
static point travel(point at, point move, double kept, int legs)
{
    for (; legs > 0 && fabs(move.x) + fabs(move.y) > GAP / 8; legs--) {
        point normal = {0, 0};
        double fraction = peer_sweep(at, move, &normal);
        at = advanced(at, move, fraction);
        if (fraction == 1) {
            break;
        }
        at = advanced(at, normal, GAP);
        move = advanced(move, move, -fraction);
        move = advanced(move, normal, -(1 + kept) * (move.x * normal.x + move.y * normal.y));
    }
    return at;
}

static void run_all(const bench_scene *scene, bench_answer *answer, int steps, double kept,
                    int legs)
{
    double length = bench_setting("length");
    for (size_t i = 0; i < scene->watcher_count; i++) {
        answer_add_point(answer, scene->starts[i]);
    }
    point *positions = (point *)answer->numbers;
    for (int step = 0; step < steps; step++) {
        for (size_t i = 0; i < scene->watcher_count; i++) {
            point move = advanced((point){0, 0}, scene->facings[i], length);
            positions[i] = travel(positions[i], move, kept, legs);
        }
    }
}

static void run_slide(const bench_scene *scene, bench_answer *answer)
{
    run_all(scene, answer, SLIDE_STEPS, 0, MAX_SLIDES);
}

static void run_cast(const bench_scene *scene, bench_answer *answer)
{
    run_all(scene, answer, 1, 0, 1);
}

static void run_reflect(const bench_scene *scene, bench_answer *answer)
{
    run_all(scene, answer, 1, 1, MAX_BOUNCES);
}

const bench_job bench_jobs[] = {
    {"slide", peer_prepare_sweeps, run_slide},
    {"cast", peer_prepare_sweeps, run_cast},
    {"reflect", peer_prepare_sweeps, run_reflect},
    {0},
};
