#include "sight/visible_set.h"

#include "sight/disc_visibility.h"
#include "sight/occlusion.h"
#include "sight/shape_visibility.h"

enum { FEWEST_WORTH_SHADING = 5 }; /* the watcher is usually one */

static sl_answer center_shows(const sl_shading *shading, size_t target)
{
    const sl_outlook *outlook = shading->outlook;
    const sl_eye *eye = outlook->eye;
    sl_light light = shading->lights[target];
    if (light == SL_CENTER_HIDDEN) {
        return SL_NO;
    }
    if (light == SL_IN_DOUBT || !shading->is_complete) {
        return SL_UNSURE;
    }
    sl_vec center = sl_outlook_target(outlook, target)->center;
    return sl_within(eye->position, center, eye->range) && sl_in_fov(eye, center) ? SL_YES : SL_NO;
}

static sl_answer any_part_shows(const sl_shading *shading, size_t target)
{
    const sl_outlook *outlook = shading->outlook;
    const sl_eye *eye = outlook->eye;
    const sl_disc *disc = sl_outlook_target(outlook, target);
    if (!shading->is_complete || eye->quadrant ||
        (!eye->all_round && eye->near > 0 &&
         sl_within(eye->position, disc->center, eye->near + 2 * disc->radius))) {
        return SL_UNSURE;
    }
    size_t count = sl_find_edges_before(shading, target);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&sl_outlook_edge(outlook, shading->found[i])->b);
    }
    sl_disc_sight sight;
    sl_begin_disc_sight(&sight, sl_sub(disc->center, eye->position), disc->radius, eye->range,
                        sl_magnitude(eye->position));
    if (!sl_is_well_in_cone(eye, disc->center, disc->radius)) {
        sl_vec back = sl_negate(eye->facing);
        sl_hide_wedge(&sight, sl_rotate(eye->facing, eye->cone_edge), back);
        sl_hide_wedge(&sight, back,
                      sl_rotate(eye->facing, (sl_vec){eye->cone_edge.x, -eye->cone_edge.y}));
    }
    for (size_t i = 0; i < count && sight.gap_count > 0; i++) {
        const sl_edge *edge = sl_outlook_edge(outlook, shading->found[i]);
        sl_hide_behind(&sight, sl_sub(edge->a, eye->position), sl_sub(edge->b, eye->position));
    }
    return sl_disc_shows(&sight);
}

static sl_answer disc_shows(const sl_shading *shading, size_t target)
{
    const sl_outlook *outlook = shading->outlook;
    const sl_disc *disc = sl_outlook_target(outlook, target);
    sl_answer at_center = center_shows(shading, target);
    if (at_center == SL_YES || disc->radius == 0) {
        return at_center;
    }
    sl_answer answer = any_part_shows(shading, target);
    /* The ray to the centre is exact, so it passes through a gap too narrow to count otherwise. */
    if (answer == SL_NO && at_center == SL_UNSURE) {
        return sl_judge_point(outlook->context, outlook->eye, disc->center) == SL_SEEN ? SL_YES
                                                                                       : SL_NO;
    }
    return answer;
}

static bool sees_exactly(sl_context *context, const sl_eye *eye, const sl_entity_set *set,
                         const sl_disc *disc)
{
    return disc->flags & SL_IS_DISC ? sl_sees_disc(context, eye, disc->center, disc->radius)
                                    : sl_sees_entity(context, eye, &set->entities[disc->number]);
}

static bool sees_shaded(const sl_shading *shading, const sl_entity_set *set, size_t target)
{
    const sl_outlook *outlook = shading->outlook;
    const sl_disc *disc = sl_outlook_target(outlook, target);
    sl_answer answer = disc->flags & SL_IS_DISC ? disc_shows(shading, target) : SL_UNSURE;
    return answer == SL_UNSURE ? sees_exactly(outlook->context, outlook->eye, set, disc)
                               : answer == SL_YES;
}

/* A plain selector passes nearly all, so it alone waits until few targets are left. */
static bool is_still_selected(const sl_selector *selector, const sl_disc *disc)
{
    return !selector->is_plain || sl_plainly_selects(selector, disc);
}

/* Most targets are settled by their light, and take no branch that depends on it. */
static void collect_shaded(const sl_shading *shading, const sl_selector *selector, sl_indices *seen)
{
    const sl_outlook *outlook = shading->outlook;
    const bool lit_is_seen = shading->is_complete && sl_fills_its_sector(outlook->eye);
    size_t count = seen->count;
    for (size_t i = 0; i < outlook->targets.count; i++) {
        const sl_disc *disc = sl_outlook_target(outlook, i);
        bool is_disc = disc->flags & SL_IS_DISC;
        bool is_seen = is_disc & lit_is_seen & (shading->lights[i] == SL_LIT_IN_SECTOR);
        bool is_settled = is_seen | (shading->lights[i] == SL_HIDDEN);
        bool is_selected = is_still_selected(selector, disc);
        if (is_selected & !is_settled) {
            is_seen = !sl_failed(outlook->context) && sees_shaded(shading, selector->set, i);
        }
        seen->items[count] = disc->number;
        count += is_selected & is_seen;
    }
    seen->count = count;
}

static void collect_one_by_one(const sl_outlook *outlook, const sl_selector *selector,
                               sl_indices *seen)
{
    sl_context *context = outlook->context;
    for (size_t i = 0; i < outlook->targets.count && !sl_failed(context); i++) {
        const sl_disc *disc = sl_outlook_target(outlook, i);
        if (is_still_selected(selector, disc) &&
            sees_exactly(context, outlook->eye, selector->set, disc)) {
            seen->items[seen->count++] = disc->number;
        }
    }
}

void sl_collect_seen(sl_context *context, const sl_eye *eye, const sl_selector *selector,
                     sl_indices *seen)
{
    sl_outlook outlook;
    sl_open_outlook(&outlook, context, eye, &selector->set->grid);
    if (!selector->is_plain) {
        sl_keep_selected(&outlook, selector);
    }
    sl_shading shading;
    bool is_shaded = outlook.targets.count >= FEWEST_WORTH_SHADING && eye->site.around.count == 0 &&
                     eye->site.through.count == 0 && sl_shade_targets(&shading, &outlook);
    if (!SL_RESERVE(context, seen, outlook.targets.count) ||
        !sl_spend(context, outlook.targets.count)) {
        return;
    }
    if (is_shaded) {
        collect_shaded(&shading, selector, seen);
    } else {
        collect_one_by_one(&outlook, selector, seen);
    }
}
