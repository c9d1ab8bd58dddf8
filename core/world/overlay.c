#include "world/overlay.h"

#include "world/same.h"

typedef struct ranked_wall {
    uint32_t rank;
    bool is_dropped;
    sl_wall wall;
} ranked_wall;

/* An overlay being changed. `walls` starts with its added ones, in their order. */
typedef struct editor {
    sl_context *context;
    const sl_overlay *old;
    const sl_wall_set *base;
    uint64_t *hidden;
    SL_LIST(ranked_wall) walls;
    bool has_changed;
} editor;

static const sl_overlay NO_OVERLAY = {
    .scene = {.map = &SL_NO_WALLS, .added = &SL_NO_WALLS, .entities = &SL_NO_ENTITIES}};

static size_t words_for(uint32_t bits)
{
    return ((size_t)bits + 63) / 64;
}

static void set_hidden(editor *edit, uint32_t slot, bool is_hidden)
{
    uint64_t bit = UINT64_C(1) << (slot % 64);
    edit->hidden[slot / 64] = (edit->hidden[slot / 64] & ~bit) | (is_hidden ? bit : 0);
}

uint32_t sl_overlay_find(const sl_overlay *overlay, sl_id id)
{
    const sl_scene *scene = &overlay->scene;
    uint32_t added = sl_id_table_find(&scene->added->ids, id);
    if (added != SL_NOWHERE) {
        return scene->map->count + added;
    }
    uint32_t slot = sl_id_table_find(&scene->map->ids, id);
    return slot == SL_NOWHERE || sl_wall_is_hidden(scene, slot) ? SL_NOWHERE : slot;
}

static bool begin_edit(sl_context *context, const sl_overlay *old, editor *edit)
{
    const sl_scene *scene = &old->scene;
    size_t words = words_for(scene->map->count);
    *edit = (editor){.context = context, .old = old, .base = scene->map};
    edit->hidden = scene->hidden ? sl_duplicate(context, &context->scratch, scene->hidden, words, 8)
                                 : sl_allocate_zeroed(context, &context->scratch, words, 8);
    for (uint32_t i = 0; i < scene->added->count && sl_spend(context, 2); i++) {
        uint32_t rank = sl_wall_rank(scene, scene->map->count + i);
        SL_PUSH(context, &edit->walls, (ranked_wall){rank, false, scene->added->walls[i]});
    }
    return sl_spend(context, words / 8) && edit->hidden;
}

/* As sl_overlay_find, but not a wall that this edit has removed. */
static uint32_t find_remaining(const editor *edit, sl_id id)
{
    uint32_t slot = sl_overlay_find(edit->old, id);
    if (slot < edit->base->count) {
        return edit->hidden[slot / 64] >> (slot % 64) & 1 ? SL_NOWHERE : slot;
    }
    size_t own = slot - edit->base->count;
    return own < edit->walls.count && !edit->walls.items[own].is_dropped ? slot : SL_NOWHERE;
}

static void remove_walls(editor *edit, sl_id_list ids)
{
    for (size_t i = 0; i < ids.count; i++) {
        uint32_t slot = find_remaining(edit, ids.items[i]);
        if (slot < edit->base->count) {
            set_hidden(edit, slot, true);
        } else if (slot != SL_NOWHERE) {
            edit->walls.items[slot - edit->base->count].is_dropped = true;
        }
        edit->has_changed |= slot != SL_NOWHERE;
    }
}

/* Puts the wall in place of the one in the slot, or with SL_NOWHERE after all others. */
static void put_wall(editor *edit, uint32_t slot, const sl_wall *wall)
{
    uint32_t in_base = edit->base->count;
    if (slot != SL_NOWHERE && sl_same_wall(wall, sl_scene_wall(&edit->old->scene, slot))) {
        return;
    }
    edit->has_changed = true;
    if (slot == SL_NOWHERE) {
        uint32_t rank = in_base + (uint32_t)edit->walls.count;
        SL_PUSH(edit->context, &edit->walls, (ranked_wall){rank, false, *wall});
    } else if (slot < in_base) {
        set_hidden(edit, slot, true);
        SL_PUSH(edit->context, &edit->walls, (ranked_wall){slot, false, *wall});
    } else {
        ranked_wall *own = &edit->walls.items[slot - in_base];
        own->wall = *wall;
        /* A door that is shut again goes back to being the base's. */
        if (own->rank < in_base && sl_same_wall(wall, &edit->base->walls[own->rank])) {
            own->is_dropped = true;
            set_hidden(edit, own->rank, false);
        }
    }
}

