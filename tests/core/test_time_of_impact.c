/* Casts and slides, held against the exact overlap test. */
#include "support/bodies.h"
#include "support/harness.h"

#include "geometry/shape.h"

static void require(bool holds, const char *what, const sl_cast_query *query, const sl_shape *wall)
{
    if (!holds) {
        print_shape("body", &query->shape);
        print_shape("wall", wall);
        fail_msg("%s, from [%.17g, %.17g] to [%.17g, %.17g]", what, query->from.x, query->from.y,
                 query->to.x, query->to.y);
    }
}

static void check_sweep(sl_context *context, const field *ground, const sl_cast_query *query,
                        const sl_wall *wall)
{
    const sl_scene *scene = scene_of(context, (sl_scene_parts){.walls = wall, .wall_count = 1});
    sl_hit_list hits;
    assert_ok(sl_cast(context, scene, query, &hits));
    const sl_shape *body = &query->shape;
    double rounding = rounding_in(ground);
    if (hits.count > 0 && hits.items[0].inside) {
        require(relate_at(context, body, query->from, &wall->shape).distance <= rounding,
                "it does not start inside", query, &wall->shape);
        return;
    }
    double end = hits.count > 0 ? hits.items[0].fraction : 1;
    bool gets_anywhere = end * sl_distance(query->from, query->to) > rounding;
    for (int sample = 0; sample <= (gets_anywhere ? 24 : 0); sample++) {
        sl_vec position = sl_lerp(query->from, query->to, end * sample / 24);
        require(!penetrates(context, body, position, &wall->shape, rounding), "it passes through",
                query, &wall->shape);
    }
    if (hits.count == 0) {
        return;
    }
    const sl_contact *contact = &hits.items[0].contact;
    sl_vec stop = sl_lerp(query->from, query->to, end);
    sl_shape point = sl_point(contact->point);
    require(relate_at(context, body, stop, &point).distance <= rounding &&
                relate_at(context, &point, (sl_vec){0, 0}, &wall->shape).distance <= rounding,
            "the point is no contact", query, &wall->shape);
    require(sl_dot(contact->normal, sl_sub(query->to, query->from)) <= rounding,
            "the normal faces away", query, &wall->shape);
    if (sl_shape_is_solid(body) && sl_magnitude(ground->origin) < 10) {
        sl_vec beyond = sl_lerp(query->from, query->to, end + 1e-6);
        require(relate_at(context, body, beyond, &wall->shape).overlap, "it stops for a graze",
                query, &wall->shape);
    }
}

static void a_sweep_stops_at_the_first_overlap_and_no_sooner(void **state)
{
    for (size_t round = 0; round < rounds(30000); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        sl_wall wall = random_walls(*state, ground, 1, ground->size / 3 * 2)[0];
        sl_cast_query query = {.from = random_point(ground), .channel = SL_SHOTS};
        query.to = random_point(ground);
        query.shape = random_body(*state, ground);
        check_sweep(*state, ground, &query, &wall);
    }
}

static void a_hit_point_is_on_the_near_side(void **state)
{
    for (size_t round = 0; round < rounds(60000); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        const sl_wall *walls = random_walls(*state, ground, 3, ground->size / 3 * 2);
        const sl_scene *scene = scene_of(*state, (sl_scene_parts){.walls = walls, .wall_count = 3});
        sl_cast_query query = {.from = random_point(ground), .channel = SL_SIGHT};
        query.to = random_point(ground);
        sl_hit_list hits;
        assert_ok(sl_cast(*state, scene, &query, &hits));
        if (hits.count == 0 || hits.items[0].fraction == 0) {
            continue;
        }
        const sl_contact *contact = &hits.items[0].contact;
        uint8_t visible = 0;
        const double line[] = {query.from.x, query.from.y, contact->point.x, contact->point.y};
        assert_ok(sl_visible_lines(*state, scene, line, 1, &visible));
        require(visible, "the point is beyond a wall", &query, &contact->wall->shape);
        sl_relation relation =
            relate_at(*state, &query.shape, contact->point, &contact->wall->shape);
        bool began_on_it =
            relate_at(*state, &query.shape, query.from, &contact->wall->shape).touching;
        require(sl_shape_is_solid(&contact->wall->shape) || !relation.touching || began_on_it,
                "the point is on a thin wall", &query, &contact->wall->shape);
        require(relation.distance < rounding_in(ground) / 100, "the gap is wide", &query,
                &contact->wall->shape);
    }
}

