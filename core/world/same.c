#include "world/same.h"

#include "geometry/vector.h"

static bool same_id(sl_id first, sl_id second)
{
    return sl_id_equal(first, second) || (first.kind == SL_ID_NONE && second.kind == SL_ID_NONE);
}

static bool same_ids(sl_id_list first, sl_id_list second)
{
    bool same = first.count == second.count;
    for (size_t i = 0; same && i < first.count; i++) {
        same = same_id(first.items[i], second.items[i]);
    }
    return same;
}

static bool same_outline(const sl_outline *first, const sl_outline *second)
{
    if (first == second || !first || !second) {
        return first == second;
    }
    bool same =
        first->point_count == second->point_count && first->ring_count == second->ring_count;
    for (uint32_t i = 0; same && i < first->ring_count; i++) {
        same = first->ring_ends[i] == second->ring_ends[i];
    }
    for (uint32_t i = 0; same && i < first->point_count; i++) {
        same = sl_vec_equal(first->points[i], second->points[i]);
    }
    return same;
}

static bool same_shape(const sl_shape *first, const sl_shape *second)
{
    return first->kind == second->kind && sl_vec_equal(first->a, second->a) &&
           sl_vec_equal(first->b, second->b) && first->radius == second->radius &&
           same_outline(first->outline, second->outline);
}

static bool same_bytes(sl_bytes first, sl_bytes second)
{
    return first.size == second.size &&
           (first.size == 0 || memcmp(first.data, second.data, first.size) == 0);
}

bool sl_wall_equal(const sl_wall *first, const sl_wall *second)
{
    return same_id(first->id, second->id) && first->open == second->open &&
           first->blocks == second->blocks && first->one_way == second->one_way &&
           first->restitution == second->restitution && same_shape(&first->shape, &second->shape) &&
           same_bytes(first->attachment, second->attachment);
}

static bool same_filter(const sl_filter *first, const sl_filter *second)
{
    return first->has_layers == second->has_layers && same_ids(first->layers, second->layers) &&
           same_ids(first->exclude, second->exclude) &&
           same_ids(first->exclude_teams, second->exclude_teams);
}

static bool same_sense(const sl_sense *first, const sl_sense *second)
{
    if (first == second || !first || !second) {
        return first == second;
    }
    return first->has_range == second->has_range && first->range == second->range &&
           first->margin == second->margin && first->linger == second->linger &&
           same_filter(&first->filter, &second->filter);
}

bool sl_same_traits(const sl_member *first, const sl_member *second)
{
    const sl_entity *one = &first->entity;
    const sl_entity *other = &second->entity;
    bool same = one->fov == other->fov && one->quadrant == other->quadrant &&
                one->range == other->range && one->near == other->near &&
                same_id(one->team, other->team) && same_ids(one->layers, other->layers) &&
                same_shape(&one->shape, &other->shape);
    for (size_t kind = 0; same && kind < SL_SENSE_KINDS; kind++) {
        same = same_sense(first->senses[kind], second->senses[kind]);
    }
    return same;
}
