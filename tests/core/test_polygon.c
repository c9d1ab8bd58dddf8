/* sl_polygon, against brute force on small lattices, where nearly everything is degenerate. */
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"
#include "support/random.h"

enum { MAX_RINGS = 4, MAX_POINTS = 24, SAMPLES_PER_EDGE = 12 };

#define RING(...)                                                                                  \
    ((sl_ring){(sl_vec[]){__VA_ARGS__}, sizeof((sl_vec[]){__VA_ARGS__}) / sizeof(sl_vec)})
#define RINGS(...) (sl_ring[]){__VA_ARGS__}, sizeof((sl_ring[]){__VA_ARGS__}) / sizeof(sl_ring)
#define SQUARE(low, high) RING({low, low}, {high, low}, {high, high}, {low, high})

typedef struct drawing {
    sl_vec points[MAX_RINGS][MAX_POINTS];
    sl_ring rings[MAX_RINGS];
    size_t ring_count;
} drawing;

/* Exact on a small lattice. */
static int turn(sl_vec a, sl_vec b, sl_vec c)
{
    return sl_sign(sl_cross(sl_sub(b, a), sl_sub(c, a)));
}

static bool is_inside_edge(sl_vec a, sl_vec b, sl_vec point)
{
    return turn(a, b, point) == 0 && sl_dot(sl_sub(a, point), sl_sub(b, point)) < 0;
}

static sl_vec point_of(sl_ring ring, size_t index)
{
    return ring.points[index % ring.count];
}

static sl_ring ring_of(const sl_outline *outline, size_t index)
{
    uint32_t first = index > 0 ? outline->ring_ends[index - 1] : 0;
    return (sl_ring){outline->points + first, outline->ring_ends[index] - first};
}

static int winding_number(sl_ring ring, sl_vec point)
{
    int winding = 0;
    for (size_t i = 0; i < ring.count; i++) {
        sl_vec a = point_of(ring, i);
        sl_vec b = point_of(ring, i + 1);
        winding += a.y <= point.y && b.y > point.y && turn(a, b, point) > 0;
        winding -= a.y > point.y && b.y <= point.y && turn(a, b, point) < 0;
    }
    return winding;
}

/* Strikes out points where a ring does not turn, until there are none. */
static void simplify(drawing *figure)
{
    for (size_t r = 0; r < figure->ring_count; r++) {
        sl_ring *ring = &figure->rings[r];
        for (size_t i = 0; i < ring->count;) {
            if (turn(point_of(*ring, i + ring->count - 1), ring->points[i],
                     point_of(*ring, i + 1)) != 0) {
                i++;
                continue;
            }
            ring->count--;
            memmove(&figure->points[r][i], &figure->points[r][i + 1],
                    (ring->count - i) * sizeof(sl_vec));
            i = 0;
        }
    }
}

static bool edges_clash(sl_vec a, sl_vec b, sl_vec c, sl_vec d)
{
    if (turn(a, b, c) != 0 || turn(a, b, d) != 0) {
        return turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
    }
    sl_vec along = sl_sub(b, a);
    double at_c = sl_dot(sl_sub(c, a), along);
    double at_d = sl_dot(sl_sub(d, a), along);
    return sl_max(at_c, at_d) > 0 && sl_min(at_c, at_d) < sl_dot(along, along);
}

static bool rings_clash(sl_ring first, sl_ring second)
{
    for (size_t i = 0; i < first.count; i++) {
        for (size_t j = first.points == second.points ? i + 1 : 0; j < second.count; j++) {
            if (edges_clash(point_of(first, i), point_of(first, i + 1), point_of(second, j),
                            point_of(second, j + 1))) {
                return true;
            }
        }
    }
    return false;
}

/* Points just beside every stretch of an edge, on both sides, so that no region is missed. */
static sl_vec sample_beside(sl_ring ring, size_t index)
{
    size_t edge = index / 2 / SAMPLES_PER_EDGE;
    sl_vec a = point_of(ring, edge);
    sl_vec b = point_of(ring, edge + 1);
    sl_vec on = sl_lerp(a, b, ((double)(index / 2 % SAMPLES_PER_EDGE) + 0.5) / SAMPLES_PER_EDGE);
    return sl_advance(on, sl_left(sl_sub(b, a)), index % 2 ? 1e-5 : -1e-5);
}

/* 1 in the solid and 0 outside it. Anything else shows that the figure is not a polygon. */
static int cover(const drawing *figure, sl_vec point)
{
    int layers = abs(winding_number(figure->rings[0], point));
    for (size_t r = 1; r < figure->ring_count; r++) {
        layers -= abs(winding_number(figure->rings[r], point));
    }
    return layers;
}

static bool ring_fits(const drawing *figure, sl_ring ring)
{
    int least = 0;
    int greatest = 0;
    for (size_t i = 0; i < ring.count * 2 * SAMPLES_PER_EDGE; i++) {
        sl_vec sample = sample_beside(ring, i);
        int winding = winding_number(ring, sample);
        least = winding < least ? winding : least;
        greatest = winding > greatest ? winding : greatest;
        if (greatest - least > 1 || cover(figure, sample) < 0) {
            return false;
        }
    }
    return true;
}

