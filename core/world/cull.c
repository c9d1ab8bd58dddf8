#include "world/cull.h"

sl_indices sl_find_relevant(sl_context *context, const sl_scene *scene, const sl_entity *viewer,
                            const sl_sense *cull, const sl_selector *selector)
{
    double range = cull->has_range ? cull->range : viewer->range;
    sl_indices relevant = {0};
    sl_discs near = {0};
    sl_entity_grid_around(context, &scene->entities->grid, viewer->position,
                          range + 2 * cull->margin, &near);
    for (size_t i = 0; i < near.count; i++) {
        if (sl_selects(context, selector, near.items[i])) {
            SL_PUSH(context, &relevant, near.items[i]->number);
        }
    }
    return relevant;
}