static void release_base(void *block)
{
    sl_overlay *overlay = block;
    sl_map_release(overlay->map);
    sl_block_release(overlay->foundation);
}

/* An overlay that changes nothing about the base: the map, the foundation or neither. */
static sl_overlay *create_bare(sl_context *context, sl_meter *meter, sl_map *map,
                               const sl_overlay *foundation)
{
    sl_overlay *overlay = sl_block_create(context, meter, sizeof *overlay, 0, release_base);
    if (overlay) {
        overlay->map = sl_map_retain(map);
        overlay->foundation = sl_block_retain(foundation);
        overlay->scene = NO_OVERLAY.scene;
        if (map || foundation) {
            overlay->scene.map = map ? &map->set : &foundation->added;
        }
        overlay->wall_count = overlay->scene.map->count;
    }
    return overlay;
}

static int compare_ranks(const void *a, const void *b)
{
    return SL_COMPARE(((const ranked_wall *)a)->rank, ((const ranked_wall *)b)->rank);
}

static bool keep_hidden(const editor *edit, sl_overlay *overlay)
{
    size_t words = words_for(edit->base->count);
    size_t count = 0;
    for (size_t i = 0; i < words; i++) {
        count += (size_t)__builtin_popcountll(edit->hidden[i]);
    }
    overlay->wall_count -= count;
    if (count > 0) {
        overlay->scene.hidden =
            sl_duplicate(edit->context, &overlay->block.arena, edit->hidden, words, 8);
    }
    return !sl_failed(edit->context);
}

static bool keep_added(editor *edit, sl_overlay *overlay)
{
    sl_context *context = edit->context;
    sl_arena *arena = &overlay->block.arena;
    sl_wall *walls = SL_SCRATCH(context, sl_wall, edit->walls.count);
    uint32_t *ranks = sl_allocate(context, arena, edit->walls.count, sizeof *ranks);
    if (!walls || !ranks || !sl_spend(context, 32 * edit->walls.count)) {
        return false;
    }
    sl_sort(edit->walls.items, edit->walls.count, sizeof(ranked_wall), compare_ranks);
    uint32_t in_base = edit->base->count;
    uint32_t count = 0;
    for (size_t i = 0; i < edit->walls.count; i++) {
        const ranked_wall *own = &edit->walls.items[i];
        if (!own->is_dropped) {
            ranks[count] = own->rank < in_base ? own->rank : in_base + count;
            walls[count++] = own->wall;
        }
    }
    overlay->scene.added = &overlay->added;
    overlay->scene.ranks = ranks;
    overlay->wall_count += count;
    return count == 0 ||
           sl_wall_set_build(context, arena, &overlay->added, walls, count, in_base, true);
}

static const sl_overlay *end_edit(editor *edit)
{
    if (sl_failed(edit->context)) {
        return NULL;
    }
    if (!edit->has_changed) {
        return sl_block_retain(edit->old);
    }
    sl_overlay *overlay =
        create_bare(edit->context, sl_meter_of(edit->old), edit->old->map, edit->old->foundation);
    if (overlay && !(keep_hidden(edit, overlay) && keep_added(edit, overlay))) {
        sl_block_release(overlay);
        return NULL;
    }
    return overlay;
}

/* The walls get an index that later overlays share, so that opening one door does not rebuild it.
 */
static const sl_overlay *create_founded(sl_context *context, const sl_world_setup *setup)
{
    sl_overlay *foundation = create_bare(context, setup->meter, NULL, NULL);
    const sl_overlay *overlay = NULL;
    if (foundation && sl_wall_set_build(context, &foundation->block.arena, &foundation->added,
                                        setup->walls, setup->wall_count, 0, true)) {
        overlay = create_bare(context, setup->meter, NULL, foundation);
    }
    sl_block_release(foundation);
    return overlay;
}

static void put_first_walls(editor *edit, const sl_wall *given, size_t count)
{
    sl_context *context = edit->context;
    sl_wall *walls = sl_duplicate(context, &context->scratch, given, count, sizeof *walls);
    for (size_t i = 0; walls && i < count; i++) {
        if (walls[i].id.kind == SL_ID_NONE) {
            walls[i].id = sl_id_number(edit->base->count + i);
        }
        if (!sl_check_wall(context, &walls[i])) {
            sl_blame(context, "walls", i);
            return;
        }
    }
    sl_id_table ids;
    if (walls &&
        sl_id_table_build(context, &context->scratch, &ids, walls, count, sizeof *walls, "walls")) {
        for (size_t i = 0; i < count; i++) {
            put_wall(edit, find_remaining(edit, walls[i].id), &walls[i]);
        }
    }
}

