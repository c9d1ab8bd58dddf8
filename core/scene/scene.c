#include "scene/scene.h"

const sl_wall_set SL_NO_WALLS = {0};
const sl_entity_set SL_NO_ENTITIES = {0};

static const sl_scene EMPTY_SCENE = {
    .map = &SL_NO_WALLS,
    .added = &SL_NO_WALLS,
    .entities = &SL_NO_ENTITIES,
};

static bool add_walls(sl_context *context, sl_scene *scene, const sl_wall *walls, size_t count)
{
    sl_wall_set *added = SL_RESULT(context, sl_wall_set, 1);
    if (!added || !sl_wall_set_build(context, &context->results, added, walls, count,
                                     scene->map->count, false)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (sl_id_table_find(&scene->map->ids, added->walls[i].id) != SL_NOWHERE) {
            sl_fail(context, SL_INVALID,
                    "the map already has a wall with the id %s; choose another",
                    sl_label(added->walls[i].id).text);
            return sl_blame(context, "walls", i);
        }
    }
    scene->added = added;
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
    sl_scene *made = sl_duplicate(context, &context->results, &EMPTY_SCENE, 1, sizeof *made);
    if (made && parts->map) {
        made->map = &parts->map->set;
    }
    if (made &&
        (parts->wall_count == 0 || add_walls(context, made, parts->walls, parts->wall_count)) &&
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
