/* Fog against sl_visible, asked about each cell and each observer in turn. */
#include "support/harness.h"
#include "support/random.h"

enum { MAX_OBSERVERS = 3, MAX_SOLID_TILES = 60 };

static sl_vec grid_point(const sl_fog_query *query, double column, double row)
{
    return (sl_vec){query->origin.x + column * query->cell.x,
                    query->origin.y + row * query->cell.y};
}

static sl_shape square_of(sl_context *context, const sl_fog_query *query, size_t column, size_t row)
{
    sl_shape square;
    assert_ok(sl_box(context, grid_point(query, (double)column, (double)row),
                     grid_point(query, (double)column + 1, (double)row + 1), &square));
    return square;
}

/* Mostly a centre, a corner or the middle of a side, where nearly every line is a tie. */
static sl_vec point_in_grid(const sl_fog_query *query)
{
    double column = (double)random_below(2 * query->columns + 5) / 2 - 1;
    double row = (double)random_below(2 * query->rows + 5) / 2 - 1;
    double jitter = random_below(4) ? 0 : 0.5;
    return grid_point(query, column + random_between(-1, 1) * jitter,
                      row + random_between(-1, 1) * jitter);
}

static sl_wall random_wall(sl_context *context, const sl_fog_query *query)
{
    sl_vec point = point_in_grid(query);
    sl_wall wall = sl_wall_of(
        square_of(context, query, random_below(query->columns), random_below(query->rows)));
    if (random_below(8) == 0) {
        wall.shape = sl_segment(point, point_in_grid(query));
        wall.one_way = random_below(2);
    } else if (random_below(16) == 0) {
        wall.shape = sl_circle(point, query->cell.x / 2);
    }
    wall.blocks = random_below(8) ? SL_ALL_CHANNELS : SL_MOTION;
    return wall;
}

static sl_entity random_observer(const sl_fog_query *query)
{
    sl_entity observer = sl_entity_at(point_in_grid(query));
    observer.range = random_below(4) ? query->cell.x * (double)random_below(30) / 2 : INFINITY;
    observer.facing = sl_direction(45 * (double)random_below(8));
    observer.fov = random_below(2) ? 360 : 45 * (double)random_below(8);
    observer.near = random_below(4) ? 0 : 2 * query->cell.x;
    observer.quadrant = random_below(16) == 0;
    return observer;
}

static bool is_lit(sl_context *context, const sl_scene *scene, const sl_fog_query *query,
                   size_t column, size_t row)
{
    sl_entity target = sl_entity_at(grid_point(query, (double)column + 0.5, (double)row + 0.5));
    if (query->any) { /* adding a position of 0 leaves the corners unrounded */
        target.position = (sl_vec){0, 0};
        target.shape = square_of(context, query, column, row);
    }
    bool is_seen = false;
    for (size_t i = 0; i < query->observers.count && !is_seen; i++) {
        sl_sighting sighting;
        assert_ok(sl_visible(context, scene, query->observers.items[i], &target, false, &sighting));
        is_seen = sighting.verdict == SL_SEEN;
    }
    return is_seen;
}

static sl_fog_query random_grid(void)
{
    static const sl_vec origins[] = {{3, 5}, {-1000.1, 77.7}, {1e9, -1e9}};
    static const sl_vec cells[] = {{1, 1}, {16, 16}, {0.3, 0.3}, {2, 0.7}};
    sl_fog_query query = sl_default_fog_query();
    query.columns = 1 + random_below(random_below(16) ? 20 : 140);
    query.rows = 1 + random_below(query.columns < 8 ? 140 : 16);
    query.origin = origins[random_below(COUNT(origins))];
    query.cell = cells[random_below(COUNT(cells))];
    query.any = random_below(2);
    return query;
}

static void every_cell_is_as_a_single_look_says(void **state)
{
    size_t counts[2] = {0, 0};
    for (size_t round = 0; round < rounds(800); round++) {
        sl_context_reset(*state);
        sl_context_use_simd(*state, random_below(2));
        sl_fog_query query = random_grid();
        sl_wall walls[MAX_SOLID_TILES];
        size_t wall_count = random_below(MAX_SOLID_TILES);
        for (size_t i = 0; i < wall_count; i++) {
            walls[i] = random_wall(*state, &query);
        }
        sl_entity observers[MAX_OBSERVERS];
        const sl_entity *pointers[MAX_OBSERVERS];
        query.observers = (sl_entity_list){pointers, 1 + random_below(MAX_OBSERVERS)};
        for (size_t i = 0; i < query.observers.count; i++) {
            observers[i] = random_observer(&query);
            pointers[i] = &observers[i];
        }
        const sl_scene *scene =
            scene_of(*state, (sl_scene_parts){.walls = walls, .wall_count = wall_count});
        const uint8_t *cells = NULL;
        assert_ok(sl_fog(*state, scene, &query, &cells));
        for (size_t i = 0; i < query.columns * query.rows; i++) {
            if (cells[i] != is_lit(*state, scene, &query, i % query.columns, i / query.columns)) {
                fail_msg("round %zu: cell %zu is %d, with any %d", round, i, cells[i], query.any);
            }
            counts[cells[i]]++;
        }
    }
    assert_true(counts[0] > counts[1] / 8 && counts[1] > counts[0] / 8);
}

static void a_grid_that_cannot_be_drawn_is_refused(void **state)
{
    const sl_scene *scene = scene_of(*state, (sl_scene_parts){0});
    const sl_fog_query invalid[] = {
        {.columns = 1, .rows = 1},
        {.columns = 1, .rows = 1, .cell = {1, NAN}},
        {.columns = 9, .rows = 1, .cell = {1e15, 1}},
        {.columns = 1, .rows = 1, .cell = {1e-9, 1}, .origin = {1e9, 0}},
    };
    const uint8_t *cells = NULL;
    for (size_t i = 0; i < COUNT(invalid); i++) {
        assert_int_equal(sl_fog(*state, scene, &invalid[i], &cells), SL_INVALID);
    }
    sl_fog_query query = {.columns = 2048, .rows = 2048, .cell = {1, 1}};
    assert_ok(sl_fog(*state, scene, &query, &cells));
    query.rows++;
    assert_int_equal(sl_fog(*state, scene, &query, &cells), SL_TOO_EXPENSIVE);
    query.rows = query.columns = SIZE_MAX / 2 + 1;
    assert_int_equal(sl_fog(*state, scene, &query, &cells), SL_TOO_EXPENSIVE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(every_cell_is_as_a_single_look_says),
        context_test(a_grid_that_cannot_be_drawn_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
