/* Chipmunk's spatial hash, used bare: a cpSpace on top would only add work. The settings are the
 * size of a `cell`, and the table's `slots` for each thing in it. */
#include "peer.h"

#include <chipmunk/chipmunk.h>

typedef struct trace {
    bool closest;
    double fraction;
} trace;

static cpSpatialIndex *hash;
static const bench_scene *current;
static double entity_extent;

static void fill_hash(cpSpatialIndexBBFunc bounds_of, void *items, size_t count, size_t size)
{
    int slots = (int)((double)count * bench_setting("slots"));
    hash = cpSpaceHashNew(bench_setting("cell"), slots, bounds_of, NULL);
    for (size_t i = 0; i < count; i++) {
        cpSpatialIndexInsert(hash, (char *)items + i * size, i);
    }
}

static cpBB wall_bounds(void *item)
{
    const segment *wall = item;
    return cpBBNew(cpfmin(wall->a.x, wall->b.x), cpfmin(wall->a.y, wall->b.y),
                   cpfmax(wall->a.x, wall->b.x), cpfmax(wall->a.y, wall->b.y));
}

void peer_index_walls(const bench_scene *scene)
{
    size_t count = 0;
    segment *pieces = peer_wall_pieces(scene, &count);
    fill_hash(wall_bounds, pieces, count, sizeof *pieces);
}

/* Returns the fraction beyond which the hash need not look. */
static cpFloat meet_wall(void *line, void *wall, void *data)
{
    trace *state = data;
    state->fraction = cpfmin(state->fraction, crossing(line, wall));
    return state->closest || state->fraction > 1 ? state->fraction : 0;
}

void peer_trace(const segment *lines, size_t count, bool closest, double *fractions)
{
    for (size_t i = 0; i < count; i++) {
        segment line = lines[i];
        trace state = {closest, INFINITY};
        cpSpatialIndexSegmentQuery(hash, &line, cpv(line.a.x, line.a.y), cpv(line.b.x, line.b.y), 1,
                                   meet_wall, &state);
        fractions[i] = state.fraction <= 1 ? state.fraction : -1;
    }
}

static cpBB entity_bounds(void *item)
{
    const point *center = item;
    return cpBBNewForCircle(cpv(center->x, center->y), entity_extent);
}

/* The discs are all one size, so the nearest centres are the nearest discs. */
static void index_centers(const bench_scene *scene)
{
    fill_hash(entity_bounds, scene->positions, scene->entity_count, sizeof *scene->positions);
}

static void index_discs(const bench_scene *scene)
{
    entity_extent = scene->radius;
    index_centers(scene);
}

static cpCollisionID meet_pair(void *a, void *b, cpCollisionID id, void *answer)
{
    peer_test_pair(current, (size_t)((point *)a - current->positions),
                   (size_t)((point *)b - current->positions), answer);
    return id;
}

static void run_pairs(const bench_scene *scene, bench_answer *answer)
{
    current = scene;
    cpSpatialIndexReindexQuery(hash, meet_pair, answer);
}

static cpCollisionID meet_neighbor(void *best, void *center, cpCollisionID id, void *unused)
{
    (void)unused;
    neighbors_offer(best, *(point *)center);
    return id;
}

static void search_neighbors(neighbors *best, double reach)
{
    cpBB box = cpBBNewForCircle(cpv(best->origin.x, best->origin.y), reach);
    cpSpatialIndexQuery(hash, best, box, meet_neighbor, NULL);
}

static void run_nearest(const bench_scene *scene, bench_answer *answer)
{
    peer_run_nearest(scene, search_neighbors, answer);
}

const bench_job bench_jobs[] = {
    {"lines", peer_index_walls, peer_run_lines},   {"rays", peer_index_walls, peer_run_rays},
    {"sight", peer_prepare_sight, peer_run_sight}, {"pairs", index_discs, run_pairs},
    {"nearest", index_centers, run_nearest},       {0},
};
