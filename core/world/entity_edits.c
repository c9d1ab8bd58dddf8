#include "world/entity_edits.h"

#include "geometry/check.h"
#include "world/same.h"

enum { POSE_FIELDS = SL_SET_POSITION | SL_SET_VELOCITY | SL_SET_ANGLE | SL_SET_FACING };

typedef struct member_editor {
    sl_draft *draft;
    const sl_roster *old;
    sl_roster *roster; /* NULL for as long as the old one will do */
    bool *is_removed;  /* by the old index; NULL if none is */
    size_t removed_count, added_count;
} member_editor;

/* The old index of the member, unless it is removed. */
static uint32_t find_remaining(const member_editor *edit, sl_id id)
{
    uint32_t index = sl_id_table_find(&edit->old->ids, id);
    return index != SL_NOWHERE && edit->is_removed && edit->is_removed[index] ? SL_NOWHERE : index;
}

static bool mark_removed(member_editor *edit, sl_id_list ids)
{
    sl_context *context = edit->draft->context;
    if (ids.count == 0) {
        return true;
    }
    edit->is_removed =
        sl_allocate_zeroed(context, &context->scratch, edit->old->count, sizeof(bool));
    for (size_t i = 0; edit->is_removed && i < ids.count; i++) {
        uint32_t index = find_remaining(edit, ids.items[i]);
        if (index != SL_NOWHERE) {
            edit->is_removed[index] = true;
            edit->removed_count++;
        }
    }
    return sl_spend(context, 2 * ids.count);
}

static bool count_added(member_editor *edit, const sl_member_change *changes, size_t count)
{
    sl_context *context = edit->draft->context;
    for (size_t i = 0; i < count; i++) {
        edit->added_count += find_remaining(edit, changes[i].member.entity.id) == SL_NOWHERE;
    }
    sl_id_table ids;
    return sl_spend(context, 8 * count) &&
           sl_id_table_build(context, &context->scratch, &ids, changes, count, sizeof *changes,
                             "upsert");
}

static size_t final_count(const member_editor *edit)
{
    return edit->old->count - edit->removed_count + edit->added_count;
}

/* Gives the world a roster of its own, with those that stay. */
static bool copy_roster(member_editor *edit)
{
    edit->roster = sl_roster_create(edit->draft->context, sl_meter_of(edit->old), final_count(edit),
                                    edit->old->next_serial);
    edit->draft->world->roster = edit->roster;
    for (uint32_t i = 0; edit->roster && i < edit->old->count; i++) {
        if (!edit->is_removed || !edit->is_removed[i]) {
            sl_roster_carry(edit->roster, &edit->old->entries[i]);
        }
    }
    return edit->roster != NULL;
}

static bool copy_entities(member_editor *edit)
{
    sl_draft *draft = edit->draft;
    const sl_entity *old = draft->before->entities;
    if (edit->removed_count == 0 && edit->added_count == 0) {
        memcpy(draft->world->entities, old, edit->old->count * sizeof *old);
        return true;
    }
    draft->earlier_indices = SL_SCRATCH(draft->context, uint32_t, final_count(edit));
    draft->later_indices = SL_SCRATCH(draft->context, uint32_t, edit->old->count);
    if (!draft->earlier_indices || !draft->later_indices) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < edit->old->count; i++) {
        bool stays = !edit->is_removed || !edit->is_removed[i];
        draft->later_indices[i] = stays ? count : SL_NOWHERE;
        if (stays) {
            draft->earlier_indices[count] = i;
            draft->world->entities[count++] = old[i];
        }
    }
    return copy_roster(edit);
}

static void set_pose(sl_entity *entity, const sl_entity *given, unsigned fields)
{
    entity->position = fields & SL_SET_POSITION ? given->position : entity->position;
    entity->velocity = fields & SL_SET_VELOCITY ? given->velocity : entity->velocity;
    entity->angle = fields & SL_SET_ANGLE ? given->angle : entity->angle;
    entity->facing = fields & SL_SET_FACING ? given->facing : entity->facing;
}

static void set_traits(sl_member *member, const sl_member_change *change)
{
    sl_entity *entity = &member->entity;
    const sl_entity *given = &change->member.entity;
    unsigned fields = change->fields;
    entity->shape = fields & SL_SET_SHAPE ? given->shape : entity->shape;
    entity->team = fields & SL_SET_TEAM ? given->team : entity->team;
    entity->layers = fields & SL_SET_LAYERS ? given->layers : entity->layers;
    entity->fov = fields & SL_SET_FOV ? given->fov : entity->fov;
    entity->quadrant = fields & SL_SET_FOV ? given->quadrant : entity->quadrant;
    entity->range = fields & SL_SET_RANGE ? given->range : entity->range;
    entity->near = fields & SL_SET_NEAR ? given->near : entity->near;
    for (unsigned kind = 0; kind < SL_SENSE_KINDS; kind++) {
        if (fields & ((unsigned)SL_SET_WATCH << kind)) {
            member->senses[kind] = change->member.senses[kind];
        }
    }
}

