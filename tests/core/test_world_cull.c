/* Culling against sampled moves: it never hides what a move reveals, and hides what none does. */
#include "support/busy_world.h"
#include "support/harness.h"
#include "support/random.h"
#include "world/cull/cull.h"
#include "world/cull/graph_search.h"

enum { MAX_MOVES = 4096 };

typedef struct encounter {
    const sl_wall *walls;
    size_t wall_count;
    sl_entity viewer, target;
    double margin;
} encounter;

static bool is_relevant(sl_context *context, const encounter *both)
{
    sl_sense cull = {.margin = both->margin};
    sl_member members[] = {{.entity = both->viewer, .senses[SL_CULL] = &cull},
                           {.entity = both->target}};
    members[1].entity.id = (sl_id){0};
    sl_world_setup setup = {.walls = both->walls,
                            .wall_count = both->wall_count,
                            .members = members,
                            .member_count = 2};
    sl_world *world = NULL;
    sl_world *next = NULL;
    sl_tick_report report;
    assert_ok(sl_world_create(context, &setup, &world));
    assert_ok(sl_world_tick(context, world, &(sl_tick){0}, &next, &report));
    sl_world_release(world);
    sl_world_release(next);
    return report.changes[SL_CULL].count > 0;
}

/* Where the entity stands, and where it can get to in each of some directions, or part of the way.
 */
static size_t sample_moves(sl_context *context, const sl_scene *scene, const sl_entity *entity,
                           double margin, size_t directions, sl_vec *moved)
{
    sl_cast_query cast = {.from = entity->position, .channel = SL_MOTION};
    assert_ok(sl_shape_place(context, &entity->shape, (sl_vec){0, 0}, entity->angle, &cast.shape));
    size_t count = 0;
    moved[count++] = entity->position;
    for (size_t i = 0; i < directions; i++) {
        cast.to = sl_advance(cast.from, sl_direction(360 * (double)i / (double)directions), margin);
        sl_hit_list hits;
        assert_ok(sl_cast(context, scene, &cast, &hits));
        double share = (hits.count > 0 ? hits.items[0].fraction : 1) - 1e-5;
        sl_vec ends[] = {sl_lerp(cast.from, cast.to, share),
                         sl_lerp(cast.from, cast.to, share * random_between(0.2, 1))};
        for (size_t j = 0; share > 0 && j < COUNT(ends); j++) {
            cast.to = ends[j]; /* rounding may have put it across a wall that it runs along */
            assert_ok(sl_cast(context, scene, &cast, &hits));
            moved[count] = ends[j];
            count += hits.count == 0;
        }
    }
    return count;
}

static bool is_revealed(sl_context *context, const encounter *both, double margin,
                        size_t directions)
{
    static sl_vec eyes[MAX_MOVES];
    static sl_vec spots[MAX_MOVES];
    const sl_scene *scene =
        scene_of(context, (sl_scene_parts){.walls = both->walls, .wall_count = both->wall_count});
    size_t eye_count = sample_moves(context, scene, &both->viewer, margin, directions, eyes);
    size_t spot_count = sample_moves(context, scene, &both->target, margin, directions, spots);
    sl_entity viewer = both->viewer;
    sl_entity target = both->target;
    viewer.fov = 360;
    sl_sighting sighting = {.verdict = SL_BEHIND_WALL};
    for (size_t i = 0; i < eye_count * spot_count && sighting.verdict != SL_SEEN; i++) {
        viewer.position = eyes[i % eye_count];
        target.position = spots[i / eye_count];
        assert_ok(sl_visible(context, scene, &viewer, &target, false, &sighting));
    }
    return sighting.verdict == SL_SEEN;
}

