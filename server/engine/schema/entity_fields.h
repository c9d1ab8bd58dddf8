/*
 * The one description of an entity's fields in JSON. Reading, `unset` and GET are all expanded from
 * these lists. A row is:
 *
 *   X(constant, JSON name, struct member, reader, writer, the sl_member_field that an upsert sets)
 *
 * Readers are field_readers. For writers, see field_writers.h.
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

/* The further fields of an sl_member, which only a world accepts. These rows have no constant. */
#define WORLD_ENTITY_FIELDS(X) \
    X("watch",      senses[SL_WATCH],  read_watch,      write_watch,      SL_SET_WATCH)  \
    X("cull",       senses[SL_CULL],   read_cull,       write_cull,       SL_SET_CULL)   \
    X("sensor",     senses[SL_SENSOR], read_sensor,     write_sensor,     SL_SET_SENSOR) \
    X("mass",       mass,              read_positive,   write_number,     SL_SET_MASS)   \
    X("projectile", projectile,        read_projectile, write_projectile, SL_SET_PROJECTILE)

/* Inside `projectile`, besides a filter and `homing`: X(name, member, reader, writer). */
#define PROJECTILE_FIELDS(X) \
    X("owner",         settings.owner,         read_id,           write_id)      \
    X("channel",       settings.channel,       read_channel,      write_channel) \
    X("exclude_walls", settings.exclude_walls, read_id_list,      write_id_list) \
    X("bounces",       state.bounces,          read_count,        write_count)   \
    X("restitution",   settings.restitution,   read_non_negative, write_number)  \
    X("friction",      settings.friction,      read_share,        write_number)  \
    X("pierce",        state.pierce,           read_count,        write_count)   \
    X("pierced",       state.pierced,          read_id_list,      write_id_list) \
    X("age",           state.age,              read_non_negative, write_number)  \
    X("lifetime",      settings.lifetime,      read_non_negative, write_number)  \
    X("blast",         settings.blast,         read_non_negative, write_number)

#define HOMING_FIELDS(X) \
    X("turn_rate",  homing.turn_rate,  read_non_negative, write_number)   \
    X("lock_delay", homing.lock_delay, read_non_negative, write_number)   \
    X("hit_radius", homing.hit_radius, read_non_negative, write_number)   \
    X("guidance",   homing.guidance,   read_guidance,     write_guidance) \
    X("target",     state.target,      read_id,           write_id)       \
    X("acquire",    homing.acquire,    read_acquire,      write_acquire)  \
    X("range",      homing.range,      read_non_negative, write_number)   \
    X("visible",    homing.visible,    read_flag,         write_flag)

/* clang-format on */

#endif
