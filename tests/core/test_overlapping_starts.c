/* Bodies that start in walls, in tight rooms and in crowds: none jumps, and none gets through. */
#include "support/bodies.h"
#include "support/harness.h"

#include "geometry/intersect.h"
#include "geometry/penetration.h"
#include "motion/body.h"

static sl_vec center_of(const sl_shape *shape, sl_vec position)
{
    return sl_body_center(&(sl_body){.shape = *shape}, position);
}

/* Half of the bodies are characters. */
static sl_vec random_up(void)
{
    const sl_vec ups[] = {{0, 1}, {0, -1}, sl_direction(random_between(0, 360))};
    return random_below(2) ? ups[random_below(COUNT(ups))] : (sl_vec){0, 0};
}

static void no_body_goes_further_than_its_move_and_its_push(void **state)
{
    enum { WALLS = 6 };
    size_t stuck = 0;
    for (size_t round = 0; round < rounds(4000); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        sl_wall *walls = random_walls(*state, ground, WALLS, ground->size / 2);
        const sl_scene *scene =
            scene_of(*state, (sl_scene_parts){.walls = walls, .wall_count = WALLS});
        sl_move_query body = {.position = random_point(ground)};
        body.shape = random_body(*state, ground);
        body.by =
            sl_scale(sl_sub(random_point(ground), body.position), (double)random_below(3) / 2);
        body.options.up = random_up();
        body.options.has_max_push = true;
        body.options.max_push = ground->size * (double)random_below(4) / 16;
        sl_movement movement = move(*state, scene, body);
        double allowed = sl_length(body.by) + body.options.max_push + 16 * rounding_in(ground);
        require_of_move(sl_distance(body.position, movement.position) <= allowed, "it jumps", &body,
                        &movement, walls, WALLS);
        require_of_move(!movement.stuck || movement.contact_count > 0, "nothing holds it", &body,
                        &movement, walls, WALLS);
        stuck += movement.stuck;
    }
    assert_true(stuck > rounds(4000) / 10);
}

static sl_shape random_convex(sl_context *context, const field *ground, bool is_body)
{
    sl_shape shape;
    do {
        shape = is_body ? random_body(context, ground) : random_shape(context, ground);
    } while (!sl_shape_is_convex(&shape));
    return shape;
}

static void a_stuck_body_goes_no_deeper_into_anything(void **state)
{
    enum { WALLS = 4 };
    size_t moved_while_stuck = 0;
    for (size_t round = 0; round < rounds(4000); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        sl_wall walls[WALLS];
        for (size_t i = 0; i < WALLS; i++) {
            walls[i] = sl_wall_of(random_convex(*state, ground, false));
        }
        const sl_scene *scene =
            scene_of(*state, (sl_scene_parts){.walls = walls, .wall_count = WALLS});
        sl_move_query body = {.position = random_point(ground), .options.has_max_push = true};
        body.shape = random_convex(*state, ground, true);
        body.by = sl_sub(random_point(ground), body.position);
        body.options.up = random_up();
        sl_movement movement = move(*state, scene, body);
        double rounding = 16 * rounding_in(ground);
        for (size_t i = 0; i < WALLS; i++) {
            double before = relate_at(*state, &body.shape, body.position, &walls[i].shape).depth;
            double after = relate_at(*state, &body.shape, movement.position, &walls[i].shape).depth;
            require_of_move(after <= before + rounding, "it sinks in", &body, &movement, walls,
                            WALLS);
        }
        moved_while_stuck +=
            movement.stuck && sl_distance(body.position, movement.position) > rounding;
    }
    assert_true(moved_while_stuck > rounds(4000) / 10);
}

/* A square whose sides block what is inside it, as one polyline or as four segments. */
static size_t build_room(sl_context *context, sl_bounds room, bool one_way, sl_wall walls[4])
{
    const sl_vec corners[] = {
        room.min, {room.max.x, room.min.y}, room.max, {room.min.x, room.max.y}, room.min};
    size_t count = random_below(2) ? 4 : 1;
    for (size_t i = 0; i < count; i++) {
        sl_shape shape;
        assert_ok(sl_polyline(context, &corners[i], count == 1 ? 5 : 2, &shape));
        walls[i] = sl_wall_of(shape);
        walls[i].one_way = one_way;
    }
    return count;
}

