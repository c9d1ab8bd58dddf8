/* The public tests of sight: of one target, and of all the entities of a scene. */
#include "geometry/check.h"
#include "sight/shape_visibility.h"
#include "sight/visible_set.h"

static sl_visibility entity_visibility(sl_context *context, const sl_observer *observer,
                                       const sl_entity *target, bool want_exposure)
{
    bool is_disc = sl_shape_is_disc(&target->shape);
    bool has_size = !is_disc || target->shape.radius > 0;
    sl_verdict at_position = SL_OUT_OF_RANGE;
    if (is_disc || sl_vec_equal(observer->position, target->position)) {
        at_position = sl_point_verdict(context, observer, target->position);
    }
    sl_visibility visibility = {.verdict = at_position, .exposure = at_position == SL_SEEN};
    if (has_size && (want_exposure || at_position != SL_SEEN)) {
        visibility =
            sl_shape_visibility(context, observer, sl_entity_edges(context, target), SL_NOWHERE);
    }
    if (at_position == SL_SEEN) {
        return (sl_visibility){.verdict = SL_SEEN, .exposure = visibility.exposure};
    }
    if (visibility.verdict == SL_BEHIND_WALL && at_position == SL_BEHIND_WALL) {
        visibility.blocked_by = sl_nearest_occluder(context, observer, target->position);
    }
    return visibility;
}

static double angle_from(sl_vec facing, sl_vec offset)
{
    if (sl_magnitude(facing) < SL_TINY_LENGTH) { /* its products could underflow */
        facing = sl_unit(facing);
    }
    return sl_angle((sl_vec){sl_dot(facing, offset), sl_cross(facing, offset)});
}

sl_status sl_visible(sl_context *context, const sl_scene *scene, const sl_entity *observer,
                     const sl_entity *target, bool want_exposure, sl_sighting *sighting)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_entity(context, observer) && sl_check_entity(context, target) &&
        sl_spend(context, 4)) {
        sl_observer prepared = sl_make_observer(context, scene, observer);
        sl_visibility visibility = entity_visibility(context, &prepared, target, want_exposure);
        sl_vec offset = sl_sub(target->position, observer->position);
        *sighting = (sl_sighting){
            .verdict = visibility.verdict,
            .distance = sl_length(offset),
            .angle = angle_from(observer->facing, offset),
            .exposure = visibility.exposure,
            .blocked_by = visibility.blocked_by,
        };
    }
    return sl_end(context, mark);
}

sl_status sl_seen(sl_context *context, const sl_scene *scene, const sl_entity *observer,
                  const sl_filter *filter, sl_entity_list *seen)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_entity(context, observer)) {
        sl_filter others = *filter;
        if (observer->id.kind != SL_ID_NONE) {
            others.subject = observer->id;
        }
        sl_selector selector = sl_select(context, scene->entities, &others);
        sl_observer prepared = sl_make_observer(context, scene, observer);
        sl_indices indices = {0};
        sl_find_visible_set(context, &prepared, &selector, &indices);
        *seen = sl_list_entities(context, scene->entities, indices);
    }
    return sl_end(context, mark);
}
