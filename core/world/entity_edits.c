/* Applies a tick's `remove`, `upsert` and `place` to the new world's entities. */
#include "world/entity_edits.h"

#include <assert.h>

#include "geometry/check.h"
#include "world/deferred_index.h"
#include "world/entity_fields.h"

typedef struct entity_editor {
    sl_update *update;
    const sl_entity_table *old;
    sl_entity_table *table; /* the new table; NULL while the old one is still right */
    bool *is_removed;       /* by the old index; NULL if none is */
    sl_indices removed;     /* the same, sorted */
    size_t added_count;
} entity_editor;

/* The entity's index in the old world, or SL_NOWHERE if it is unknown or removed. */
static uint32_t find_remaining(const entity_editor *edit, sl_id id)
{
    uint32_t index = sl_id_table_find(&edit->old->ids, id);
    return index != SL_NOWHERE && edit->is_removed && edit->is_removed[index] ? SL_NOWHERE : index;
}

static void remove_entity(entity_editor *edit, uint32_t index)
{
    if (index != SL_NOWHERE) {
        edit->is_removed[index] = true;
        SL_PUSH(edit->update->context, &edit->removed, index);
    }
}

static bool mark_removed(entity_editor *edit, sl_id_list ids)
{
    sl_context *context = edit->update->context;
    sl_indices ended = edit->update->before->storage->ended;
    if (ids.count == 0 && ended.count == 0) {
        return true;
    }
    edit->is_removed =
        sl_allocate_zeroed(context, &context->scratch, edit->old->count, sizeof(bool));
    if (!edit->is_removed) {
        return false;
    }
    for (size_t i = 0; i < ended.count; i++) {
        remove_entity(edit, ended.items[i]);
    }
    for (size_t i = 0; i < ids.count; i++) {
        remove_entity(edit, find_remaining(edit, ids.items[i]));
    }
    sl_sort_indices(edit->removed.items, edit->removed.count);
    return sl_spend(context, 2 * ids.count);
}

static bool count_added(entity_editor *edit, const sl_member_change *changes, size_t count)
{
    sl_context *context = edit->update->context;
    for (size_t i = 0; i < count; i++) {
        edit->added_count += find_remaining(edit, changes[i].member.entity.id) == SL_NOWHERE;
    }
    sl_id_table ids;
    return sl_spend(context, 8 * count) &&
           sl_id_table_build(context, &context->scratch, &ids, changes, count, sizeof *changes,
                             "upsert");
}

static size_t final_count(const entity_editor *edit)
{
    return edit->old->count - edit->removed.count + edit->added_count;
}

static sl_world_size forecast_size(const entity_editor *edit)
{
    const sl_tick *tick = edit->update->tick;
    size_t projectiles = edit->old->totals.projectiles;
    for (size_t i = 0; i < edit->removed.count; i++) {
        projectiles -= edit->old->rows[edit->removed.items[i]].projectile != NULL;
    }
    for (size_t i = 0; i < tick->upsert_count; i++) {
        projectiles += tick->upsert[i].member.projectile != NULL;
    }
    return (sl_world_size){final_count(edit), projectiles, !sl_may_defer_index(edit->update)};
}

/* Gives the new world a table of its own, holding the entities that stay. */
static bool copy_table(entity_editor *edit)
{
    edit->table = sl_entity_table_copy(edit->update->context, edit->old, edit->removed,
                                       edit->added_count, edit->update->tick->upsert_count);
    edit->update->world->table = edit->table;
    return edit->table != NULL;
}

static bool copy_entities(entity_editor *edit)
{
    sl_update *update = edit->update;
    const sl_entity *old = update->before->entities;
    sl_copy_without(update->world->entities, old, edit->old->count, sizeof *old, edit->removed);
    if (edit->removed.count == 0 && edit->added_count == 0) {
        return true;
    }
    update->old_indices = SL_SCRATCH(update->context, uint32_t, final_count(edit));
    update->new_indices = SL_SCRATCH(update->context, uint32_t, edit->old->count);
    if (!update->old_indices || !update->new_indices) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < edit->old->count; i++) {
        bool stays = !edit->is_removed || !edit->is_removed[i];
        update->new_indices[i] = stays ? count : SL_NOWHERE;
        if (stays) {
            update->old_indices[count++] = i;
        }
    }
    return copy_table(edit);
}

static bool store_entity(entity_editor *edit, uint32_t index, const sl_member *member)
{
    sl_update *update = edit->update;
    if ((!edit->table && !copy_table(edit)) ||
        !sl_entity_table_set(update->context, edit->table, index, member)) {
        return false;
    }
    const sl_entity_config *config = edit->table->rows[index].config;
    update->world->entities[index] = config->member.entity;
    update->new_config_bytes += sl_shared_bytes(config);
    return true;
}

/* A projectile with no velocity is nearly always a mistake, so one at rest must say that it is. */
static bool check_launch(sl_context *context, const sl_member_change *change, sl_vec velocity)
{
    bool is_launch = change->fields & SL_SET_PROJECTILE && change->member.projectile;
    if (!is_launch || change->fields & SL_SET_VELOCITY || !sl_is_zero(velocity)) {
        return true;
    }
    sl_fail(context, SL_INVALID, "velocity is missing: a projectile needs one");
    return sl_blame_field(context, "velocity");
}