const sl_overlay *sl_overlay_create(sl_context *context, const sl_world_setup *setup)
{
    if (!setup->map && setup->wall_count > 0) {
        return create_founded(context, setup);
    }
    const sl_overlay *bare = create_bare(context, setup->meter, setup->map, NULL);
    const sl_overlay *overlay = NULL;
    editor edit;
    if (bare && begin_edit(context, bare, &edit)) {
        remove_walls(&edit, setup->remove_walls);
        put_first_walls(&edit, setup->walls, setup->wall_count);
        overlay = end_edit(&edit);
    }
    sl_block_release(bare);
    return overlay;
}

static sl_wall changed_wall(sl_wall wall, const sl_wall_change *change)
{
    const sl_wall *given = &change->wall;
    unsigned fields = change->fields;
    wall.id = given->id;
    wall.shape = fields & SL_SET_WALL_SHAPE ? given->shape : wall.shape;
    wall.blocks = fields & SL_SET_WALL_BLOCKS ? given->blocks : wall.blocks;
    wall.open = fields & SL_SET_WALL_OPEN ? given->open : wall.open;
    wall.restitution = fields & SL_SET_WALL_RESTITUTION ? given->restitution : wall.restitution;
    wall.one_way = fields & SL_SET_WALL_ONE_WAY ? given->one_way : wall.one_way;
    return wall;
}

static bool upsert_wall(editor *edit, const sl_wall_change *change)
{
    if (change->wall.id.kind == SL_ID_NONE) {
        return sl_fail(edit->context, SL_INVALID, "a wall to upsert needs an id");
    }
    uint32_t slot = find_remaining(edit, change->wall.id);
    if (slot == SL_NOWHERE && !(change->fields & SL_SET_WALL_SHAPE)) {
        return sl_fail(edit->context, SL_INVALID,
                       "the world has no wall with the id %s; to add one, give its shape",
                       sl_label(change->wall.id).text);
    }
    sl_wall wall = changed_wall(slot == SL_NOWHERE ? sl_wall_of((sl_shape){0})
                                                   : *sl_scene_wall(&edit->old->scene, slot),
                                change);
    if (!sl_check_wall(edit->context, &wall)) {
        return false;
    }
    put_wall(edit, slot, &wall);
    return !sl_failed(edit->context);
}

const sl_overlay *sl_overlay_change(sl_context *context, const sl_overlay *overlay,
                                    const sl_tick *tick)
{
    if (tick->remove_walls.count == 0 && tick->upsert_wall_count == 0) {
        return sl_block_retain(overlay);
    }
    sl_id_table ids;
    editor edit;
    if (!sl_id_table_build(context, &context->scratch, &ids, tick->upsert_walls,
                           tick->upsert_wall_count, sizeof(sl_wall_change), "upsert_walls") ||
        !begin_edit(context, overlay, &edit)) {
        return NULL;
    }
    remove_walls(&edit, tick->remove_walls);
    for (size_t i = 0; i < tick->upsert_wall_count; i++) {
        if (!upsert_wall(&edit, &tick->upsert_walls[i])) {
            sl_blame(context, "upsert_walls", i);
            return NULL;
        }
    }
    return end_edit(&edit);
}

void sl_overlay_list(sl_context *context, const sl_overlay *overlay, bool on_map,
                     sl_wall_list *walls, sl_id_list *removed)
{
    const sl_scene *scene = &overlay->scene;
    uint32_t in_base = scene->map->count;
    uint32_t end = in_base + scene->added->count;
    bool lists_base = !on_map || !overlay->map;
    size_t hidden_count = end - overlay->wall_count;
    const sl_wall **items =
        SL_RESULT(context, const sl_wall *, lists_base ? overlay->wall_count : end - in_base);
    sl_id *ids = SL_RESULT(context, sl_id, hidden_count);
    *walls = (sl_wall_list){items, 0};
    *removed = (sl_id_list){ids, 0};
    if (!items || !ids || !sl_spend(context, end)) {
        return;
    }
    uint32_t added = in_base;
    for (uint32_t slot = 0; slot < in_base; slot++) {
        if (added < end && sl_wall_rank(scene, added) == slot) {
            items[walls->count++] = sl_scene_wall(scene, added++);
        } else if (lists_base && !sl_wall_is_hidden(scene, slot)) {
            items[walls->count++] = sl_scene_wall(scene, slot);
        } else if (!lists_base && sl_wall_is_hidden(scene, slot)) {
            ids[removed->count++] = sl_scene_wall(scene, slot)->id;
        }
    }
    while (added < end) {
        items[walls->count++] = sl_scene_wall(scene, added++);
    }
}