static bool is_strictly_in(sl_bounds room, sl_vec point)
{
    return point.x > room.min.x && point.x < room.max.x && point.y > room.min.y &&
           point.y < room.max.y;
}

static void no_body_leaves_a_room_however_tight(void **state)
{
    for (size_t round = 0; round < rounds(6000); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        field inside = random_patch(ground, ground->size / 6 * (double)(1 + random_below(4)));
        sl_bounds room = {inside.origin, sl_add(inside.origin, (sl_vec){inside.size, inside.size})};
        sl_wall walls[4];
        size_t count = build_room(*state, room, random_below(4) > 0, walls);
        const sl_scene *scene =
            scene_of(*state, (sl_scene_parts){.walls = walls, .wall_count = count});
        sl_move_query body = {.position = random_point(&inside)};
        body.shape = random_body(*state, ground);
        assert_ok(sl_shape_place(*state, &body.shape, (sl_vec){0, 0}, 45 * (double)random_below(2),
                                 &body.shape));
        if (!is_strictly_in(sl_bounds_grow(room, -rounding_in(ground)),
                            center_of(&body.shape, body.position))) {
            continue;
        }
        for (size_t step = 0; step < 4; step++) {
            body.by = sl_sub(random_point(ground), body.position);
            sl_movement movement = move(*state, scene, body);
            require_of_move(is_strictly_in(room, center_of(&body.shape, movement.position)),
                            "it leaves", &body, &movement, walls, count);
            body.position = movement.position;
        }
    }
}

static const sl_id LAYER = {.kind = SL_ID_NUMBER, .number = 1};
static const sl_filter UNITS = {.has_layers = true, .layers = {&LAYER, 1}};

/* A line moves as a very thin solid, so it overlaps a polygon even at a point where rings touch. */
static double depth_in(sl_context *context, const sl_move_query *query, const sl_shape *other)
{
    sl_edges body = sl_body_edges(context, &(sl_body){.shape = query->shape}, query->position);
    sl_edges outline = sl_shape_edges(context, other);
    bool both_convex = sl_shape_is_convex(&query->shape) && sl_shape_is_convex(other);
    return sl_intersect_shapes(context, body, outline) == SL_OVERLAPPING
               ? sl_penetration(context, body, outline, both_convex).depth
               : 0;
}

static void entities_push_by_no_more_than_they_overlap(void **state)
{
    enum { ENTITIES = 8 };
    size_t pushed = 0;
    for (size_t round = 0; round < rounds(2000); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        sl_entity *entities = random_entities(*state, ground, ENTITIES, ground->size / 3);
        sl_move_query body = {.position = random_point(ground), .filter = UNITS};
        body.shape = random_body(*state, ground);
        double overlap = 0;
        sl_wall placed[ENTITIES];
        for (size_t i = 0; i < ENTITIES; i++) {
            const sl_entity *entity = &entities[i];
            entities[i].layers = UNITS.layers;
            placed[i] = sl_wall_of(entity->shape);
            assert_ok(sl_shape_place(*state, &entity->shape, entity->position, entity->angle,
                                     &placed[i].shape));
            overlap += depth_in(*state, &body, &placed[i].shape);
        }
        const sl_scene *scene =
            scene_of(*state, (sl_scene_parts){.entities = entities, .entity_count = ENTITIES});
        sl_movement movement = move(*state, scene, body);
        double push = sl_distance(body.position, movement.position);
        require_of_move(push <= overlap + 16 * rounding_in(ground), "it jumps", &body, &movement,
                        placed, ENTITIES);
        pushed += push > 0;
    }
    assert_true(pushed > rounds(2000) / 10);
}

typedef struct crowd {
    sl_world *world;
    sl_vec *positions;
    sl_slide *slides;
    size_t count;
} crowd;

