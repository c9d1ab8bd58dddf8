/* Keeps a Tiled map's list of tilesets and its record of missing files. */
#include "levels/tiled/map.h"

bool tiled_list_tileset(tiled_map *map, node source, tiled_tilesets *tilesets)
{
    tileset_entry entry = {.first_gid = node_whole(map->reader, source, "firstgid", 1),
                           .source = source};
    return READER_PUSH(map->reader, &tilesets->entries, entry) && !map->reader->failed;
}

bool tiled_handle_missing(tiled_map *map, const reference *missing, bool essential)
{
    if (essential || !map->rules->conventional) {
        return reference_refuse(map->reader, missing);
    }
    map->first_missing = map->first_missing ? map->first_missing : missing;
    return true;
}

void tiled_note_missing(tiled_map *map, const reference *missing)
{
    map->first_unneeded = map->first_unneeded ? map->first_unneeded : missing;
}
