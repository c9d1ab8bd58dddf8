/* Searches round the ends and corners of drawn walls for other walls that they just miss. */
#include "levels/gaps.h"

#include <math.h>

#include <sightline/proximity.h>

/*
 * A hairline is a fraction of a cell, but at most this many pixels, since a wider gap is visible.
 */
#define MAX_HAIRLINE_WIDTH 1.5

enum {
    HAIRLINES_PER_CELL = 16,
    MAX_GAPS = 10,
    MAX_NEIGHBORS = 8,
    MAX_WORK = 50 * 1000 * 1000,
};

typedef struct inspection {
    level_reader *reader;
    const sl_scene *scene; /* holds every wall, closed, with the wall's index as its id */
    double hairline;
    sl_vec found[MAX_GAPS];
    size_t found_count;
    bool cut_short;
} inspection;

static bool succeeded(inspection *check, sl_status status)
{
    if (status != SL_TOO_EXPENSIVE) {
        reader_check(check->reader, status);
    }
    check->cut_short = check->cut_short || status != SL_OK;
    return status == SL_OK;
}

static double distance(sl_vec a, sl_vec b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/* The search meets a gap from both sides, but warns only once. */
static void report(inspection *check, sl_vec point, sl_vec beyond)
{
    for (size_t i = 0; i < check->found_count; i++) {
        if (distance(check->found[i], point) <= 2 * check->hairline) {
            return;
        }
    }
    if (check->found_count == MAX_GAPS) {
        check->cut_short = true;
        return;
    }
    check->found[check->found_count++] = point;
    reader_warn(
        check->reader,
        "a gap of %.3g between (%.10g, %.10g) and (%.10g, %.10g) lets sight and shots through",
        distance(point, beyond), point.x, point.y, beyond.x, beyond.y);
}

static bool are_apart(inspection *check, const sl_shape *a, const sl_shape *b)
{
    sl_relation relation;
    return succeeded(check, sl_relate(check->reader->context, a, b, &relation)) &&
           !relation.overlap && !relation.touching;
}

/*
 * Looks for a gap near `point`, which lies on `piece` of a wall. An end that overshoots another
 * wall is also near that wall, so there is a gap only if the piece touches no nearby wall. Returns
 * true if no other wall is near the point.
 */
static bool probe(inspection *check, size_t wall, sl_vec point, const sl_shape *piece)
{
    sl_nearest_query query = {
        .point = point, .count = MAX_NEIGHBORS, .range = check->hairline, .of_walls = true};
    sl_neighbor_list near;
    if (check->cut_short ||
        !succeeded(check, sl_nearest(check->reader->context, check->scene, &query, &near))) {
        return false;
    }
    const sl_neighbor *nearest = NULL;
    for (const sl_neighbor *other = near.items; other < near.items + near.count; other++) {
        if (other->id.number == wall) {
            continue;
        }
        if (other->distance == 0 ||
            !are_apart(check, piece, &check->reader->walls.items[other->id.number].shape)) {
            return false;
        }
        nearest = nearest ? nearest : other;
    }
    if (nearest) {
        report(check, point, nearest->point);
    }
    return !nearest;
}

static void inspect_line(inspection *check, size_t wall, const sl_vec *points, size_t count)
{
    sl_vec first = points[0];
    sl_vec last = points[count - 1];
    if (distance(first, last) == 0) {
        return;
    }
    sl_shape head = sl_segment(first, points[1]);
    sl_shape tail = sl_segment(points[count - 2], last);
    bool head_is_free = probe(check, wall, first, &head);
    bool tail_is_free = probe(check, wall, last, &tail);
    if (head_is_free && tail_is_free && distance(first, last) <= check->hairline &&
        are_apart(check, &head, &tail)) {
        report(check, first, last);
    }
}

static void inspect_wall(inspection *check, size_t wall)
{
    const sl_shape *shape = &check->reader->walls.items[wall].shape;
    if (shape->kind == SL_SEGMENT) {
        inspect_line(check, wall, (sl_vec[]){shape->a, shape->b}, 2);
    } else if (shape->kind == SL_POLYLINE) {
        inspect_line(check, wall, shape->outline->points, shape->outline->point_count);
    } else if (shape->kind == SL_POLYGON) {
        /*
         * One gap is enough, because a curve beside another wall has many corners near that wall.
         */
        size_t found = check->found_count;
        for (size_t i = 0; i < shape->outline->point_count && check->found_count == found; i++) {
            probe(check, wall, shape->outline->points[i], shape);
        }
    }
}

static sl_status index_walls(const level_reader *reader, sl_map **map)
{
    sl_wall *walls = sl_context_allocate(reader->context, reader->walls.count, sizeof *walls);
    if (!walls) {
        return sl_context_error(reader->context)->status;
    }
    for (size_t i = 0; i < reader->walls.count; i++) {
        walls[i] = sl_wall_of(reader->walls.items[i].shape);
    }
    return sl_map_create(reader->context, walls, reader->walls.count, map);
}

/* The search is optional, so it gets part of the work budget, and running out only warns. */
void gaps_report(level_reader *reader, size_t count)
{
    if (count == 0) {
        return;
    }
    sl_context *context = reader->context;
    uint64_t work = sl_context_work_left(context);
    uint64_t share = work / 2 < MAX_WORK ? work / 2 : MAX_WORK;
    sl_context_set_work(context, share);

    inspection check = {.reader = reader,
                        .hairline =
                            fmin(reader->cell_size / HAIRLINES_PER_CELL, MAX_HAIRLINE_WIDTH)};
    sl_map *map = NULL;
    if (succeeded(&check, index_walls(reader, &map))) {
        succeeded(&check, sl_scene_create(context, &(sl_scene_parts){.map = map}, &check.scene));
        for (size_t wall = 0; wall < count && !check.cut_short; wall++) {
            inspect_wall(&check, wall);
        }
        sl_map_release(map);
    }
    if (check.cut_short) {
        reader_warn(reader, "the search for gaps stopped early, so there may be more");
    }
    sl_context_set_work(context, work - share + sl_context_work_left(context));
}
