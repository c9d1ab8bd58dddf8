/* Writes a world's entity as JSON that reads back to the same bits. */
#include <math.h>

#include "schema/field_writers.h"
#include "schema/projectiles.h"
#include "schema/scene_writer.h"
#include "schema/world_entities.h"

static void write_nothing(buffer *out, const char *name, const void *given, const void *usual)
{
    (void)out, (void)name, (void)given, (void)usual;
}

static void write_position(buffer *out, const char *name, const sl_vec *position, const void *usual)
{
    (void)usual;
    put_vector(out, name, *position);
}

static bool is_disc(const sl_shape *shape)
{
    return (shape->kind == SL_POINT || shape->kind == SL_CIRCLE) && shape->a.x == 0 &&
           shape->a.y == 0;
}

static void write_radius(buffer *out, const char *name, const sl_shape *shape,
                         const sl_shape *usual)
{
    if (is_disc(shape)) {
        write_number(out, name, &shape->radius, &usual->radius);
    }
}

static void write_shape(buffer *out, const char *name, const sl_shape *shape, const void *usual)
{
    (void)usual;
    if (!is_disc(shape)) {
        put_shape(out, name, shape);
    }
}

/* Writes an angle if a short one gives exactly this direction, as it does if one was sent. */
static void write_direction(buffer *out, const char *name, const sl_vec *direction,
                            const sl_vec *usual)
{
    enum { STEPS_PER_DEGREE = 1000000 };
    double angle = round(sl_angle(*direction) * STEPS_PER_DEGREE) / STEPS_PER_DEGREE;
    sl_vec of_angle = sl_direction(angle);
    if (of_angle.x == direction->x && of_angle.y == direction->y) {
        write_number(out, name, &angle, &(double){sl_angle(*usual)});
    } else {
        put_vector(out, name, *direction);
    }
}

static void write_fov(buffer *out, const char *name, const double *fov, const double *usual)
{
    if (entity_of_fov(fov)->quadrant) {
        put_text(out, name, "quadrant");
    } else {
        write_number(out, name, fov, usual);
    }
}

static void put_sense(buffer *out, const char *name, sl_sense_kind kind, const sl_sense *sense)
{
    const sl_filter *filter = &sense->filter;
    if (kind != SL_CULL && !sense->has_range && sense->linger == 0 && !filter->has_layers &&
        filter->exclude.count == 0 && filter->exclude_teams.count == 0) {
        put_flag(out, name, true);
        return;
    }
    put_object(out, name);
    if (kind == SL_CULL) {
        put_number(out, "margin", sense->margin);
    }
    if (sense->has_range) {
        put_number(out, kind == SL_WATCH ? "lose_range" : "range", sense->range);
    }
    write_number(out, "linger", &sense->linger, &(double){0});
    put_filter(out, filter);
    put_object_end(out);
}

static void write_watch(buffer *out, const char *name, const sl_sense *const *sense,
                        const sl_sense *const *usual)
{
    if (*sense != *usual) {
        put_sense(out, name, SL_WATCH, *sense);
    }
}

static void write_cull(buffer *out, const char *name, const sl_sense *const *sense,
                       const sl_sense *const *usual)
{
    if (*sense != *usual) {
        put_sense(out, name, SL_CULL, *sense);
    }
}

static void write_sensor(buffer *out, const char *name, const sl_sense *const *sense,
                         const sl_sense *const *usual)
{
    if (*sense != *usual) {
        put_sense(out, name, SL_SENSOR, *sense);
    }
}

#define WRITE_ENTITY_FIELD(constant, name, place, read, write, bit)                                \
    write(out, name, &member->entity.place, &usual.entity.place);
#define WRITE_WORLD_FIELD(name, place, read, write, bit)                                           \
    write(out, name, &member->place, &usual.place);

void put_world_entity(buffer *out, const sl_member *member)
{
    sl_member usual = default_world_entity();
    if (member->projectile) {
        usual.entity.velocity.x = NAN; /* a projectile's velocity is required, even if 0 */
    }
    put_object(out, NULL);
    put_id(out, "id", member->entity.id);
    ENTITY_FIELDS(WRITE_ENTITY_FIELD)
    WORLD_ENTITY_FIELDS(WRITE_WORLD_FIELD)
    put_object_end(out);
}
