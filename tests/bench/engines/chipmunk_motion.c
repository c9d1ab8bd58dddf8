/*
 * Chipmunk's swept query on its bare index. The index does not allow for the query's radius, and so
 * misses walls. The walls are grown by the radius instead, which is right and faster, but suits
 * only one size of disc. The setting `cell` is that of the spatial hash, or 0 for the tree.
 */
#include "motion.h"

#include <chipmunk/chipmunk.h>

enum { SLOTS_PER_WALL = 10 };

static cpSpatialIndex *walls;

static cpBB bounds_of(void *shape)
{
    return cpShapeGetBB(shape);
}

void peer_prepare_sweeps(const bench_scene *scene)
{
    double cell = bench_setting("cell");
    walls = cell > 0
                ? cpSpaceHashNew(cell, SLOTS_PER_WALL * (int)scene->wall_count, bounds_of, NULL)
                : cpBBTreeNew(bounds_of, NULL);
    double radius = bench_setting("radius");
    bool has_boxes = bench_setting("boxes") > 0;
    for (size_t i = 0; i < scene->wall_count; i++) {
        cpVect a = cpv(scene->walls[i].a.x, scene->walls[i].a.y);
        cpVect b = cpv(scene->walls[i].b.x, scene->walls[i].b.y);
        cpShape *shape = has_boxes ? cpBoxShapeNew2(NULL, cpBBNew(a.x, a.y, b.x, b.y), radius)
                                   : cpSegmentShapeNew(NULL, a, b, radius);
        cpShapeUpdate(shape, cpTransformIdentity);
        cpSpatialIndexInsert(walls, shape, i);
    }
}

/* Returns the fraction beyond which the index need not look. */
static cpFloat meet_wall(void *ends, void *shape, void *data)
{
    const cpVect *path = ends;
    cpSegmentQueryInfo *first = data;
    cpSegmentQueryInfo hit;
    if (cpShapeSegmentQuery(shape, path[0], path[1], 0, &hit) && hit.alpha < first->alpha) {
        *first = hit;
    }
    return first->alpha;
}

double peer_sweep(point from, point move, point *normal)
{
    cpVect path[] = {cpv(from.x, from.y), cpv(from.x + move.x, from.y + move.y)};
    cpSegmentQueryInfo first = {.alpha = 1};
    cpSpatialIndexSegmentQuery(walls, path, path[0], path[1], 1, meet_wall, &first);
    *normal = (point){first.normal.x, first.normal.y};
    return first.alpha;
}
