/* The tables of an entity's fields, and the routines that walk them. */
#include "world/entity_fields.h"

#include <assert.h>

#include "base/id_table.h"
#include "geometry/shape.h"

typedef enum field_type {
    SCALAR, /* a number, a vector, a flag or an enum, which points to nothing */
    ID,
    ID_LIST,
    SHAPE,
    POINTER, /* to a struct, or NULL */
} field_type;

typedef struct field {
    field_type type;
    size_t offset, size;
    unsigned bit;                /* the sl_member_field that sets it; 0 inside a nested struct */
    const struct layout *target; /* of a POINTER */
} field;

typedef struct layout {
    size_t size;
    const field *fields;
    size_t count;
} layout;

/* clang-format off */
/* A row takes its type from the struct. An embedded struct needs a row for each of its members. */
#define MEMBER_OF(owner, name) (((owner *)0)->name)
#define TYPE_OF(value) \
    _Generic((value), sl_id: ID, sl_id_list: ID_LIST, sl_shape: SHAPE, default: SCALAR)

#define FIELD(owner, name, bit) \
    {TYPE_OF(MEMBER_OF(owner, name)), offsetof(owner, name), sizeof MEMBER_OF(owner, name), bit, NULL}
#define POINTER_FIELD(owner, name, bit, target) \
    {POINTER, offsetof(owner, name), sizeof(void *), bit, &(target)}
#define LAYOUT(owner, fields) {sizeof(owner), fields, sizeof(fields) / sizeof(field)}

/* The `subject` is left out, because a world fills that in. */
#define FILTER_FIELDS(owner) \
    FIELD(owner, filter.has_layers, 0), FIELD(owner, filter.layers, 0), \
    FIELD(owner, filter.exclude, 0), FIELD(owner, filter.exclude_teams, 0)

static const field sense_fields[] = {
    FILTER_FIELDS(sl_sense),
    FIELD(sl_sense, has_range, 0),
    FIELD(sl_sense, range, 0),
    FIELD(sl_sense, margin, 0),
    FIELD(sl_sense, linger, 0),
};
static const layout sense_layout = LAYOUT(sl_sense, sense_fields);

static const field homing_fields[] = {
    FIELD(sl_homing, turn_rate, 0),
    FIELD(sl_homing, lock_delay, 0),
    FIELD(sl_homing, hit_radius, 0),
    FIELD(sl_homing, guidance, 0),
    FIELD(sl_homing, acquire, 0),
    FIELD(sl_homing, range, 0),
    FIELD(sl_homing, visible, 0),
};
static const layout homing_layout = LAYOUT(sl_homing, homing_fields);

static const field projectile_fields[] = {
    FILTER_FIELDS(sl_projectile),
    FIELD(sl_projectile, owner, 0),
    FIELD(sl_projectile, channel, 0),
    FIELD(sl_projectile, exclude_walls, 0),
    FIELD(sl_projectile, restitution, 0),
    FIELD(sl_projectile, friction, 0),
    FIELD(sl_projectile, lifetime, 0),
    FIELD(sl_projectile, blast, 0),
    POINTER_FIELD(sl_projectile, homing, 0, homing_layout),
};
static const layout projectile_layout = LAYOUT(sl_projectile, projectile_fields);

/* The pose comes first, so that setting only a pose reads only those rows. */
static const field member_fields[] = {
    FIELD(sl_member, entity.position, SL_SET_POSITION),
    FIELD(sl_member, entity.velocity, SL_SET_VELOCITY),
    FIELD(sl_member, entity.angle, SL_SET_ANGLE),
    FIELD(sl_member, entity.facing, SL_SET_FACING),
    FIELD(sl_member, entity.id, 0),
    FIELD(sl_member, entity.shape, SL_SET_SHAPE),
    FIELD(sl_member, entity.team, SL_SET_TEAM),
    FIELD(sl_member, entity.layers, SL_SET_LAYERS),
    FIELD(sl_member, entity.fov, SL_SET_FOV),
    FIELD(sl_member, entity.quadrant, SL_SET_FOV),
    FIELD(sl_member, entity.range, SL_SET_RANGE),
    FIELD(sl_member, entity.near, SL_SET_NEAR),
    POINTER_FIELD(sl_member, senses[SL_WATCH], SL_SET_WATCH, sense_layout),
    POINTER_FIELD(sl_member, senses[SL_CULL], SL_SET_CULL, sense_layout),
    POINTER_FIELD(sl_member, senses[SL_SENSOR], SL_SET_SENSOR, sense_layout),
    FIELD(sl_member, mass, SL_SET_MASS),
    POINTER_FIELD(sl_member, projectile, SL_SET_PROJECTILE, projectile_layout),
    FIELD(sl_member, projectile_state.age, SL_SET_PROJECTILE),
    FIELD(sl_member, projectile_state.bounces, SL_SET_PROJECTILE),
    FIELD(sl_member, projectile_state.pierce, SL_SET_PROJECTILE),
    FIELD(sl_member, projectile_state.pierced, SL_SET_PROJECTILE),
    FIELD(sl_member, projectile_state.target, SL_SET_PROJECTILE),
};
static const layout member_layout = LAYOUT(sl_member, member_fields);
/* clang-format on */

static const void *value_in(const void *owner, const field *row)
{
    return (const char *)owner + row->offset;
}

