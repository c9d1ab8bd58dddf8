/* /move's reply, which a tick's `slid` shares. */
#ifndef ENGINE_QUERIES_MOVE_H
#define ENGINE_QUERIES_MOVE_H

#include <sightline/motion.h>

#include "base/buffer.h"

/* The members "position" and "contacts". */
void put_movement(buffer *out, const sl_movement *movement);

#endif
