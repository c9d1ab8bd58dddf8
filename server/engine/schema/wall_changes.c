/* Reads `upsert_walls`, and completes a partly given shape from the wall that it changes. */
#include "schema/wall_changes.h"

#include "schema/given_shape.h"
#include "schema/primitives.h"
#include "schema/walls.h"

typedef struct change_parts {
    wall_parts wall;
    field_set unset; /* has a bit for each index in `settable` */
    bool teleport;   /* has no effect: a wall is never interpolated */
} change_parts;

static const struct {
    size_t index;
    unsigned field;
} settable[] = {
    {WALL_BLOCKS, SL_SET_WALL_BLOCKS},
    {WALL_OPEN, SL_SET_WALL_OPEN},
    {WALL_RESTITUTION, SL_SET_WALL_RESTITUTION},
    {WALL_ONE_WAY, SL_SET_WALL_ONE_WAY},
};

enum { UNSET_HOLES = COUNT_OF(settable) };

static bool read_unset(decoder *in, const value *json, void *out)
{
    const char *names[COUNT_OF(settable) + 1] = {[UNSET_HOLES] = "holes"};
    for (size_t i = 0; i < COUNT_OF(settable); i++) {
        names[i] = wall_table.fields[settable[i].index].name;
    }
    return read_keywords(in, json, names, COUNT_OF(names), out);
}

static const field change_fields[] = {
    {"unset", read_unset, offsetof(change_parts, unset)},
    {"teleport", read_flag, offsetof(change_parts, teleport)},
};
static const field_table change_table = FIELD_TABLE(change_fields, &wall_table);

static bool is_upright_box(const sl_shape *shape)
{
    if (!shape->outline) { /* a box that has collapsed */
        return shape->a.x == shape->b.x || shape->a.y == shape->b.y;
    }
    bool is_box = shape->kind == SL_POLYGON && shape->outline->point_count == 4;
    for (size_t i = 0; is_box && i < 4; i++) {
        sl_vec a = shape->outline->points[i];
        sl_vec b = shape->outline->points[(i + 1) % 4];
        is_box = a.x == b.x || a.y == b.y;
    }
    return is_box;
}

/*
 * A box is stored as a polygon. This recovers its corners, or its centre and size, whichever the
 * change uses.
 */
static field_set describe_box(const sl_shape *shape, field_set given, shape_parts *parts)
{
    sl_bounds bounds = sl_shape_bounds(shape);
    *parts = (shape_parts){
        .type = TYPE_BOX,
        .min = bounds.min,
        .max = bounds.max,
        .center = {(bounds.min.x + bounds.max.x) / 2, (bounds.min.y + bounds.max.y) / 2},
        .size = {bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y},
    };
    if (!is_upright_box(shape)) {
        return 0;
    }
    field_set corners = FIELD(SHAPE_MIN) | FIELD(SHAPE_MAX);
    return given & corners ? corners : FIELD(SHAPE_CENTER) | FIELD(SHAPE_SIZE);
}

static bool describe_rings(decoder *in, const sl_outline *outline, shape_parts *parts)
{
    sl_ring *holes = sl_context_allocate(in->context, outline->ring_count, sizeof *holes);
    if (!holes) {
        return refuse_from_core(in, in->root);
    }
    for (size_t i = 1; i < outline->ring_count; i++) {
        uint32_t start = outline->ring_ends[i - 1];
        holes[i - 1] = (sl_ring){outline->points + start, outline->ring_ends[i] - start};
    }
    parts->points = (sl_ring){outline->points, outline->ring_ends[0]};
    parts->holes = (ring_list){holes, outline->ring_count - 1};
    return true;
}

/* Takes a shape apart into the JSON fields that would make it. `known` says which those are. */
static bool describe(decoder *in, const sl_shape *shape, field_set given, shape_parts *parts,
                     field_set *known)
{
    static const struct {
        shape_type type;
        field_set fields;
    } kinds[] = {
        [SL_POINT] = {TYPE_POINT, FIELD(SHAPE_AT)},
        [SL_SEGMENT] = {TYPE_SEGMENT, FIELD(SHAPE_A) | FIELD(SHAPE_B)},
        [SL_POLYLINE] = {TYPE_POLYLINE, FIELD(SHAPE_POINTS)},
        [SL_CIRCLE] = {TYPE_CIRCLE, FIELD(SHAPE_CENTER) | FIELD(SHAPE_RADIUS)},
        [SL_CAPSULE] = {TYPE_CAPSULE, FIELD(SHAPE_A) | FIELD(SHAPE_B) | FIELD(SHAPE_RADIUS)},
        [SL_POLYGON] = {TYPE_POLYGON, FIELD(SHAPE_POINTS) | FIELD(SHAPE_HOLES)},
    };
    field_set of_boxes = FIELD(SHAPE_MIN) | FIELD(SHAPE_MAX) | FIELD(SHAPE_CENTER) |
                         FIELD(SHAPE_SIZE) | FIELD(SHAPE_ANGLE);
    if (shape->kind == SL_POLYGON && (given & of_boxes)) {
        *known = describe_box(shape, given, parts);
        return true;
    }
    *parts = (shape_parts){.type = kinds[shape->kind].type,
                           .at = shape->a,
                           .a = shape->a,
                           .b = shape->b,
                           .center = shape->a,
                           .radius = shape->radius};
    *known = kinds[shape->kind].fields;
    return !shape->outline || describe_rings(in, shape->outline, parts);
}

