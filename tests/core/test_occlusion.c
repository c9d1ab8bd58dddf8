/*
 * A watcher's targets are sorted out in floats and in 16 bits. Here they stand a hair from every
 * line that those tests draw, and each must come out as a look at it alone does.
 */
#include "geometry/edge.h"
#include "support/harness.h"
#include "support/random.h"

enum { MAX_WALLS = 400, MAX_TARGETS = 240 };

typedef struct stage {
    double unit; /* the size of a wall */
    sl_entity watcher;
    sl_wall walls[MAX_WALLS];
    sl_entity targets[MAX_TARGETS];
    size_t wall_count, target_count;
    bool has_round_walls;
} stage;

static sl_vec any_direction(void)
{
    return sl_direction(random_below(4) ? random_between(0, 360) : 45 * (double)random_below(8));
}

/* Of either sign, and from the whole size down to far less than a float can hold. */
static double hair_of(double size)
{
    return ldexp(random_between(-1, 1) * size, -(int)random_below(34));
}

static sl_vec point_around(const stage *set, double units)
{
    return sl_advance(set->watcher.position, any_direction(), set->unit * random_between(0, units));
}

/* Some end at the eye, pass through it or point at it, all but for a hair. */
static sl_wall awkward_wall(const stage *set)
{
    sl_vec along = any_direction();
    sl_vec by_eye = sl_advance(set->watcher.position, any_direction(), hair_of(set->unit));
    sl_vec start = point_around(set, 8);
    if (random_below(set->wall_count) < 2) {
        double way = random_below(3) ? random_between(-1, 4) : 0;
        start = sl_advance(by_eye, along, way * set->unit);
    }
    double length = set->unit * (random_below(16) ? random_between(0, 1) : fabs(hair_of(64)));
    sl_vec end = sl_advance(start, along, length);
    if (!set->has_round_walls || random_below(3) == 0) {
        return sl_wall_of(sl_segment(start, end));
    }
    end = random_below(2) ? start : end;
    double to_eye = sl_distance(sl_closest_on_segment(start, end, by_eye, NULL), by_eye);
    double radius = random_below(4 * set->wall_count) ? set->unit * random_between(0, 0.5) : to_eye;
    return sl_wall_of(sl_capsule(start, end, radius));
}

/* A point on a shadow's side, on a wall, or on the edge of the range or of the fov. */
static sl_vec point_on_a_line(const stage *set, sl_vec *across)
{
    const sl_entity *watcher = &set->watcher;
    const sl_shape *wall = &set->walls[random_below(set->wall_count)].shape;
    sl_vec along = sl_sub(random_below(2) ? wall->a : wall->b, watcher->position);
    if (wall->radius > 0) { /* turns to a tangent */
        double sine = sl_min(wall->radius / sl_length(along), 1) * (random_below(2) ? 1 : -1);
        along = sl_rotate(along, (sl_vec){sqrt(1 - sine * sine), sine});
    }
    double distance = random_between(0, 10) * set->unit;
    switch (random_below(6)) {
    case 0:
        along = sl_sub(wall->b, wall->a);
        *across = sl_is_zero(along) ? any_direction() : sl_left(sl_unit(along));
        return sl_advance(sl_advance(wall->a, *across, wall->radius), along,
                          random_below(4) ? random_between(0, 1) : 1);
    case 1:
        *across = any_direction();
        return sl_advance(watcher->position, *across, sl_min(watcher->range, 12 * set->unit));
    case 2:
        along = sl_rotate(watcher->facing, sl_direction(watcher->fov / (random_below(2) ? 2 : -2)));
        break;
    default:
        break;
    }
    along = sl_is_zero(along) ? any_direction() : sl_unit(along);
    *across = sl_left(along);
    return sl_advance(watcher->position, along, distance);
}

static sl_entity awkward_target(const stage *set, bool is_disc)
{
    double radius =
        is_disc ? fabs(hair_of(set->unit) + set->unit / 8 * (double)random_below(2)) : 0;
    sl_vec across;
    sl_vec point = point_on_a_line(set, &across);
    double offset = radius * ((double)random_below(3) - 1) + hair_of(set->unit);
    sl_entity target = sl_entity_at(sl_advance(point, across, offset));
    target.shape = sl_circle((sl_vec){0, 0}, radius);
    return target;
}

/* One far wall or entity moves the origin of its index's floats, which then hold fewer bits. */
static void add_strays(stage *set)
{
    sl_vec far =
        sl_advance(set->watcher.position, any_direction(), ldexp(set->unit, (int)random_below(18)));
    if (random_below(2)) {
        set->walls[0] = sl_wall_of(sl_segment(far, sl_advance(far, any_direction(), set->unit)));
    }
    if (random_below(2)) {
        set->targets[0].position = far;
    }
}

