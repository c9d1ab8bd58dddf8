/*
 * Looks up or reads the entities and shapes that queries name, and writes the ids in their replies.
 */
#include "queries/arguments.h"

#include <inttypes.h>

#include "base/spelling.h"

static const sl_entity *find_entity(query_call *call, const value *json, bool in_present)
{
    decoder *in = &call->in;
    const scene_view *view = &call->view;
    sl_id id;
    if (!read_id(in, json, &id)) {
        return NULL;
    }
    const sl_entity *entity = NULL;
    if (in_present || !view->rewound) {
        entity = sl_scene_entity(view->present, id);
    } else if (!query_check(call, sl_world_rewind_entity(in->context, view->rewound, view->at, id,
                                                         &entity))) {
        return NULL;
    }
    if (!entity && id.kind == SL_ID_TEXT) {
        refuse_as(in, ERROR_NOT_FOUND, json, "the scene has no entity with the id \"%.*s\"",
                  spelling_quoted(id.length), id.text);
    } else if (!entity) {
        refuse_as(in, ERROR_NOT_FOUND, json, "the scene has no entity with the id %" PRIu64,
                  id.number);
    }
    return entity;
}

static const sl_entity *read_argument(query_call *call, const value *json, bool in_present,
                                      sl_entity *spelled_out)
{
    if (is_id(json)) {
        return find_entity(call, json, in_present);
    }
    return read_entity(&call->in, json, spelled_out) ? spelled_out : NULL;
}

const sl_entity *read_entity_argument(query_call *call, const value *json, sl_entity *spelled_out)
{
    return read_argument(call, json, false, spelled_out);
}

const sl_entity *read_subject_argument(query_call *call, const value *json, sl_filter *filter,
                                       sl_entity *spelled_out)
{
    const sl_entity *subject = read_argument(call, json, true, spelled_out);
    if (subject) {
        filter->subject = subject->id;
    }
    return subject;
}

bool read_shape_argument(query_call *call, const value *json, sl_filter *filter, sl_shape *shape)
{
    decoder *in = &call->in;
    if (!is_id(json) && (value_member(json, "type") || !value_member(json, "position"))) {
        return read_shape(in, json, shape);
    }
    sl_entity spelled_out;
    const sl_entity *entity = read_entity_argument(call, json, &spelled_out);
    if (!entity) {
        return false;
    }
    filter->subject = entity->id;
    return check_core(
        in, json,
        sl_shape_place(in->context, &entity->shape, entity->position, entity->angle, shape));
}

bool entity_local_shape(decoder *in, const sl_entity *entity, sl_shape *shape)
{
    return check_core(
        in, in->root,
        sl_shape_place(in->context, &entity->shape, (sl_vec){0}, entity->angle, shape));
}

sl_area area_swept_by(const sl_shape *shape, sl_vec from, sl_vec to)
{
    sl_bounds bounds = sl_shape_bounds(shape);
    sl_vec center = {(bounds.min.x + bounds.max.x) / 2, (bounds.min.y + bounds.max.y) / 2};
    /* Half the width plus half the height is at least half the diagonal. */
    double radius = (bounds.max.x - bounds.min.x + bounds.max.y - bounds.min.y) / 2;
    return (sl_area){
        {from.x + center.x, from.y + center.y}, {to.x + center.x, to.y + center.y}, radius};
}

void put_thing_met(buffer *out, const sl_contact *contact)
{
    if (contact->wall) {
        put_id(out, "wall", contact->wall->id);
    } else {
        put_id(out, "entity", contact->entity->id);
    }
}

void put_entity_ids(buffer *out, const char *name, sl_entity_list entities)
{
    put_list(out, name);
    for (size_t i = 0; i < entities.count; i++) {
        put_id(out, NULL, entities.items[i]->id);
    }
    put_list_end(out);
}
