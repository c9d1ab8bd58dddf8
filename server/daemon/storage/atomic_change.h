/* Changes to one stored file, each made whole or not at all. disk.h explains the outcomes. */
#ifndef DAEMON_STORAGE_ATOMIC_CHANGE_H
#define DAEMON_STORAGE_ATOMIC_CHANGE_H

#include <stddef.h>

#include "base/error.h"
#include "base/host.h"
#include "storage/shelf.h"

change_outcome atomic_change_write(shelf_folder *shelf, const char *name, const char *contents,
                                   size_t length, error_info *failure);
change_outcome atomic_change_remove(shelf_folder *shelf, const char *name, error_info *failure);

/* A removal that is never undone. */
change_outcome atomic_change_discard(shelf_folder *shelf, const char *name, error_info *failure);

#endif
