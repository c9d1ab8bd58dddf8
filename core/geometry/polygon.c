/* Builds a polygon's outline from the caller's rings: drops needless points and fixes the winding.
 */
#include <sightline/shape.h>

#include <string.h>

#include "geometry/check.h"
#include "geometry/polygon_validate.h"
#include "geometry/predicates.h"

/* Leaves room in 32 bits for the vertices that the sweep adds. */
#define MAX_POINTS (UINT32_MAX / 4)

static bool check_rings(sl_context *context, const sl_ring *rings, size_t ring_count, size_t *total)
{
    if (ring_count == 0 || rings[0].count == 0) {
        return sl_fail(context, SL_INVALID, "a polygon needs at least one point");
    }
    for (size_t r = 0; r < ring_count; r++) {
        if (rings[r].count > MAX_POINTS - *total) {
            return sl_fail(context, SL_TOO_EXPENSIVE, "a polygon may have at most %u points",
                           MAX_POINTS);
        }
        *total += rings[r].count;
        for (size_t i = 0; i < rings[r].count; i++) {
            if (!sl_check_vector(context, "a polygon's point", rings[r].points[i])) {
                return false;
            }
        }
    }
    return sl_spend(context, *total + ring_count);
}

static int turn_at(const sl_ring_vertex *vertices, size_t before, size_t at, sl_vec after)
{
    return sl_side(vertices[before].point, vertices[at].point, after);
}

/*
 * Copies the points at which the ring turns, and returns how many. That drops repeats, points along
 * an edge, and spikes of no width, none of which changes the area.
 */
static size_t keep_corners(sl_ring ring, sl_ring_vertex *kept)
{
    size_t end = 0;
    for (size_t i = 0; i < ring.count; i++) {
        while (end >= 2 && turn_at(kept, end - 2, end - 1, ring.points[i]) == 0) {
            end--;
        }
        if (end == 0 || !sl_vec_equal(kept[end - 1].point, ring.points[i])) {
            kept[end++].point = ring.points[i];
        }
    }
    size_t start = 0;
    while (end - start >= 3) {
        if (turn_at(kept, end - 2, end - 1, kept[start].point) == 0) {
            end--;
        } else if (turn_at(kept, end - 1, start, kept[start + 1].point) == 0) {
            start++;
        } else {
            memmove(kept, kept + start, (end - start) * sizeof *kept);
            return end - start;
        }
    }
    return 0;
}

/* Adds the ring, unless it has no area. The caller has reserved room in the lists. */
static bool link_ring(sl_linked_rings *linked, sl_ring ring, size_t number)
{
    uint32_t first = (uint32_t)linked->vertices.count;
    sl_ring_vertex *vertices = linked->vertices.items + first;
    uint32_t count = (uint32_t)keep_corners(ring, vertices);
    if (count == 0) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        vertices[i].next = i + 1 < count ? first + i + 1 : first;
        vertices[i].ring = (uint32_t)linked->rings.count;
    }
    linked->vertices.count += count;
    linked->rings.items[linked->rings.count++] = (sl_linked_ring){first, count, number, 0};
    return true;
}

