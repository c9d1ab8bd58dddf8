#include "levels/tiled/map.h"

bool tiled_list_tileset(tiled_map *map, node source, tiled_tilesets *tilesets)
{
    tileset_entry entry = {node_whole(map->reader, source, "firstgid", 1), source, NULL};
    return READER_PUSH(map->reader, &tilesets->entries, entry) && !map->reader->failed;
}

bool tiled_do_without(tiled_map *map, const reference *missing, bool essential)
{
    if (essential || !map->rules->conventional) {
        return reference_refuse(map->reader, missing);
    }
    map->lacking = map->lacking ? map->lacking : missing;
    return true;
}
