/* The options and the reply of /move, which a tick's `slide` and `slid` share. */
#ifndef ENGINE_QUERIES_MOVE_H
#define ENGINE_QUERIES_MOVE_H

#include <sightline/motion.h>

#include "base/buffer.h"
#include "schema/primitives.h"
#include "schema/walls.h"

field_reader read_max_push, read_max_slope; /* sl_move_options */

/* Refuses the options of a character without `up`, which would be ignored. */
bool check_move_options(decoder *in, const value *json, const sl_move_options *options);

/* The rows of a field table for the sl_move_options at `offset`. */
#define MOVE_OPTION_FIELDS(offset)                                                                 \
    {"channel", read_channel, (offset) + offsetof(sl_move_options, channel)},                      \
        {"exclude_walls", read_id_list, (offset) + offsetof(sl_move_options, exclude_walls)},      \
        {"max_push", read_max_push, (offset)},                                                     \
        {"up", read_direction, (offset) + offsetof(sl_move_options, up)},                          \
        {"max_slope", read_max_slope, (offset)},                                                   \
        {"step", read_non_negative, (offset) + offsetof(sl_move_options, step)},                   \
        {"snap", read_non_negative, (offset) + offsetof(sl_move_options, snap)},

/* The members "position" and "contacts", and where they apply "stuck", "grounded" and "ground". */
void put_movement(buffer *out, const sl_movement *movement);

#endif
