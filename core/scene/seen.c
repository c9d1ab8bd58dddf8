#include "scene/seen.h"

#include "scene/any_part.h"

void sl_collect_seen(sl_context *context, const sl_eye *eye, const sl_selector *selector,
                     sl_indices *seen)
{
    const sl_entity_set *set = selector->set;
    sl_discs near = {0};
    sl_entity_grid_around(context, &set->grid, eye->position, eye->range, &near);
    for (size_t i = 0; i < near.count && sl_spend(context, 1); i++) {
        const sl_disc *disc = near.items[i];
        if (sl_selects(context, selector, disc) &&
            (disc->flags & SL_IS_DISC
                 ? sl_sees_disc(context, eye, disc->center, disc->radius)
                 : sl_sees_entity(context, eye, &set->entities[disc->number]))) {
            SL_PUSH(context, seen, disc->number);
        }
    }
}