static void fail_with(const encounter *both, const char *fault)
{
    for (size_t i = 0; i < both->wall_count; i++) {
        print_error("blocks %u, one way %d, ", both->walls[i].blocks, both->walls[i].one_way);
        print_shape("wall", &both->walls[i].shape);
    }
    print_shape("viewer", &both->viewer.shape);
    print_shape("target", &both->target.shape);
    fail_msg("%s: from [%.17g, %.17g] to [%.17g, %.17g] at %g degrees, margin %.17g", fault,
             both->viewer.position.x, both->viewer.position.y, both->target.position.x,
             both->target.position.y, both->target.angle, both->margin);
}

static encounter random_encounter(sl_context *context, const field *ground)
{
    size_t count = 1 + random_below(7);
    sl_wall *walls =
        random_walls(context, ground, count, ground->size * (random_below(2) ? 1 : 0.5));
    for (size_t i = 0; i < count; i++) {
        walls[i].blocks = random_below(3) ? SL_ALL_CHANNELS : (unsigned)random_below(4);
        walls[i].one_way = walls[i].shape.kind < SL_CIRCLE && random_below(4) == 0;
    }
    field near_origin = {
        {-ground->size / 12, -ground->size / 12}, ground->size / 6, ground->step / 2};
    encounter both = {walls, count, sl_entity_at(random_point(ground)),
                      sl_entity_at(random_point(ground)),
                      ground->size * (double)random_below(5) / 24};
    both.viewer.fov = 10;
    both.viewer.range = random_below(4) ? INFINITY : ground->size / 2;
    if (random_below(8) == 0) {
        both.viewer.shape = random_shape(context, &near_origin);
    }
    if (random_below(3) == 0) {
        both.target.shape = random_shape(context, &near_origin);
        both.target.angle = 45 * (double)random_below(8);
    } else if (random_below(2) == 0) {
        both.target.shape = sl_circle((sl_vec){0, 0}, ground->size / 12);
    }
    return both;
}

static void test_whatever_a_move_reveals_is_relevant(void **state)
{
    size_t hidden = 0;
    size_t total = rounds(6000);
    for (size_t round = 0; round < total; round++) {
        sl_context_reset(*state);
        encounter both = random_encounter(*state, &FIELDS[round % FIELD_COUNT]);
        if (!is_relevant(*state, &both)) {
            hidden++;
            if (is_revealed(*state, &both, both.margin, 16)) {
                fail_with(&both, "wrongly hidden");
            }
        }
    }
    assert_true(hidden > total / 8);
}

static sl_wall wall_on_lattice(sl_context *context, sl_vec corner)
{
    sl_vec points[5] = {corner};
    for (size_t i = 1; i < COUNT(points); i++) {
        sl_vec step = {(double)random_below(5) - 2, (double)random_below(5) - 2};
        points[i] = sl_add(points[i - 1], sl_is_zero(step) ? (sl_vec){0, 1} : step);
    }
    sl_wall wall = sl_wall_of(sl_segment(corner, points[1]));
    size_t kind = random_below(8);
    if (kind < 3) {
        assert_ok(sl_box(context, corner, sl_add(corner, (sl_vec){1, 1}), &wall.shape));
    } else if (kind == 3) {
        wall.shape = sl_capsule(corner, points[random_below(2)], random_between(0.1, 0.7));
    } else if (kind < 6) {
        assert_ok(sl_polyline(context, points, COUNT(points), &wall.shape));
    }
    wall.one_way = kind > 3 && random_below(8) == 0;
    wall.blocks = random_below(8) ? SL_ALL_CHANNELS : (unsigned)random_below(4);
    return wall;
}

