#include "support/random.h"

#include "support/harness.h"

const field FIELDS[FIELD_COUNT] = {
    {{-3, -3}, 6, 1},       {{1e9, -1e9}, 6, 1}, {{0, 0}, 0.6, 0.1},
    {{1e6, 1e6}, 0.6, 0.1}, {{-5, -5}, 10, 0},   {{-3e8, 1e7}, 10, 0},
};

static _Thread_local uint64_t state;

void random_seed(uint64_t seed)
{
    state = seed;
}

/* SplitMix64 */
uint64_t random_bits(void)
{
    state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = (state ^ (state >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

size_t random_below(size_t limit)
{
    return (size_t)(random_bits() % limit);
}

double random_between(double low, double high)
{
    return low + (high - low) * (double)(random_bits() >> 11) * 0x1p-53;
}

static double random_offset(const field *ground)
{
    if (ground->step == 0) {
        return random_between(0, ground->size);
    }
    return ground->step * (double)random_below((size_t)lround(ground->size / ground->step) + 1);
}

sl_vec random_point(const field *ground)
{
    double x = random_offset(ground);
    double y = random_offset(ground);
    return sl_add(ground->origin, (sl_vec){x, y});
}

field random_patch(const field *ground, double size)
{
    field corners = {ground->origin, ground->size - size, ground->step};
    return (field){random_point(&corners), size, ground->step};
}

static void random_points(const field *ground, sl_vec *points, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        points[i] = random_point(ground);
    }
}

static sl_shape random_polygon(sl_context *context, const field *ground, bool with_hole)
{
    sl_vec outer[7];
    sl_vec hole[3];
    sl_shape shape;
    sl_ring rings[] = {{outer, 0}, {hole, COUNT(hole)}};
    do {
        rings[0].count = 3 + random_below(COUNT(outer) - 2);
        random_points(ground, outer, rings[0].count);
        random_points(ground, hole, COUNT(hole));
        if (with_hole) {
            sl_vec low = ground->origin;
            sl_vec high = sl_add(low, (sl_vec){ground->size, ground->size});
            outer[0] = low;
            outer[1] = (sl_vec){high.x, low.y};
            outer[2] = high;
            outer[3] = (sl_vec){low.x, high.y};
            rings[0].count = 4;
        }
    } while (sl_polygon(context, rings, with_hole ? 2 : 1, &shape) != SL_OK);
    return shape;
}

sl_shape random_straight_shape(sl_context *context, const field *ground)
{
    sl_vec points[4];
    random_points(ground, points, COUNT(points));
    sl_bounds bounds = sl_bounds_of(points[0], points[1]);
    sl_shape shape = sl_point(points[0]);
    size_t choice = random_below(12);
    if (choice < 3) {
        shape = sl_segment(points[0], points[1]);
    } else if (choice < 5) {
        assert_ok(sl_polyline(context, points, COUNT(points), &shape));
    } else if (choice < 7) {
        assert_ok(sl_box(context, bounds.min, bounds.max, &shape));
    } else if (choice < 11) {
        shape = random_polygon(context, ground, choice == 10);
    }
    return shape;
}

sl_shape random_shape(sl_context *context, const field *ground)
{
    size_t choice = random_below(6);
    if (choice > 1) {
        return random_straight_shape(context, ground);
    }
    sl_vec a = random_point(ground);
    sl_vec b = choice == 0 ? a : random_point(ground);
    return sl_capsule(a, b, random_offset(ground) / 4);
}

sl_wall *random_walls(sl_context *context, const field *ground, size_t count, double wall_size)
{
    sl_wall *walls = sl_context_allocate(context, count, sizeof *walls);
    assert_non_null(walls);
    for (size_t i = 0; i < count; i++) {
        field patch = random_patch(ground, wall_size);
        walls[i] = sl_wall_of(random_shape(context, &patch));
    }
    return walls;
}

sl_entity *random_entities(sl_context *context, const field *ground, size_t count, double size)
{
    sl_entity *entities = sl_context_allocate(context, count, sizeof *entities);
    assert_non_null(entities);
    field around = {{-size / 2, -size / 2}, size, ground->step};
    for (size_t i = 0; i < count; i++) {
        entities[i] = sl_entity_at(random_point(ground));
        entities[i].id = sl_id_number(i);
        size_t choice = random_below(4);
        if (choice == 0) {
            entities[i].shape = random_shape(context, &around);
            entities[i].angle = 15 * (double)random_below(24);
        } else if (choice > 1) {
            entities[i].shape = sl_circle((sl_vec){0, 0}, random_offset(&around) / 2);
        }
    }
    return entities;
}