static bool is_valid(const drawing *figure)
{
    for (size_t r = 0; r < figure->ring_count; r++) {
        for (size_t other = 0; other <= r; other++) {
            if (rings_clash(figure->rings[other], figure->rings[r])) {
                return false;
            }
        }
        if (!ring_fits(figure, figure->rings[r])) {
            return false;
        }
    }
    return true;
}

static void assert_same_solid(const drawing *figure, const sl_outline *outline)
{
    for (size_t r = 0; r < figure->ring_count; r++) {
        for (size_t i = 0; i < figure->rings[r].count * 2 * SAMPLES_PER_EDGE; i++) {
            sl_vec sample = sample_beside(figure->rings[r], i);
            int winding = 0;
            for (size_t made = 0; made < outline->ring_count; made++) {
                winding += winding_number(ring_of(outline, made), sample);
            }
            assert_int_equal(winding, cover(figure, sample));
        }
    }
}

static void assert_invariants(const sl_outline *outline)
{
    bool convex = outline->ring_count == 1;
    sl_bounds bounds = sl_no_bounds();
    for (size_t r = 0; r < outline->ring_count; r++) {
        sl_ring ring = ring_of(outline, r);
        for (size_t i = 0; i < ring.count; i++) {
            sl_vec a = point_of(ring, i);
            sl_vec b = point_of(ring, i + 1);
            assert_false(sl_vec_equal(a, b));
            bounds = sl_bounds_with(bounds, a);
            for (size_t other = 0; other < outline->point_count; other++) {
                assert_false(is_inside_edge(a, b, outline->points[other]));
                convex = convex && turn(a, b, outline->points[other]) >= 0;
            }
        }
    }
    assert_int_equal(outline->convex, convex);
    assert_true(sl_vec_equal(bounds.min, outline->bounds.min));
    assert_true(sl_vec_equal(bounds.max, outline->bounds.max));
}

/* Half the figures are holes in a square, since a random outer ring seldom holds a hole. */
static void draw_figure(drawing *figure)
{
    size_t size = 2 + random_below(3);
    bool framed = random_below(2);
    figure->ring_count = framed ? 2 + random_below(MAX_RINGS - 1) : 1 + (random_below(4) == 0);
    for (size_t r = 0; r < figure->ring_count; r++) {
        figure->rings[r] = (sl_ring){figure->points[r], 3 + random_below(r == 0 ? 7 : 2)};
        for (size_t i = 0; i < figure->rings[r].count; i++) {
            figure->points[r][i] =
                (sl_vec){(double)random_below(size + 1), (double)random_below(size + 1)};
        }
    }
    if (framed) {
        memcpy(figure->points[0], SQUARE(0, (double)size).points, 4 * sizeof(sl_vec));
        figure->rings[0].count = 4;
    }
}

static void agrees_with_brute_force(void **state)
{
    size_t valid = 0;
    size_t with_added_vertices = 0;
    size_t total = rounds(150000);
    for (size_t round = 0; round < total; round++) {
        drawing figure;
        draw_figure(&figure);
        sl_shape shape = {0};
        sl_context_reset(*state);
        sl_status status = sl_polygon(*state, figure.rings, figure.ring_count, &shape);
        simplify(&figure);
        if (figure.rings[0].count == 0) {
            assert_int_equal(status, SL_OK);
            assert_in_range(shape.kind, SL_POINT, SL_POLYLINE);
            continue;
        }
        assert_int_equal(status, is_valid(&figure) ? SL_OK : SL_INVALID);
        if (status == SL_OK) {
            assert_same_solid(&figure, shape.outline);
            assert_invariants(shape.outline);
            valid++;
            with_added_vertices += shape.outline->ring_ends[0] > figure.rings[0].count;
        }
    }
    assert_true(valid > total / 8 && with_added_vertices > total / 80);
}

static sl_shape polygon(sl_context *context, const sl_ring *rings, size_t count)
{
    sl_shape shape;
    assert_int_equal(sl_polygon(context, rings, count, &shape), SL_OK);
    return shape;
}

static void assert_refused(sl_context *context, const sl_ring *rings, size_t count,
                           const char *expected)
{
    sl_shape shape;
    assert_int_equal(sl_polygon(context, rings, count, &shape), SL_INVALID);
    if (!strstr(sl_context_error(context)->message, expected)) {
        fail_msg("expected '%s' in '%s'", expected, sl_context_error(context)->message);
    }
}

