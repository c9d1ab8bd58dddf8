#include "geometry/check.h"
#include "sight/shape_visibility.h"
#include "sight/visible_set.h"

static sl_judgement judge_entity(sl_context *context, const sl_eye *eye, const sl_entity *target,
                                 bool want_exposure)
{
    bool is_disc = sl_shape_is_disc(&target->shape);
    bool has_size = !is_disc || target->shape.radius > 0;
    sl_verdict at_position = SL_OUT_OF_RANGE;
    if (is_disc || sl_vec_equal(eye->position, target->position)) {
        at_position = sl_judge_point(context, eye, target->position);
    }
    sl_judgement judgement = {.verdict = at_position, .exposure = at_position == SL_SEEN};
    if (has_size && (want_exposure || at_position != SL_SEEN)) {
        judgement = sl_judge_shape(context, eye, sl_entity_edges(context, target), SL_NOWHERE);
    }
    if (at_position == SL_SEEN) {
        return (sl_judgement){.verdict = SL_SEEN, .exposure = judgement.exposure};
    }
    if (judgement.verdict == SL_BEHIND_WALL && at_position == SL_BEHIND_WALL) {
        judgement.blocked_by = sl_wall_before(context, eye, target->position);
    }
    return judgement;
}

static double angle_from(sl_vec facing, sl_vec offset)
{
    if (sl_magnitude(facing) < 0x1p-100) {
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
        sl_eye eye = sl_open_eye(context, scene, observer);
        sl_judgement judgement = judge_entity(context, &eye, target, want_exposure);
        sl_vec offset = sl_sub(target->position, observer->position);
        *sighting = (sl_sighting){
            .verdict = judgement.verdict,
            .distance = sl_length(offset),
            .angle = angle_from(observer->facing, offset),
            .exposure = judgement.exposure,
            .blocked_by = judgement.blocked_by,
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
        sl_eye eye = sl_open_eye(context, scene, observer);
        sl_indices indices = {0};
        sl_collect_seen(context, &eye, &selector, &indices);
        *seen = sl_list_entities(context, scene->entities, indices);
    }
    return sl_end(context, mark);
}
