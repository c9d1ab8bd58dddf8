/* A table that is derived through many changes is as good as one that is built afresh. */
#include <stdio.h>

#include "support/harness.h"
#include "support/random.h"
#include "world/entity_table.h"

enum { IDS = 1500, TEAMS = 40, STEPS = 400 };

static ptrdiff_t bytes_held;

static bool meter(ptrdiff_t bytes)
{
    bytes_held += bytes;
    return true;
}

static sl_id id_for(size_t number)
{
    static char names[IDS][8];
    int length = snprintf(names[number], sizeof names[number], "e%zu", number);
    return number % 2 ? sl_id_text(names[number], (size_t)length) : sl_id_number(number);
}

static sl_member random_member(sl_id id)
{
    static const sl_sense lingering = {.linger = 1};
    sl_member member = {.entity = sl_entity_at((sl_vec){0, 0})};
    member.entity.id = id;
    /* Low numbers are much the likeliest, so the other teams come and go. */
    size_t team = random_below(1 + random_below(1 + random_below(TEAMS)));
    member.entity.team = team > 0 ? id_for(team) : (sl_id){0};
    member.senses[SL_WATCH] = random_below(4) == 0 ? &lingering : NULL;
    return member;
}

static sl_entity_table *change(sl_context *context, const sl_entity_table *old, size_t removals,
                               size_t additions)
{
    sl_indices removed = {0};
    for (uint32_t i = 0; i < old->count; i++) {
        if (random_below(old->count) < removals) {
            SL_PUSH(context, &removed, i);
        }
    }
    sl_entity_table *table = sl_entity_table_copy(context, old, removed, additions, additions + 1);
    if (table->count > 0) {
        uint32_t index = (uint32_t)random_below(table->count);
        const sl_member member = random_member(table->rows[index].id);
        assert_true(sl_entity_table_set(context, table, index, &member));
    }
    for (size_t i = 0, first = random_below(IDS); i < additions; i++) {
        const sl_member member = random_member(id_for((first + i) % IDS));
        if (sl_id_table_find(&old->ids, member.entity.id) == SL_NOWHERE) {
            assert_true(sl_entity_table_set(context, table, table->count, &member));
        }
    }
    assert_true(sl_entity_table_index(context, table, old, removed));
    return table;
}

static void assert_same_as_fresh(sl_context *context, const sl_entity_table *table)
{
    sl_entity_table *fresh = sl_entity_table_create(context, (sl_meter){0}, table->count);
    for (uint32_t i = 0; i < table->count; i++) {
        assert_true(sl_entity_table_set(context, fresh, i, &table->rows[i].config->member));
    }
    assert_true(sl_entity_table_index(context, fresh, NULL, (sl_indices){0}));
    assert_memory_equal(&table->totals, &fresh->totals, sizeof fresh->totals);
    for (size_t number = 0; number < IDS; number++) {
        sl_id id = id_for(number);
        assert_int_equal(sl_id_table_find(&table->ids, id), sl_id_table_find(&fresh->ids, id));
        assert_int_equal(sl_id_table_find(&table->team_ids, id),
                         sl_id_table_find(&fresh->team_ids, id));
    }
    for (uint32_t i = 0; i < table->count; i++) {
        assert_int_equal(table->rows[i].team, fresh->rows[i].team);
        assert_int_equal(table->rows[i].next_teammate, fresh->rows[i].next_teammate);
    }
    assert_in_range(bytes_held, 1, 2 * sl_entity_table_bytes(fresh));
    assert_int_equal(bytes_held, sl_entity_table_bytes(table));
    sl_shared_release(fresh);
}

static void test_a_table_grows_churns_and_shrinks(void **state)
{
    sl_context *context = *state;
    sl_entity_table *table = sl_entity_table_create(context, (sl_meter){.function = meter}, 0);
    assert_true(sl_entity_table_index(context, table, NULL, (sl_indices){0}));
    size_t longest_chain = 0;
    for (size_t step = 0; step < STEPS; step++) {
        sl_context_reset(context);
        bool is_growing = step < STEPS / 2;
        sl_entity_table *next = change(context, table, is_growing ? 2 : 7, is_growing ? 12 : 4);
        sl_shared_release(table);
        table = next;
        assert_same_as_fresh(context, table);
        longest_chain = (size_t)sl_max((double)longest_chain, (double)table->store->chain_length);
    }
    assert_true(longest_chain > 10);
    sl_shared_release(table);
    assert_int_equal(bytes_held, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {context_test(test_a_table_grows_churns_and_shrinks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
