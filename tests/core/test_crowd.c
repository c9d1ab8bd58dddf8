/* The entity index on awkward crowds: right answers, work near linear, and kernels that agree. */
#include "support/harness.h"
#include "support/random.h"

#include <stdlib.h>

#include "geometry/predicates.h"
#include "scene/scene.h"

/* Places one of `count` entities. The crowds keep their density as they grow. */
typedef sl_entity layout(size_t index, size_t count);

static sl_entity disc_at(double x, double y, double radius)
{
    sl_entity entity = sl_entity_at((sl_vec){x, y});
    entity.shape = sl_circle((sl_vec){0, 0}, radius);
    return entity;
}

static sl_entity scattered(size_t index, size_t count)
{
    (void)index;
    double side = 4 * sqrt((double)count);
    return disc_at(random_between(0, side), random_between(0, side), 1);
}

static sl_entity with_strays(size_t index, size_t count)
{
    return index % 500 == 7 ? disc_at(random_between(-1e15, 1e15), random_between(-1e15, 1e15), 1)
                            : scattered(index, count);
}

static sl_entity distant_clusters(size_t index, size_t count)
{
    static const sl_vec PLACES[] = {{0, 0}, {1e12, 3e9}, {-2e9, -1e12}};
    sl_entity entity = scattered(index, count / COUNT(PLACES));
    entity.position = sl_add(entity.position, PLACES[index % COUNT(PLACES)]);
    return entity;
}

static sl_entity mixed_sizes(size_t index, size_t count)
{
    sl_entity entity = scattered(index, count);
    entity.shape.radius = index == 3 ? 1e6 : index % 50 ? random_between(0, 1) : 12;
    return entity;
}

static sl_entity in_a_row(size_t index, size_t count)
{
    (void)index;
    return disc_at(random_between(0, 4 * (double)count), 5, 1);
}

static sl_entity in_a_column(size_t index, size_t count)
{
    (void)index;
    return disc_at(random_between(0, 1), random_between(0, 4 * (double)count), 1);
}

/* Neighbours touch, or overlap by less than a float can tell, and distances tie. */
static sl_entity on_a_lattice(size_t index, size_t count)
{
    size_t side = (size_t)sqrt((double)count);
    size_t row = index / side;
    return disc_at(1e6 + 2 * (double)(index % side), 2 * (double)row, index % 3 ? 1 : 1 + 0x1p-50);
}

static sl_entity minute(size_t index, size_t count)
{
    sl_entity entity = scattered(index, count);
    return disc_at(entity.position.x * 1e-60, entity.position.y * 1e-60, 1e-60);
}

static sl_entity vast(size_t index, size_t count)
{
    sl_entity entity = scattered(index, count);
    return disc_at(entity.position.x * 1e11, entity.position.y * 1e11, 1e11);
}

static sl_entity half_in_a_pile(size_t index, size_t count)
{
    return index % 2 ? disc_at(9, 9, 1) : scattered(index, count);
}

static sl_entity on_a_diagonal(size_t index, size_t count)
{
    (void)index;
    double along = random_between(0, 3 * (double)count);
    return disc_at(along, along, 1);
}

/* From the pile on, work grows faster than the crowd. */
static layout *const LAYOUTS[] = {
    scattered, with_strays, distant_clusters, mixed_sizes,   in_a_row, in_a_column, on_a_lattice,
    minute,    vast,        half_in_a_pile,   on_a_diagonal,
};

typedef struct crowd {
    sl_context *context;
    const sl_entity *entities;
    size_t count;
    const sl_scene *scene;
} crowd;

static crowd make_crowd(sl_context *context, layout *place, size_t count)
{
    sl_context_reset(context);
    sl_entity *entities = sl_context_allocate(context, count, sizeof *entities);
    assert_non_null(entities);
    for (size_t i = 0; i < count; i++) {
        entities[i] = place(i, count);
        entities[i].id = sl_id_number(i);
    }
    sl_scene_parts parts = {.entities = entities, .entity_count = count};
    return (crowd){context, entities, count, scene_of(context, parts)};
}

static sl_pair_list pairs_of(const crowd *made)
{
    sl_pair_list pairs;
    assert_ok(sl_overlapping_pairs(made->context, made->scene, &(sl_filter){0}, &pairs));
    return pairs;
}

static sl_neighbor_list nearest_to(const crowd *made, sl_vec point, size_t count)
{
    sl_nearest_query query = {.point = point, .count = count, .range = INFINITY};
    sl_neighbor_list nearest;
    assert_ok(sl_nearest(made->context, made->scene, &query, &nearest));
    return nearest;
}

/* On an entity's centre, on its rim, or a little way off. */
static sl_vec point_in(const crowd *made)
{
    const sl_entity *entity = &made->entities[random_below(made->count)];
    double radii = random_below(2) ? (double)random_below(2) : random_between(0, 3);
    return sl_advance(entity->position, sl_direction(15 * (double)random_below(24)),
                      radii * entity->shape.radius);
}

