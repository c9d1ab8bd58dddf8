#include "support/rational.h"

#include "geometry/edge.h"
#include "support/harness.h"

#include <gmp.h>
#include <stdlib.h>

enum { MAX_EDGES = 32, POOL_SIZE = 1 << 16 };

/* Numbers come from a pool that each question starts afresh, so formulas can read as formulas. */
typedef mpq_srcptr number;
static mpq_t pool[POOL_SIZE];
static size_t pool_used, pool_ready;

static mpq_ptr fresh(void)
{
    assert_true(pool_used < POOL_SIZE);
    if (pool_used == pool_ready) {
        mpq_init(pool[pool_ready++]);
    }
    return pool[pool_used++];
}

static number of(double value)
{
    mpq_ptr result = fresh();
    mpq_set_d(result, value);
    return result;
}

static number apply(void (*operation)(mpq_ptr, mpq_srcptr, mpq_srcptr), number a, number b)
{
    mpq_ptr result = fresh();
    operation(result, a, b);
    return result;
}

#define ADD(a, b) apply(mpq_add, a, b)
#define SUB(a, b) apply(mpq_sub, a, b)
#define MUL(a, b) apply(mpq_mul, a, b)
#define DIV(a, b) apply(mpq_div, a, b)

static int sign(number value)
{
    return mpq_sgn(value);
}

static int compare(number a, number b)
{
    int order = mpq_cmp(a, b);
    return SL_COMPARE(order, 0);
}

typedef struct point {
    number x, y;
} point;

static point at(sl_vec v)
{
    return (point){of(v.x), of(v.y)};
}

static point minus(point a, point b)
{
    return (point){SUB(a.x, b.x), SUB(a.y, b.y)};
}

static point along(point from, point move, number t)
{
    return (point){ADD(from.x, MUL(move.x, t)), ADD(from.y, MUL(move.y, t))};
}

static number cross(point a, point b)
{
    return SUB(MUL(a.x, b.y), MUL(a.y, b.x));
}

static number dot(point a, point b)
{
    return ADD(MUL(a.x, b.x), MUL(a.y, b.y));
}

int rational_cross_sign(sl_vec a, sl_vec b, sl_vec c, sl_vec d)
{
    pool_used = 0;
    return sign(cross(minus(at(b), at(a)), minus(at(d), at(c))));
}

static int compare_distance(point p, const sl_edge *edge, number reach)
{
    size_t mark = pool_used;
    point move = minus(at(edge->b), at(edge->a));
    number t = sl_vec_equal(edge->a, edge->b)
                   ? of(0)
                   : DIV(dot(minus(p, at(edge->a)), move), dot(move, move));
    if (sign(t) < 0 || compare(t, of(1)) > 0) {
        t = of(sign(t) > 0);
    }
    point offset = minus(p, along(at(edge->a), move, t));
    int order = compare(dot(offset, offset), MUL(reach, reach));
    pool_used = mark;
    return order;
}

int rational_compare_distance(sl_vec p, sl_vec a, sl_vec b, double radius, double other_radius)
{
    pool_used = 0;
    return compare_distance(at(p), &(sl_edge){.a = a, .b = b}, ADD(of(radius), of(other_radius)));
}

typedef struct figure {
    sl_edge edges[MAX_EDGES];
    size_t count;
} figure;

static figure figure_of(const sl_shape *shape)
{
    figure result = {.count = sl_shape_edge_count(shape)};
    assert_true(result.count <= MAX_EDGES);
    sl_write_edges(shape, (sl_edge){0}, result.edges);
    return result;
}

/* Against the figure's core, without any radius. */
static sl_intersection locate(const figure *shape, point p)
{
    size_t mark = pool_used;
    bool inside = false;
    bool on = false;
    for (size_t i = 0; i < shape->count && !on; i++) {
        const sl_edge *edge = &shape->edges[i];
        on = compare_distance(p, edge, of(0)) == 0;
        point a = at(edge->a);
        point move = minus(at(edge->b), a);
        if (edge->boundary && (compare(a.y, p.y) > 0) != (compare(of(edge->b.y), p.y) > 0)) {
            inside ^= compare(along(a, move, DIV(SUB(p.y, a.y), move.y)).x, p.x) > 0;
        }
        pool_used = mark;
    }
    if (on) {
        return SL_TOUCHING;
    }
    return inside ? SL_OVERLAPPING : SL_APART;
}

static int compare_numbers(const void *a, const void *b)
{
    return compare(*(const number *)a, *(const number *)b);
}

