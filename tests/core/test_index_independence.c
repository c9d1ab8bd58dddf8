/* No bit of a move depends on how the walls are indexed, or on walls that have been removed. */
#include "support/bodies.h"
#include "support/harness.h"

enum { NEAR_WALLS = 12, DIAGONALS = 8, REMOTE_WALLS = 3000, BODIES = 150 };

static const field YARD = {{-2, -2}, 4, 0};

/* It passes through or near the yard, and rounds far more coarsely than anything else there. */
static sl_wall long_diagonal(void)
{
    double offset = random_between(2, 8) * (random_below(2) ? 1 : -1);
    double reach = random_between(500, 5000);
    return sl_wall_of(
        sl_segment((sl_vec){offset - reach, -reach}, (sl_vec){offset + reach, reach}));
}

static sl_wall *yard_and_remote_walls(sl_context *context)
{
    const field remote = {{-30, 6}, 60, 0};
    sl_wall *walls = random_walls(context, &remote, NEAR_WALLS + DIAGONALS + REMOTE_WALLS, 1);
    const sl_wall *near = random_walls(context, &YARD, NEAR_WALLS, 1);
    for (size_t i = 0; i < NEAR_WALLS + DIAGONALS; i++) {
        walls[i] = i < NEAR_WALLS ? near[i] : long_diagonal();
    }
    /* A point's clearance follows the size of the scene, so this gives both scenes one size. */
    walls[0] = sl_wall_of(sl_circle((sl_vec){-6000, 6000}, 1));
    return walls;
}

static void compare_moves(sl_context *context, const sl_scene *few, const sl_scene *many,
                          const sl_move_query *query)
{
    sl_movement first = move(context, few, *query);
    sl_movement second = move(context, many, *query);
    require_of_move(sl_vec_equal(first.position, second.position), "it ends at the same place",
                    query, &second, NULL, 0);
    assert_int_equal(first.contact_count, second.contact_count);
    for (size_t i = 0; i < first.contact_count; i++) {
        assert_true(sl_vec_equal(first.contacts[i].normal, second.contacts[i].normal));
    }
}

static void remote_walls_change_no_move(void **state)
{
    const field sizes = {{0, 0}, 1, 0};
    size_t stopped = 0;
    for (size_t round = 0; round < rounds(24); round++) {
        sl_context_reset(*state);
        sl_scene_parts parts = {.walls = yard_and_remote_walls(*state),
                                .wall_count = NEAR_WALLS + DIAGONALS};
        const sl_scene *few = scene_of(*state, parts);
        parts.wall_count += REMOTE_WALLS;
        const sl_scene *many = scene_of(*state, parts);
        for (size_t i = 0; i < BODIES; i++) {
            sl_move_query query = sl_default_move_query();
            query.shape = i % 2 ? sl_circle((sl_vec){0, 0}, 0.1) : random_body(*state, &sizes);
            query.position = random_point(&YARD);
            query.by = sl_sub(random_point(&YARD), query.position);
            compare_moves(*state, few, many, &query);
            stopped += move(*state, few, query).contact_count > 0;
        }
    }
    assert_true(stopped > rounds(24) * BODIES / 4);
}

/* A point in a disc, which pushes it out to a clearance that follows the size of the scene. */
static sl_vec pushed_out_point(sl_context *context, const sl_world *world)
{
    sl_move_query query = sl_default_move_query();
    query.position = (sl_vec){0.5, 0};
    return move(context, sl_world_scene(world), query).position;
}

static void a_removed_wall_changes_no_move(void **state)
{
    const sl_wall walls[] = {sl_wall_of(sl_circle((sl_vec){0, 0}, 1)),
                             sl_wall_of(sl_circle((sl_vec){9000, 0}, 1))};
    sl_world *alone = NULL;
    sl_world *both = NULL;
    assert_ok(sl_world_create(*state, &(sl_world_setup){.walls = walls, .wall_count = 1}, &alone));
    assert_ok(sl_world_create(*state, &(sl_world_setup){.walls = walls, .wall_count = 2}, &both));

    sl_id remote = sl_id_number(1);
    sl_world *left = NULL;
    sl_tick_report report;
    assert_ok(
        sl_world_tick(*state, both, &(sl_tick){.remove_walls = {&remote, 1}}, &left, &report));
    assert_true(sl_vec_equal(pushed_out_point(*state, left), pushed_out_point(*state, alone)));
    assert_false(sl_vec_equal(pushed_out_point(*state, both), pushed_out_point(*state, alone)));

    sl_world_release(alone);
    sl_world_release(both);
    sl_world_release(left);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(remote_walls_change_no_move),
        context_test(a_removed_wall_changes_no_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