static void set_stage(stage *set)
{
    bool is_crowded = random_below(16) == 0;
    set->unit = random_below(2) ? 16 : ldexp(1, (int)random_below(128) - 50);
    set->watcher = sl_entity_at(sl_scale(any_direction(), set->unit * random_between(0, 100)));
    set->watcher.facing = any_direction();
    set->watcher.fov = random_below(2) ? 360 : 15 * (double)random_below(24);
    bool is_huge = set->unit > SL_MAX_MAGNITUDE / 10; /* for a range or a radius */
    set->watcher.range = !is_huge && random_below(4) ? set->unit * random_between(1, 10) : INFINITY;
    set->wall_count = 1 + random_below(is_crowded ? MAX_WALLS : 40);
    set->has_round_walls = !is_huge && random_below(3) == 0;
    set->target_count = is_crowded ? MAX_TARGETS : 24;
    for (size_t i = 0; i < set->wall_count; i++) {
        set->walls[i] = awkward_wall(set);
    }
    bool has_discs = !is_huge && random_below(2);
    for (size_t i = 0; i < set->target_count; i++) {
        set->targets[i] = awkward_target(set, has_discs);
        set->targets[i].id = sl_id_number(i);
    }
    add_strays(set);
}

static const sl_scene *scene_on(sl_context *context, const stage *set)
{
    return scene_of(context, (sl_scene_parts){NULL, set->walls, set->wall_count, set->targets,
                                              set->target_count});
}

static void describe(const stage *set, const sl_entity *target)
{
    const sl_entity *watcher = &set->watcher;
    print_error("watcher at %.17g %.17g, facing %.17g %.17g, fov %g, range %.17g\n",
                watcher->position.x, watcher->position.y, watcher->facing.x, watcher->facing.y,
                watcher->fov, watcher->range);
    print_error("target at %.17g %.17g, radius %.17g\n", target->position.x, target->position.y,
                target->shape.radius);
    for (size_t i = 0; i < set->wall_count; i++) {
        print_shape("wall", &set->walls[i].shape);
    }
}

/* Returns the work that the watcher took. */
static uint64_t check_watcher(sl_context *context, const sl_scene *scene, const stage *set)
{
    uint64_t work = sl_context_work_left(context);
    sl_entity_list seen;
    assert_ok(sl_seen(context, scene, &set->watcher, &(sl_filter){0}, &seen));
    work -= sl_context_work_left(context);
    size_t found = 0;
    for (const sl_entity *target = set->targets; target < set->targets + set->target_count;
         target++) {
        sl_sighting sighting;
        assert_ok(sl_visible(context, scene, &set->watcher, target, false, &sighting));
        bool is_listed = found < seen.count && seen.items[found] == target;
        if (is_listed != (sighting.verdict == SL_SEEN)) {
            describe(set, target);
            fail_msg("listed: %d, but the verdict is %d", is_listed, sighting.verdict);
        }
        found += is_listed;
    }
    assert_int_equal(found, seen.count);
    return work;
}

static void a_watcher_sees_what_single_looks_do_on_any_processor(void **state)
{
    static stage set;
    for (size_t round = 0; round < rounds(20000); round++) {
        sl_context_reset(*state);
        set_stage(&set);
        const sl_scene *scene = scene_on(*state, &set);
        sl_context_use_simd(*state, true);
        uint64_t work = check_watcher(*state, scene, &set);
        sl_context_use_simd(*state, false);
        assert_int_equal(check_watcher(*state, scene, &set), work);
    }
}

/* The walls end on the line to the centre, give or take rounding, which may leave a gap. */
static void a_discs_centre_shows_through_the_narrowest_gap(void **state)
{
    static stage set = {.unit = 16, .wall_count = 2, .target_count = 8};
    for (size_t round = 0; round < rounds(500); round++) {
        sl_context_reset(*state);
        sl_vec eye = random_point(&FIELDS[4]);
        sl_vec ahead = any_direction();
        set.watcher = sl_entity_at(eye);
        for (size_t i = 0; i < set.wall_count; i++) {
            sl_vec end = sl_advance(eye, ahead, random_between(10, 90));
            set.walls[i] = sl_wall_of(sl_segment(end, sl_advance(end, sl_left(ahead), i ? 9 : -9)));
        }
        for (size_t i = 0; i < set.target_count; i++) {
            set.targets[i] = sl_entity_at(sl_advance(eye, ahead, random_between(100, 200)));
            set.targets[i].shape = sl_circle((sl_vec){0, 0}, 1);
            set.targets[i].id = sl_id_number(i);
        }
        check_watcher(*state, scene_on(*state, &set), &set);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(a_watcher_sees_what_single_looks_do_on_any_processor),
        context_test(a_discs_centre_shows_through_the_narrowest_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