/* Points inside the segment that stand for all of it: where it may change sides, and between. */
typedef struct stations {
    point points[6 * MAX_EDGES + 4];
    bool is_between[6 * MAX_EDGES + 4];
    size_t count;
} stations;

static void find_stations(const figure *shape, sl_vec from, sl_vec to, stations *found)
{
    point start = at(from);
    point move = minus(at(to), start);
    number cuts[3 * MAX_EDGES + 2] = {of(0), of(1)};
    size_t count = 2;
    for (size_t i = 0; i < shape->count; i++) {
        point a = minus(at(shape->edges[i].a), start);
        point b = minus(at(shape->edges[i].b), start);
        number turn = cross(move, minus(b, a));
        if (sign(turn) != 0) {
            cuts[count++] = DIV(cross(a, minus(b, a)), turn);
        } else {
            cuts[count++] = DIV(dot(a, move), dot(move, move));
            cuts[count++] = DIV(dot(b, move), dot(move, move));
        }
    }
    qsort(cuts, count, sizeof *cuts, compare_numbers);
    found->count = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        if (sign(cuts[i]) < 0 || compare(cuts[i + 1], of(1)) > 0 ||
            compare(cuts[i], cuts[i + 1]) == 0) {
            continue;
        }
        if (sign(cuts[i]) > 0) {
            found->is_between[found->count] = false;
            found->points[found->count++] = along(start, move, cuts[i]);
        }
        found->is_between[found->count] = true;
        found->points[found->count++] = along(start, move, DIV(ADD(cuts[i], cuts[i + 1]), of(2)));
    }
}

bool rational_blocks(const sl_shape *wall, sl_vec from, sl_vec to)
{
    pool_used = 0;
    figure shape = figure_of(wall);
    stations found = {.count = 0};
    if (!sl_vec_equal(from, to)) {
        find_stations(&shape, from, to, &found);
    }
    for (size_t i = 0; i < found.count; i++) {
        if (locate(&shape, found.points[i]) != SL_APART) {
            return true;
        }
    }
    return false;
}

static sl_intersection closer(sl_intersection a, sl_intersection b)
{
    return a > b ? a : b;
}

/* How one edge's core, and any solid just to its left, meets the figure's core. */
static sl_intersection edge_meets(const sl_edge *edge, const figure *shape)
{
    pool_used = 0;
    sl_intersection meeting = closer(locate(shape, at(edge->a)), locate(shape, at(edge->b)));
    stations found = {.count = 0};
    if (!sl_vec_equal(edge->a, edge->b)) {
        find_stations(shape, edge->a, edge->b, &found);
    }
    for (size_t i = 0; i < found.count; i++) {
        meeting = closer(meeting, locate(shape, found.points[i]));
        point left = at(sl_left(sl_sub(edge->b, edge->a)));
        if (edge->boundary && found.is_between[i] &&
            locate(shape, along(found.points[i], left, of(0x1p-600))) == SL_OVERLAPPING) {
            return SL_OVERLAPPING;
        }
    }
    return meeting;
}

static bool separates(const sl_edge *line, const sl_edge *ends)
{
    return rational_cross_sign(line->a, line->b, line->a, ends->a) *
               rational_cross_sign(line->a, line->b, line->a, ends->b) <
           0;
}

static sl_intersection figure_meets(const figure *first, const figure *second)
{
    sl_intersection meeting = SL_APART;
    bool is_round = first->edges[0].radius + second->edges[0].radius > 0;
    bool both_lines = !first->edges[0].boundary && !second->edges[0].boundary;
    for (size_t i = 0; i < first->count; i++) {
        const sl_edge *edge = &first->edges[i];
        sl_intersection cores = edge_meets(edge, second);
        meeting = closer(meeting, is_round && cores != SL_APART ? SL_OVERLAPPING : cores);
        for (size_t j = 0; j < second->count; j++) {
            const sl_edge *other = &second->edges[j];
            if (both_lines && separates(edge, other) && separates(other, edge)) {
                return SL_OVERLAPPING;
            }
            for (size_t end = 0; is_round && end < 2; end++) {
                int order = rational_compare_distance(end ? edge->b : edge->a, other->a, other->b,
                                                      edge->radius, other->radius);
                meeting = closer(meeting, (sl_intersection)(SL_TOUCHING - order));
            }
        }
    }
    return meeting;
}

sl_relation rational_relate(const sl_shape *a, const sl_shape *b)
{
    figure first = figure_of(a);
    figure second = figure_of(b);
    sl_intersection meeting = closer(figure_meets(&first, &second), figure_meets(&second, &first));
    return (sl_relation){.overlap = meeting == SL_OVERLAPPING, .touching = meeting == SL_TOUCHING};
}
