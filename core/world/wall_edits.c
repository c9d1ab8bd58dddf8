/* Applies a setup's or a tick's changes to walls. A change that alters nothing costs no rebuild. */
#include "world/wall_edits.h"

#include "geometry/shape.h"

typedef struct wall_editor {
    sl_context *context;
    const sl_overlay *old;
    sl_overlay *copy;      /* finds the old walls that are still there */
    sl_ranked_walls added; /* new walls, and new versions of old ones */
    bool has_changed;
} wall_editor;

static bool bytes_equal(sl_bytes first, sl_bytes second)
{
    return first.size == second.size &&
           (first.size == 0 || memcmp(first.data, second.data, first.size) == 0);
}

bool sl_wall_equal(const sl_wall *first, const sl_wall *second)
{
    return sl_id_equal(first->id, second->id) && first->open == second->open &&
           first->blocks == second->blocks && first->one_way == second->one_way &&
           first->restitution == second->restitution &&
           sl_shape_equal(&first->shape, &second->shape) &&
           bytes_equal(first->attachment, second->attachment);
}

static bool begin_edit(sl_context *context, const sl_overlay *old, wall_editor *edit)
{
    *edit = (wall_editor){.context = context, .old = old, .copy = sl_overlay_copy(context, old)};
    return edit->copy != NULL;
}

static const sl_overlay *end_edit(wall_editor *edit)
{
    sl_context *context = edit->context;
    if (!sl_failed(context) && edit->has_changed &&
        sl_overlay_add(context, edit->copy, edit->added)) {
        return edit->copy;
    }
    sl_shared_release(edit->copy);
    return sl_failed(context) ? NULL : sl_shared_retain(edit->old);
}

static bool set_masked(wall_editor *edit, uint32_t slot, bool is_masked)
{
    edit->has_changed = true;
    return sl_overlay_mask(edit->context, edit->copy, edit->old, slot, is_masked);
}

static bool remove_walls(wall_editor *edit, sl_id_list ids)
{
    for (size_t i = 0; i < ids.count; i++) {
        uint32_t slot = sl_overlay_find(edit->copy, ids.items[i]);
        if (slot != SL_NOWHERE && !set_masked(edit, slot, true)) {
            return false;
        }
    }
    return true;
}

static bool add_wall(wall_editor *edit, uint32_t rank, const sl_wall *wall)
{
    edit->has_changed = true;
    SL_PUSH(edit->context, &edit->added, (sl_ranked_wall){rank, wall});
    return !sl_failed(edit->context);
}

/* Replaces the wall in the slot, or appends one if the slot is SL_NOWHERE. Borrows the wall. */
static bool put_wall(wall_editor *edit, uint32_t slot, const sl_wall *wall)
{
    if (slot == SL_NOWHERE) {
        return add_wall(edit, edit->copy->next_rank++, wall);
    }
    const sl_scene *scene = &edit->old->scene;
    if (sl_wall_equal(wall, sl_scene_wall(scene, slot))) {
        return true;
    }
    if (!set_masked(edit, slot, true)) {
        return false;
    }
    /*
     * If a wall is back as the base has it, such as a door that was shut again, the base's wall is
     * unmasked and used.
     */
    const sl_wall_set *base = scene->groups[0].set;
    uint32_t rank = sl_wall_rank(scene, slot);
    bool is_restored = rank < base->count && sl_wall_equal(wall, &base->walls[rank]);
    return is_restored ? set_masked(edit, rank, false) : add_wall(edit, rank, wall);
}

static bool put_setup_walls(wall_editor *edit, const sl_wall *given, size_t count)
{
    sl_context *context = edit->context;
    sl_wall *walls = sl_duplicate(context, &context->scratch, given, count, sizeof *walls);
    if (!walls) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (walls[i].id.kind == SL_ID_NONE) {
            walls[i].id = sl_id_number(edit->old->scene.slot_count + i);
        }
        if (!sl_check_wall(context, &walls[i])) {
            return sl_blame(context, "walls", i);
        }
    }
    sl_id_table ids;
    bool put =
        sl_id_table_build(context, &context->scratch, &ids, walls, count, sizeof *walls, "walls");
    for (size_t i = 0; put && i < count; i++) {
        put = put_wall(edit, sl_overlay_find(edit->copy, walls[i].id), &walls[i]);
    }
    return put;
}