static bool store_member(member_editor *edit, uint32_t index, const sl_member *member)
{
    sl_draft *draft = edit->draft;
    if ((!edit->roster && !copy_roster(edit)) ||
        !sl_roster_set(draft->context, edit->roster, index, member)) {
        return false;
    }
    const sl_traits *traits = edit->roster->entries[index].traits;
    draft->world->entities[index] = traits->member.entity;
    draft->new_trait_bytes += sl_block_bytes(traits);
    return true;
}

static bool add_member(member_editor *edit, const sl_member_change *change)
{
    sl_draft *draft = edit->draft;
    sl_id id = change->member.entity.id;
    if (id.kind == SL_ID_NONE) {
        return sl_fail(draft->context, SL_INVALID, "an entity to upsert needs an id");
    }
    if (!(change->fields & SL_SET_POSITION)) {
        return sl_fail(draft->context, SL_INVALID,
                       "the world has no entity with the id %s; to add one, give its position",
                       sl_label(id).text);
    }
    sl_member member = {.entity = sl_entity_at((sl_vec){0, 0})};
    member.entity.id = id;
    set_pose(&member.entity, &change->member.entity, change->fields);
    set_traits(&member, change);

    uint32_t index = edit->roster->count;
    uint32_t namesake = sl_id_table_find(&edit->old->ids, id);
    draft->arrivals[index] = SL_ADDED;
    draft->earlier_indices[index] = namesake;
    if (namesake != SL_NOWHERE) {
        draft->later_indices[namesake] = index;
    }
    return store_member(edit, index, &member);
}

static bool change_member(member_editor *edit, uint32_t old_index, const sl_member_change *change)
{
    sl_draft *draft = edit->draft;
    uint32_t index = sl_later_index(draft, old_index);
    sl_entity *entity = &draft->world->entities[index];
    draft->arrivals[index] = change->teleport ? SL_TELEPORTED : SL_MOVED;
    set_pose(entity, &change->member.entity, change->fields);
    if (change->fields & ~(unsigned)POSE_FIELDS) {
        const sl_member *old = &edit->old->entries[old_index].traits->member;
        sl_member member = *old;
        member.entity = *entity;
        set_traits(&member, change);
        if (!sl_same_traits(&member, old)) {
            return store_member(edit, index, &member);
        }
    }
    return sl_check_entity(draft->context, entity);
}

static bool upsert(member_editor *edit, const sl_member_change *changes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t old_index = find_remaining(edit, changes[i].member.entity.id);
        if (old_index == SL_NOWHERE ? !add_member(edit, &changes[i])
                                    : !change_member(edit, old_index, &changes[i])) {
            return sl_blame(edit->draft->context, "upsert", i);
        }
    }
    return true;
}

bool sl_draft_members(sl_draft *draft)
{
    sl_context *context = draft->context;
    const sl_tick *tick = draft->tick;
    member_editor edit = {.draft = draft, .old = draft->before->roster};
    if (!mark_removed(&edit, tick->remove) ||
        !count_added(&edit, tick->upsert, tick->upsert_count)) {
        return false;
    }
    draft->world = sl_world_allocate(context, sl_meter_of(edit.old), final_count(&edit));
    draft->arrivals = sl_allocate_zeroed(context, &context->scratch, final_count(&edit), 1);
    if (!draft->world || !draft->arrivals || !copy_entities(&edit) ||
        !upsert(&edit, tick->upsert, tick->upsert_count)) {
        return false;
    }
    if (edit.roster) {
        return sl_roster_seal(context, edit.roster);
    }
    draft->world->roster = sl_block_retain(edit.old);
    return true;
}

uint32_t sl_draft_find(const sl_draft *draft, sl_id id, const char *list, size_t index)
{
    uint32_t found = sl_id_table_find(&draft->world->roster->ids, id);
    if (found == SL_NOWHERE) {
        sl_fail(draft->context, SL_NOT_FOUND,
                "the world has no entity with the id %s; add it with upsert first",
                sl_label(id).text);
        sl_blame(draft->context, list, index);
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

bool sl_draft_place(const sl_draft *draft)
{
    const sl_placement *place = &draft->tick->place;
    for (size_t row = 0; row < place->ids.count; row++) {
        uint32_t index = sl_draft_find(draft, place->ids.items[row], "place", row);
        if (index == SL_NOWHERE ||
            !place_row(draft->context, place, row, &draft->world->entities[index])) {
            return sl_blame(draft->context, "place", row);
        }
    }
    return sl_spend(draft->context, 4 * place->ids.count);
}