static crowd crowd_on_lattice(sl_context *context, sl_shape shape, sl_vec center, size_t side,
                              double spacing)
{
    crowd made = {.count = side * side};
    made.positions = sl_context_allocate(context, made.count, sizeof *made.positions);
    made.slides = sl_context_allocate(context, made.count, sizeof *made.slides);
    sl_member *members = sl_context_allocate(context, made.count, sizeof *members);
    for (size_t i = 0; i < made.count; i++) {
        size_t row = i / side;
        sl_vec cell = {(double)(i % side) - (double)side / 2, (double)row - (double)side / 2};
        made.positions[i] = sl_advance(center, cell, spacing);
        members[i] = (sl_member){.entity = sl_entity_at(made.positions[i])};
        members[i].entity.id = sl_id_number(i);
        members[i].entity.shape = shape;
        members[i].entity.layers = UNITS.layers;
    }
    sl_world_setup setup = {.members = members, .member_count = made.count};
    assert_ok(sl_world_create(context, &setup, &made.world));
    return made;
}

/* Slides each by at most `speed` towards the goal. Returns the longest way that any went. */
static double converge(sl_context *context, crowd *units, sl_vec goal, double speed)
{
    for (size_t i = 0; i < units->count; i++) {
        sl_vec way = sl_sub(goal, units->positions[i]);
        sl_vec by = sl_scale(sl_unit(way), sl_min(speed, sl_length(way)));
        units->slides[i] = (sl_slide){.id = sl_id_number(i), .by = by, .filter = UNITS};
    }
    sl_tick tick = {.slide = units->slides, .slide_count = units->count};
    sl_tick_report report;
    sl_world *next = NULL;
    assert_ok(sl_world_tick(context, units->world, &tick, &next, &report));
    sl_world_release(units->world);
    units->world = next;
    double longest = 0;
    for (size_t i = 0; i < units->count; i++) {
        longest = sl_max(longest, sl_distance(units->positions[i], report.slid[i].position));
        units->positions[i] = report.slid[i].position;
    }
    return longest;
}

/* Jitter would be movement that goes on without end, so the crowd must come to rest. */
static void a_packed_crowd_neither_jumps_nor_jitters(void **state)
{
    const double speed = 0.15;
    for (size_t round = 0; round < rounds(8); round++) {
        sl_context_reset(*state);
        sl_shape shape = body_resting_on_its_position(*state, 1 + round % 4);
        sl_vec goal = random_point(&FIELDS[round / 4 % 2 ? 5 : 4]);
        crowd units = crowd_on_lattice(
            *state, shape, sl_add(goal, (sl_vec){random_between(0, 1), 0}), round % 4 ? 4 : 7, 2);
        double longest = INFINITY;
        for (size_t tick = 0; tick < 3000 && longest > 1e-4; tick++) {
            longest = converge(*state, &units, goal, speed);
            assert_true(longest <= speed + 1e-6);
        }
        assert_near(longest, 0, 1e-4);
        sl_world_release(units.world);
    }
}

static void a_pile_on_one_point_takes_bounded_work(void **state)
{
    enum { SIDE = 15, WORK_PER_PAIR = 600 };
    for (size_t kind = 1; kind < RESTING_BODY_KINDS; kind++) {
        sl_context_reset(*state);
        sl_context_set_work(*state, UINT64_MAX);
        crowd units = crowd_on_lattice(*state, body_resting_on_its_position(*state, kind),
                                       (sl_vec){3, 4}, SIDE, 0);
        sl_context_set_work(*state, WORK_PER_PAIR * units.count * units.count);
        assert_true(converge(*state, &units, (sl_vec){9, 9}, 0.1) <= 0.1 + 3);
        sl_world_release(units.world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(no_body_goes_further_than_its_move_and_its_push),
        context_test(a_stuck_body_goes_no_deeper_into_anything),
        context_test(no_body_leaves_a_room_however_tight),
        context_test(entities_push_by_no_more_than_they_overlap),
        context_test(a_packed_crowd_neither_jumps_nor_jitters),
        context_test(a_pile_on_one_point_takes_bounded_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
