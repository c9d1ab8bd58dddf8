#include "scene/seen.h"

#include "geometry/disc_sight.h"
#include "scene/any_part.h"
#include "scene/shading.h"

enum { FEWEST_WORTH_SHADING = 4 };

static sl_answer center_shows(const sl_shading *shading, size_t target)
{
    const sl_eye *eye = shading->eye;
    sl_light light = shading->lights[target];
    if (light == SL_HIDDEN) {
        return SL_NO;
    }
    if (light == SL_IN_DOUBT || !shading->is_complete) {
        return SL_UNSURE;
    }
    if (light == SL_LIT_IN_SECTOR && sl_fills_its_sector(eye)) {
        return SL_YES;
    }
    sl_vec center = sl_shaded_target(shading, target)->center;
    return sl_within(eye->position, center, eye->range) && sl_in_fov(eye, center) ? SL_YES : SL_NO;
}

static sl_answer disc_shows(const sl_shading *shading, size_t target)
{
    const sl_eye *eye = shading->eye;
    const sl_disc *disc = sl_shaded_target(shading, target);
    sl_answer at_center = center_shows(shading, target);
    if (at_center == SL_YES || disc->radius == 0) {
        return at_center;
    }
    if (!shading->is_complete || eye->quadrant ||
        (!eye->all_round && eye->near > 0 &&
         sl_within(eye->position, disc->center, eye->near + 2 * disc->radius))) {
        return SL_UNSURE;
    }
    sl_disc_sight sight;
    sl_begin_disc_sight(&sight, sl_sub(disc->center, eye->position), disc->radius, eye->range,
                        sl_magnitude(eye->position));
    if (!eye->all_round) {
        sl_vec back = sl_negate(eye->facing);
        sl_hide_wedge(&sight, sl_rotate(eye->facing, eye->cone_edge), back);
        sl_hide_wedge(&sight, back,
                      sl_rotate(eye->facing, (sl_vec){eye->cone_edge.x, -eye->cone_edge.y}));
    }
    size_t count = sl_find_edges_before(shading, target);
    for (size_t i = 0; i < count && sight.gap_count > 0; i++) {
        const sl_edge *edge = sl_found_edge(shading, i);
        sl_hide_behind(&sight, sl_sub(edge->a, eye->position), sl_sub(edge->b, eye->position));
    }
    return sl_disc_shows(&sight);
}

static bool sees_exactly(sl_context *context, const sl_eye *eye, const sl_entity_set *set,
                         const sl_disc *disc)
{
    return disc->flags & SL_IS_DISC ? sl_sees_disc(context, eye, disc->center, disc->radius)
                                    : sl_sees_entity(context, eye, &set->entities[disc->number]);
}

void sl_collect_seen(sl_context *context, const sl_eye *eye, const sl_selector *selector,
                     sl_indices *seen)
{
    sl_shading shading;
    sl_begin_shading(&shading, context, eye, &selector->set->grid);
    /* A plain selector passes nearly all, so it waits until few are left. */
    bool selects_last = selector->is_plain && shading.targets.count > 4 * FEWEST_WORTH_SHADING;
    if (!selects_last) {
        sl_keep_selected(&shading, selector);
    }
    bool is_shaded = shading.targets.count >= FEWEST_WORTH_SHADING && eye->site.around.count == 0 &&
                     eye->site.through.count == 0 && sl_shade_targets(&shading);
    if (!SL_RESERVE(context, seen, shading.targets.count)) {
        return;
    }
    for (size_t i = 0; i < shading.targets.count && sl_spend(context, 1); i++) {
        const sl_disc *disc = sl_shaded_target(&shading, i);
        if (selects_last && !sl_selects(context, selector, disc)) {
            continue;
        }
        sl_answer answer =
            is_shaded && (disc->flags & SL_IS_DISC) ? disc_shows(&shading, i) : SL_UNSURE;
        seen->items[seen->count] = disc->number;
        seen->count += answer == SL_UNSURE ? sees_exactly(context, eye, selector->set, disc)
                                           : answer == SL_YES;
    }
}
