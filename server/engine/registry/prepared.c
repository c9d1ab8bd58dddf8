/* Drops the cached pathfinding data of every map and world, and the worlds' spare memory. */
#include "registry/prepared.h"

#include <sightline/navigation.h>

#include "registry/stored_world.h"

static void drop_from_map(registry_entry *entry, void *had_any)
{
    *(bool *)had_any |= sl_map_drop_prepared(((stored_map *)entry)->map);
}

static void drop_from_world(registry_entry *entry, void *had_any)
{
    stored_world *world = (stored_world *)entry;
    sl_world *state = stored_world_state(world);
    *(bool *)had_any |= sl_scene_drop_prepared(sl_world_scene(state));
    *(bool *)had_any |= sl_world_drop_spare(state);
    sl_world_release(state);
    stored_world_count_spare(world);
}

bool prepared_drop_all(registry *maps, registry *worlds)
{
    bool had_any = false;
    registry_try_visit(maps, drop_from_map, &had_any);
    registry_try_visit(worlds, drop_from_world, &had_any);
    return had_any;
}
