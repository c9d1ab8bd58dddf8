/* The --maps folder, whose level files become read-only maps. */
#ifndef DAEMON_STORAGE_MAP_FOLDER_H
#define DAEMON_STORAGE_MAP_FOLDER_H

#include "engine.h"

/* Call this before storage_open, so that these maps are not copied into the --data folder. */
bool map_folder_load(engine_instance *engine, const char *folder, error_info *failure);

#endif
