/* The public functions of a map, which is a reference-counted wall set. */
#include "scene/wall_set.h"

#include <stdlib.h>

sl_status sl_map_create(sl_context *context, const sl_wall *walls, size_t count, sl_map **map)
{
    sl_arena_mark mark = sl_begin(context);
    *map = calloc(1, sizeof **map);
    if (!*map) {
        sl_fail(context, SL_NO_MEMORY, "out of memory");
        return sl_end(context, mark);
    }
    atomic_init(&(*map)->references, 1);
    if (!sl_wall_set_build(context, &(*map)->arena, &(*map)->set, walls, count, 0, true)) {
        sl_map_release(*map);
        *map = NULL;
    }
    return sl_end(context, mark);
}

sl_map *sl_map_retain(sl_map *map)
{
    if (map) {
        atomic_fetch_add_explicit(&map->references, 1, memory_order_relaxed);
    }
    return map;
}

void sl_map_release(sl_map *map)
{
    if (map && atomic_fetch_sub_explicit(&map->references, 1, memory_order_acq_rel) == 1) {
        sl_cache_clear(map->set.roadmaps);
        sl_arena_clear(&map->arena, 0);
        free(map);
    }
}

const sl_wall *sl_map_walls(const sl_map *map, size_t *count)
{
    *count = map->set.count;
    return map->set.walls;
}

size_t sl_map_edge_count(const sl_map *map)
{
    return map->set.grid.edges.count;
}

size_t sl_map_bytes(const sl_map *map)
{
    return sizeof *map + map->arena.bytes;
}

bool sl_map_bounds(const sl_map *map, sl_bounds *bounds)
{
    *bounds = sl_no_bounds();
    for (uint32_t i = 0; i < map->set.count; i++) {
        *bounds = sl_bounds_join(*bounds, sl_shape_bounds(&map->set.walls[i].shape));
    }
    return map->set.count > 0;
}
