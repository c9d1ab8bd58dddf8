/* A selector decides from a disc's flags what it would from the entity's names. */
#include "support/harness.h"
#include "support/random.h"

#include "scene/scene.h"

enum { ENTITIES = 60, TEAMS = 3 };

/* Up to three of the first `choices` names, which are texts and numbers in turn. */
static sl_id_list random_names(sl_context *context, size_t choices)
{
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz";
    size_t count = random_below(4);
    sl_id *names = sl_context_allocate(context, count + 1, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        size_t choice = random_below(choices);
        names[i] = choice % 2 ? sl_id_number(choice)
                              : (sl_id){.kind = SL_ID_TEXT, .length = 2, .text = &LETTERS[choice]};
    }
    return (sl_id_list){names, count};
}

static const sl_entity_set *random_set(sl_context *context, size_t layer_choices)
{
    sl_entity *entities = random_entities(context, &FIELDS[0], ENTITIES, 1);
    for (size_t i = 0; i < ENTITIES; i++) {
        sl_id_list teams = random_names(context, TEAMS);
        entities[i].team = teams.count > 1 ? teams.items[0] : (sl_id){0};
        entities[i].layers = random_names(context, layer_choices);
        entities[i].sensor = random_below(8) == 0;
    }
    sl_scene_parts parts = {.entities = entities, .entity_count = ENTITIES};
    sl_entity_set *set = sl_context_allocate(context, 1, sizeof *set);
    *set = *scene_of(context, parts)->entities;
    set->layers = sl_allocate_zeroed(context, &context->results, 1, sizeof *set->layers);
    assert_true(sl_entity_set_index(context, &context->results, set, set->entities, ENTITIES));
    return set;
}

static void flags_and_names_agree(void **state)
{
    size_t selected = 0;
    size_t without_bits = 0;
    for (size_t round = 0; round < rounds(400); round++) {
        sl_context_reset(*state);
        size_t layer_choices = round % 2 ? 4 : 3 * SL_MAX_LAYER_BITS;
        const sl_entity_set *set = random_set(*state, layer_choices);
        const sl_filter filter = {
            .has_layers = round % 8 > 0,
            .layers = random_names(*state, layer_choices),
            .exclude = round % 3 ? (sl_id_list){0} : random_names(*state, 8),
            .exclude_teams = random_names(*state, TEAMS),
            .subject = sl_id_number(random_below(ENTITIES)),
        };
        const sl_selector selector = sl_select(*state, set, &filter);
        sl_discs discs = {0};
        sl_entity_grid_around(*state, &set->grid, (sl_vec){0, 0}, INFINITY, &discs);
        assert_int_equal(discs.count, ENTITIES);
        for (size_t i = 0; i < discs.count; i++) {
            bool is_selected = sl_selects_index(*state, &selector, discs.items[i]->number);
            assert_int_equal(sl_selects(*state, &selector, discs.items[i]), is_selected);
            selected += is_selected;
            without_bits += !(discs.items[i]->flags & SL_HAS_LAYER_BITS);
        }
    }
    assert_true(selected > rounds(400));
    assert_true(without_bits > rounds(400));
}

int main(void)
{
    const struct CMUnitTest tests[] = {context_test(flags_and_names_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
