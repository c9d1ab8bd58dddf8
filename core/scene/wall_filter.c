/*
 * Makes views of a scene that leave walls out. A view lists its excluded walls, so the cost of
 * making one does not depend on the size of the map.
 */
#include "scene/wall_filter.h"

#include "scene/channel.h"

static sl_scene *copy_without(sl_context *context, sl_arena *arena, const sl_scene *scene,
                              sl_id_list ids)
{
    size_t lookups = ids.count * scene->group_count;
    sl_scene *view = sl_duplicate(context, arena, scene, 1, sizeof *scene);
    uint32_t *slots = sl_allocate(context, arena, scene->excluded.count + lookups, sizeof *slots);
    if (!view || !slots || !sl_spend(context, 4 * lookups)) {
        return NULL;
    }
    size_t count = 0;
    for (; count < scene->excluded.count; count++) {
        slots[count] = scene->excluded.items[count];
    }
    for (uint32_t g = 0; g < scene->group_count; g++) {
        const sl_wall_group *group = &scene->groups[g];
        for (size_t i = 0; i < ids.count; i++) {
            uint32_t index = sl_id_table_find(&group->set->ids, ids.items[i]);
            if (index != SL_NOWHERE) {
                slots[count++] = group->first_slot + index;
            }
        }
    }
    sl_sort_indices(slots, count);
    view->excluded = (sl_indices){.items = slots, .count = count};
    view->has_masked_walls |= count > 0;
    return view;
}

const sl_scene *sl_copy_without_walls(sl_context *context, const sl_scene *scene, sl_id_list ids)
{
    const sl_scene *view = copy_without(context, &context->scratch, scene, ids);
    return view ? view : scene;
}

sl_status sl_scene_filter_walls(sl_context *context, const sl_scene *scene,
                                const sl_wall_filter *filter, const sl_scene **view)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_channel(context, filter->channel)) {
        sl_scene *made = copy_without(context, &context->results, scene, filter->exclude);
        if (made) {
            made->channel = sl_channel_or(filter->channel, scene->channel);
            *view = made;
        }
    }
    return sl_end(context, mark);
}
