/* Assembles a scene from a map, a query's own walls and its entities. */
#include "scene/scene.h"

const sl_wall_set SL_NO_WALLS = {0};
const sl_entity_set SL_NO_ENTITIES = {0};

static const sl_scene EMPTY_SCENE = {.entities = &SL_NO_ENTITIES};

sl_scene sl_scene_of_groups(const sl_wall_group *groups, uint32_t count)
{
    assert(count <= SL_MAX_WALL_GROUPS);
    sl_scene scene = {.groups = groups, .group_count = count, .entities = &SL_NO_ENTITIES};
    for (uint32_t i = 0; i < count; i++) {
        scene.slot_count += groups[i].set->count;
        scene.magnitude = sl_max(scene.magnitude, groups[i].magnitude);
        scene.has_masked_walls |= groups[i].masked != NULL;
        scene.has_polygons |= groups[i].set->grid.enclosing != NULL;
    }
    return scene;
}

static const sl_wall_set *index_added_walls(sl_context *context, const sl_wall_set *map,
                                            const sl_wall *walls, size_t count)
{
    sl_wall_set *added = SL_RESULT(context, sl_wall_set, 1);
    if (!added ||
        !sl_wall_set_build(context, &context->results, added, walls, count, map->count, false)) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        if (sl_id_table_find(&map->ids, added->walls[i].id) != SL_NOWHERE) {
            sl_fail(context, SL_INVALID,
                    "the map already has a wall with the id %s; choose another",
                    sl_label(added->walls[i].id).text);
            sl_blame(context, "walls", i);
            return NULL;
        }
    }
    return added;
}

static bool add_walls(sl_context *context, sl_scene *scene, const sl_scene_parts *parts)
{
    const sl_wall_set *map = parts->map ? &parts->map->set : &SL_NO_WALLS;
    sl_wall_group *groups = SL_RESULT(context, sl_wall_group, 2);
    if (!groups) {
        return false;
    }
    uint32_t count = 0;
    if (parts->map) {
        groups[count++] = sl_group_of_set(map, 0);
    }
    if (parts->wall_count > 0) {
        const sl_wall_set *added = index_added_walls(context, map, parts->walls, parts->wall_count);
        if (!added) {
            return false;
        }
        groups[count++] = sl_group_of_set(added, map->count);
    }
    *scene = sl_scene_of_groups(groups, count);
    return true;
}

static bool add_entities(sl_context *context, sl_scene *scene, const sl_entity *entities,
                         size_t count)
{
    sl_entity_set *set = SL_RESULT(context, sl_entity_set, 1);
    scene->entities = set;
    return set && sl_entity_set_build(context, &context->results, set, entities, count);
}

sl_status sl_scene_create(sl_context *context, const sl_scene_parts *parts, const sl_scene **scene)
{
    *scene = &EMPTY_SCENE;
    if (!parts->map && parts->wall_count == 0 && parts->entity_count == 0) {
        return SL_OK;
    }
    sl_arena_mark mark = sl_begin(context);
    sl_scene *made = SL_RESULT(context, sl_scene, 1);
    if (made && add_walls(context, made, parts) &&
        (parts->entity_count == 0 ||
         add_entities(context, made, parts->entities, parts->entity_count))) {
        *scene = made;
    }
    return sl_end(context, mark);
}

const sl_entity *sl_scene_entity(const sl_scene *scene, sl_id id)
{
    uint32_t index = sl_id_table_find(&scene->entities->ids, id);
    return index == SL_NOWHERE ? NULL : &scene->entities->entities[index];
}

sl_status sl_team_members(sl_context *context, const sl_scene *scene, sl_id team,
                          sl_entity_list *members)
{
    sl_arena_mark mark = sl_begin(context);
    const sl_entity_set *set = scene->entities;
    sl_indices found = {0};
    for (uint32_t i = 0; i < set->count && sl_spend(context, 1); i++) {
        if (sl_id_equal(set->entities[i].team, team)) {
            SL_PUSH(context, &found, i);
        }
    }
    *members = sl_list_entities(context, set, found);
    return sl_end(context, mark);
}
