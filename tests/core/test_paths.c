/* Paths and hearing in random scenes, against Dijkstra's search and against each other. */
#include <string.h>

#include "support/harness.h"
#include "support/path_oracle.h"
#include "support/random.h"

enum { FEW_WALLS = 7, MANY_WALLS = 60, LISTENERS = 24 };

typedef struct trial {
    sl_context *context;
    field ground;
    sl_wall *walls;
    size_t count;
    double unit; /* the step of the lattice, or a length like it */
    bool has_one_way;
} trial;

/* Some walls repeat, and with `one_way` some lines block from one side. */
static trial random_trial(sl_context *context, size_t count, double size, bool one_way)
{
    const field *kind = &FIELDS[random_below(FIELD_COUNT)];
    double unit = kind->step > 0 ? kind->step : 1;
    trial made = {context, {kind->origin, size * unit, kind->step}, NULL, count, unit, one_way};
    sl_context_reset(context);
    made.walls = random_walls(context, &made.ground, count, 5 * unit);
    for (size_t i = 1; i < count; i++) {
        sl_wall *wall = &made.walls[i];
        *wall = random_below(12) == 0 ? made.walls[i - 1] : *wall;
        bool is_line = wall->shape.kind == SL_SEGMENT || wall->shape.kind == SL_POLYLINE;
        wall->one_way = one_way && is_line && random_below(2) == 0;
    }
    return made;
}

/* On a lattice, a radius of half a step just fits many gaps. */
static double random_radius(const trial *at)
{
    static const double radii[] = {0, 0, 0.1, 0.4, 0.5, 1};
    return radii[random_below(COUNT(radii))] * at->unit;
}

static sl_path_query random_query(const trial *at, double radius)
{
    field finer = at->ground;
    finer.step /= 2;
    sl_path_query query = sl_default_path_query();
    query.from = random_point(&finer);
    query.to = random_point(&finer);
    query.traveler.radius = radius;
    return query;
}

static const sl_scene *inline_scene(const trial *at)
{
    return scene_of(at->context, (sl_scene_parts){.walls = at->walls, .wall_count = at->count});
}

static sl_path find(const trial *at, const sl_scene *scene, const sl_path_query *query)
{
    sl_path path;
    assert_ok(sl_find_path(at->context, scene, query, &path));
    return path;
}

static void describe(const trial *at, const sl_path_query *query)
{
    for (size_t i = 0; i < at->count; i++) {
        print_shape(at->walls[i].one_way ? "one-way" : "wall", &at->walls[i].shape);
    }
    print_error("from [%.17g, %.17g] to [%.17g, %.17g], radius %.17g\n", query->from.x,
                query->from.y, query->to.x, query->to.y, query->traveler.radius);
}

static void print_path(const sl_path *path)
{
    print_error("outcome %d, length %.17g:", (int)path->outcome, path->length);
    for (size_t i = 0; i < path->point_count; i++) {
        print_error(" [%.17g, %.17g]", path->points[i].x, path->points[i].y);
    }
    print_error("\n");
}

static void check_walkable(const trial *at, const sl_scene *scene, const sl_path_query *query,
                           const sl_path *path)
{
    if (!is_walkable(at->context, scene, path, query->traveler.radius)) {
        describe(at, query);
        print_path(path);
        fail_msg("a body cannot follow it");
    }
}

/* Far from the origin, the clearance at corners is more than a millionth. */
static double precision(const trial *at)
{
    return sl_max(1e-6, sl_magnitude(at->ground.origin) * 0x1p-39);
}

/* A ray hits the wall that it ends on, so such a goal is no use to an oracle made of casts. */
static bool is_free(const trial *at, const sl_scene *scene, sl_vec point, double radius)
{
    sl_nearest_query query = {point, 1, precision(at), .of_walls = true};
    sl_neighbor_list touched;
    assert_ok(sl_nearest(at->context, scene, &query, &touched));
    return touched.count == 0 && cast_is_clear(at->context, scene, point, point, radius);
}