/* Two who stand well apart among walls that share corners, often right beside one of them. */
static encounter distant_encounter(sl_context *context)
{
    const field ground = {{0, 0}, 14, random_below(2) ? 0 : 0.5};
    const field lattice = {ground.origin, ground.size, 1};
    const field body = {{-0.5, -0.5}, 1, 0.25};
    size_t count = 4 + random_below(30);
    sl_wall *walls = sl_context_allocate(context, count, sizeof *walls);
    for (size_t i = 0; i < count; i++) {
        walls[i] = wall_on_lattice(context, random_point(&lattice));
    }
    encounter both = {walls, count, sl_entity_at(random_point(&ground)),
                      sl_entity_at(random_point(&ground)), (double)random_below(9) / 4};
    sl_shape shapes[] = {sl_point((sl_vec){0, 0}), sl_circle((sl_vec){0, 0}, 0.4),
                         random_shape(context, &body), sl_point((sl_vec){0, 0})};
    assert_ok(sl_box(context, (sl_vec){-0.5, -0.25}, (sl_vec){0.5, 0.25}, &shapes[3]));
    both.target.shape = shapes[random_below(COUNT(shapes))];
    both.target.angle = 30 * (double)random_below(12);
    return both;
}

/* Gives the target a position far away, and a shape that still lies about where it did. */
static void displace_target(sl_context *context, encounter *both, sl_vec position)
{
    sl_entity *target = &both->target;
    sl_shape placed;
    sl_vec offset = sl_sub(target->position, position);
    assert_ok(sl_shape_place(context, &target->shape, offset, target->angle, &placed));
    assert_ok(sl_shape_place(context, &placed, (sl_vec){0, 0}, -target->angle, &target->shape));
    target->position = position;
}

static void test_whatever_a_move_reveals_of_a_displaced_shape_is_relevant(void **state)
{
    const field far = {{-300, -300}, 600, 1};
    size_t hidden = 0;
    size_t total = rounds(1000);
    for (size_t round = 0; round < total; round++) {
        sl_context_reset(*state);
        encounter both = distant_encounter(*state);
        displace_target(*state, &both, random_point(&far));
        if (!is_relevant(*state, &both)) {
            hidden++;
            if (is_revealed(*state, &both, both.margin, 16)) {
                fail_with(&both, "wrongly hidden");
            }
        }
    }
    assert_true(hidden > total / 8);
}

static uint64_t work_to_hide(sl_context *context, const encounter *both)
{
    sl_context_set_work(context, UINT32_MAX);
    assert_false(is_relevant(context, both));
    return UINT32_MAX - sl_context_work_left(context);
}

static void test_a_displaced_shape_costs_little_more(void **state)
{
    sl_wall wall = sl_wall_of(sl_segment((sl_vec){5, -2.1}, (sl_vec){5, 2.1}));
    encounter both = {&wall, 1, sl_entity_at((sl_vec){0, 0}), sl_entity_at((sl_vec){10, 0}), 1};
    both.target.shape = sl_circle((sl_vec){0, 0}, 2);
    uint64_t usual = work_to_hide(*state, &both);
    displace_target(*state, &both, (sl_vec){-300, -200});
    assert_in_range(work_to_hide(*state, &both), 0, 2 * usual);
}

static void test_whatever_a_move_reveals_among_joined_walls_is_relevant(void **state)
{
    size_t hidden = 0;
    size_t total = rounds(400);
    for (size_t round = 0; round < total; round++) {
        sl_context_reset(*state);
        encounter both = distant_encounter(*state);
        if (!is_relevant(*state, &both)) {
            hidden++;
            if (is_revealed(*state, &both, both.margin, 12)) {
                fail_with(&both, "wrongly hidden");
            }
        }
    }
    assert_true(hidden > total / 8);
}

/* A chain of separate segments, joined end to end, and now and then a fence that stops only moves.
 */
