/* Views of a scene that leave some walls out, for the `channel` and `exclude_walls` of queries. */
#ifndef SL_SCENE_WALL_FILTER_H
#define SL_SCENE_WALL_FILTER_H

#include "scene/scene.h"

/* The slow path of sl_without_walls. */
const sl_scene *sl_copy_without_walls(sl_context *context, const sl_scene *scene, sl_id_list ids);

/*
 * The scene without these walls, in scratch memory. Ids that the scene lacks are ignored. If the
 * call fails, this returns the scene itself.
 */
static inline const sl_scene *sl_without_walls(sl_context *context, const sl_scene *scene,
                                               sl_id_list ids)
{
    return ids.count == 0 ? scene : sl_copy_without_walls(context, scene, ids);
}

#endif
