/* Runs the sweep kernel on each group of walls, and merges what it finds by rank. */
#include "scene/few_walls.h"

#include "base/simd_dispatch.h"
#include "scene/walls.h"

static bool insert_by_rank(const sl_scene *scene, const sl_edge *edge, sl_few_edges *edges)
{
    if (edges->count == SL_FEW_EDGES) {
        return false;
    }
    size_t place = edges->count++;
    while (sl_has_reordered_walls(scene) && place > 0 &&
           sl_wall_rank(scene, edges->items[place - 1].owner) > sl_wall_rank(scene, edge->owner)) {
        edges->items[place] = edges->items[place - 1];
        place--;
    }
    edges->items[place] = *edge;
    return true;
}

bool sl_sweep_wall_groups(sl_context *context, const sl_scene *scene, unsigned channel,
                          sl_edge_sweep *sweep, sl_few_edges *edges)
{
    const sl_sweep_kernels *kernels = SL_KERNELS(context, sl_sweep_kernels);
    bool (*kernel)(sl_edge_sweep *) = sweep->stops_early ? kernels->find_first : kernels->find_few;
    edges->count = 0;
    for (uint32_t group = 0; channel && group < scene->group_count; group++) {
        sweep->index = &scene->groups[group].set->grid;
        sweep->count = 0;
        sweep->work = 0;
        if (sweep->index->grids && !kernel(sweep)) {
            return false;
        }
        sl_spend(context, 2 * (sweep->work + sweep->count));
        for (size_t i = 0; i < sweep->count; i++) {
            const sl_edge *edge = &sweep->index->edges.items[sweep->numbers[i]];
            if (sl_edge_blocks(scene, edge, channel) && !insert_by_rank(scene, edge, edges)) {
                return false;
            }
        }
    }
    return true;
}

bool sl_is_in_polygon(sl_context *context, const sl_scene *scene, unsigned channel, sl_vec point)
{
    if (!scene->has_polygons || !channel) {
        return false;
    }
    bool is_outside = true;
    for (uint32_t i = 0; i < scene->group_count && is_outside; i++) {
        const sl_edge_grid *index = &scene->groups[i].set->grid;
        is_outside =
            !index->enclosing || SL_KERNELS(context, sl_sweep_kernels)->is_outside(index, point);
    }
    if (is_outside) {
        return false;
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    bool is_inside = sl_locate_point(context, scene, channel, point).around.count > 0;
    sl_arena_rewind(&context->scratch, mark);
    return is_inside;
}