static encounter chain_encounter(sl_context *context)
{
    const field ground = {{0, 0}, 10, 0};
    size_t links = 1 + random_below(5);
    sl_wall *walls = sl_context_allocate(context, links + 1, sizeof *walls);
    unsigned blocks = random_below(4) ? SL_ALL_CHANNELS : SL_SIGHT;
    sl_vec end = random_point(&ground);
    for (size_t i = 0; i <= links; i++) {
        sl_vec start = i < links ? end : random_point(&ground);
        end = random_point(&ground);
        walls[i] = sl_wall_of(random_below(2) ? sl_segment(start, end) : sl_segment(end, start));
        walls[i].blocks = i < links ? blocks : SL_MOTION;
    }
    if (links == 1 && random_below(2)) {
        walls[0].shape = sl_capsule(walls[0].shape.a, walls[0].shape.b, random_between(0.1, 2));
    } else if (links == 1) {
        walls[0].one_way = random_below(2);
    }
    return (encounter){walls, links + random_below(2), sl_entity_at(random_point(&ground)),
                       sl_entity_at(random_point(&ground)), random_between(0.1, 1.5)};
}

static bool starts_in_a_wall(sl_context *context, const encounter *both)
{
    sl_closest viewer;
    sl_closest target;
    assert_ok(sl_closest_point(context, both->viewer.position, &both->walls[0].shape, &viewer));
    assert_ok(sl_closest_point(context, both->target.position, &both->walls[0].shape, &target));
    return viewer.inside || target.inside;
}

static void test_what_a_chain_cuts_off_is_not_relevant(void **state)
{
    size_t hidden = 0;
    size_t total = rounds(6000);
    for (size_t round = 0; round < total; round++) {
        sl_context_reset(*state);
        encounter both = chain_encounter(*state);
        if (!is_relevant(*state, &both)) {
            hidden++;
        } else if (!starts_in_a_wall(*state, &both) &&
                   !is_revealed(*state, &both, both.margin, 16) &&
                   !is_revealed(*state, &both, both.margin * 1.05, 1024)) {
            fail_with(&both, "needlessly reported");
        }
    }
    assert_true(hidden > total / 16);
}

/* The wall is one of every kind of chain; both stand much closer to it than the margin. */
static void test_those_who_lean_on_a_thin_wall_stay_hidden(void **state)
{
    const field small = {{-0.2, -0.2}, 0.4, 0};
    for (size_t round = 0; round < rounds(2000); round++) {
        sl_context_reset(*state);
        sl_vec along = sl_direction(round % 2 ? 90 : random_between(0, 360));
        sl_vec across = sl_left(along);
        sl_vec joint = sl_scale(along, random_between(-0.5, 0.5));
        sl_vec beyond = sl_advance(joint, along, round % 2 ? 0.25 * (double)random_below(2) : 0);
        sl_wall walls[] = {sl_wall_of(sl_segment(sl_scale(along, -9), beyond)),
                           sl_wall_of(sl_segment(sl_scale(along, 9), joint))};
        double gap = round % 3 ? 1e-9 : 0.3;
        encounter both = {walls, 2, sl_entity_at(sl_scale(across, -gap)),
                          sl_entity_at(sl_scale(along, random_between(-3, 3))), 1};
        sl_shape shapes[] = {sl_point((sl_vec){0, 0}), sl_circle((sl_vec){0, 0}, 0.4),
                             random_shape(*state, &small)};
        size_t which = random_below(COUNT(shapes));
        both.target.shape = shapes[which];
        both.target.position = sl_advance(both.target.position, across, gap + (which ? 0.4 : 0));
        if (is_relevant(*state, &both)) {
            fail_with(&both, "needlessly reported");
        }
    }
}

static void test_a_slit_of_any_width_reveals(void **state)
{
    for (int power = 0; power < 14; power++) {
        sl_wall walls[] = {
            sl_wall_of(sl_segment((sl_vec){5, -9}, (sl_vec){5, 0.3})),
            sl_wall_of(sl_segment((sl_vec){5, 0.3 + pow(10, -power)}, (sl_vec){5, 9}))};
        encounter both = {walls, 2, sl_entity_at((sl_vec){0, 0}), sl_entity_at((sl_vec){9, 0}),
                          0.5};
        assert_true(is_relevant(*state, &both));
        both.margin = 0.25;
        assert_false(is_relevant(*state, &both));
    }
}