static void check_crowds(sl_context *context, void (*check)(const crowd *))
{
    static const size_t COUNTS[] = {1, 9, 33, 161, 900};
    for (size_t i = 0; i < COUNT(LAYOUTS) * COUNT(COUNTS); i++) {
        crowd made = make_crowd(context, LAYOUTS[i % COUNT(LAYOUTS)], COUNTS[i / COUNT(LAYOUTS)]);
        check(&made);
    }
}

static void check_pairs(const crowd *made)
{
    size_t count = made->count;
    uint8_t *listed = calloc(count, count);
    assert_non_null(listed);
    sl_pair_list pairs = pairs_of(made);
    for (size_t i = 0; i < pairs.count; i++) {
        listed[pairs.items[i].first->id.number * count + pairs.items[i].second->id.number]++;
    }
    for (size_t i = 0; i < count * count; i++) {
        const sl_entity *a = &made->entities[i / count];
        const sl_entity *b = &made->entities[i % count];
        assert_int_equal(listed[i],
                         a < b && sl_compare_distance(a->position, b->position, b->position,
                                                      a->shape.radius, b->shape.radius) < 0);
    }
    free(listed);
}

static int compare_neighbors(const void *a, const void *b)
{
    const sl_neighbor *first = a;
    const sl_neighbor *second = b;
    int order = SL_COMPARE(first->distance, second->distance);
    return order ? order : SL_COMPARE(first->id.number, second->id.number);
}

static void check_nearest(const crowd *made)
{
    sl_neighbor *all = sl_context_allocate(made->context, made->count, sizeof *all);
    assert_non_null(all);
    for (size_t round = 0; round < rounds(20); round++) {
        sl_vec point = round == 0 ? (sl_vec){-3e14, 1e13} : point_in(made);
        for (size_t i = 0; i < made->count; i++) {
            sl_shape circle = sl_circle(made->entities[i].position, made->entities[i].shape.radius);
            sl_closest closest;
            assert_ok(sl_closest_point(made->context, point, &circle, &closest));
            all[i] = (sl_neighbor){sl_id_number(i), closest.point, closest.distance};
        }
        qsort(all, made->count, sizeof *all, compare_neighbors);
        size_t wanted = 1 + random_below(round % 4 ? 10 : 200);
        sl_neighbor_list nearest = nearest_to(made, point, wanted);
        assert_int_equal(nearest.count, wanted < made->count ? wanted : made->count);
        assert_memory_equal(nearest.items, all, nearest.count * sizeof *all);
    }
}

/* The discs found must include each that comes within `reach` of the segment, and none twice. */
static void check_found(const crowd *made, sl_discs found, sl_vec from, sl_vec to, double reach)
{
    uint8_t *times = calloc(made->count, 1);
    assert_non_null(times);
    for (size_t i = 0; i < found.count; i++) {
        times[found.items[i]->number]++;
    }
    for (size_t i = 0; i < made->count; i++) {
        const sl_entity *entity = &made->entities[i];
        bool is_reached =
            sl_compare_distance(entity->position, from, to, entity->shape.radius, reach) <= 0;
        assert_in_range(times[i], is_reached, 1);
    }
    free(times);
}

static void check_searches(const crowd *made)
{
    const sl_entity_grid *grid = &made->scene->entities->grid;
    for (size_t round = 0; round < rounds(20); round++) {
        sl_context_use_simd(made->context, round % 2);
        sl_vec from = point_in(made);
        sl_vec to = point_in(made);
        double reach = made->entities->shape.radius * (double)random_below(8);
        sl_swept_box swept = sl_swept_box_along(from, to, reach);
        sl_discs found = {0};
        sl_entity_grid_gather(made->context, grid, &swept, &found);
        check_found(made, found, from, to, reach);
        found.count = 0;
        sl_entity_grid_around(made->context, grid, from, reach, &found);
        check_found(made, found, from, from, reach);
    }
}

static void check_kernels(const crowd *made)
{
    sl_vec point = point_in(made);
    sl_pair_list pairs[2];
    uint64_t work_left[2];
    for (size_t simd = 0; simd < 2; simd++) {
        sl_context_use_simd(made->context, simd);
        sl_context_set_work(made->context, UINT64_MAX);
        pairs[simd] = pairs_of(made);
        nearest_to(made, point, 8);
        work_left[simd] = sl_context_work_left(made->context);
    }
    assert_int_equal(work_left[0], work_left[1]);
    assert_int_equal(pairs[0].count, pairs[1].count);
    assert_memory_equal(pairs[0].items, pairs[1].items, pairs[0].count * sizeof(sl_pair));
}

static void pairs_are_those_of_a_full_scan(void **state)
{
    check_crowds(*state, check_pairs);
}

static void nearest_have_the_bits_of_a_full_scan(void **state)
{
    check_crowds(*state, check_nearest);
}

static void searches_miss_nothing(void **state)
{
    check_crowds(*state, check_searches);
}