static const void *target_of(const void *pointer_field)
{
    const void *target = NULL;
    memcpy((void *)&target, pointer_field, sizeof target);
    return target;
}

void sl_set_fields(sl_member *member, const sl_member_change *change)
{
    for (size_t i = 0; i < member_layout.count; i++) {
        const field *row = &member_fields[i];
        if (change->fields & row->bit) {
            memcpy((char *)member + row->offset, value_in(&change->member, row), row->size);
        }
    }
}

void sl_set_pose(sl_entity *entity, const sl_member_change *change)
{
    static_assert(offsetof(sl_member, entity) == 0, "the table's offsets hold for an entity");
    for (const field *row = member_fields; row->bit & SL_POSE_FIELDS; row++) {
        if (change->fields & row->bit) {
            memcpy((char *)entity + row->offset, value_in(&change->member, row), row->size);
        }
    }
}

/* Unlike sl_id_equal, this takes two absent ids as equal. */
static bool ids_equal(const sl_id *first, const sl_id *second, size_t count)
{
    bool equal = true;
    for (size_t i = 0; equal && i < count; i++) {
        equal = sl_id_equal(first[i], second[i]) ||
                (first[i].kind == SL_ID_NONE && second[i].kind == SL_ID_NONE);
    }
    return equal;
}

static bool id_lists_equal(const sl_id_list *first, const sl_id_list *second)
{
    return first->count == second->count && ids_equal(first->items, second->items, first->count);
}

static bool structs_equal(const layout *type, const void *first, const void *second);

static bool values_equal(const field *row, const void *first, const void *second)
{
    switch (row->type) {
    case ID:
        return ids_equal(first, second, 1);
    case ID_LIST:
        return id_lists_equal(first, second);
    case SHAPE:
        return sl_shape_equal(first, second);
    case POINTER:
        return structs_equal(row->target, target_of(first), target_of(second));
    case SCALAR:
        break;
    }
    return memcmp(first, second, row->size) == 0;
}

static bool structs_equal(const layout *type, const void *first, const void *second)
{
    if (first == second || !first || !second) {
        return first == second;
    }
    bool equal = true;
    for (size_t i = 0; equal && i < type->count; i++) {
        const field *row = &type->fields[i];
        equal = values_equal(row, value_in(first, row), value_in(second, row));
    }
    return equal;
}

bool sl_fields_equal(const sl_member *first, const sl_member *second, unsigned bits)
{
    bool equal = true;
    for (size_t i = 0; equal && i < member_layout.count; i++) {
        const field *row = &member_fields[i];
        equal =
            !(bits & row->bit) || values_equal(row, value_in(first, row), value_in(second, row));
    }
    return equal;
}

static size_t room_for_id(const sl_id *id)
{
    return id->kind == SL_ID_TEXT ? sl_room_for(id->length, 1) : 0;
}

static size_t room_for_id_list(const sl_id_list *ids)
{
    size_t room = sl_room_for(ids->count, sizeof(sl_id));
    for (size_t i = 0; i < ids->count; i++) {
        room += room_for_id(&ids->items[i]);
    }
    return room;
}

static size_t room_for_shape(const sl_shape *shape)
{
    const sl_outline *outline = shape->outline;
    if (!outline) {
        return 0;
    }
    return sl_room_for(1, sizeof *outline) + sl_room_for(outline->point_count, sizeof(sl_vec)) +
           sl_room_for(outline->ring_count, sizeof(uint32_t));
}

static size_t room_for_fields(const layout *type, const void *owner)
{
    size_t room = 0;
    for (const field *row = type->fields; row < type->fields + type->count; row++) {
        const void *value = value_in(owner, row);
        if (row->type == ID) {
            room += room_for_id(value);
        } else if (row->type == ID_LIST) {
            room += room_for_id_list(value);
        } else if (row->type == SHAPE) {
            room += room_for_shape(value);
        } else if (row->type == POINTER && target_of(value)) {
            room +=
                sl_room_for(1, row->target->size) + room_for_fields(row->target, target_of(value));
        }
    }
    return room;
}

size_t sl_fields_room(const sl_member *member)
{
    return room_for_fields(&member_layout, member);
}

void sl_copy_id_list(sl_context *context, sl_arena *arena, sl_id_list *ids)
{
    sl_id *items = sl_duplicate(context, arena, ids->items, ids->count, sizeof *items);
    ids->items = items;
    for (size_t i = 0; items && i < ids->count; i++) {
        sl_id_keep(context, arena, &items[i]);
    }
}

static void copy_fields(sl_context *context, sl_arena *arena, const layout *type, void *owner)
{
    for (size_t i = 0; i < type->count && !sl_failed(context); i++) {
        const field *row = &type->fields[i];
        void *value = (char *)owner + row->offset;
        if (row->type == ID) {
            sl_id_keep(context, arena, value);
        } else if (row->type == ID_LIST) {
            sl_copy_id_list(context, arena, value);
        } else if (row->type == SHAPE) {
            sl_shape_keep(context, arena, value);
        } else if (row->type == POINTER && target_of(value)) {
            void *copy = sl_duplicate(context, arena, target_of(value), 1, row->target->size);
            memcpy(value, (const void *)&copy, sizeof copy);
            copy_fields(context, arena, row->target, copy);
        }
    }
}

bool sl_copy_fields(sl_context *context, sl_arena *arena, sl_member *member)
{
    copy_fields(context, arena, &member_layout, member);
    return !sl_failed(context);
}
