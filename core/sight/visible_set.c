/*
 * Each target takes the cheapest step that can decide it: the kernels' class, then the quick test
 * of a disc's rim, then the exact test of a point or a shape.
 */
#include "sight/visible_set.h"

#include "sight/disc_visibility.h"
#include "sight/occlusion.h"
#include "sight/shape_visibility.h"

enum { MIN_TARGETS_FOR_KERNELS = 5 }; /* the observer itself is usually one of them */

static sl_answer center_is_visible(const sl_occlusion *occlusion, size_t target)
{
    const sl_candidates *candidates = occlusion->candidates;
    const sl_observer *observer = candidates->observer;
    sl_target_class target_class = occlusion->classes[target];
    if (target_class == SL_CENTER_OCCLUDED) {
        return SL_NO;
    }
    if (target_class == SL_UNDECIDED || !occlusion->is_complete) {
        return SL_UNSURE;
    }
    sl_vec center = sl_candidate_target(candidates, target)->center;
    return sl_within(observer->position, center, observer->range) && sl_in_fov(observer, center)
               ? SL_YES
               : SL_NO;
}

static sl_answer rim_is_visible(const sl_occlusion *occlusion, size_t target)
{
    const sl_candidates *candidates = occlusion->candidates;
    const sl_observer *observer = candidates->observer;
    const sl_disc *disc = sl_candidate_target(candidates, target);
    if (!occlusion->is_complete || observer->quadrant ||
        (!observer->all_round && observer->near > 0 &&
         sl_within(observer->position, disc->center, observer->near + 2 * disc->radius))) {
        return SL_UNSURE;
    }
    size_t count = sl_find_occluders(occlusion, target);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&sl_candidate_edge(candidates, occlusion->found[i])->b);
    }
    sl_disc_visibility sight;
    sl_begin_disc_visibility(&sight, sl_sub(disc->center, observer->position), disc->radius,
                             observer->range, sl_magnitude(observer->position));
    if (!sl_is_well_in_cone(observer, disc->center, disc->radius)) {
        sl_vec back = sl_negate(observer->facing);
        sl_hide_wedge(&sight, sl_rotate(observer->facing, observer->cone_edge), back);
        sl_hide_wedge(
            &sight, back,
            sl_rotate(observer->facing, (sl_vec){observer->cone_edge.x, -observer->cone_edge.y}));
    }
    for (size_t i = 0; i < count && sight.gap_count > 0; i++) {
        const sl_edge *edge = sl_candidate_edge(candidates, occlusion->found[i]);
        sl_vec a = sl_sub(edge->a, observer->position);
        sl_vec b = sl_sub(edge->b, observer->position);
        if (edge->radius > 0) {
            sl_hide_behind_round(&sight, a, b, edge->radius);
        } else {
            sl_hide_behind(&sight, a, b);
        }
    }
    return sl_disc_is_visible(&sight);
}

static sl_answer disc_is_visible(const sl_occlusion *occlusion, size_t target)
{
    const sl_candidates *candidates = occlusion->candidates;
    const sl_disc *disc = sl_candidate_target(candidates, target);
    sl_answer at_center = center_is_visible(occlusion, target);
    if (at_center == SL_YES || disc->radius == 0) {
        return at_center;
    }
    sl_answer answer = rim_is_visible(occlusion, target);
    /* The ray to the centre is exact, so it passes through a gap too narrow to count otherwise. */
    if (answer == SL_NO && at_center == SL_UNSURE) {
        return sl_point_verdict(candidates->context, candidates->observer, disc->center) == SL_SEEN
                   ? SL_YES
                   : SL_NO;
    }
    return answer;
}

static bool sees_exactly(sl_context *context, const sl_observer *observer, const sl_entity_set *set,
                         const sl_disc *disc)
{
    return disc->flags & SL_IS_DISC
               ? sl_sees_disc(context, observer, disc->center, disc->radius)
               : sl_sees_entity(context, observer, &set->entities[disc->number]);
}

