/* The --data folder: loads its maps and worlds at the start, and keeps their files up to date. */
#ifndef DAEMON_STORAGE_STORAGE_H
#define DAEMON_STORAGE_STORAGE_H

#include "engine.h"

typedef struct storage storage;

/*
 * Loads what the folder holds, and from then on stores the engine's changes there. No other thread
 * may be using the engine. On failure it returns NULL and sets the error.
 */
storage *storage_open(engine_instance *engine, const char *folder, double checkpoint_seconds,
                      error_info *failure);

/* Writes the last checkpoint. Call this once no more requests will come. */
bool storage_finish(storage *self, error_info *failure);

/* Takes NULL. Close the storage before destroying its engine. */
void storage_close(storage *self);

#endif