static bool is_stuck(sl_context *context, const sl_move_query *body, const sl_wall *walls,
                     size_t count, double rounding)
{
    for (size_t i = 0; i < count; i++) {
        if (penetrates(context, &body->shape, body->position, &walls[i].shape, rounding)) {
            return true;
        }
    }
    return false;
}

static void a_body_that_is_free_stays_free_and_never_goes_backwards(void **state)
{
    enum { WALLS = 5 };
    size_t slides = 0;
    for (size_t round = 0; round < rounds(1200); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        double rounding = rounding_in(ground);
        const sl_wall *walls = random_walls(*state, ground, WALLS, ground->size / 2);
        const sl_scene *scene =
            scene_of(*state, (sl_scene_parts){.walls = walls, .wall_count = WALLS});
        sl_move_query body = {.position = random_point(ground)};
        body.shape = random_body(*state, ground);
        body.position = move(*state, scene, body).position;
        if (is_stuck(*state, &body, walls, WALLS, 0)) {
            continue; /* no room for it here */
        }
        for (size_t step = 0; step < 30; step++) {
            body.by = sl_sub(random_point(ground), body.position);
            sl_movement movement = move(*state, scene, body);
            sl_vec gone = sl_sub(movement.position, body.position);
            sl_move_query moved = body;
            moved.position = movement.position;
            const char *fault = NULL;
            if (sl_dot(gone, sl_unit(body.by)) < -rounding ||
                sl_length(gone) > sl_length(body.by) + rounding) {
                fault = "it jumps";
            } else if (movement.contact_count == 0 && sl_distance(gone, body.by) > rounding) {
                fault = "nothing stops it";
            } else if (movement.stuck || is_stuck(*state, &moved, walls, WALLS, rounding)) {
                fault = "it gets into a wall";
            }
            require_of_move(!fault, fault, &body, &movement, walls, WALLS);
            body = moved;
            slides += movement.contact_count > 0;
        }
    }
    assert_true(slides > rounds(1200) * 5);
}

static void nothing_snags_on_the_seams_of_a_floor_at_any_slope(void **state)
{
    enum { TILES = 24 };
    for (size_t round = 0; round < rounds(5000); round++) {
        sl_context_reset(*state);
        double slope = round % 2 ? 90 * (double)random_below(4) : random_between(0, 360);
        sl_vec turn = sl_direction(slope);
        bool is_thin = random_below(2);
        sl_wall tiles[TILES];
        for (size_t i = 0; i < TILES; i++) {
            double left = round % 4 < 2 ? (double)i - 12 : 11 - (double)i;
            sl_shape tile;
            assert_ok(
                sl_box(*state, (sl_vec){left, is_thin ? 0 : -1}, (sl_vec){left + 1, 0}, &tile));
            assert_ok(sl_shape_place(*state, &tile, (sl_vec){0, 0}, slope, &tile));
            tiles[i] = sl_wall_of(tile);
        }
        const sl_scene *scene =
            scene_of(*state, (sl_scene_parts){.walls = tiles, .wall_count = TILES});
        sl_move_query body = {.position = sl_rotate((sl_vec){0, 0.5}, turn)};
        body.shape = body_resting_on_its_position(*state, random_below(5));
        assert_ok(sl_shape_place(*state, &body.shape, (sl_vec){0, 0}, slope, &body.shape));
        double expected = 0;
        for (size_t step = 0; step < 4; step++) {
            sl_vec by = {(double)random_below(9) / 2 - 2,
                         step ? -0.5 * (double)random_below(3) : -1};
            body.by = sl_rotate(by, turn);
            sl_movement movement = move(*state, scene, body);
            expected += by.x;
            require_of_move(sl_distance(movement.position, sl_scale(turn, expected)) <= 1e-9,
                            "it snags", &body, &movement, tiles, TILES);
            body.position = movement.position;
        }
    }
}