const sl_overlay *sl_overlay_for_setup(sl_context *context, const sl_world_setup *setup)
{
    const sl_overlay *base = sl_overlay_of_base(context, (sl_meter){setup->budget, setup->meter},
                                                setup->map, setup->walls, setup->wall_count);
    if (!base || !setup->map) {
        return base;
    }
    const sl_overlay *overlay = NULL;
    wall_editor edit;
    if (begin_edit(context, base, &edit)) {
        if (remove_walls(&edit, setup->remove_walls)) {
            put_setup_walls(&edit, setup->walls, setup->wall_count);
        }
        overlay = end_edit(&edit);
    }
    sl_shared_release(base);
    return overlay;
}

static sl_wall changed_wall(sl_wall wall, const sl_wall_change *change)
{
    const sl_wall *given = &change->wall;
    unsigned fields = change->fields;
    wall.id = given->id;
    wall.shape = fields & SL_SET_WALL_SHAPE ? given->shape : wall.shape;
    wall.attachment = fields & SL_SET_WALL_SHAPE ? given->attachment : wall.attachment;
    wall.blocks = fields & SL_SET_WALL_BLOCKS ? given->blocks : wall.blocks;
    wall.open = fields & SL_SET_WALL_OPEN ? given->open : wall.open;
    wall.restitution = fields & SL_SET_WALL_RESTITUTION ? given->restitution : wall.restitution;
    wall.one_way = fields & SL_SET_WALL_ONE_WAY ? given->one_way : wall.one_way;
    return wall;
}

/* `wall` is room for the result, which must last until the edit ends. */
static bool upsert_wall(wall_editor *edit, const sl_wall_change *change, sl_wall *wall)
{
    if (change->wall.id.kind == SL_ID_NONE) {
        return sl_fail(edit->context, SL_INVALID, "a wall to upsert needs an id");
    }
    uint32_t slot = sl_overlay_find(edit->copy, change->wall.id);
    if (slot == SL_NOWHERE && !(change->fields & SL_SET_WALL_SHAPE)) {
        return sl_fail(edit->context, SL_INVALID,
                       "the world has no wall with the id %s; to add one, give its shape",
                       sl_label(change->wall.id).text);
    }
    *wall = changed_wall(slot == SL_NOWHERE ? sl_wall_of((sl_shape){0})
                                            : *sl_scene_wall(&edit->old->scene, slot),
                         change);
    return sl_check_wall(edit->context, wall) && put_wall(edit, slot, wall);
}

static bool upsert_walls(wall_editor *edit, const sl_wall_change *changes, size_t count)
{
    sl_wall *walls = SL_SCRATCH(edit->context, sl_wall, count);
    for (size_t i = 0; walls && i < count; i++) {
        if (!upsert_wall(edit, &changes[i], &walls[i])) {
            return sl_blame(edit->context, "upsert_walls", i);
        }
    }
    return walls != NULL;
}

const sl_overlay *sl_overlay_after_tick(sl_context *context, const sl_overlay *overlay,
                                        const sl_tick *tick)
{
    if (tick->remove_walls.count == 0 && tick->upsert_wall_count == 0) {
        return sl_shared_retain(overlay);
    }
    sl_id_table ids;
    wall_editor edit;
    if (!sl_id_table_build(context, &context->scratch, &ids, tick->upsert_walls,
                           tick->upsert_wall_count, sizeof(sl_wall_change), "upsert_walls") ||
        !begin_edit(context, overlay, &edit)) {
        return NULL;
    }
    if (remove_walls(&edit, tick->remove_walls)) {
        upsert_walls(&edit, tick->upsert_walls, tick->upsert_wall_count);
    }
    return end_edit(&edit);
}