static void nearest_obeys_filters_and_gives_ids(void **state)
{
    sl_entity entities[6];
    for (size_t i = 0; i < COUNT(entities); i++) {
        entities[i] = disc_at(10 * (double)i, 0, 1);
        entities[i].sensor = i == 1;
    }
    for (uint64_t step = 1; step <= 2; step++) { /* consecutive ids, then others */
        for (size_t i = 0; i < COUNT(entities); i++) {
            entities[i].id = sl_id_number(100 + step * i);
        }
        const sl_scene *scene = scene_of(
            *state, (sl_scene_parts){.entities = entities, .entity_count = COUNT(entities)});
        sl_nearest_query query = {.count = 3, .range = 39};
        query.filter = (sl_filter){.subject = entities[0].id, .exclude = {&entities[3].id, 1}};
        sl_neighbor_list nearest;
        assert_ok(sl_nearest(*state, scene, &query, &nearest));
        assert_int_equal(nearest.count, 2);
        assert_int_equal(nearest.items[0].id.number, entities[2].id.number);
        assert_int_equal(nearest.items[1].id.number, entities[4].id.number);
    }
}

static void kernels_agree_in_order_and_work(void **state)
{
    check_crowds(*state, check_kernels);
}

/* The work of indexing a crowd, pairing it, and one search for each ten entities. */
static double work_per_entity(sl_context *context, layout *place, size_t count)
{
    sl_context_set_work(context, UINT64_MAX);
    crowd made = make_crowd(context, place, count);
    pairs_of(&made);
    for (size_t i = 0; i < count; i += 10) {
        nearest_to(&made, made.entities[i].position, 8);
    }
    return (double)(UINT64_MAX - sl_context_work_left(context)) / (double)count;
}

static void work_is_near_linear(void **state)
{
    double usual = work_per_entity(*state, scattered, 3000);
    for (size_t i = 0; LAYOUTS[i] != half_in_a_pile; i++) {
        double small = work_per_entity(*state, LAYOUTS[i], 3000);
        double large = work_per_entity(*state, LAYOUTS[i], 48000);
        assert_true(small < 4 * usual);
        assert_true(large < 1.5 * small);
    }
}

static void a_pile_is_refused_before_it_fills_memory(void **state)
{
    crowd made = make_crowd(*state, half_in_a_pile, 20000);
    sl_context_set_work(*state, 100000);
    sl_context_set_memory_limit(*state, (size_t)32 << 20);
    sl_pair_list pairs;
    assert_int_equal(sl_overlapping_pairs(*state, made.scene, &(sl_filter){0}, &pairs),
                     SL_TOO_EXPENSIVE);
    assert_int_equal(sl_context_work_left(*state), 0);
}

/* A scene takes a short cut past the full check, and must refuse the same entities. */
static void scenes_refuse_what_the_full_check_does(void **state)
{
    static const double VALUES[] = {
        NAN, INFINITY, -INFINITY, 1e300,      -1e300, 2 * SL_MAX_MAGNITUDE, SL_MAX_MAGNITUDE,
        361, 360,      0,         -0x1p-1074,
    };
    sl_context *context = *state;
    sl_entity entity;
    double *const fields[] = {
        &entity.position.x,   &entity.position.y, &entity.velocity.x, &entity.velocity.y,
        &entity.shape.a.x,    &entity.shape.a.y,  &entity.shape.b.x,  &entity.shape.b.y,
        &entity.shape.radius, &entity.angle,      &entity.facing.x,   &entity.facing.y,
        &entity.fov,          &entity.range,      &entity.near,
    };
    for (size_t i = 0; i < COUNT(fields) * COUNT(VALUES); i++) {
        entity = disc_at(1, 2, 3);
        *fields[i / COUNT(VALUES)] = VALUES[i % COUNT(VALUES)];
        bool is_valid = sl_check_entity(context, &entity);
        sl_context_reset(context);
        const sl_scene *scene = NULL;
        sl_scene_parts parts = {.entities = &entity, .entity_count = 1};
        assert_int_equal(sl_scene_create(context, &parts, &scene), is_valid ? SL_OK : SL_INVALID);
    }
}

static int compare_indices(const void *a, const void *b)
{
    return SL_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void indices_sort_at_any_length(void **state)
{
    (void)state;
    enum { LONGEST = 300 };
    for (size_t round = 0; round < rounds(3000); round++) {
        uint32_t items[LONGEST];
        uint32_t expected[LONGEST];
        size_t count = round % LONGEST;
        size_t shift = 32 + random_below(32);
        for (size_t i = 0; i < count; i++) {
            items[i] = expected[i] = (uint32_t)(random_bits() >> shift);
        }
        sl_sort_indices(items, count);
        qsort(expected, count, sizeof *expected, compare_indices);
        assert_memory_equal(items, expected, count * sizeof *items);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(pairs_are_those_of_a_full_scan),
        context_test(nearest_have_the_bits_of_a_full_scan),
        context_test(searches_miss_nothing),
        context_test(nearest_obeys_filters_and_gives_ids),
        context_test(kernels_agree_in_order_and_work),
        context_test(work_is_near_linear),
        context_test(a_pile_is_refused_before_it_fills_memory),
        context_test(scenes_refuse_what_the_full_check_does),
        context_test(indices_sort_at_any_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