static void a_body_pressed_into_a_wedge_does_not_jitter(void **state)
{
    for (size_t round = 0; round < rounds(2000); round++) {
        sl_context_reset(*state);
        double axis = random_between(0, 360);
        double half = random_between(5, 85);
        sl_vec tip = random_point(&FIELDS[4]);
        const sl_wall walls[] = {
            sl_wall_of(sl_segment(tip, sl_advance(tip, sl_direction(axis - half), 99))),
            sl_wall_of(sl_segment(tip, sl_advance(tip, sl_direction(axis + half), 99)))};
        const sl_scene *scene = scene_of(*state, (sl_scene_parts){.walls = walls, .wall_count = 2});
        sl_move_query body = {.position = sl_advance(tip, sl_direction(axis), 20)};
        body.shape = body_resting_on_its_position(*state, round % 5);
        body.by = sl_scale(sl_direction(axis + random_between(-4, 4)), -30);
        for (size_t step = 0; step < 300; step++) {
            sl_vec before = body.position;
            body.position = move(*state, scene, body).position;
            if (sl_distance(before, body.position) < 1e-9) {
                break;
            }
        }
        sl_vec settled = body.position;
        for (size_t step = 0; step < 10; step++) {
            body.position = move(*state, scene, body).position;
            assert_near(sl_distance(settled, body.position), 0, 1e-9);
        }
    }
}

static void a_body_fits_a_corridor_of_exactly_its_width(void **state)
{
    const sl_wall walls[] = {sl_wall_of(sl_segment((sl_vec){2, 0}, (sl_vec){9, 0})),
                             sl_wall_of(sl_segment((sl_vec){2, 1}, (sl_vec){9, 1}))};
    const sl_scene *scene = scene_of(*state, (sl_scene_parts){.walls = walls, .wall_count = 2});
    const size_t kinds[] = {1, 3, 4};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        sl_move_query body = {.by = {4, 0},
                              .shape = body_resting_on_its_position(*state, kinds[i])};
        for (size_t step = 1; step <= 3; step++) {
            body.position = move(*state, scene, body).position;
            assert_near(body.position.x, 4 * (double)step, 1e-9);
        }
    }
}

static void a_buried_body_leaves_by_the_nearest_face(void **state)
{
    sl_shape block;
    assert_ok(sl_box(*state, (sl_vec){-50, -50}, (sl_vec){50, 0}, &block));
    sl_wall wall = sl_wall_of(block);
    const sl_scene *scene = scene_of(*state, (sl_scene_parts){.walls = &wall, .wall_count = 1});
    for (size_t kind = 0; kind < 5; kind++) {
        sl_move_query body = {.position = {7, -20},
                              .shape = body_resting_on_its_position(*state, kind)};
        sl_movement movement = move(*state, scene, body);
        assert_near(sl_distance(movement.position, (sl_vec){7, 0}), 0, 1e-9);
        assert_true(movement.position.y >= 0);
        assert_int_equal(movement.contact_count, 1);
        assert_near(movement.contacts[0].normal.y, 1, 1e-12);
    }
}

static void a_body_deep_among_bricks_finds_its_way_out(void **state)
{
    enum { SIDE = 200, BRICKS = SIDE * SIDE };
    sl_wall *bricks = sl_context_allocate(*state, BRICKS, sizeof *bricks);
    for (size_t i = 0; i < BRICKS; i++) {
        size_t row = i / SIDE;
        sl_vec corner = {(double)(i % SIDE), (double)row};
        sl_shape brick;
        assert_ok(sl_box(*state, corner, sl_add(corner, (sl_vec){1, 1}), &brick));
        bricks[i] = sl_wall_of(brick);
    }
    const sl_scene *scene =
        scene_of(*state, (sl_scene_parts){.walls = bricks, .wall_count = BRICKS});
    sl_move_query body = {.position = {100.3, 90.2}, .shape = sl_circle((sl_vec){0, 0}, 0.4)};
    assert_near(sl_distance(move(*state, scene, body).position, (sl_vec){100.3, -0.4}), 0, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(a_sweep_stops_at_the_first_overlap_and_no_sooner),
        context_test(a_hit_point_is_on_the_near_side),
        context_test(a_body_that_is_free_stays_free_and_never_goes_backwards),
        context_test(nothing_snags_on_the_seams_of_a_floor_at_any_slope),
        context_test(a_body_pressed_into_a_wedge_does_not_jitter),
        context_test(a_body_fits_a_corridor_of_exactly_its_width),
        context_test(a_buried_body_leaves_by_the_nearest_face),
        context_test(a_body_deep_among_bricks_finds_its_way_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
