/*
 * A target is left out only on proof that it stays hidden. One chain of walls across the corridor
 * is the usual proof. Otherwise the paths are halved again and again, until each bundle is barred,
 * or one is open, or the search has had its share of time.
 */
#include "world/cull/cull.h"

#include "geometry/intersect.h"
#include "world/cull/proof.h"

/* The share is in tests of bars. No bundle is cut finer than the corridor's width over FINEST. */
enum { SHARE_OF_A_PAIR = 32768, TESTS_PER_BUNDLE = 16, FINEST = 2048, DEEPEST = 64 };

/* Laying out a corridor, before any wall is looked at. */
enum { WORK_OF_A_PAIR = 64 };

typedef struct search {
    sl_context *context;
    const sl_scene *scene;
    sl_corridor corridor;
    sl_exemptions exempt;
    sl_bundle whole;
} search;

typedef struct box_pair {
    sl_bounds boxes[2]; /* of the eye and of the spot */
} box_pair;

static double width_of(const sl_corridor *corridor)
{
    return 2 * corridor->margin + corridor->reach;
}

/*
 * Halves the bundle where that tells most. With no wall near an end, moving along the corridor
 * there shifts the line of sight only a little. False if the bundle is too fine to be worth it.
 */
static bool halve(const sl_corridor *corridor, const sl_bundle *bundle, const sl_passage *passage,
                  box_pair halves[2])
{
    enum { PREFERENCE = 16 };
    static const unsigned own_legs[] = {SL_VIEWER_LEG, SL_TARGET_LEGS};
    double tilt = sl_min(2 * width_of(corridor) / (corridor->length + corridor->slack), 1);
    box_pair pair = {{bundle->stations[SL_AT_EYE], bundle->stations[SL_AT_SPOT]}};
    double sizes[4];
    double merits[4];
    size_t best = 0;
    for (size_t i = 0; i < 4; i++) {
        sl_vec size = sl_sub(pair.boxes[i / 2].max, pair.boxes[i / 2].min);
        sizes[i] =
            i % 2 ? size.y : size.x * (passage->legs_near_bars & own_legs[i / 2] ? 0.75 : tilt);
        merits[i] =
            sizes[i] * (passage->stations_to_shrink >> (SL_AT_EYE + i / 2) & 1 ? PREFERENCE : 1);
        best = merits[i] > merits[best] ? i : best;
    }
    halves[0] = halves[1] = pair;
    sl_vec middle = sl_bounds_center(pair.boxes[best / 2]);
    if (best % 2) {
        halves[0].boxes[best / 2].max.y = halves[1].boxes[best / 2].min.y = middle.y;
    } else {
        halves[0].boxes[best / 2].max.x = halves[1].boxes[best / 2].min.x = middle.x;
    }
    return sizes[best] > width_of(corridor) / FINEST + 8 * corridor->slack;
}

static sl_bars bars_in(const search *pair, const sl_swept_box *swept)
{
    sl_edges walls = sl_walls_near(pair->context, pair->scene, SL_SIGHT | SL_MOTION, swept);
    return sl_bars_in(pair->context, &pair->corridor, &pair->whole, walls, &pair->exempt);
}

/* Most targets are cut off by the walls right around the one that hides them now. */
static bool is_barred_around(const search *pair, sl_vec point)
{
    sl_swept_box swept = sl_swept_box_along(point, point, width_of(&pair->corridor));
    sl_bars bars = bars_in(pair, &swept);
    return sl_judge_bundle(pair->context, &pair->corridor, &bars, &pair->whole).verdict ==
           SL_BARRED;
}

static bool is_barred_throughout(const search *pair, sl_vec target)
{
    sl_context *context = pair->context;
    const sl_corridor *corridor = &pair->corridor;
    sl_swept_box swept =
        sl_swept_box_along(corridor->viewer, target, corridor->margin + corridor->reach);
    sl_bars bars = bars_in(pair, &swept);
    size_t share = SHARE_OF_A_PAIR / (TESTS_PER_BUNDLE + bars.bars.count) + 1;
    box_pair pending[DEEPEST] = {
        {{pair->whole.stations[SL_AT_EYE], pair->whole.stations[SL_AT_SPOT]}}};
    size_t count = 1;
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    for (; count > 0 && count < DEEPEST && share > 0; share--) {
        const sl_bounds *boxes = pending[--count].boxes;
        sl_bundle bundle;
        if (!sl_bundle_between(context, corridor, boxes[0], boxes[1], &bundle)) {
            continue;
        }
        sl_passage passage = sl_judge_bundle(context, corridor, &bars, &bundle);
        sl_arena_rewind(&context->scratch, mark);
        if (passage.verdict == SL_BARRED) {
            continue;
        }
        if (passage.verdict == SL_OPEN || !halve(corridor, &bundle, &passage, &pending[count])) {
            return false;
        }
        count += 2;
    }
    return count == 0;
}

