/* Checks and defaults for the `channel` field of queries. */
#ifndef SL_QUERY_CHANNEL_H
#define SL_QUERY_CHANNEL_H

#include <sightline/motion.h>

#include "base/context.h"

static inline bool sl_check_channel(sl_context *context, sl_channel channel)
{
    return (unsigned)channel <= SL_ALL_CHANNELS ||
           sl_fail(context, SL_INVALID,
                   "channel must be made of SL_SIGHT, SL_MOTION and SL_SHOTS, got %u",
                   (unsigned)channel);
}

/* No wall blocks the empty set of channels, so a channel left zero stands for the default. */
static inline sl_channel sl_channel_or_default(sl_channel channel)
{
    return channel != 0 ? channel : sl_default_cast_query().channel;
}

#endif
