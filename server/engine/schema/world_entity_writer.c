#include <math.h>

#include "schema/scene_writer.h"
#include "schema/world_entities.h"

static void put_number_unless(buffer *out, const char *name, double number, double usual)
{
    if (number != usual) {
        put_number(out, name, number);
    }
}

static void put_vector_unless(buffer *out, const char *name, sl_vec vector, sl_vec usual)
{
    if (vector.x != usual.x || vector.y != usual.y) {
        put_vector(out, name, vector);
    }
}

static void put_size(buffer *out, const sl_shape *shape)
{
    bool is_round = shape->kind == SL_POINT || shape->kind == SL_CIRCLE;
    if (is_round && shape->a.x == 0 && shape->a.y == 0) {
        put_number_unless(out, "radius", shape->radius, 0);
    } else {
        put_shape(out, "shape", shape);
    }
}

/* As an angle if a round one gives the very same direction, as it does if it was sent as one. */
static void put_facing(buffer *out, sl_vec facing)
{
    double angle = round(sl_angle(facing) * 1e6) / 1e6;
    sl_vec direction = sl_direction(angle);
    if (direction.x == facing.x && direction.y == facing.y) {
        put_number_unless(out, "facing", angle, 0);
    } else {
        put_vector(out, "facing", facing);
    }
}

static void put_filter(buffer *out, const sl_filter *filter)
{
    if (filter->has_layers) {
        put_ids(out, "layers", filter->layers);
    }
    if (filter->exclude.count > 0) {
        put_ids(out, "exclude", filter->exclude);
    }
    if (filter->exclude_teams.count > 0) {
        put_ids(out, "exclude_teams", filter->exclude_teams);
    }
}

static void put_sense(buffer *out, sl_sense_kind kind, const sl_sense *sense)
{
    static const char *const names[] = {
        [SL_WATCH] = "watch", [SL_CULL] = "cull", [SL_SENSOR] = "sensor"};
    const sl_filter *filter = &sense->filter;
    if (kind != SL_CULL && !sense->has_range && sense->linger == 0 && !filter->has_layers &&
        filter->exclude.count == 0 && filter->exclude_teams.count == 0) {
        put_flag(out, names[kind], true);
        return;
    }
    put_object(out, names[kind]);
    if (kind == SL_CULL) {
        put_number(out, "margin", sense->margin);
    }
    if (sense->has_range) {
        put_number(out, kind == SL_WATCH ? "lose_range" : "range", sense->range);
    }
    put_number_unless(out, "linger", sense->linger, 0);
    put_filter(out, filter);
    put_object_end(out);
}

void put_member(buffer *out, const sl_member *member)
{
    const sl_entity *entity = &member->entity;
    const sl_entity usual = sl_entity_at(entity->position);
    put_object(out, NULL);
    put_id(out, "id", entity->id);
    put_vector(out, "position", entity->position);
    put_size(out, &entity->shape);
    put_number_unless(out, "angle", entity->angle, usual.angle);
    put_vector_unless(out, "velocity", entity->velocity, usual.velocity);
    if (entity->team.kind != SL_ID_NONE) {
        put_id(out, "team", entity->team);
    }
    if (entity->layers.count > 0) {
        put_ids(out, "layers", entity->layers);
    }
    put_facing(out, entity->facing);
    if (entity->quadrant) {
        put_text(out, "fov", "quadrant");
    } else {
        put_number_unless(out, "fov", entity->fov, usual.fov);
    }
    put_number_unless(out, "range", entity->range, usual.range);
    put_number_unless(out, "near", entity->near, usual.near);
    for (sl_sense_kind kind = 0; kind < SL_SENSE_KINDS; kind++) {
        if (member->senses[kind]) {
            put_sense(out, kind, member->senses[kind]);
        }
    }
    put_object_end(out);
}