static void test_a_target_at_the_viewers_position_is_relevant_wherever_its_shape_lies(void **state)
{
    sl_wall wall = sl_wall_of(sl_segment((sl_vec){5, -9}, (sl_vec){5, 9}));
    encounter both = {&wall, 1, sl_entity_at((sl_vec){0, 0}), sl_entity_at((sl_vec){1, 0}), 0.5};
    both.target.shape = sl_circle((sl_vec){9, 0}, 1);
    assert_true(is_relevant(*state, &both));
    both.margin = 0.4;
    assert_false(is_relevant(*state, &both));
}

/* The target can get round the end of a fence, to just short of the smoke that hides it. */
static void test_a_fence_may_keep_a_target_behind_smoke(void **state)
{
    sl_wall walls[] = {sl_wall_of(sl_segment((sl_vec){3.76, 9.72}, (sl_vec){4.82, 1.8})),
                       sl_wall_of(sl_segment((sl_vec){3.1, 0.35}, (sl_vec){4.82, 1.8})),
                       sl_wall_of(sl_segment((sl_vec){4.64, 1.21}, (sl_vec){7.51, 4.49}))};
    walls[0].blocks = walls[1].blocks = SL_SIGHT;
    walls[2].blocks = SL_MOTION;
    encounter both = {walls, 3, sl_entity_at((sl_vec){2.4, 4.46}),
                      sl_entity_at((sl_vec){5.48, 1.07}), 1.19};
    assert_false(is_relevant(*state, &both));
    both.wall_count = 2;
    assert_true(is_relevant(*state, &both));
}

/* A wall within the margin of a point. It blocks sight or not, and has any thickness. */
static sl_wall fence_beside(sl_context *context, sl_vec point, double margin)
{
    sl_vec a = sl_advance(point, sl_direction(random_between(0, 360)), random_between(0, margin));
    sl_vec reach = sl_scale(sl_direction(random_between(0, 360)), random_between(0, 2 * margin));
    sl_vec b = sl_add(a, reach);
    sl_shape shapes[] = {sl_segment(a, b), sl_segment(sl_advance(a, reach, -9), b),
                         sl_capsule(b, random_below(2) ? a : b, random_between(0, margin)),
                         sl_point(a)};
    sl_bounds box = sl_bounds_of(a, b);
    assert_ok(sl_box(context, box.min, box.max, &shapes[3]));
    sl_wall wall = sl_wall_of(shapes[random_below(COUNT(shapes))]);
    wall.blocks = random_below(2) ? SL_MOTION : random_below(8) ? SL_ALL_CHANNELS : SL_SIGHT;
    return wall;
}

/* Only a move past the end of a screen reveals the target, and fences stand near one or both. */
static encounter fenced_encounter(sl_context *context)
{
    double margin = random_between(0.5, 1.5);
    sl_vec ends[] = {{0, 0}, {random_between(3, 9), 0}};
    sl_vec tip = {ends[1].x * random_between(0.1, 0.9), margin * random_between(0, 1)};
    size_t count = 2 + random_below(3);
    sl_wall *walls = sl_context_allocate(context, count, sizeof *walls);
    walls[0] = sl_wall_of(sl_segment(tip, (sl_vec){tip.x, -9}));
    for (size_t i = 1; i < count; i++) {
        walls[i] = fence_beside(context, ends[random_below(2)], margin);
    }
    encounter both = {walls, count, sl_entity_at(ends[0]), sl_entity_at(ends[1]), margin};
    both.target.shape = sl_circle((sl_vec){0, 0}, random_below(2) ? 0 : random_between(0, 0.3));
    return both;
}

static void test_whatever_a_move_reveals_among_fences_is_relevant(void **state)
{
    size_t hidden = 0;
    size_t total = rounds(1000);
    for (size_t round = 0; round < total; round++) {
        sl_context_reset(*state);
        encounter both = fenced_encounter(*state);
        if (!is_relevant(*state, &both)) {
            hidden++;
            if (is_revealed(*state, &both, both.margin, 16)) {
                fail_with(&both, "wrongly hidden");
            }
        }
    }
    assert_true(hidden > total / 16);
}