/* Whether all within `reach` of the point is inside one polygon that blocks sight. */
static bool is_buried(sl_context *context, const sl_scene *scene, sl_vec point, double reach)
{
    sl_indices around = sl_locate_point(context, scene, SL_SIGHT, point).around;
    sl_swept_box swept = sl_swept_box_along(point, point, reach);
    sl_edges near =
        around.count > 0 ? sl_walls_near(context, scene, SL_SIGHT, &swept) : (sl_edges){0};
    for (size_t i = 0; i < around.count && sl_spend(context, near.count); i++) {
        bool is_deep = true;
        for (size_t j = 0; is_deep && j < near.count; j++) {
            const sl_edge *side = &near.items[j];
            is_deep = side->owner != around.items[i] ||
                      sl_compare_distance(point, side->a, side->b, reach, 0) > 0;
        }
        if (is_deep) {
            return true;
        }
    }
    return false;
}

static bool is_cut_off(search *pair, const sl_entity *target)
{
    static const sl_bounds anywhere = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    sl_context *context = pair->context;
    const sl_corridor *corridor = &pair->corridor;
    sl_ray ray = {corridor->viewer, corridor->anchor, false};
    const sl_edge *wall = sl_vec_equal(ray.from, ray.to)
                              ? NULL
                              : sl_raycast_any(context, pair->scene, SL_SIGHT, &ray);
    if (!wall) { /* so it is seen now, unless both are inside one polygon */
        return corridor->length > width_of(corridor) &&
               (is_buried(context, pair->scene, corridor->viewer, corridor->margin) ||
                is_buried(context, pair->scene, target->position,
                          corridor->margin + corridor->reach));
    }
    pair->exempt.around_target =
        sl_locate_point(context, pair->scene, SL_MOTION, corridor->anchor).around;
    double fraction = sl_ray_hit_fraction(&ray, wall, sl_ray_test_edge(&ray, wall));
    return sl_bundle_between(context, corridor, anywhere, anywhere, &pair->whole) &&
           (is_barred_around(pair, sl_lerp(ray.from, ray.to, fraction)) ||
            is_barred_throughout(pair, target->position));
}

static bool is_in_range(const search *pair, double range)
{
    const sl_corridor *corridor = &pair->corridor;
    return corridor->is_disc || /* the index has seen to it */
           sl_closest_on_edges(pair->context, corridor->target, corridor->viewer).distance <=
               range + 2 * corridor->margin;
}

/* A target at the viewer's own position is seen, wherever its shape lies. */
static bool may_coincide(const search *pair, sl_vec target)
{
    const sl_corridor *corridor = &pair->corridor;
    return corridor->length <= 2 * corridor->margin &&
           sl_line_is_clear(pair->context, pair->scene, SL_MOTION, corridor->viewer, target);
}

static bool is_relevant(search *pair, sl_vec viewer, const sl_entity *target, double margin,
                        double range)
{
    sl_context *context = pair->context;
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    pair->corridor = sl_corridor_between(context, viewer, target, margin);
    bool relevant =
        !sl_failed(context) && (may_coincide(pair, target->position) ||
                                (is_in_range(pair, range) && !is_cut_off(pair, target)));
    sl_arena_rewind(&context->scratch, mark);
    return relevant;
}

static sl_exemptions viewer_exemptions(sl_context *context, const sl_scene *scene,
                                       const sl_entity *viewer)
{
    return (sl_exemptions){
        .viewer_is_free =
            !sl_shape_is_disc(&viewer->shape) &&
            sl_closest_on_edges(context, sl_entity_edges(context, viewer), viewer->position)
                    .distance > 0,
        .around_viewer = sl_locate_point(context, scene, SL_MOTION, viewer->position).around,
    };
}

sl_indices sl_find_relevant(sl_context *context, const sl_scene *scene, const sl_entity *viewer,
                            const sl_sense *cull, const sl_selector *selector)
{
    double range = cull->has_range ? cull->range : viewer->range;
    double reach = range + 2 * cull->margin;
    sl_indices relevant = {0};
    sl_discs near = {0};
    sl_entity_grid_around(context, &scene->entities->grid, viewer->position,
                          reach + (reach + sl_magnitude(viewer->position)) * 0x1p-44, &near);
    search pair = {
        .context = context, .scene = scene, .exempt = viewer_exemptions(context, scene, viewer)};
    for (size_t i = 0; i < near.count && sl_spend(context, WORK_OF_A_PAIR); i++) {
        uint32_t index = near.items[i]->number;
        if (sl_selects(context, selector, near.items[i]) &&
            is_relevant(&pair, viewer->position, &scene->entities->entities[index], cull->margin,
                        range)) {
            SL_PUSH(context, &relevant, index);
        }
    }
    return relevant;
}
