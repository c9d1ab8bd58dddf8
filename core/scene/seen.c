#include "scene/seen.h"

#include "geometry/disc_sight.h"
#include "scene/any_part.h"
#include "scene/shading.h"

enum { FEWEST_WORTH_SHADING = 4 };

static sl_discs find_targets(sl_context *context, const sl_eye *eye, const sl_selector *selector,
                             double *largest_radius)
{
    sl_discs near = {0};
    sl_entity_grid_around_within(context, &selector->set->grid, eye->position, eye->range,
                                 sl_cone_bounds(eye), &near);
    sl_spend(context, near.count);
    const sl_selector chooser = *selector; /* a copy that the writes below cannot alias */
    double largest = 0;
    size_t kept = 0;
    for (size_t i = 0; i < near.count; i++) {
        const sl_disc *disc = near.items[i];
        largest = sl_max(largest, disc->radius);
        near.items[kept] = disc;
        kept += sl_selects(context, &chooser, disc);
    }
    near.count = kept;
    *largest_radius = largest;
    return near;
}

static sl_answer disc_shows(const sl_shading *shading, size_t target, sl_edge_pointers *edges)
{
    const sl_eye *eye = shading->eye;
    const sl_disc *disc = shading->targets.items[target];
    if (sl_center_is_lit(shading, target) && sl_within(eye->position, disc->center, eye->range) &&
        sl_in_fov(eye, disc->center)) {
        return SL_YES;
    }
    if (!shading->is_complete || disc->radius == 0 || eye->quadrant ||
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
    sl_edges_shading(shading, target, edges);
    for (size_t i = 0; i < edges->count && sight.gap_count > 0; i++) {
        const sl_edge *edge = edges->items[i];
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
    double largest_radius = 0;
    sl_discs targets = find_targets(context, eye, selector, &largest_radius);
    sl_shading shading;
    bool is_shaded = targets.count >= FEWEST_WORTH_SHADING && eye->site.around.count == 0 &&
                     eye->site.through.count == 0;
    if (is_shaded) {
        sl_shade_targets(&shading, context, eye, targets, largest_radius);
        targets = shading.targets;
    }
    if (!SL_RESERVE(context, seen, targets.count)) {
        return;
    }
    sl_edge_pointers edges = {0};
    for (size_t i = 0; i < targets.count && sl_spend(context, 1); i++) {
        const sl_disc *disc = targets.items[i];
        sl_answer answer =
            is_shaded && (disc->flags & SL_IS_DISC) ? disc_shows(&shading, i, &edges) : SL_UNSURE;
        seen->items[seen->count] = disc->number;
        seen->count += answer == SL_UNSURE ? sees_exactly(context, eye, selector->set, disc)
                                           : answer == SL_YES;
    }
}
