/* Moves departed entities behind the rest, and renumbers everything that refers to an entity. */
#include "world/departures.h"

#include "world/projectile/roster.h"

/* Moves the departed items to the end of the array. Both groups keep their order. */
static void move_to_end(sl_context *context, void *array, size_t count, size_t size,
                        sl_indices departed)
{
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    char *items = array;
    char *saved = items ? sl_allocate(context, &context->scratch, departed.count, size) : NULL;
    for (size_t i = 0; saved && i < departed.count; i++) {
        memcpy(saved + i * size, items + departed.items[i] * size, size);
    }
    if (saved) {
        sl_copy_without(items, items, count, size, departed);
        memcpy(items + (count - departed.count) * size, saved, departed.count * size);
    }
    sl_arena_rewind(&context->scratch, mark);
}

/* For each present index, the index that the entity will have. */
static uint32_t *final_indices(sl_context *context, uint32_t count, sl_indices departed)
{
    uint32_t *places = SL_SCRATCH(context, uint32_t, count);
    uint32_t gone = 0;
    for (uint32_t i = 0; places && i < count; i++) {
        bool departs = gone < departed.count && departed.items[gone] == i;
        places[i] = departs ? count - (uint32_t)departed.count + gone++ : i - gone;
    }
    return places;
}

static bool renumber_index_maps(sl_update *update, const uint32_t *places, uint32_t staying)
{
    sl_context *context = update->context;
    uint32_t count = update->world->table->count;
    uint32_t old_count = update->before->table->count;
    uint32_t *old_indices = SL_SCRATCH(context, uint32_t, count);
    uint32_t *new_indices = SL_SCRATCH(context, uint32_t, old_count);
    if (!old_indices || !new_indices) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        old_indices[places[i]] = sl_old_index(update, i);
    }
    for (uint32_t i = 0; i < old_count; i++) {
        uint32_t index = sl_new_index(update, i);
        new_indices[i] =
            index != SL_NOWHERE && places[index] < staying ? places[index] : SL_NOWHERE;
    }
    update->old_indices = old_indices;
    update->new_indices = new_indices;
    return true;
}

static void renumber_contact(const sl_entity *entities, const uint32_t *places, sl_contact *contact)
{
    if (contact->entity) {
        contact->entity = &entities[places[contact->entity - entities]];
    }
}

static void renumber_contacts(const sl_update *update, const uint32_t *places,
                              const sl_tick_report *report)
{
    const sl_entity *entities = update->world->entities;
    for (size_t i = 0; i < update->tick->slide_count; i++) {
        sl_movement *movement = (sl_movement *)&report->slid[i];
        for (size_t j = 0; j < movement->contact_count; j++) {
            renumber_contact(entities, places, (sl_contact *)&movement->contacts[j]);
        }
        renumber_contact(entities, places, &movement->ground);
    }
}

/* The world's storage holds the departed rows, since later stages of the tick read them. */
static bool replace_table(const sl_update *update, sl_indices departed)
{
    sl_context *context = update->context;
    sl_world *world = update->world;
    sl_world_storage *storage = world->storage;
    const sl_entity_table *old = world->table;
    storage->departed =
        sl_allocate(context, &storage->shared.arena, departed.count, sizeof(sl_entity_row));
    for (size_t i = 0; storage->departed && i < departed.count; i++) {
        storage->departed[storage->departed_count++] = old->rows[departed.items[i]];
    }
    sl_entity_table *table = sl_entity_table_without(context, old, departed);
    if (!table) {
        return false;
    }
    world->table = table;
    bool is_indexed = sl_entity_table_index(context, table, old, departed);
    sl_shared_release(old);
    return is_indexed;
}

bool sl_remove_departed(sl_update *update, sl_indices departed, const sl_tick_report *report)
{
    sl_context *context = update->context;
    sl_world *world = update->world;
    uint32_t count = world->table->count;
    if (departed.count == 0) {
        return true;
    }
    if (world->storage->is_index_deferred) {
        departed.items = sl_duplicate(context, &world->storage->shared.arena, departed.items,
                                      departed.count, sizeof *departed.items);
        world->storage->ended = departed;
        return departed.items != NULL;
    }
    const uint32_t *places = final_indices(context, count, departed);
    if (!places || !renumber_index_maps(update, places, count - (uint32_t)departed.count)) {
        return false;
    }
    renumber_contacts(update, places, report);
    move_to_end(context, world->entities, count, sizeof(sl_entity), departed);
    sl_roster_remove(&world->roster, departed);
    move_to_end(context, update->transitions, count, 1, departed);
    move_to_end(context, (void *)update->trajectories, count, sizeof(sl_trajectory *), departed);
    return sl_spend(context, count) && replace_table(update, departed);
}
