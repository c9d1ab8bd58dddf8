/*
 * The one description of an entity's fields. Setting, comparing and copying an entity all walk the
 * same table, so a field that has a row there cannot be dropped by any of them.
 */
#ifndef SL_WORLD_ENTITY_FIELDS_H
#define SL_WORLD_ENTITY_FIELDS_H

#include <sightline/world.h>

#include "base/context.h"

/* The pose changes in most ticks, so a world keeps it apart from the entity's configuration. */
enum { SL_POSE_FIELDS = SL_SET_POSITION | SL_SET_VELOCITY | SL_SET_ANGLE | SL_SET_FACING };

/* Sets the fields that the change names. The member then borrows what those fields point to. */
void sl_set_fields(sl_member *member, const sl_member_change *change);

/* The same for the pose alone. */
void sl_set_pose(sl_entity *entity, const sl_member_change *change);

/* Whether the two agree in the fields that these sl_member_field bits name. */
bool sl_fields_equal(const sl_member *first, const sl_member *second, unsigned bits);

/* How much of an arena sl_copy_fields takes. */
size_t sl_fields_room(const sl_member *member);

/* Points the member at copies, in the arena, of everything that it points to. */
bool sl_copy_fields(sl_context *context, sl_arena *arena, sl_member *member);

/* The same for one list of ids. */
void sl_copy_id_list(sl_context *context, sl_arena *arena, sl_id_list *ids);

#endif
