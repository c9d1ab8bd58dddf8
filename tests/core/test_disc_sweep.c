/* The quick ways of moving a body, held against the general ones that they stand in for. */
#include "support/bodies.h"
#include "support/harness.h"

#include "motion/disc_sweep.h"
#include "motion/neighborhood.h"
#include "motion/polygon_fit.h"
#include "motion/safe_position.h"
#include "scene/few_walls.h"

/* Enough small walls for an index of many cells. Some crowd together, which gives it finer grids.
 */
static const sl_scene *random_town(sl_context *context, const field *ground, size_t entity_count)
{
    enum { WALLS = 400, CROWDED = 150 };
    sl_wall *walls = random_walls(context, ground, WALLS, ground->size / 20);
    field block = {ground->origin, ground->size / 40, 0};
    const sl_wall *crowded = random_walls(context, &block, CROWDED, block.size / 20);
    for (size_t i = 0; i < CROWDED; i++) {
        walls[i] = crowded[i];
    }
    sl_entity *entities = random_entities(context, ground, entity_count, ground->size / 40);
    for (size_t i = 0; i < entity_count; i++) {
        entities[i].shape =
            i % 8 ? sl_circle((sl_vec){0, 0}, ground->size / 120) : entities[i].shape;
    }
    return scene_of(context, (sl_scene_parts){NULL, walls, WALLS, entities, entity_count});
}

static field town_field(size_t round)
{
    field ground = FIELDS[round % FIELD_COUNT];
    ground.size *= 20;
    return ground;
}

static bool lists(const sl_few_edges *few, const sl_edge *edge)
{
    for (size_t i = 0; i < few->count; i++) {
        const sl_edge *listed = &few->items[i];
        if (listed->owner == edge->owner && sl_vec_equal(listed->a, edge->a) &&
            sl_vec_equal(listed->b, edge->b)) {
            return true;
        }
    }
    return false;
}

/* Asserts that the list has every edge that the path meets, and returns how many that is. */
static size_t count_listed_edges_met(const sl_scene *scene, const sl_edge *path,
                                     const sl_few_edges *few)
{
    const sl_edges all = scene->groups[scene->group_count - 1].set->grid.edges;
    size_t met = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (sl_edge_blocks(scene, &all.items[i], SL_MOTION) &&
            sl_intersect_edges(path, &all.items[i]) != SL_APART) {
            assert_true(lists(few, &all.items[i]));
            met++;
        }
    }
    return met;
}

/* Lists the edges along a random path, and returns the share of the path that the list covers. */
typedef double path_lister(sl_context *context, const sl_scene *scene, const field *town,
                           bool is_in_crowd, sl_edge *path, sl_few_edges *few);

/* Returns how many of the paths were cut short. */
static size_t check_lists(sl_context *context, path_lister *list_path)
{
    size_t met = 0;
    size_t cuts = 0;
    for (size_t round = 0; round < rounds(48); round++) {
        sl_context_reset(context);
        sl_context_use_simd(context, round / FIELD_COUNT % 2);
        const field town = town_field(round);
        const sl_scene *scene = random_town(context, &town, 0);
        for (size_t sweep = 0; sweep < 200; sweep++) {
            sl_edge path;
            sl_few_edges few;
            double share = list_path(context, scene, &town, sweep % 4 == 0, &path, &few);
            if (share > 0 && share < 1) {
                path.b = sl_lerp(path.a, path.b, share);
                cuts++;
            }
            met += share > 0 ? count_listed_edges_met(scene, &path, &few) : 0;
        }
    }
    assert_true(met > rounds(48) * 50);
    return cuts;
}

static double list_short_path(sl_context *context, const sl_scene *scene, const field *town,
                              bool is_in_crowd, sl_edge *path, sl_few_edges *few)
{
    field patch = is_in_crowd ? (field){town->origin, town->size / 100, 0}
                              : random_patch(town, town->size / 20);
    *path = (sl_edge){random_point(&patch), random_point(&patch),
                      .radius = patch.size / 6 * (double)random_below(3)};
    const sl_swept_box swept = {.from = path->a, .to = path->b};
    return sl_few_walls_near(context, scene, SL_MOTION, &swept, path->radius, few) ? 1 : 0;
}

static double list_long_path(sl_context *context, const sl_scene *scene, const field *town,
                             bool is_in_crowd, sl_edge *path, sl_few_edges *few)
{
    field patch = is_in_crowd ? (field){town->origin, town->size / 30, 0}
                              : random_patch(town, town->size / 4);
    *path = (sl_edge){random_point(&patch), random_point(&patch),
                      .radius = patch.size / 200 * (double)random_below(4)};
    return sl_first_walls_ahead(context, scene, SL_MOTION, path, few);
}

static void the_sweep_kernel_misses_no_edge(void **state)
{
    check_lists(*state, list_short_path);
}

static void a_path_that_is_cut_short_misses_no_edge_before_the_cut(void **state)
{
    assert_true(check_lists(*state, list_long_path) > rounds(48) * 50);
}