/* The target's only way into view is past the end of a screen, and low cover may shut that off. */
static void test_low_cover_hides_only_what_it_keeps_from_stepping_out(void **state)
{
    sl_wall walls[] = {sl_wall_of(sl_segment((sl_vec){8, -9}, (sl_vec){8, 0.9})),
                       sl_wall_of(sl_segment((sl_vec){8.5, 0.5}, (sl_vec){12, 0.5}))};
    walls[1].blocks = SL_MOTION;
    encounter both = {walls, 2, sl_entity_at((sl_vec){0, 0}), sl_entity_at((sl_vec){10, 0}), 1};
    assert_false(is_relevant(*state, &both));
    walls[1].shape.b.x = 10;
    assert_true(is_revealed(*state, &both, both.margin, 64));
    assert_true(is_relevant(*state, &both));
}

/* The door ends on the side of its frame, and not at a corner. */
static void test_a_door_in_a_frame_hides_unless_there_is_a_gap(void **state)
{
    sl_wall walls[] = {sl_wall_of(sl_segment((sl_vec){5, -9}, (sl_vec){5, 0.25})),
                       sl_wall_of(sl_point((sl_vec){0, 0}))};
    assert_ok(sl_box(*state, (sl_vec){4.5, 0.25}, (sl_vec){5.5, 9}, &walls[1].shape));
    encounter both = {walls, 2, sl_entity_at((sl_vec){0, 0}), sl_entity_at((sl_vec){9, 0.1}), 1};
    assert_false(is_relevant(*state, &both));
    walls[0].shape.b.y = nextafter(0.25, 0);
    assert_true(is_relevant(*state, &both));
}

/* Walls that touch at corners, along sides and where they cross, with a crowd among them. */
static const sl_scene *crowded_level(sl_context *context, sl_vec origin)
{
    enum { PEOPLE = 24 };
    const field lattice = {{0, 0}, 12, 1};
    const field floor = {origin, lattice.size, random_below(2) ? 0 : 0.5};
    size_t count = 1 + random_below(24);
    sl_wall *walls = random_walls(context, &floor, count, 8);
    for (size_t i = random_below(4); i < count; i++) {
        walls[i] = wall_on_lattice(context, sl_add(origin, random_point(&lattice)));
    }
    sl_entity *people = random_entities(context, &floor, PEOPLE, 1);
    for (size_t i = 2; i < PEOPLE; i++) {
        people[i].shape = sl_circle((sl_vec){0, 0}, (double)random_below(3) / 4);
    }
    return scene_of(context, (sl_scene_parts){.walls = walls,
                                              .wall_count = count,
                                              .entities = people,
                                              .entity_count = PEOPLE});
}

static sl_indices sorted_relevant(sl_context *context, const sl_scene *scene,
                                  const sl_wall_graph *graph, const sl_entity *viewer,
                                  double margin)
{
    const sl_sense cull = {.margin = margin};
    sl_selector selector = sl_select(context, scene->entities, &cull.filter);
    sl_indices relevant = sl_find_relevant(context, scene, graph, viewer, &cull, &selector);
    assert_false(sl_failed(context));
    sl_sort_indices(relevant.items, relevant.count);
    return relevant;
}