static size_t compare_with_dijkstra(const trial *at, const sl_scene *scene, double radius)
{
    sl_path_query query = random_query(at, radius);
    if (!is_free(at, scene, query.from, radius) || !is_free(at, scene, query.to, 0) ||
        cast_is_clear(at->context, scene, query.from, query.to, radius)) {
        return 0;
    }
    sl_path path = find(at, scene, &query);
    if (path.outcome == SL_PATH_BAD_GOAL) {
        assert_false(is_free(at, scene, query.to, radius));
        return 0;
    }
    double bound = INFINITY;
    if (path.outcome == SL_PATH_FOUND) {
        assert_true(sl_vec_equal(path.points[0], query.from));
        assert_true(sl_vec_equal(path.points[path.point_count - 1], query.to));
        check_walkable(at, scene, &query, &path);
        bool is_curved = radius > 0;
        for (size_t i = 0; i < at->count; i++) {
            is_curved |= at->walls[i].shape.radius > 0;
        }
        bound = (is_curved ? path.length / 1.005 : path.length) - precision(at);
    } else {
        query.traveler.radius *= 1.001; /* a gap that only just fits may be missed */
    }
    if (at->has_one_way) { /* a body cannot keep exactly to a one-way wall's line, as a cast can */
        query.traveler.radius *= 1 + 1e-9;
    }
    double shortest = shortest_by_dijkstra(at->context, scene, at->walls, at->count, &query, bound);
    if (shortest < INFINITY) {
        describe(at, &query);
        print_path(&path);
        fail_msg("there is a way of %.17g", shortest);
    }
    return 1;
}

static void no_way_is_shorter(void **state)
{
    size_t compared = 0;
    for (size_t round = 0; round < rounds(150); round++) {
        trial at = random_trial(*state, FEW_WALLS, 9, round % 3 == 0);
        const sl_scene *scene = inline_scene(&at);
        for (size_t i = 0; i < 8; i++) {
            compared += compare_with_dijkstra(&at, scene, random_radius(&at));
        }
    }
    assert_true(compared > rounds(150) / 2);
}

/* A few short lines, most of them one-way, among which a disc of radius 1 overlaps several at once.
 */
static trial one_way_trial(sl_context *context)
{
    trial made = {
        context, {.size = 6, .step = random_below(2) ? 1 : 0}, .unit = 1, .has_one_way = true};
    sl_context_reset(context);
    made.count = 1 + random_below(5);
    made.walls = sl_context_allocate(context, made.count, sizeof *made.walls);
    for (size_t i = 0; i < made.count; i++) {
        sl_vec a = random_point(&made.ground);
        sl_vec b = a;
        while (sl_vec_equal(a, b) || sl_distance(a, b) > 4) {
            b = random_point(&made.ground);
        }
        made.walls[i] = sl_wall_of(sl_segment(a, b));
        sl_vec c = random_point(&made.ground);
        sl_vec aside = sl_scale(sl_left(sl_sub(b, a)), random_below(2) ? 0.5 : -0.5);
        sl_vec bent[] = {a, b, c, a};
        sl_vec ring[] = {a, b, sl_add(b, aside), sl_add(a, aside), a};
        if (i == 0 && random_below(3) == 0) {
            assert_ok(sl_polyline(context, ring, COUNT(ring), &made.walls[i].shape));
        } else if (i == 0 && !sl_vec_equal(c, a) && !sl_vec_equal(c, b)) {
            assert_ok(sl_polyline(context, bent, 2 + random_below(3), &made.walls[i].shape));
        }
        made.walls[i].one_way = random_below(4) > 0;
    }
    return made;
}

static void no_way_among_one_way_walls_is_shorter(void **state)
{
    size_t compared = 0;
    for (size_t round = 0; round < rounds(12); round++) {
        trial at = one_way_trial(*state);
        const sl_scene *scene = inline_scene(&at);
        for (size_t i = 0; i < 8; i++) {
            compared += compare_with_dijkstra(&at, scene, 1);
        }
    }
    assert_true(compared > rounds(12) / 2);
}

/* It needs no oracle, so it can try many more scenes. */
static void a_wider_disc_has_no_shorter_way(void **state)
{
    size_t compared = 0;
    for (size_t round = 0; round < rounds(200); round++) {
        trial at = one_way_trial(*state);
        const sl_scene *scene = inline_scene(&at);
        sl_path_query query = random_query(&at, random_between(1, 1.03));
        sl_path wider = find(&at, scene, &query);
        if (wider.outcome != SL_PATH_FOUND || !is_free(&at, scene, query.to, 0) ||
            !is_free(&at, scene, query.from, query.traveler.radius)) {
            continue;
        }
        check_walkable(&at, scene, &query, &wider);
        query.traveler.radius = 1;
        sl_path path = find(&at, scene, &query);
        if (path.outcome != SL_PATH_FOUND || path.length > wider.length * 1.005) {
            describe(&at, &query);
            print_path(&path);
            print_path(&wider);
            fail_msg("the second is shorter");
        }
        check_walkable(&at, scene, &query, &path);
        compared++;
    }
    assert_true(compared > rounds(200) / 8);
}

static void check_same(const trial *at, const sl_path_query *query, sl_path path, sl_path expected)
{
    if (path.outcome != expected.outcome || path.point_count != expected.point_count ||
        (path.point_count > 0 &&
         memcmp(path.points, expected.points, path.point_count * sizeof(sl_vec)) != 0)) {
        describe(at, query);
        print_path(&path);
        print_path(&expected);
        fail_msg("the paths differ");
    }
}

