/* History gives back what the world was, shares what did not change, and can be trimmed. */
#include "support/busy_world.h"
#include "support/harness.h"
#include "support/random.h"

enum { CROWD = 700, TICKS = 24 };

static ptrdiff_t bytes_held;
static bool is_meter_shut;

static bool meter(ptrdiff_t bytes)
{
    if (bytes > 0 && is_meter_shut) {
        return false;
    }
    bytes_held += bytes;
    return true;
}

static sl_member member_on(sl_context *context, const field *ground, uint64_t id)
{
    sl_member member = {.entity = *random_entities(context, ground, 1, ground->size / 50)};
    member.entity.id = sl_id_number(id);
    return member;
}

static sl_world *create_crowd(sl_context *context, const field *ground, size_t count)
{
    sl_member *members = sl_context_allocate(context, count, sizeof *members);
    for (size_t i = 0; i < count; i++) {
        members[i] = member_on(context, ground, i);
    }
    sl_world_setup setup = {
        .members = members, .member_count = count, .history = 1000, .meter = meter};
    sl_world *world = NULL;
    assert_ok(sl_world_create(context, &setup, &world));
    return world;
}

static sl_world *next_world(sl_context *context, const sl_world *world, sl_tick tick)
{
    sl_world *next = NULL;
    sl_tick_report report;
    tick.has_time = true;
    tick.time = sl_world_summarize(world).time + 1;
    assert_ok(sl_world_tick(context, world, &tick, &next, &report));
    return next;
}

/* Removes a run of ids, and steps, teleports, reshapes or brings back some of the others. */
static sl_tick random_tick(sl_context *context, const field *ground, bool *has_jumped)
{
    sl_id *removed = sl_context_allocate(context, CROWD, sizeof *removed);
    sl_member_change *changes = sl_context_allocate(context, CROWD, sizeof *changes);
    sl_tick tick = {.remove.items = removed, .upsert = changes};
    size_t first_removed = random_below(CROWD);
    size_t end_removed = first_removed + random_below(random_below(4) ? 3 : 150);
    size_t odds_of_change = 1 + random_below(2) * random_below(300);
    for (size_t id = 0; id < CROWD; id++) {
        has_jumped[id] = id >= first_removed && id < end_removed;
        if (has_jumped[id]) {
            removed[tick.remove.count++] = sl_id_number(id);
        }
        if (random_below(odds_of_change) == 0) {
            sl_member_change *change = &changes[tick.upsert_count++];
            *change = (sl_member_change){
                .member = member_on(context, ground, id),
                .fields = SL_SET_POSITION | (random_below(20) ? 0 : SL_SET_SHAPE),
                .teleport = random_below(10) == 0,
            };
            has_jumped[id] |= change->teleport;
        }
    }
    return tick;
}

static void shorten_steps(const sl_world *world, sl_tick *tick)
{
    for (size_t i = 0; i < tick->upsert_count; i++) {
        sl_member_change *change = (sl_member_change *)&tick->upsert[i];
        sl_entity *entity = &change->member.entity;
        const sl_entity *old = sl_scene_entity(sl_world_scene(world), entity->id);
        if (old && !change->teleport && random_below(500) > 0) {
            entity->position = sl_lerp(old->position, entity->position, 1.0 / 32);
        }
    }
}

/* The scene between two worlds, worked out from those worlds and not from any history. */
static const sl_scene *scene_between(sl_context *context, const sl_world *earlier,
                                     const sl_world *later, const bool *has_jumped, double share)
{
    size_t count = sl_world_summarize(earlier).member_count;
    sl_entity *entities = sl_context_allocate(context, count, sizeof *entities);
    for (size_t i = 0; i < count; i++) {
        entities[i] = sl_world_member(earlier, i).entity;
        const sl_entity *next = sl_scene_entity(sl_world_scene(later), entities[i].id);
        if (next && !has_jumped[next->id.number]) {
            entities[i].position = sl_lerp(entities[i].position, next->position, share);
        }
    }
    return scene_of(context, (sl_scene_parts){.entities = entities, .entity_count = count});
}

static size_t compare_overlaps(sl_context *context, const sl_scene *actual,
                               const sl_scene *expected, const sl_shape *shape)
{
    sl_entity_list found;
    sl_entity_list wanted;
    assert_ok(sl_overlapping_entities(context, actual, shape, &(sl_filter){0}, &found));
    assert_ok(sl_overlapping_entities(context, expected, shape, &(sl_filter){0}, &wanted));
    assert_int_equal(found.count, wanted.count);
    for (size_t i = 0; i < found.count; i++) {
        assert_int_equal(found.items[i]->id.number, wanted.items[i]->id.number);
        assert_true(sl_vec_equal(found.items[i]->position, wanted.items[i]->position));
    }
    return found.count;
}

static size_t compare_moment(sl_context *context, const field *ground, const sl_world *world,
                             double time, const sl_scene *expected)
{
    for (uint64_t id = 0; id < CROWD; id++) {
        const sl_entity *wanted = sl_scene_entity(expected, sl_id_number(id));
        const sl_entity *found = NULL;
        assert_ok(sl_world_rewind_entity(context, world, time, sl_id_number(id), &found));
        assert_int_equal(found != NULL, wanted != NULL);
        assert_true(!found || (wanted && sl_vec_equal(found->position, wanted->position)));
    }
    const sl_scene *whole = NULL;
    assert_ok(sl_world_rewind(context, world, &time, &whole));
    size_t overlaps = 0;
    for (size_t i = 0; i < 12; i++) {
        sl_area area = {random_point(ground), random_point(ground), (double)(i % 3) * 0.25};
        area.to = i % 4 ? area.to : area.from;
        sl_shape shape = sl_capsule(area.from, area.to, area.radius);
        const sl_scene *part = NULL;
        assert_ok(sl_world_rewind_area(context, world, &time, &area, &part));
        overlaps += compare_overlaps(context, part, expected, &shape);
        compare_overlaps(context, whole, expected, &shape);
    }
    return overlaps;
}