static void test_a_wall_graph_changes_no_set(void **state)
{
    sl_context *context = *state;
    size_t hidden = 0;
    size_t total = rounds(150);
    for (size_t round = 0; round < total; round++) {
        sl_context_reset(context);
        sl_context_use_simd(context, random_below(2));
        const sl_scene *scene = crowded_level(context, FIELDS[round % FIELD_COUNT].origin);
        const sl_wall_graph *graph = sl_build_wall_graph(context, (sl_meter){0}, scene, SIZE_MAX);
        assert_non_null(graph);
        for (size_t i = 1; i < 4; i++) {
            const sl_entity *viewer = &scene->entities->entities[i];
            double margin = (double)random_below(6) / 4;
            sl_indices with = sorted_relevant(context, scene, graph, viewer, margin);
            sl_indices without = sorted_relevant(context, scene, NULL, viewer, margin);
            assert_int_equal(with.count, without.count);
            assert_memory_equal(with.items, without.items, with.count * sizeof *with.items);
            hidden += scene->entities->count - with.count;
        }
        sl_shared_release(graph);
    }
    assert_true(hidden > 8 * total);
}

/* Whether the first entity's set has the second, in a level too large for a wall graph. */
static bool is_relevant_without_graph(sl_context *context, const encounter *both)
{
    const sl_entity people[] = {both->viewer, both->target};
    const sl_scene *scene = scene_of(context, (sl_scene_parts){.walls = both->walls,
                                                               .wall_count = both->wall_count,
                                                               .entities = people,
                                                               .entity_count = COUNT(people)});
    return sorted_relevant(context, scene, NULL, &both->viewer, both->margin).count == 2;
}

/* The room's many short edges run through the corners of the boxes around the moves. */
static void test_a_round_room_hides_with_or_without_a_wall_graph(void **state)
{
    enum { SIDES = 48 };
    sl_vec corners[SIDES + 1];
    for (size_t i = 0; i <= SIDES; i++) {
        corners[i] = sl_scale(sl_direction(360 * (double)(i % SIDES) / SIDES), 3);
    }
    for (size_t round = 0; round < rounds(3000); round++) {
        sl_context_reset(*state);
        sl_wall room = sl_wall_of(sl_point(corners[0]));
        assert_ok(sl_polyline(*state, corners, COUNT(corners), &room.shape));
        sl_vec places[] = {sl_scale(sl_direction(random_between(0, 360)), random_between(1, 2.95)),
                           sl_scale(sl_direction(random_between(0, 360)), random_between(3.05, 9))};
        encounter both = {&room, 1, sl_entity_at(places[round % 2]),
                          sl_entity_at(places[1 - round % 2]), random_between(2, 4)};
        if (is_relevant_without_graph(*state, &both) || is_relevant(*state, &both)) {
            fail_with(&both, "needlessly reported");
        }
    }
}

/* Neither wall reaches across the corridor alone. */
static void test_a_wall_graph_cuts_a_target_off_with_walls_that_touch(void **state)
{
    const sl_vec tips[] = {{5, 0.25}, {5.25, 0.25}, {5.25, 0.5}, {5, 0.125}};
    const bool touches[] = {true, true, true, false};
    for (size_t i = 0; i < COUNT(tips); i++) {
        sl_wall walls[] = {sl_wall_of(sl_segment((sl_vec){5, -9}, tips[i])),
                           sl_wall_of(sl_point((sl_vec){0, 0}))};
        assert_ok(sl_box(*state, (sl_vec){5, 0.25}, (sl_vec){5.5, 9}, &walls[1].shape));
        const sl_scene *scene = scene_of(*state, (sl_scene_parts){.walls = walls, .wall_count = 2});
        sl_viewer viewer = {.context = *state,
                            .margin = 1,
                            .graph = sl_build_wall_graph(*state, (sl_meter){0}, scene, SIZE_MAX)};
        const sl_disc *target = &(sl_disc){.center = {9, 0}, .flags = SL_IS_DISC};
        sl_target_bits bits = sl_classify_in_graph(&viewer, &target, 1);
        assert_int_equal(bits.in_view, 0);
        assert_int_equal(bits.cut_off, touches[i]);
        sl_shared_release(viewer.graph);
    }
}