/*
 * Returns whether the fields of a change, and its type if it has one, belong to a shape of this
 * type.
 */
static bool is_change_to(shape_type type, const field_record *change, shape_type changed_type)
{
    return has_field(change, SHAPE_TYPE) ? changed_type == type
                                         : !(change->given & ~shape_type_fields(type));
}

/* Like any upright box, a collapsed one can be changed by its corners or by its centre and size. */
static void convert_box(const sl_wall *wall, field_set given, shape_parts *parts, field_set *known)
{
    field_set corners = FIELD(SHAPE_MIN) | FIELD(SHAPE_MAX);
    field_set centered = FIELD(SHAPE_CENTER) | FIELD(SHAPE_SIZE) | FIELD(SHAPE_ANGLE);
    if (given & (*known & corners ? centered : corners)) {
        *known = describe_box(&wall->shape, given, parts);
    }
}

/* A collapsed wall is changed as the type that it was given, or else as the type that it became. */
static bool describe_wall(decoder *in, const sl_wall *wall, const field_record *change,
                          shape_type changed_type, shape_parts *parts, field_set *known)
{
    if (has_given_shape(wall)) {
        if (!read_given_shape(in, wall, parts, known)) {
            return false;
        }
        if (is_change_to(parts->type, change, changed_type)) {
            if (parts->type == TYPE_BOX) {
                convert_box(wall, change->given, parts, known);
            }
            return true;
        }
    }
    return describe(in, &wall->shape, change->given, parts, known);
}

static bool is_removed(decoder *in, const sl_tick *tick, sl_id id)
{
    bool removed = false;
    for (size_t i = 0; i < tick->remove_walls.count && !removed && spend_work(in, 1); i++) {
        removed = sl_id_equal(tick->remove_walls.items[i], id);
    }
    return removed;
}

/* Reads the change again on top of the old shape's fields, unless it gives another type. */
static bool complete_shape(decoder *in, const sl_wall *old, field_record *shape,
                           change_parts *parts)
{
    change_parts merged = {0};
    field_set known = 0;
    if (!describe_wall(in, old, shape, parts->wall.shape.type, &merged.wall.shape, &known)) {
        return false;
    }
    if (has_field(shape, SHAPE_TYPE) && parts->wall.shape.type != merged.wall.shape.type) {
        return true;
    }
    if (parts->unset & FIELD(UNSET_HOLES)) {
        merged.wall.shape.holes.count = 0;
    }
    shape->given |= known | FIELD(SHAPE_TYPE);
    bool read = read_fields(in, shape->object, &change_table, &merged, &(field_record){0});
    parts->wall.shape = merged.wall.shape;
    return read;
}

static bool read_change(decoder *in, const value *json, const sl_world *world, const sl_tick *tick,
                        sl_wall_change *change)
{
    static const field_form form = {FIELD(WALL_ID), ~FIELD(WALL_ID),
                                    "upsert_walls names each wall by its id"};
    change_parts parts = {.wall.wall = sl_wall_of((sl_shape){0})};
    field_record record;
    if (!read_fields(in, json, &change_table, &parts, &record)) {
        return false;
    }
    field_record wall = base_record(&record);
    field_record shape = base_record(&wall);
    if (!check_form(in, &wall, &form)) {
        return false;
    }
    *change = (sl_wall_change){.wall = parts.wall.wall};
    for (size_t i = 0; i < COUNT_OF(settable); i++) {
        bool is_set = has_field(&wall, settable[i].index) || (parts.unset & FIELD(i));
        change->fields |= is_set ? settable[i].field : 0;
    }
    if (shape.given == 0 && !(parts.unset & FIELD(UNSET_HOLES))) {
        return true;
    }
    change->fields |= SL_SET_WALL_SHAPE;
    const sl_wall *old = sl_world_wall(world, change->wall.id);
    return (!old || is_removed(in, tick, old->id) || complete_shape(in, old, &shape, &parts)) &&
           build_wall_shape(in, &shape, &parts.wall.shape, &change->wall);
}

bool read_wall_changes(decoder *in, const value *list, const sl_world *world, sl_tick *tick)
{
    if (list->kind != VALUE_LIST) {
        return refuse_value(in, list, "a list");
    }
    sl_wall_change *changes = sl_context_allocate(in->context, list->count, sizeof *changes);
    if (!changes) {
        return refuse_from_core(in, list);
    }
    tick->upsert_walls = changes;
    for (const value *item = list->first; item; item = item->next) {
        if (!read_change(in, item, world, tick, &changes[tick->upsert_wall_count++])) {
            return false;
        }
    }
    return true;
}