static bool add_entity(entity_editor *edit, const sl_member_change *change)
{
    sl_update *update = edit->update;
    sl_id id = change->member.entity.id;
    if (id.kind == SL_ID_NONE) {
        return sl_fail(update->context, SL_INVALID, "an entity to upsert needs an id");
    }
    if (!(change->fields & SL_SET_POSITION)) {
        return sl_fail(update->context, SL_INVALID,
                       "the world has no entity with the id %s; to add one, give its position",
                       sl_label(id).text);
    }
    sl_member member = {.entity = sl_entity_at((sl_vec){0, 0})};
    member.entity.id = id;
    sl_set_fields(&member, change);

    uint32_t index = edit->table->count;
    uint32_t replaced = sl_id_table_find(&edit->old->ids, id);
    update->transitions[index] = SL_ADDED;
    update->old_indices[index] = replaced;
    if (replaced != SL_NOWHERE) {
        update->new_indices[replaced] = index;
    }
    return check_launch(update->context, change, member.entity.velocity) &&
           store_entity(edit, index, &member);
}

static bool change_entity(entity_editor *edit, uint32_t old_index, const sl_member_change *change)
{
    sl_update *update = edit->update;
    uint32_t index = sl_new_index(update, old_index);
    sl_entity *entity = &update->world->entities[index];
    update->transitions[index] = change->teleport ? SL_TELEPORTED : SL_MOVED;
    sl_set_pose(entity, change);
    unsigned config_fields = change->fields & ~(unsigned)SL_POSE_FIELDS;
    if (config_fields) {
        sl_member member = edit->old->rows[old_index].config->member;
        /* Games resend unchanged fields in every tick, and that must not copy the table. */
        if (!sl_fields_equal(&member, &change->member, config_fields)) {
            bool is_valid =
                member.projectile || check_launch(update->context, change, entity->velocity);
            member.entity = *entity;
            sl_set_fields(&member, change);
            return is_valid && store_entity(edit, index, &member);
        }
    }
    return sl_check_entity(update->context, entity);
}

static bool upsert(entity_editor *edit, const sl_member_change *changes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t old_index = find_remaining(edit, changes[i].member.entity.id);
        if (old_index == SL_NOWHERE ? !add_entity(edit, &changes[i])
                                    : !change_entity(edit, old_index, &changes[i])) {
            return sl_blame(edit->update->context, "upsert", i);
        }
    }
    return true;
}

bool sl_apply_entity_edits(sl_update *update)
{
    sl_context *context = update->context;
    const sl_tick *tick = update->tick;
    entity_editor edit = {.update = update, .old = update->before->table};
    if (!mark_removed(&edit, tick->remove) ||
        !count_added(&edit, tick->upsert, tick->upsert_count)) {
        return false;
    }
    update->world =
        sl_world_allocate(context, sl_meter_of(edit.old), forecast_size(&edit), update->before);
    update->transitions = sl_allocate_zeroed(context, &context->scratch, final_count(&edit), 1);
    if (!update->world || !update->transitions || !copy_entities(&edit) ||
        !upsert(&edit, tick->upsert, tick->upsert_count)) {
        return false;
    }
    /* Entities that left in the last tick give their memory back now, even if nothing changes. */
    if (!edit.table && sl_entity_table_is_wasteful(edit.old) && !copy_table(&edit)) {
        return false;
    }
    if (edit.table) {
        assert(edit.table->count == final_count(&edit));
        return sl_entity_table_index(context, edit.table, edit.old, edit.removed);
    }
    update->world->table = sl_shared_retain(edit.old);
    return true;
}

uint32_t sl_require_entity(const sl_update *update, sl_id id, const char *list, size_t index)
{
    uint32_t found = sl_id_table_find(&update->world->table->ids, id);
    if (found == SL_NOWHERE) {
        sl_fail(update->context, SL_NOT_FOUND,
                "the world has no entity with the id %s; add it with upsert first",
                sl_label(id).text);
        sl_blame(update->context, list, index);
    }
    return found;
}

static bool place_row(sl_context *context, const sl_placement *place, size_t row, sl_entity *entity)
{
    if (place->positions) {
        entity->position = (sl_vec){place->positions[2 * row], place->positions[2 * row + 1]};
    }
    if (place->velocities) {
        entity->velocity = (sl_vec){place->velocities[2 * row], place->velocities[2 * row + 1]};
    }
    if (place->facings) {
        if (!sl_check_number(context, "facing", place->facings[row])) {
            return false;
        }
        entity->facing = sl_direction(place->facings[row]);
    }
    return sl_check_vector(context, "position", entity->position) &&
           sl_check_vector(context, "velocity", entity->velocity);
}

bool sl_apply_placement(const sl_update *update)
{
    const sl_placement *place = &update->tick->place;
    for (size_t row = 0; row < place->ids.count; row++) {
        uint32_t index = sl_require_entity(update, place->ids.items[row], "place", row);
        if (index == SL_NOWHERE ||
            !place_row(update->context, place, row, &update->world->entities[index])) {
            return sl_blame(update->context, "place", row);
        }
    }
    return sl_spend(update->context, 4 * place->ids.count);
}