/* The same walls, as a map that has some too many and lacks some others. */
typedef struct patched_map {
    sl_map *map;
    const sl_scene *scene;
    sl_id excluded[4];
    sl_id_list exclude_walls;
} patched_map;

static void patch_map(const trial *at, patched_map *made)
{
    size_t surplus = random_below(2) * random_below(COUNT(made->excluded) + 1);
    size_t added = random_below(2) * random_below(at->count / 4);
    size_t kept = at->count - added;
    sl_wall *walls = random_walls(at->context, &at->ground, kept + surplus, 5 * at->unit);
    memcpy(walls, at->walls, kept * sizeof *walls);
    bool has_doors = random_below(2);
    for (size_t i = 0; i < kept + surplus; i++) {
        bool is_named = has_doors && random_below(i < kept ? 6 : 2) == 0;
        walls[i].id = sl_id_number(is_named ? 1000 + i : i);
    }
    for (size_t i = 0; i < surplus; i++) {
        made->excluded[i] = walls[kept + i].id;
    }
    made->exclude_walls = (sl_id_list){made->excluded, surplus};
    assert_ok(sl_map_create(at->context, walls, kept + surplus, &made->map));
    sl_map_mark_door(made->map, walls[random_below(kept + surplus)].id);
    made->scene =
        scene_of(at->context, (sl_scene_parts){made->map, &at->walls[kept], added, NULL, 0});
}

static void neither_preparing_nor_doors_change_a_bit(void **state)
{
    for (size_t round = 0; round < rounds(24); round++) {
        trial at = random_trial(*state, MANY_WALLS, 36, round % 3 == 0);
        const sl_scene *scene = inline_scene(&at);
        patched_map patched;
        patch_map(&at, &patched);
        sl_traveler traveler = {random_radius(&at), .exclude_walls = patched.exclude_walls};
        for (size_t i = 0; i < 16; i++) {
            if (i == 2) {
                assert_ok(sl_prepare_paths(at.context, patched.scene, &traveler));
            }
            sl_path_query query = random_query(&at, traveler.radius);
            query.partial = i % 4 == 0;
            query.range = i % 3 == 0 ? 20 * at.unit : INFINITY;
            /* The last bits of a push out of a wall depend on the extent of the whole scene. */
            while (!is_free(&at, scene, query.from, traveler.radius)) {
                query.from = random_query(&at, 0).from;
            }
            sl_path expected = find(&at, scene, &query);
            if (expected.outcome == SL_PATH_FOUND && is_free(&at, scene, query.to, 0)) {
                check_walkable(&at, scene, &query, &expected);
            }
            query.traveler = traveler;
            check_same(&at, &query, find(&at, patched.scene, &query), expected);
        }
        sl_map_release(patched.map);
    }
}

static const sl_listener *listener_of(sl_listener_list reached, const sl_entity *entity)
{
    for (size_t i = 0; i < reached.count; i++) {
        assert_true(i == 0 || reached.items[i - 1].length <= reached.items[i].length);
        if (sl_id_equal(reached.items[i].entity->id, entity->id)) {
            return &reached.items[i];
        }
    }
    return NULL;
}

static void check_listener(const trial *at, const sl_scene *scene, const sl_hearing_query *sound,
                           const sl_entity *entity, const sl_listener *listener)
{
    sl_path_query query = {sound->from, entity->position, sound->traveler, .range = INFINITY};
    sl_path path = find(at, scene, &query);
    double length = path.outcome == SL_PATH_FOUND ? path.length : INFINITY;
    if (!listener) {
        assert_true(length > sound->range);
        return;
    }
    if (length < listener->length - precision(at) ||
        length > listener->length * 1.005 + precision(at)) {
        describe(at, &query);
        print_path(&path);
        fail_msg("it was heard at %.17g, by way of [%.17g, %.17g]", listener->length,
                 listener->via.x, listener->via.y);
    }
    assert_true(listener->length <= sound->range + 32 * precision(at));
    /* Past a one-way wall, a disc's path may have one more point on the same straight line. */
    if (is_free(at, scene, entity->position, 0) &&
        !(at->has_one_way && query.traveler.radius > 0)) {
        sl_vec ends[] = {listener->via, entity->position};
        sl_path last_leg = {SL_PATH_FOUND, sl_distance(ends[0], ends[1]), ends, 2};
        check_walkable(at, scene, &query, &last_leg);
    }
}