static bool sees_classified(const sl_occlusion *occlusion, const sl_entity_set *set, size_t target)
{
    const sl_candidates *candidates = occlusion->candidates;
    const sl_disc *disc = sl_candidate_target(candidates, target);
    sl_answer answer = disc->flags & SL_IS_DISC ? disc_is_visible(occlusion, target) : SL_UNSURE;
    return answer == SL_UNSURE ? sees_exactly(candidates->context, candidates->observer, set, disc)
                               : answer == SL_YES;
}

/* The default filter rejects little, so it runs after occlusion; other filters run first. */
static bool is_still_selected(const sl_selector *selector, const sl_disc *disc)
{
    return !selector->is_default || sl_default_selects(selector, disc);
}

/* Their class settles most targets, and no branch depends on which class it is. */
static void collect_classified(const sl_occlusion *occlusion, const sl_selector *selector,
                               sl_indices *seen)
{
    const sl_candidates *candidates = occlusion->candidates;
    const bool trusts_centers = occlusion->is_complete && sl_fills_its_sector(candidates->observer);
    size_t count = seen->count;
    for (size_t i = 0; i < candidates->targets.count; i++) {
        const sl_disc *disc = sl_candidate_target(candidates, i);
        bool is_disc = disc->flags & SL_IS_DISC;
        bool is_seen = is_disc & trusts_centers & (occlusion->classes[i] == SL_CENTER_VISIBLE);
        bool is_settled = is_seen | (occlusion->classes[i] == SL_OCCLUDED);
        bool is_selected = is_still_selected(selector, disc);
        if (is_selected & !is_settled) {
            is_seen =
                !sl_failed(candidates->context) && sees_classified(occlusion, selector->set, i);
        }
        seen->items[count] = disc->number;
        count += is_selected & is_seen;
    }
    seen->count = count;
}

static void collect_one_by_one(const sl_candidates *candidates, const sl_selector *selector,
                               sl_indices *seen)
{
    sl_context *context = candidates->context;
    for (size_t i = 0; i < candidates->targets.count && !sl_failed(context); i++) {
        const sl_disc *disc = sl_candidate_target(candidates, i);
        if (is_still_selected(selector, disc) &&
            sees_exactly(context, candidates->observer, selector->set, disc)) {
            seen->items[seen->count++] = disc->number;
        }
    }
}

static void collect(sl_candidates *candidates, const sl_selector *selector, sl_indices *seen)
{
    sl_context *context = candidates->context;
    const sl_point_location *location = &candidates->observer->location;
    sl_occlusion occlusion;
    bool is_classified = candidates->targets.count >= MIN_TARGETS_FOR_KERNELS &&
                         location->around.count == 0 && location->through.count == 0 &&
                         sl_classify_targets(&occlusion, candidates);
    if (!SL_RESERVE(context, seen, candidates->targets.count) ||
        !sl_spend(context, candidates->targets.count)) {
        return;
    }
    if (is_classified) {
        collect_classified(&occlusion, selector, seen);
    } else {
        collect_one_by_one(candidates, selector, seen);
    }
}

void sl_find_visible_set(sl_context *context, const sl_observer *observer,
                         const sl_selector *selector, sl_indices *seen)
{
    sl_candidates candidates;
    sl_gather_candidates(&candidates, context, observer, &selector->set->grid);
    if (!selector->is_default) {
        sl_keep_selected(&candidates, selector);
    }
    collect(&candidates, selector, seen);
}

void sl_find_visible_discs(sl_context *context, const sl_observer *observer, const sl_disc *discs,
                           size_t count, sl_indices *seen)
{
    sl_selector all = sl_select(context, &SL_NO_ENTITIES, &(sl_filter){0});
    sl_candidates candidates;
    sl_list_candidates(&candidates, context, observer, discs, count);
    collect(&candidates, &all, seen);
}
