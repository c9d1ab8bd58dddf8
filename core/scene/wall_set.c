/* Checks a list of walls, breaks them into edges and indexes those. */
#include "scene/wall_set.h"

#include "geometry/check.h"
#include "index/edge_grid_build.h"

sl_wall sl_wall_of(sl_shape shape)
{
    return (sl_wall){.shape = shape, .restitution = 1, .blocks = SL_ALL_CHANNELS};
}

bool sl_check_wall(sl_context *context, const sl_wall *wall)
{
    if (wall->one_way && sl_shape_is_solid(&wall->shape)) {
        return sl_fail(context, SL_INVALID, "only a segment or a polyline can be one_way");
    }
    return sl_check_shape(context, &wall->shape) &&
           sl_check_amount(context, "restitution", wall->restitution);
}

static sl_edges make_edges(sl_context *context, sl_arena *arena, const sl_wall *walls, size_t count,
                           uint32_t first_slot)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += sl_shape_edge_count(&walls[i].shape);
    }
    sl_edges edges = {.items = sl_allocate(context, arena, total, sizeof(sl_edge))};
    if (!edges.items || !sl_spend(context, total)) {
        return (sl_edges){0};
    }
    for (uint32_t i = 0; i < count; i++) {
        const sl_wall *wall = &walls[i];
        unsigned blocks = wall->open ? 0 : (wall->blocks & SL_ALL_CHANNELS) | SL_ANY_CLOSED_WALL;
        sl_edge model = {
            .owner = first_slot + i, .blocks = (uint8_t)blocks, .one_way = wall->one_way};
        sl_write_edges(&wall->shape, model, &edges.items[edges.count]);
        edges.count += sl_shape_edge_count(&wall->shape);
    }
    assert(edges.count == total);
    return edges;
}

/* Makes the wall own all that it points to. */
static bool keep_wall(sl_context *context, sl_arena *arena, sl_wall *wall)
{
    sl_bytes *attachment = &wall->attachment;
    if (attachment->size > 0) {
        attachment->data = sl_duplicate(context, arena, attachment->data, attachment->size, 1);
    }
    return !sl_failed(context) && sl_id_keep(context, arena, &wall->id) &&
           sl_shape_keep(context, arena, &wall->shape);
}

bool sl_wall_set_build(sl_context *context, sl_arena *arena, sl_wall_set *set, const sl_wall *walls,
                       size_t count, uint32_t first_slot, bool keep)
{
    sl_wall *copies = sl_duplicate(context, arena, walls, count, sizeof *walls);
    if (!copies) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        sl_wall *wall = &copies[i];
        if (!sl_check_wall(context, wall)) {
            return sl_blame(context, "walls", i);
        }
        if (wall->id.kind == SL_ID_NONE) {
            wall->id = sl_id_number(first_slot + i);
        }
        if (keep && !keep_wall(context, arena, wall)) {
            return false;
        }
    }
    *set = (sl_wall_set){.walls = copies, .count = (uint32_t)count};
    if (keep) {
        set->roadmaps = sl_allocate_zeroed(context, arena, 1, sizeof *set->roadmaps);
        set->is_door = sl_allocate_zeroed(context, arena, count, sizeof *set->is_door);
    }
    if (!sl_id_table_build(context, arena, &set->ids, copies, count, sizeof *copies, "walls")) {
        return false;
    }
    sl_edges edges = make_edges(context, arena, copies, count, first_slot);
    return !sl_failed(context) && sl_edge_grid_build(context, arena, &set->grid, edges);
}
