/* /move's options and reply, which a tick's `slide` and `slid` share. */
#ifndef ENGINE_QUERIES_MOVE_H
#define ENGINE_QUERIES_MOVE_H

#include <sightline/motion.h>

#include "base/buffer.h"
#include "schema/primitives.h"
#include "schema/walls.h"

/* The rows of a field table for the sl_move_options at `offset`. */
#define MOVE_OPTION_FIELDS(offset)                                                                 \
    {"channel", read_channel, (offset) + offsetof(sl_move_options, channel)},                      \
        {"exclude_walls", read_id_list, (offset) + offsetof(sl_move_options, exclude_walls)},

/* The members "position" and "contacts". */
void put_movement(buffer *out, const sl_movement *movement);

#endif
