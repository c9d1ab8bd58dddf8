/* Cuts an outline into loops wherever the outline returns to one of its points. */
#include "levels/keyhole.h"

#include <math.h>

/* The search for repeated points is quadratic, and nobody draws a longer outline by hand. */
enum { MAX_POINTS = 4096 };

typedef struct loops {
    READER_LIST(sl_ring) rings;
    READER_LIST(sl_vec) seams; /* the middle of each edge that is drawn there and back */
} loops;

static void keep_loop(level_reader *reader, loops *found, const sl_vec *points, size_t count)
{
    if (count == 2) {
        sl_vec middle = {(points[0].x + points[1].x) / 2, (points[0].y + points[1].y) / 2};
        (void)READER_PUSH(reader, &found->seams, middle);
    } else if (count > 2) {
        sl_vec *copy = reader_allocate(reader, count, sizeof *copy);
        if (copy) {
            memcpy(copy, points, count * sizeof *copy);
            (void)READER_PUSH(reader, &found->rings, (sl_ring){copy, count});
        }
    }
}

static bool cut_loops(level_reader *reader, sl_ring outline, loops *found)
{
    sl_vec *path = reader_allocate(reader, outline.count, sizeof *path);
    size_t length = 0;
    for (size_t i = 0; path && i <= outline.count && reader_spend(reader, 1 + length / 8); i++) {
        sl_vec point = outline.points[i % outline.count];
        size_t earlier = 0;
        while (earlier < length && (path[earlier].x != point.x || path[earlier].y != point.y)) {
            earlier++;
        }
        keep_loop(reader, found, path + earlier, length - earlier);
        path[earlier] = point;
        length = earlier + 1;
    }
    return !reader->failed;
}

static double doubled_area(sl_ring ring)
{
    double sum = 0;
    sl_vec origin = ring.points[0];
    for (size_t i = 2; i < ring.count; i++) {
        sum += (ring.points[i - 1].x - origin.x) * (ring.points[i].y - origin.y) -
               (ring.points[i - 1].y - origin.y) * (ring.points[i].x - origin.x);
    }
    return fabs(sum);
}

static void put_largest_first(sl_ring *rings, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (doubled_area(rings[i]) > doubled_area(rings[0])) {
            sl_ring larger = rings[i];
            rings[i] = rings[0];
            rings[0] = larger;
        }
    }
}

/* A seam outside the solid is a spike, which would be lost. */
static bool covers_seams(level_reader *reader, const loops *found, const sl_shape *polygon)
{
    for (size_t i = 0; i < found->seams.count; i++) {
        sl_closest closest;
        if (!reader_check(reader, sl_closest_point(reader->context, found->seams.items[i], polygon,
                                                   &closest)) ||
            !closest.inside) {
            return false;
        }
    }
    return true;
}

bool keyhole_fill(level_reader *reader, sl_ring outline, sl_shape *polygon)
{
    loops found = {0};
    if (outline.count > MAX_POINTS || !cut_loops(reader, outline, &found) ||
        found.rings.count < 2) {
        return false;
    }
    put_largest_first(found.rings.items, found.rings.count);
    sl_status status = sl_polygon(reader->context, found.rings.items, found.rings.count, polygon);
    return status != SL_INVALID && reader_check(reader, status) &&
           covers_seams(reader, &found, polygon);
}
