/*
 * Chipmunk's swept query. Its index does not allow for the query's radius, and so misses walls. The
 * walls are grown by the radius instead, which is right and faster, but suits only one size of disc.
 * The setting `cell` is that of the spatial hash, or 0 for the tree.
 */
#include "motion.h"

#include <chipmunk/chipmunk.h>

enum { SLOTS_PER_WALL = 10 };

static cpSpace *space;

void peer_prepare_sweeps(const bench_scene *scene)
{
    space = cpSpaceNew();
    if (bench_setting("cell") > 0) {
        cpSpaceUseSpatialHash(space, bench_setting("cell"), SLOTS_PER_WALL * (int)scene->wall_count);
    }
    cpBody *ground = cpSpaceGetStaticBody(space);
    double radius = bench_setting("radius");
    bool has_boxes = bench_setting("boxes") > 0;
    for (size_t i = 0; i < scene->wall_count; i++) {
        cpVect a = cpv(scene->walls[i].a.x, scene->walls[i].a.y);
        cpVect b = cpv(scene->walls[i].b.x, scene->walls[i].b.y);
        cpSpaceAddShape(space, has_boxes ? cpBoxShapeNew2(ground, cpBBNew(a.x, a.y, b.x, b.y), radius)
                                         : cpSegmentShapeNew(ground, a, b, radius));
    }
}

double peer_sweep(point from, point move, point *normal)
{
    cpSegmentQueryInfo hit;
    if (!cpSpaceSegmentQueryFirst(space, cpv(from.x, from.y), cpv(from.x + move.x, from.y + move.y),
                                  0, CP_SHAPE_FILTER_ALL, &hit)) {
        return 1;
    }
    *normal = (point){hit.normal.x, hit.normal.y};
    return hit.alpha;
}