static void the_quick_test_for_polygons_agrees_with_locating_the_point(void **state)
{
    size_t inside = 0;
    for (size_t round = 0; round < rounds(120); round++) {
        sl_context_reset(*state);
        sl_context_use_simd(*state, round / FIELD_COUNT % 2);
        const field town = town_field(round);
        const sl_wall *walls = random_walls(*state, &town, 150, town.size / 5);
        const sl_scene *scene =
            scene_of(*state, (sl_scene_parts){.walls = walls, .wall_count = 150});
        for (size_t i = 0; i < 500; i++) {
            sl_vec point = random_point(&town);
            bool is_inside = sl_locate_point(*state, scene, SL_MOTION, point).around.count > 0;
            assert_int_equal(sl_is_in_polygon(*state, scene, SL_MOTION, point), is_inside);
            inside += is_inside;
        }
    }
    assert_true(inside > rounds(120) * 25);
}

/* Returns the quick sweep's outcome, and moves the leg's start to where it ends. */
static sl_disc_outcome compare_sweeps(sl_context *context, const sl_obstacles *obstacles,
                                      const sl_body *body, sl_leg *leg)
{
    sl_impact quick;
    sl_impact general;
    sl_vec position;
    sl_disc_outcome outcome = sl_sweep_disc(context, obstacles, body, leg, &position, &quick);
    if (outcome == SL_DISC_UNSURE) {
        leg->from = leg->to;
        return outcome;
    }
    bool is_stopped = sl_trace(context, obstacles, body, leg, &general);
    assert_int_equal(outcome == SL_DISC_STOPPED, is_stopped);
    if (is_stopped) {
        assert_false(general.inside);
        assert_int_equal(quick.rank, general.rank);
        assert_near(quick.fraction, general.fraction, 0);
        assert_true(sl_vec_equal(quick.contact.point, general.contact.point));
        assert_true(sl_vec_equal(quick.contact.normal, general.contact.normal));
    }
    sl_vec expected = sl_safe_stop(context, obstacles, body, leg, is_stopped ? &general : NULL);
    assert_near(sl_distance(position, expected), 0, 0);
    leg->from = position;
    return outcome;
}

static void a_quick_sweep_gives_the_same_bits_as_the_general_one(void **state)
{
    size_t outcomes[3] = {0};
    for (size_t round = 0; round < rounds(60); round++) {
        sl_context_reset(*state);
        const field town = town_field(round);
        const sl_scene *scene = random_town(*state, &town, round / FIELD_COUNT % 2 ? 200 : 0);
        const sl_filter everyone = {0};
        const sl_selector selector = sl_select(*state, scene->entities, &everyone);
        const sl_obstacles obstacles = {scene, SL_MOTION, .entities = &selector};
        sl_leg leg = {.from = random_point(&town), .may_start_inside = true};
        for (size_t step = 0; step < 1500; step++) {
            const sl_body body = {sl_circle((sl_vec){0, 0}, town.size / 120),
                                  step / 500 % 2 ? town.size / 240 : 0};
            field patch = {leg.from, town.size / (random_below(4) ? 20 : 2), town.step};
            patch.origin = sl_sub(patch.origin, (sl_vec){patch.size / 2, patch.size / 2});
            leg.to = random_point(step % 16 ? &patch : &town);
            outcomes[compare_sweeps(*state, &obstacles, &body, &leg)]++;
        }
    }
    assert_true(outcomes[SL_DISC_ARRIVED] > rounds(60) * 100);
    assert_true(outcomes[SL_DISC_STOPPED] > rounds(60) * 100);
}

/* Counts the quick test's outcomes, at each strictness. */
static void compare_fits(sl_context *context, const sl_obstacles *general, sl_edges shape,
                         size_t *outcomes)
{
    sl_neighborhood near = {.bounds = sl_edges_bounds(shape)};
    const sl_swept_box region = sl_swept_box_of(near.bounds, (sl_vec){0, 0});
    sl_obstacles listed = *general;
    listed.neighborhood = sl_list_neighbors(context, general, &region, 0, &near) ? &near : NULL;
    const sl_strictness levels[] = {SL_BEYOND_ROUNDING, SL_ANY_OVERLAP, SL_OR_TOUCHING_A_LINE};
    for (size_t i = 0; i < COUNT(levels); i++) {
        sl_fit fit = sl_polygon_fit(context, &listed, shape, levels[i]);
        if (fit != SL_FIT_UNSURE) {
            assert_int_equal(fit == SL_DOES_NOT_FIT,
                             sl_overlaps_any(context, general, shape, NULL, levels[i]));
        }
        outcomes[fit]++;
    }
}

static void the_quick_test_of_a_polygon_agrees_with_the_general_one(void **state)
{
    size_t outcomes[3] = {0};
    for (size_t round = 0; round < rounds(600); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        const sl_wall *walls = random_walls(*state, ground, 4, ground->size / 2);
        const sl_scene *scene = scene_of(*state, (sl_scene_parts){.walls = walls, .wall_count = 4});
        const sl_obstacles obstacles = {scene, .channel = SL_MOTION};
        for (size_t i = 0; i < 60; i++) {
            const sl_body body = {.shape = random_body(*state, ground)};
            compare_fits(*state, &obstacles, sl_body_edges(*state, &body, random_point(ground)),
                         outcomes);
        }
    }
    assert_true(outcomes[SL_FITS] > rounds(600) * 5);
    assert_true(outcomes[SL_DOES_NOT_FIT] > rounds(600) * 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(the_sweep_kernel_misses_no_edge),
        context_test(a_path_that_is_cut_short_misses_no_edge_before_the_cut),
        context_test(the_quick_test_for_polygons_agrees_with_locating_the_point),
        context_test(a_quick_sweep_gives_the_same_bits_as_the_general_one),
        context_test(the_quick_test_of_a_polygon_agrees_with_the_general_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
