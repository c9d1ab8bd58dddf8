/* What a team would write around any of the peers. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "engine.h"

#include <math.h>

/* Each peer defines these two. For each line, the tracer writes the fraction at which it hits a
 * wall, or -1. Unless `closest`, any hit will do. */
void peer_index_walls(const bench_scene *scene);
void peer_trace(const segment *lines, size_t count, bool closest, double *fractions);

/* The jobs that follow from those two. Sight finds its targets in a grid with the setting
 * `entity_cell`, rebuilt each tick by counting sort: faster than any peer's own index. */
void peer_run_lines(const bench_scene *scene, bench_answer *answer);
void peer_run_rays(const bench_scene *scene, bench_answer *answer);
void peer_prepare_sight(const bench_scene *scene);
void peer_run_sight(const bench_scene *scene, bench_answer *answer);

/* The walls, cut into pieces no longer than the setting `piece`: a long slanted wall has a huge
 * bounding box, which would cripple each peer. The caller owns the list. */
segment *peer_wall_pieces(const bench_scene *scene, size_t *count);

/* The fraction of the line at which it meets the wall, or infinity. */
static inline double crossing(const segment *line, const segment *wall)
{
    point ray = {line->b.x - line->a.x, line->b.y - line->a.y};
    point edge = {wall->b.x - wall->a.x, wall->b.y - wall->a.y};
    point offset = {wall->a.x - line->a.x, wall->a.y - line->a.y};
    double whole = ray.x * edge.y - ray.y * edge.x;
    double sign = copysign(1, whole);
    double on_line = (offset.x * edge.y - offset.y * edge.x) * sign;
    double on_wall = (offset.x * ray.y - offset.y * ray.x) * sign;
    whole *= sign;
    bool meets = (on_line > 0) & (on_line <= whole) & (on_wall >= 0) & (on_wall <= whole);
    return meets ? on_line / whole : (double)INFINITY;
}

static inline double squared_distance(point a, point b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* Adds the pair to the answer if the two entities overlap. */
static inline void peer_test_pair(const bench_scene *scene, size_t a, size_t b,
                                  bench_answer *answer)
{
    double reach = 2 * scene->radius;
    if (squared_distance(scene->positions[a], scene->positions[b]) < reach * reach) {
        answer_add(answer, a < b ? pair_key(scene, a, b) : pair_key(scene, b, a));
    }
}

/* The nearest centres found so far, as squared distances in rising order. */
typedef struct neighbors {
    point origin;
    double squared[NEIGHBOR_COUNT];
} neighbors;

static inline void neighbors_offer(neighbors *best, point center)
{
    double squared = squared_distance(best->origin, center);
    size_t place = NEIGHBOR_COUNT - 1;
    if (squared < best->squared[place]) {
        for (; place > 0 && best->squared[place - 1] > squared; place--) {
            best->squared[place] = best->squared[place - 1];
        }
        best->squared[place] = squared;
    }
}

/* Offers each centre that lies within `reach` of the origin on both axes, once. */
typedef void neighbor_search(neighbors *best, double reach);

/* No peer has a k-nearest query, so this searches a box that starts at the setting `reach` and
 * grows until it must hold the answer. */
void peer_run_nearest(const bench_scene *scene, neighbor_search *search, bench_answer *answer);

#endif