static void errors_say_where(void **state)
{
    assert_refused(*state, RINGS(RING({0, 0}, {4, 0}, {0, 2}, {4, 2})),
                   "the outline crosses itself at (2, 1)");
    assert_refused(*state, RINGS(RING({0, 0}, {5, 0}, {2, 1}, {0, 3}, {4, 4}, {2, 1})),
                   "the outline crosses itself at (2, 1)");
    assert_refused(*state, RINGS(SQUARE(0, 4), SQUARE(3, 5)),
                   "hole 0 crosses the outline at (3, 4)");
    assert_refused(*state, RINGS(SQUARE(0, 4), SQUARE(0, 2)),
                   "hole 0 runs along the outline at (0, 0)");
    assert_refused(*state, RINGS(SQUARE(0, 4), RING({1, 1}), SQUARE(5, 6)),
                   "hole 1 is outside the outline at (5, 5)");
    assert_refused(*state, RINGS(SQUARE(0, 9), SQUARE(3, 4), SQUARE(1, 8)),
                   "hole 0 is inside hole 1 at (3, 3)");
    assert_refused(*state, RINGS(RING({0, 0}, {1, NAN}, {0, 1})), "must be finite");
    assert_refused(*state, NULL, 0, "at least one point");
}

static void rings_without_area_collapse(void **state)
{
    assert_int_equal(polygon(*state, RINGS(RING({1, 2}, {1, 2}, {1, 2}))).kind, SL_POINT);

    sl_shape line = polygon(*state, RINGS(RING({1, 1}, {3, 3}, {0, 0}, {2, 2})));
    assert_int_equal(line.kind, SL_SEGMENT);
    assert_true(sl_vec_equal(line.a, (sl_vec){0, 0}) && sl_vec_equal(line.b, (sl_vec){3, 3}));

    sl_shape corner = polygon(*state, RINGS(RING({0, 0}, {1, 0}, {1, 1}, {1, 0})));
    assert_int_equal(corner.kind, SL_POLYLINE);

    sl_shape square = polygon(*state, RINGS(SQUARE(0, 4), RING({1, 1}, {2, 2}, {3, 3})));
    assert_true(square.outline->convex);
}

static void one_bit_decides(void **state)
{
    const sl_ring outer = RING({0, 0}, {3e14, 1e14}, {0, 3e14});
    double on = 5e13;
    for (int step = -1; step <= 1; step++) {
        sl_vec tip = {1.5e14, nextafter(on, on + step)};
        sl_shape shape;
        sl_status status =
            sl_polygon(*state, RINGS(outer, RING(tip, {1e14, 1e14}, {5e13, 1e14})), &shape);
        assert_int_equal(status, step < 0 ? SL_INVALID : SL_OK);
        assert_true(step < 0 || shape.outline->point_count == (step == 0 ? 7 : 6));
    }
}

static sl_vec star_point(size_t index, size_t count)
{
    return sl_scale(sl_direction(360.0 * (double)index / (double)count), index % 2 ? 1e6 : 1);
}

static sl_vec comb_point(size_t index, size_t count)
{
    bool spine = index == 0 || index == count - 1;
    return (sl_vec){spine ? -1 : (double)(index % 2) * 1e6, (double)index};
}

static sl_vec spiral_point(size_t index, size_t count)
{
    bool returning = index >= count / 2;
    double step = (double)(returning ? count - 1 - index : index);
    return sl_scale(sl_direction(45 * step), 100 + step + (returning ? 4 : 0));
}

/* Work is counted, not timed: a quadratic method would need thousands of times this much. */
static void assert_cheap(sl_context *context, const sl_ring *rings, size_t count, size_t points)
{
    sl_context_set_work(context, 100 * points);
    assert_int_equal(polygon(context, rings, count).outline->point_count, points);
    sl_context_set_work(context, 2 * points);
    sl_shape shape;
    assert_int_equal(sl_polygon(context, rings, count, &shape), SL_TOO_EXPENSIVE);
    sl_context_set_work(context, UINT64_MAX);
}

static void huge_rings_are_cheap(void **state)
{
    enum { POINTS = 200000 };
    sl_vec (*const patterns[])(size_t, size_t) = {star_point, comb_point, spiral_point};
    sl_vec *points = sl_context_allocate(*state, POINTS, sizeof *points);
    for (size_t pattern = 0; pattern < 3; pattern++) {
        for (size_t i = 0; i < POINTS; i++) {
            points[i] = patterns[pattern](i, POINTS);
        }
        assert_cheap(*state, &(sl_ring){points, POINTS}, 1, POINTS);
    }
}

/* They stand in a column, each touching the outer ring's one left edge. */
static void many_holes_are_cheap(void **state)
{
    enum { HOLES = 50000 };
    sl_vec(*points)[3] = sl_context_allocate(*state, HOLES, sizeof *points);
    sl_ring *rings = sl_context_allocate(*state, HOLES + 1, sizeof *rings);
    rings[0] = SQUARE(0, 1e6);
    for (size_t i = 0; i < HOLES; i++) {
        double y = 1 + 2 * (double)i;
        double x = 1 + (double)random_below(900000);
        memcpy(points[i], RING({0, y}, {x, y}, {x + 1, y + 1}).points, sizeof *points);
        rings[i + 1] = (sl_ring){points[i], 3};
    }
    assert_cheap(*state, rings, HOLES + 1, 4 + 4 * HOLES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(agrees_with_brute_force),     context_test(errors_say_where),
        context_test(rings_without_area_collapse), context_test(one_bit_decides),
        context_test(huge_rings_are_cheap),        context_test(many_holes_are_cheap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