static void check_heard_alike(const trial *at, const sl_scene *scene, const sl_hearing_query *sound,
                              sl_listener_list expected)
{
    sl_listener_list reached;
    assert_ok(sl_hear(at->context, scene, sound, &reached));
    assert_int_equal(reached.count, expected.count);
    for (size_t i = 0; i < reached.count; i++) {
        assert_ptr_equal(reached.items[i].entity, expected.items[i].entity);
        assert_near(reached.items[i].length, expected.items[i].length, 0);
        assert_true(sl_vec_equal(reached.items[i].via, expected.items[i].via));
    }
}

static void hearing_agrees_with_paths(void **state)
{
    size_t heard = 0;
    for (size_t round = 0; round < rounds(16); round++) {
        trial at = random_trial(*state, MANY_WALLS, 36, round % 3 == 0);
        sl_entity *entities = random_entities(at.context, &at.ground, LISTENERS, at.unit);

        sl_map *map = NULL;
        assert_ok(sl_map_create(at.context, at.walls, at.count - 4, &map));
        sl_scene_parts parts = {map, &at.walls[at.count - 4], 4, entities, LISTENERS};
        const sl_scene *scene = scene_of(at.context, parts);
        sl_hearing_query sound = {random_point(&at.ground), .range = 30 * at.unit};
        sound.traveler.radius = random_radius(&at);
        if (round % 2) {
            assert_ok(sl_prepare_paths(at.context, scene, &sound.traveler));
        }
        sl_listener_list reached;
        assert_ok(sl_hear(at.context, scene, &sound, &reached));
        for (size_t i = 0; i < LISTENERS; i++) {
            check_listener(&at, scene, &sound, &entities[i], listener_of(reached, &entities[i]));
        }
        parts = (sl_scene_parts){NULL, at.walls, at.count, entities, LISTENERS};
        check_heard_alike(&at, scene_of(at.context, parts), &sound, reached);
        heard += reached.count;
        sl_map_release(map);
    }
    assert_true(heard > rounds(16));
}

static void hearing_agrees_with_paths_among_one_way_walls(void **state)
{
    size_t heard = 0;
    for (size_t round = 0; round < rounds(4); round++) {
        trial at = one_way_trial(*state);
        sl_entity *entities = random_entities(at.context, &at.ground, LISTENERS, at.unit);
        sl_scene_parts parts = {NULL, at.walls, at.count, entities, LISTENERS};
        const sl_scene *scene = scene_of(at.context, parts);
        sl_hearing_query sound = {random_point(&at.ground), {.radius = 1}, .range = 8};
        sl_listener_list reached;
        assert_ok(sl_hear(at.context, scene, &sound, &reached));
        for (size_t i = 0; i < LISTENERS; i++) {
            check_listener(&at, scene, &sound, &entities[i], listener_of(reached, &entities[i]));
        }
        heard += reached.count;
    }
    assert_true(heard > rounds(4));
}

static void a_partial_path_ends_as_near_as_any_can(void **state)
{
    size_t compared = 0;
    for (size_t round = 0; round < rounds(60); round++) {
        trial at = round % 2 ? one_way_trial(*state) : random_trial(*state, 16, 12, round % 4 == 0);
        const sl_scene *scene = inline_scene(&at);
        sl_path_query query = random_query(&at, round % 2 ? 1 : random_radius(&at));
        query.partial = true;
        sl_path path = find(&at, scene, &query);
        if (path.outcome == SL_PATH_FOUND ||
            !is_free(&at, scene, query.from, query.traveler.radius)) {
            continue;
        }
        check_walkable(&at, scene, &query, &path);
        sl_vec goal = query.to;
        double gap = sl_distance(path.points[path.point_count - 1], goal);
        double slack = at.has_one_way ? 0.002 * query.traveler.radius : 0;
        query.partial = false;
        for (size_t i = 0; i < 60 && gap > 2 * slack + 1000 * precision(&at); i++) {
            query.to = sl_advance(goal, sl_direction(random_between(0, 360)), gap * 0.99 - slack);
            if (find(&at, scene, &query).outcome == SL_PATH_FOUND) {
                describe(&at, &query);
                print_path(&path);
                fail_msg("that is nearer to [%.17g, %.17g] than %.17g", goal.x, goal.y, gap);
            }
        }
        compared++;
    }
    assert_true(compared > rounds(60) / 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(no_way_is_shorter),
        context_test(no_way_among_one_way_walls_is_shorter),
        context_test(a_wider_disc_has_no_shorter_way),
        context_test(neither_preparing_nor_doors_change_a_bit),
        context_test(hearing_agrees_with_paths),
        context_test(hearing_agrees_with_paths_among_one_way_walls),
        context_test(a_partial_path_ends_as_near_as_any_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
