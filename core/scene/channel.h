/* Checks and defaults for the `channel` of a query. */
#ifndef SL_SCENE_CHANNEL_H
#define SL_SCENE_CHANNEL_H

#include <sightline/scene.h>

#include "base/context.h"

static inline bool sl_check_channel(sl_context *context, sl_channel channel)
{
    return (unsigned)channel <= SL_ALL_CHANNELS ||
           sl_fail(context, SL_INVALID,
                   "channel must be made of SL_SIGHT, SL_MOTION and SL_SHOTS, got %u",
                   (unsigned)channel);
}

/* No wall blocks the empty set of channels, so a channel left zero stands for the default. */
static inline unsigned sl_channel_or(unsigned channel, unsigned fallback)
{
    return channel != 0 ? channel : fallback;
}

#endif