static bool comes_before(sl_vec a, sl_vec b)
{
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

/* A ring without area becomes the segment or polyline that it traces. */
static void collapse(sl_context *context, sl_ring ring, sl_shape *shape)
{
    sl_vec least = ring.points[0];
    sl_vec greatest = ring.points[0];
    for (size_t i = 1; i < ring.count; i++) {
        least = comes_before(ring.points[i], least) ? ring.points[i] : least;
        greatest = comes_before(greatest, ring.points[i]) ? ring.points[i] : greatest;
    }
    for (size_t i = 0; i < ring.count; i++) {
        if (sl_side(least, greatest, ring.points[i]) != 0) {
            /* The closing edge is left out: with no area, it only retraces the others. */
            sl_nested(context, sl_polyline(context, ring.points, ring.count, shape));
            return;
        }
    }
    *shape = sl_segment(least, greatest);
}

/*
 * Sets the winding of a polygon's only ring, if its turns alone prove it simple: all turn one way
 * and add up to one revolution, or it has four corners and three turn one way. Returns whether the
 * ring is convex.
 */
static bool wind_by_turns(sl_linked_ring *ring, const sl_ring_vertex *vertices)
{
    uint32_t left_turns = 0;
    uint32_t reversals = 0;
    for (uint32_t i = 0; i < ring->count; i++) {
        const sl_ring_vertex *at = &vertices[vertices[i].next];
        sl_vec before = vertices[i].point;
        sl_vec after = vertices[at->next].point;
        left_turns += sl_side(before, at->point, after) > 0;
        reversals += comes_before(before, at->point) != comes_before(at->point, after);
    }
    bool convex = (left_turns == 0 || left_turns == ring->count) && reversals == 2;
    if (convex || (ring->count == 4 && left_turns % 2 == 1)) {
        ring->winding = left_turns >= 2 ? 1 : -1;
    }
    return convex;
}

/* Writes the ring with the solid on its left and its first point first. Returns its length. */
static uint32_t write_ring(const sl_linked_ring *ring, const sl_ring_vertex *vertices,
                           sl_vec *points)
{
    uint32_t count = 0;
    uint32_t vertex = ring->first;
    do {
        points[count++] = vertices[vertex].point;
        vertex = vertices[vertex].next;
    } while (vertex != ring->first);

    for (uint32_t low = 1, high = count - 1; ring->winding < 0 && low < high; low++, high--) {
        sl_vec swapped = points[low];
        points[low] = points[high];
        points[high] = swapped;
    }
    return count;
}

static void write_polygon(sl_context *context, const sl_linked_rings *linked, bool convex,
                          sl_shape *shape)
{
    sl_outline *outline = SL_RESULT(context, sl_outline, 1);
    sl_vec *points = SL_RESULT(context, sl_vec, linked->vertices.count);
    uint32_t *ring_ends = SL_RESULT(context, uint32_t, linked->rings.count);
    if (!outline || !points || !ring_ends) {
        return;
    }
    uint32_t count = 0;
    for (size_t r = 0; r < linked->rings.count; r++) {
        count += write_ring(&linked->rings.items[r], linked->vertices.items, points + count);
        ring_ends[r] = count;
    }
    sl_bounds bounds = sl_no_bounds();
    for (uint32_t i = 0; i < ring_ends[0]; i++) {
        bounds = sl_bounds_with(bounds, points[i]);
    }
    *outline = (sl_outline){.points = points,
                            .ring_ends = ring_ends,
                            .point_count = count,
                            .ring_count = (uint32_t)linked->rings.count,
                            .bounds = bounds,
                            .convex = convex};
    *shape = (sl_shape){.kind = SL_POLYGON, .a = points[0], .b = points[0], .outline = outline};
}

static void make_polygon(sl_context *context, const sl_ring *rings, size_t ring_count,
                         sl_shape *shape)
{
    size_t total = 0;
    if (!check_rings(context, rings, ring_count, &total)) {
        return;
    }
    sl_linked_rings linked = {
        .vertices = {.items = SL_SCRATCH(context, sl_ring_vertex, total), .capacity = total},
        .rings = {.items = SL_SCRATCH(context, sl_linked_ring, ring_count), .capacity = ring_count},
    };
    if (!linked.vertices.items || !linked.rings.items) {
        return;
    }
    if (!link_ring(&linked, rings[0], 0)) {
        collapse(context, rings[0], shape);
        return;
    }
    for (size_t r = 1; r < ring_count; r++) {
        link_ring(&linked, rings[r], r);
    }
    sl_linked_ring *outer = &linked.rings.items[0];
    bool convex = linked.rings.count == 1 && wind_by_turns(outer, linked.vertices.items);
    if (outer->winding != 0 || sl_validate_rings(context, &linked)) {
        write_polygon(context, &linked, convex, shape);
    }
}

sl_status sl_polygon(sl_context *context, const sl_ring *rings, size_t ring_count, sl_shape *shape)
{
    sl_arena_mark mark = sl_begin(context);
    make_polygon(context, rings, ring_count, shape);
    return sl_end(context, mark);
}