/* A screen as for low cover, with a pillar that the target cannot step through. */
static void test_a_round_fence_hides_only_what_it_keeps_from_stepping_out(void **state)
{
    sl_wall walls[] = {sl_wall_of(sl_segment((sl_vec){8, -9}, (sl_vec){8, 0.9})),
                       sl_wall_of(sl_circle((sl_vec){10, 1}, 0.8))};
    walls[1].blocks = SL_MOTION;
    encounter both = {walls, 2, sl_entity_at((sl_vec){0, 0}), sl_entity_at((sl_vec){10, 0}), 1};
    assert_false(is_relevant(*state, &both));
    walls[1].shape = sl_circle((sl_vec){10, 1}, 0.1);
    assert_true(is_revealed(*state, &both, both.margin, 64));
    assert_true(is_relevant(*state, &both));
}

static void run_backwards(void *task_count, size_t count, sl_task *task, void *job)
{
    sl_context *context = sl_context_create();
    for (size_t left = count; left > 0; left--) {
        task(job, left - 1, context);
    }
    sl_context_destroy(context);
    *(size_t *)task_count += count;
}

static void test_a_crew_shares_a_few_viewers_of_many_targets(void **state)
{
    enum { VIEWERS = 7, MEMBERS = 1500 };
    static sl_member members[MEMBERS];
    sl_sense cull = {.margin = 0.5};
    for (size_t i = 0; i < MEMBERS; i++) {
        sl_vec position = {random_between(-20, 20), random_between(-20, 20)};
        members[i] = (sl_member){.entity = sl_entity_at(position)};
        members[i].entity.id = sl_id_number(i);
        members[i].senses[SL_CULL] = i < VIEWERS ? &cull : NULL;
    }
    sl_wall wall = sl_wall_of(sl_segment((sl_vec){0, -15}, (sl_vec){0, 15}));
    sl_world_setup setup = {
        .walls = &wall, .wall_count = 1, .members = members, .member_count = MEMBERS};
    sl_world *world = NULL;
    assert_ok(sl_world_create(*state, &setup, &world));
    size_t task_count = 0;
    const sl_tick ticks[] = {{.crew = {run_backwards, &task_count}}, {0}};
    uint64_t digests[COUNT(ticks)];
    for (size_t i = 0; i < COUNT(ticks); i++) {
        sl_world *next = NULL;
        sl_tick_report report;
        assert_ok(sl_world_tick(*state, world, &ticks[i], &next, &report));
        assert_int_equal(report.changes[SL_CULL].count, VIEWERS);
        digests[i] = busy_digest(&ticks[i], &report);
        sl_world_release(next);
    }
    assert_true(task_count > 1);
    assert_int_equal(digests[0], digests[1]);
    sl_world_release(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(test_whatever_a_move_reveals_is_relevant),
        context_test(test_whatever_a_move_reveals_among_joined_walls_is_relevant),
        context_test(test_whatever_a_move_reveals_of_a_displaced_shape_is_relevant),
        context_test(test_a_displaced_shape_costs_little_more),
        context_test(test_what_a_chain_cuts_off_is_not_relevant),
        context_test(test_those_who_lean_on_a_thin_wall_stay_hidden),
        context_test(test_a_fence_may_keep_a_target_behind_smoke),
        context_test(test_whatever_a_move_reveals_among_fences_is_relevant),
        context_test(test_low_cover_hides_only_what_it_keeps_from_stepping_out),
        context_test(test_a_door_in_a_frame_hides_unless_there_is_a_gap),
        context_test(test_a_slit_of_any_width_reveals),
        context_test(test_a_target_at_the_viewers_position_is_relevant_wherever_its_shape_lies),
        context_test(test_a_wall_graph_changes_no_set),
        context_test(test_a_round_room_hides_with_or_without_a_wall_graph),
        context_test(test_a_wall_graph_cuts_a_target_off_with_walls_that_touch),
        context_test(test_a_round_fence_hides_only_what_it_keeps_from_stepping_out),
        context_test(test_a_crew_shares_a_few_viewers_of_many_targets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
