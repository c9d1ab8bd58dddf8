/*
 * No byte of an entity is dropped by an upsert or by history. This reads the struct as bytes, so it
 * fails when a field is added to sl_member and not to the table in world/entity_fields.c.
 */
#include "support/harness.h"
#include "world/entity_fields.h"

/* A member in which every byte of a field is 0xFF, and every byte of padding is 0. */
static sl_member without_padding(void)
{
    sl_member member;
    memset(&member, 0xFF, sizeof member);
#if __has_builtin(__builtin_clear_padding)
    __builtin_clear_padding(&member);
#else
    skip(); /* only GCC can tell padding from fields */
#endif
    return member;
}

static void test_an_upsert_can_set_every_byte(void **state)
{
    (void)state;
    sl_member_change change = {.member = without_padding(), .fields = ~0U};
    sl_member member;
    memset(&member, 0, sizeof member);
    sl_set_fields(&member, &change);
    /* The id names the entity, and its flags follow from its other fields. */
    memcpy(&member.entity.id, &change.member.entity.id, sizeof(sl_id));
    memcpy(&member.entity.sensor, &change.member.entity.sensor, sizeof(bool));
    assert_memory_equal(&member, &change.member, sizeof member);
}

static sl_world *after_tick(sl_context *context, sl_world *world, sl_tick tick)
{
    sl_world *next = NULL;
    sl_tick_report report;
    tick.has_time = true;
    assert_ok(sl_world_tick(context, world, &tick, &next, &report));
    sl_world_release(world);
    return next;
}

static void test_history_gives_back_each_field_as_it_was(void **state)
{
    sl_context *context = *state;
    sl_id layer = sl_id_text("layer", 5);
    sl_member first = {.entity = sl_entity_at((sl_vec){1, 2})};
    first.entity.id = sl_id_number(1);
    sl_member_change change = {
        .member.entity = {first.entity.id,
                          {3, 4},
                          {5, 6},
                          sl_circle((sl_vec){0, 0}, 7),
                          8,
                          sl_id_text("team", 4),
                          {&layer, 1},
                          {1, 0},
                          9,
                          10,
                          11,
                          true,
                          false},
        .teleport = true,
    };
    sl_world *world = NULL;
    sl_world_setup setup = {.members = &first, .member_count = 1, .history = 100};
    assert_ok(sl_world_create(context, &setup, &world));

    enum { BITS = 32 };
    sl_member expected[BITS + 1] = {first};
    for (unsigned bit = 0; bit < BITS; bit++) {
        change.fields = 1U << bit;
        expected[bit + 1] = expected[bit];
        sl_set_fields(&expected[bit + 1], &change);
        world = after_tick(context, world,
                           (sl_tick){.time = bit + 1, .upsert = &change, .upsert_count = 1});
    }
    assert_true(sl_fields_equal(&expected[BITS], &change.member, ~0U));
    for (unsigned time = 0; time <= BITS; time++) {
        const sl_entity *past = NULL;
        assert_ok(sl_world_rewind_entity(context, world, time, first.entity.id, &past));
        assert_true(sl_fields_equal(&(sl_member){.entity = *past}, &expected[time], ~0U));
    }
    sl_world_release(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_an_upsert_can_set_every_byte),
        context_test(test_history_gives_back_each_field_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
