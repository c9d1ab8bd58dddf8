/* Makes the replies that <sightline/engine.h> hands out. */
#ifndef EMBED_REPLY_H
#define EMBED_REPLY_H

#include <sightline/engine.h>

#include "engine.h"

/* Returns NULL when out of memory. The reply starts as the error for lack of memory. */
sl_reply *reply_create(void);

/* Takes over the answer's body. Without a body, the reply stays as it started. */
void reply_fill(sl_reply *reply, const engine_reply *answer, bool omit_body);

/* That same error, for when not even a reply can be made. Freeing it does nothing. */
sl_reply *reply_out_of_memory(void);

#endif
