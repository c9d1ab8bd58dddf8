/* The steps of sl_engine_request that the WebAssembly module's typed calls take too. */
#ifndef EMBED_EMBEDDED_ENGINE_H
#define EMBED_EMBEDDED_ENGINE_H

#include <sightline/engine.h>

#include "engine.h"

/* There is no background thread, so requests call this first. It acts about once a second. */
void embedded_expire_worlds(sl_engine *engine);

/* Does as engine_handle, in a borrowed workspace. With no memory for one, it leaves the reply. */
void embedded_handle(sl_engine *engine, const engine_request *request, engine_reply *reply);

#endif
