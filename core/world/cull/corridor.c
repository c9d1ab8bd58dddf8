/* Lays out a corridor, and tells which walls hold back the viewer and the target. */
#include "world/cull/corridor.h"

#include "geometry/contain.h"
#include "geometry/intersect.h"

sl_viewer sl_make_viewer(sl_context *context, const sl_scene *scene, const sl_entity *entity,
                         double margin, sl_junction_cache *junctions)
{
    sl_begin_junction_cache(junctions, context, scene);
    return (sl_viewer){
        .context = context,
        .scene = scene,
        .position = entity->position,
        .margin = margin,
        .is_free = !sl_shape_is_disc(&entity->shape) &&
                   sl_closest_on_entity(context, entity, entity->position).distance > 0,
        .around = sl_locate_point(context, scene, SL_MOTION, entity->position).around,
        .junctions = junctions,
    };
}

sl_disc sl_target_disc(const sl_viewer *viewer, const sl_disc *indexed)
{
    if (indexed->flags & SL_IS_DISC) {
        return *indexed;
    }
    const sl_entity *target = &viewer->scene->entities->entities[indexed->number];
    sl_bounds bounds = sl_shape_bounds(&target->shape);
    double slack = (sl_magnitude(target->position) + indexed->radius) * SL_FRAME_ERROR;
    /* A target that the viewer may come to stand on is seen there, so its position still counts. */
    if (sl_bounds_contain(bounds, (sl_vec){0, 0}) ||
        sl_distance(viewer->position, target->position) <= 3 * viewer->margin + slack) {
        return *indexed;
    }
    sl_shape middle = sl_point(sl_bounds_center(bounds));
    double half_diagonal = target->shape.outline
                               ? sl_distance(bounds.min, bounds.max) / 2
                               : sl_distance(target->shape.a, target->shape.b) / 2;
    sl_disc disc = *indexed;
    disc.center = sl_placed(viewer->context, &middle, target->position, target->angle).a;
    disc.radius = half_diagonal + target->shape.radius + slack;
    return disc;
}

sl_vec sl_local_center(const sl_corridor *corridor)
{
    const sl_entity *target = corridor->target;
    return sl_vec_equal(corridor->center, target->position)
               ? (sl_vec){0, 0}
               : sl_bounds_center(sl_shape_bounds(&target->shape));
}

void sl_lay_corridor(sl_corridor *corridor, const sl_viewer *viewer, const sl_disc *disc)
{
    sl_vec offset = sl_sub(disc->center, viewer->position);
    double size =
        sl_magnitude(viewer->position) + sl_magnitude(disc->center) + viewer->margin + disc->radius;
    corridor->viewer = viewer;
    corridor->target = &viewer->scene->entities->entities[disc->number];
    corridor->center = disc->center;
    corridor->origin = viewer->position;
    corridor->along = sl_unit(offset);
    corridor->length = sl_length(offset);
    corridor->slack = size * SL_FRAME_ERROR + SL_TINY_LENGTH;
    corridor->margin = viewer->margin + corridor->slack;
    corridor->reach = disc->radius + corridor->slack;
    corridor->is_disc = disc->flags & SL_IS_DISC;
    corridor->body.count = 0;
}

static sl_bounds extent_of(const sl_corridor *corridor)
{
    sl_bounds extent = sl_no_bounds();
    sl_vec position = {corridor->length, 0};
    for (size_t i = 0; i < corridor->body.count; i++) {
        const sl_edge *edge = &corridor->body.items[i];
        sl_bounds ends = sl_bounds_of(sl_sub(sl_to_corridor(corridor, edge->a), position),
                                      sl_sub(sl_to_corridor(corridor, edge->b), position));
        extent = sl_bounds_join(extent, sl_bounds_grow(ends, edge->radius + corridor->slack));
    }
    return extent;
}

void sl_place_target(sl_corridor *corridor)
{
    if (corridor->body.count > 0) {
        return;
    }
    const sl_viewer *viewer = corridor->viewer;
    corridor->body = sl_entity_edges(viewer->context, corridor->target);
    corridor->anchor = corridor->body.count > 0 ? corridor->body.items[0].a : corridor->center;
    corridor->extent = extent_of(corridor);
    corridor->around_target =
        sl_locate_point(viewer->context, viewer->scene, SL_MOTION, corridor->anchor).around;
}

static bool faces(const sl_edge *wall, sl_vec point)
{
    return !wall->one_way || sl_side(wall->a, wall->b, point) > 0;
}

bool sl_may_hold(const sl_edge *wall, sl_vec point, sl_indices around)
{
    bool holds = (wall->blocks & SL_MOTION) && faces(wall, point);
    for (size_t i = 0; i < around.count; i++) {
        holds &= around.items[i] != wall->owner;
    }
    return holds;
}

bool sl_holds_viewer(const sl_viewer *viewer, const sl_edge *wall)
{
    sl_edge eye = {.a = viewer->position, .b = viewer->position};
    return !viewer->is_free && sl_may_hold(wall, viewer->position, viewer->around) &&
           sl_intersect_edges(&eye, wall) == SL_APART;
}

/* A corner that only touches a wall already shows on its other side; a round side does not. */
bool sl_holds_target(const sl_corridor *corridor, const sl_edge *wall)
{
    sl_context *context = corridor->viewer->context;
    sl_edges body = corridor->body;
    bool holds = sl_spend(context, body.count) &&
                 sl_may_hold(wall, corridor->anchor, corridor->around_target);
    assert(!holds || body.count > 0);
    for (size_t i = 0; holds && i < body.count; i++) {
        const sl_edge *edge = &body.items[i];
        holds = faces(wall, edge->a) && faces(wall, edge->b) &&
                sl_intersect_edges(edge, wall) < (edge->radius > 0 ? SL_OVERLAPPING : SL_TOUCHING);
    }
    return holds &&
           !(body.items[0].boundary && sl_point_in_polygon(context, body, wall->a) != SL_APART);
}
