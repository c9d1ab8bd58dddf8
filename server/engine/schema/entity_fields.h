/*
 * The one description of an entity's fields in JSON. Reading, `unset` and GET are all expanded from
 * these lists. A row is:
 *
 *   X(constant, JSON name, struct member, reader, writer, the sl_member_field that an upsert sets)
 *
 * Readers are field_readers. Writers are in world_entity_writer.c, and leave out a default value.
 */
#ifndef ENGINE_SCHEMA_ENTITY_FIELDS_H
#define ENGINE_SCHEMA_ENTITY_FIELDS_H

/* clang-format off */

/* The fields of an sl_entity, which every scene accepts. */
#define ENTITY_FIELDS(X) \
    X(POSITION, "position", position, read_vector,          write_position,  SL_SET_POSITION) \
    X(ID,       "id",       id,       read_id,              write_nothing,   0)               \
    X(RADIUS,   "radius",   shape,    read_radius_as_shape, write_radius,    SL_SET_SHAPE)    \
    X(SHAPE,    "shape",    shape,    read_shape,           write_shape,     SL_SET_SHAPE)    \
    X(ANGLE,    "angle",    angle,    read_number,          write_number,    SL_SET_ANGLE)    \
    X(VELOCITY, "velocity", velocity, read_vector,          write_vector,    SL_SET_VELOCITY) \
    X(TEAM,     "team",     team,     read_id,              write_id,        SL_SET_TEAM)     \
    X(LAYERS,   "layers",   layers,   read_id_list,         write_id_list,   SL_SET_LAYERS)   \
    X(FACING,   "facing",   facing,   read_direction,       write_direction, SL_SET_FACING)   \
    X(FOV,      "fov",      fov,      read_fov,             write_fov,       SL_SET_FOV)      \
    X(RANGE,    "range",    range,    read_non_negative,    write_number,    SL_SET_RANGE)    \
    X(NEAR,     "near",     near,     read_non_negative,    write_number,    SL_SET_NEAR)     \
    X(SENSOR,   "sensor",   sensor,   read_flag,            write_nothing,   0)

/* The further fields of an sl_member, which only a world accepts. */
#define WORLD_ENTITY_FIELDS(X) \
    X(WATCH,  "watch",  senses[SL_WATCH],  read_watch,  write_watch,  SL_SET_WATCH) \
    X(CULL,   "cull",   senses[SL_CULL],   read_cull,   write_cull,   SL_SET_CULL)  \
    X(SENSOR, "sensor", senses[SL_SENSOR], read_sensor, write_sensor, SL_SET_SENSOR) \
    X(MASS,   "mass",   mass,              read_positive, write_number, SL_SET_MASS)

/* clang-format on */

#endif
