/*
 * A table of named, reference-counted entries. An engine has one for maps and one for worlds. Any
 * thread may call these. A lookup never waits for the disk, and an entry that has been found stays
 * usable after it is replaced or removed.
 */
#ifndef ENGINE_REGISTRY_REGISTRY_H
#define ENGINE_REGISTRY_REGISTRY_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/error.h"
#include "base/host.h"
#include "base/memory.h"

enum { NAME_SIZE = 64 + 1 };

/*
 * A name is 1 to 64 of A-Z a-z 0-9 _ . - and does not start with a dot, so it is safe in a file
 * name, a log or a page.
 */
bool name_check(const char *text, size_t length, error_info *failure);

/* A stored map or world has this as its first member. */
typedef struct registry_entry registry_entry;
struct registry_entry {
    char name[NAME_SIZE];
    bool read_only; /* it cannot be replaced or removed */
    atomic_size_t references;
    void (*destroy)(registry_entry *entry);
};

/* The caller holds the one reference. `name` has passed name_check. */
void entry_init(registry_entry *entry, const char *name, void (*destroy)(registry_entry *entry));
void entry_retain(registry_entry *entry);
void entry_release(registry_entry *entry); /* takes NULL */

typedef enum entry_kind { ENTRY_MAP, ENTRY_WORLD } entry_kind;

struct registry_change {
    entry_kind kind;
    registry_entry *entry;
    bool is_removal;
};

typedef struct registry {
    entry_kind kind;
    const engine_host *host;
    memory_budget *budget;
    size_t limit;
    pthread_mutex_t changing; /* held through a whole put or remove, so they have one order */
    pthread_rwlock_t lock;    /* held for writing only while the entries move */
    registry_entry **entries; /* by name */
    size_t count, capacity;
} registry;

void registry_init(registry *self, entry_kind kind, size_t limit, const engine_host *host,
                   memory_budget *budget);
void registry_clear(registry *self);

static inline bool registry_is_durable(const registry *self)
{
    return self->host->store != NULL;
}

/* Returns a new reference to the entry, or NULL with a not_found error. */
registry_entry *registry_find(registry *self, const char *name, error_info *failure);

/* Adds the entry, or replaces the one with its name. The registry takes a reference of its own. */
change_outcome registry_put(registry *self, registry_entry *entry, bool *replaced,
                            error_info *failure);

change_outcome registry_remove(registry *self, const char *name, error_info *failure);

/* Removes this entry, unless another has taken its name. The caller holds a reference. */
change_outcome registry_remove_entry(registry *self, const registry_entry *entry,
                                     error_info *failure);

/* Sets the error that registry_find would. Returns false. */
bool registry_refuse_absent(const registry *self, const char *name, error_info *failure);

/* Visits the entries in the order of their names. Changes wait meanwhile, so be brief. */
void registry_visit(registry *self, void (*visit)(registry_entry *entry, void *subject),
                    void *subject);

/*
 * Does as registry_visit, but does nothing while any thread, this one included, is changing the
 * entries.
 */
void registry_try_visit(registry *self, void (*visit)(registry_entry *entry, void *subject),
                        void *subject);

size_t registry_count(registry *self);

#endif
