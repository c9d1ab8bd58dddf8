/* Carries the roster of projectiles from one world to the next. */
#include "world/projectile/roster.h"

#include "world/entity_fields.h"

static bool allocate(sl_context *context, sl_world *world)
{
    world->roster.items = sl_allocate(context, &world->storage->shared.arena,
                                      world->table->totals.projectiles, sizeof(sl_roster_entry));
    return world->roster.items != NULL;
}

static void append(sl_world *world, uint32_t index, const sl_projectile_state *state)
{
    const sl_projectile *settings = world->table->rows[index].projectile;
    world->roster.items[world->roster.count++] = (sl_roster_entry){
        .index = index,
        .channel = (uint8_t)sl_projectile_channel(settings),
        .is_homing = settings->homing != NULL,
        .radius = world->entities[index].shape.radius,
        .lifetime = settings->lifetime,
        .state = *state,
    };
}

bool sl_roster_create(sl_context *context, sl_world *world)
{
    const sl_entity_table *table = world->table;
    if (table->totals.projectiles > 0 && allocate(context, world)) {
        for (uint32_t i = 0; i < table->count; i++) {
            if (table->rows[i].projectile) {
                append(world, i, &table->rows[i].config->member.projectile_state);
            }
        }
    }
    return !sl_failed(context);
}

/* Copies the old entries from `*next` on that stay, as far as the entity at the new index `end`. */
static void copy_until(const sl_update *update, size_t *next, uint32_t end)
{
    const sl_roster old = update->before->roster;
    sl_roster roster = update->world->roster;
    size_t place = *next;
    for (; place < old.count; place++) {
        uint32_t index = sl_new_index(update, old.items[place].index);
        if (index == SL_NOWHERE || update->transitions[index] == SL_ADDED) {
            continue;
        }
        if (index >= end) {
            break;
        }
        roster.items[roster.count] = old.items[place];
        roster.items[roster.count++].index = index;
    }
    update->world->roster = roster;
    *next = place;
}

typedef SL_LIST(uint64_t) key_list;

/* The upserts that may change an entry, sorted. A key is an entity's index, then the upsert's. */
static key_list list_changes(const sl_update *update)
{
    key_list keys = {0};
    for (size_t i = 0; i < update->tick->upsert_count; i++) {
        const sl_member_change *change = &update->tick->upsert[i];
        if (change->fields & (SL_SET_PROJECTILE | SL_SET_SHAPE)) {
            uint64_t index = sl_id_table_find(&update->world->table->ids, change->member.entity.id);
            SL_PUSH(update->context, &keys, index << 32 | i);
        }
    }
    sl_sort_keys(keys.items, keys.count);
    return keys;
}

bool sl_roster_carry(const sl_update *update)
{
    sl_world *world = update->world;
    const sl_roster *old = &update->before->roster;
    key_list changes = list_changes(update);
    if (sl_failed(update->context) || !allocate(update->context, world)) {
        return false;
    }
    size_t next = 0;
    for (size_t i = 0; i < changes.count; i++) {
        uint32_t index = (uint32_t)(changes.items[i] >> 32);
        const sl_member_change *change = &update->tick->upsert[(uint32_t)changes.items[i]];
        const sl_projectile_state *state = &change->member.projectile_state;
        copy_until(update, &next, index);
        if (next < old->count && sl_new_index(update, old->items[next].index) == index) {
            state = change->fields & SL_SET_PROJECTILE ? state : &old->items[next].state;
            next++;
        }
        if (world->table->rows[index].projectile) {
            append(world, index, state);
        }
    }
    copy_until(update, &next, SL_NOWHERE);
    assert(world->roster.count == world->table->totals.projectiles);
    for (size_t i = 0; world->overlay != update->before->overlay && i < world->roster.count; i++) {
        world->roster.items[i].clearway = (sl_clearway){0};
    }
    return true;
}

void sl_keep_state_ids(sl_context *context, sl_arena *arena, sl_projectile_state *state)
{
    sl_id_keep(context, arena, &state->target);
    if (state->pierced.count > 0 && sl_spend(context, state->pierced.count)) {
        sl_copy_id_list(context, arena, &state->pierced);
    }
}

void sl_roster_remove(sl_roster *roster, sl_indices removed)
{
    uint32_t gone = 0;
    for (size_t i = 0; i < roster->count; i++) {
        if (gone < removed.count && removed.items[gone] == roster->items[i].index) {
            gone++;
        } else if (gone > 0) {
            roster->items[i - gone] = roster->items[i];
            roster->items[i - gone].index -= gone;
        }
    }
    roster->count -= gone;
}

/* A galloping search, since most runs are either very short or very long. */
size_t sl_roster_run(const sl_roster *roster, size_t first)
{
    const sl_roster_entry *run = &roster->items[first];
    size_t last = 0;
    for (size_t step = 1; step > 0;) {
        size_t probe = last + step;
        bool is_in_run = first + probe < roster->count && run[probe].index - run->index == probe;
        last = is_in_run ? probe : last;
        step = is_in_run ? 2 * step : step / 2;
    }
    return last + 1;
}

sl_roster_entry *sl_roster_find(const sl_roster *roster, uint32_t index)
{
    size_t low = 0;
    for (size_t high = roster->count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (roster->items[middle].index <= index) {
            low = middle;
        } else {
            high = middle;
        }
    }
    assert(roster->items[low].index == index);
    return &roster->items[low];
}