static void test_the_past_is_what_the_worlds_were(void **state)
{
    sl_context *context = *state;
    static bool has_jumped[TICKS][CROWD];
    for (const field *ground = FIELDS; ground < FIELDS + FIELD_COUNT; ground++) {
        sl_world *worlds[TICKS + 1] = {create_crowd(context, ground, CROWD)};
        for (size_t i = 0; i < TICKS; i++) {
            sl_tick tick = random_tick(context, ground, has_jumped[i]);
            shorten_steps(worlds[i], &tick);
            worlds[i + 1] = next_world(context, worlds[i], tick);
            sl_context_reset(context);
        }
        size_t overlaps = 0;
        for (size_t i = 0; i < TICKS; i++) {
            double share = (double)random_below(8) / 8;
            const sl_scene *expected =
                scene_between(context, worlds[i], worlds[i + 1], has_jumped[i], share);
            overlaps += compare_moment(context, ground, worlds[TICKS], (double)i + share, expected);
            sl_context_reset(context);
            sl_world_release(worlds[i]);
        }
        assert_true(overlaps > TICKS);
        assert_int_equal(sl_world_summarize(worlds[TICKS]).bytes, bytes_held);
        sl_world_release(worlds[TICKS]);
    }
}

static void advance(sl_context *context, sl_world **world, sl_tick tick)
{
    sl_world *next = next_world(context, *world, tick);
    sl_world_release(*world);
    *world = next;
}

static void test_a_rewound_ray_costs_far_less_than_the_whole_scene(void **state)
{
    sl_context *context = *state;
    const field ground = {.size = 1000};
    sl_world *world = create_crowd(context, &ground, 10000);
    advance(context, &world, (sl_tick){0});
    const sl_area areas[] = {{.radius = INFINITY}, {{100, 100}, {200, 150}, 0}};
    uint64_t work[COUNT(areas)];
    for (size_t i = 0; i < COUNT(areas); i++) {
        const sl_scene *scene = NULL;
        sl_context_set_work(context, UINT64_MAX);
        assert_ok(sl_world_rewind_area(context, world, &(double){0.5}, &areas[i], &scene));
        work[i] = UINT64_MAX - sl_context_work_left(context);
    }
    assert_in_range(work[1], 1, work[0] / 20);
    sl_world_release(world);
}

static void test_history_shares_the_members_that_did_not_change(void **state)
{
    sl_context *context = *state;
    const field ground = {.size = 1000};
    sl_world *world = create_crowd(context, &ground, 10000);
    size_t first_bytes = sl_world_summarize(world).bytes;
    for (uint64_t i = 0; i < 60; i++) {
        sl_id gone = sl_id_number(i * 150);
        sl_member_change changes[] = {{member_on(context, &ground, 10000 + i), SL_SET_POSITION, 0},
                                      {member_on(context, &ground, 9000 + i), SL_SET_POSITION, 0}};
        advance(context, &world,
                (sl_tick){.remove = {&gone, 1}, .upsert = changes, .upsert_count = COUNT(changes)});
    }
    assert_in_range(sl_world_summarize(world).history_bytes, 1, first_bytes / 4);
    sl_world_release(world);
}

static double oldest_time(sl_context *context, const sl_world *world)
{
    double time = -1;
    const sl_scene *scene = NULL;
    assert_ok(sl_world_rewind(context, world, &time, &scene));
    return time;
}

static uint64_t digest_of_tick(sl_context *context, const sl_world *world, const sl_tick *tick)
{
    sl_world *next = NULL;
    sl_tick_report report;
    assert_ok(sl_world_tick(context, world, tick, &next, &report));
    uint64_t digest = busy_digest(tick, &report);
    sl_world_release(next);
    return digest;
}

static void test_trimming_needs_no_memory_and_changes_only_the_history(void **state)
{
    sl_context *context = *state;
    sl_world_setup setup = busy_setup(context, 40);
    setup.meter = meter;
    setup.history = 1000;
    sl_world *world = NULL;
    assert_ok(sl_world_create(context, &setup, &world));
    for (size_t i = 0; i < 30; i++) {
        busy_step(context, &world, (sl_crew){0});
    }
    sl_tick tick = busy_tick(context, world);
    uint64_t digest = digest_of_tick(context, world, &tick);
    double oldest = oldest_time(context, world);
    size_t half = sl_world_summarize(world).history_bytes / 2;
    ptrdiff_t held_before = bytes_held;

    sl_world *trimmed = NULL;
    is_meter_shut = true;
    assert_ok(sl_world_trim_history(context, world, half, &trimmed));
    is_meter_shut = false;
    sl_world_release(world);

    assert_in_range(sl_world_summarize(trimmed).history_bytes, half / 2, half);
    assert_true(held_before - bytes_held >= (ptrdiff_t)half);
    assert_true(oldest_time(context, trimmed) > oldest);
    assert_int_equal(digest_of_tick(context, trimmed, &tick), digest);
    sl_world_release(trimmed);
    assert_int_equal(bytes_held, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(test_the_past_is_what_the_worlds_were),
        context_test(test_a_rewound_ray_costs_far_less_than_the_whole_scene),
        context_test(test_history_shares_the_members_that_did_not_change),
        context_test(test_trimming_needs_no_memory_and_changes_only_the_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
