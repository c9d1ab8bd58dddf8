/* Checks names, and finds, adds and removes entries in an array that is sorted by name. */
#include "registry/registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool may_be_in_name(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_' || letter == '.' || letter == '-';
}

bool name_check(const char *text, size_t length, error_info *failure)
{
    bool valid = length > 0 && length < NAME_SIZE && text[0] != '.';
    for (size_t i = 0; valid && i < length; i++) {
        valid = may_be_in_name(text[i]);
    }
    return valid || error_set(failure, ERROR_INVALID,
                              "a name is 1 to 64 of A-Z a-z 0-9 _ . - and does not start with a "
                              "dot, got \"%.*s\"",
                              (int)length, text);
}

void entry_init(registry_entry *entry, const char *name, void (*destroy)(registry_entry *entry))
{
    *entry = (registry_entry){.references = 1, .destroy = destroy};
    (void)snprintf(entry->name, sizeof entry->name, "%s", name);
}

void entry_retain(registry_entry *entry)
{
    atomic_fetch_add(&entry->references, 1);
}

void entry_release(registry_entry *entry)
{
    if (entry && atomic_fetch_sub(&entry->references, 1) == 1) {
        entry->destroy(entry);
    }
}

void registry_init(registry *self, entry_kind kind, size_t limit, const engine_host *host,
                   memory_budget *budget)
{
    *self = (registry){.kind = kind,
                       .host = host,
                       .budget = budget,
                       .limit = limit,
                       .changing = PTHREAD_MUTEX_INITIALIZER,
                       .lock = PTHREAD_RWLOCK_INITIALIZER};
}

void registry_clear(registry *self)
{
    for (size_t i = 0; i < self->count; i++) {
        entry_release(self->entries[i]);
    }
    free((void *)self->entries);
    registry_init(self, self->kind, self->limit, self->host, self->budget);
}

/*
 * Returns the entry with this name, or NULL. Also gives its place in the order, or where it would
 * go. The caller holds either lock.
 */
static registry_entry *search(const registry *self, const char *name, size_t *place)
{
    size_t low = 0;
    for (size_t high = self->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = strcmp(name, self->entries[middle]->name);
        if (order == 0) {
            *place = middle;
            return self->entries[middle];
        }
        if (order < 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    *place = low;
    return NULL;
}

static const char *noun(const registry *self)
{
    return self->kind == ENTRY_MAP ? "map" : "world";
}

bool registry_refuse_absent(const registry *self, const char *name, error_info *failure)
{
    return error_set(failure, ERROR_NOT_FOUND, "there is no %s \"%s\"; PUT /%ss/%s makes it",
                     noun(self), name, noun(self), name);
}

registry_entry *registry_find(registry *self, const char *name, error_info *failure)
{
    size_t place = 0;
    pthread_rwlock_rdlock(&self->lock);
    registry_entry *found = search(self, name, &place);
    if (found) {
        entry_retain(found);
    }
    pthread_rwlock_unlock(&self->lock);
    if (!found) {
        registry_refuse_absent(self, name, failure);
    }
    return found;
}

static bool may_change(const registry *self, const registry_entry *entry, error_info *failure)
{
    return !entry->read_only ||
           error_set(failure, ERROR_CONFLICT,
                     "the %s \"%s\" comes from a read-only folder; change its file, or use "
                     "another name",
                     noun(self), entry->name);
}

static bool make_room(registry *self, error_info *failure)
{
    if (self->count >= self->limit) {
        return error_set(failure, ERROR_TOO_LARGE,
                         "the limit of %zu %ss is reached; delete one first", self->limit,
                         noun(self));
    }
    if (self->count < self->capacity) {
        return true;
    }
    size_t capacity = 2 * self->capacity + 16;
    pthread_rwlock_wrlock(&self->lock);
    void *entries = realloc((void *)self->entries, capacity * sizeof(registry_entry *));
    if (entries) {
        self->entries = entries;
        self->capacity = capacity;
    }
    pthread_rwlock_unlock(&self->lock);
    return entries || error_out_of_memory(failure);
}

/* Puts `added`, if any, in place of the `removed` entries at `place`. */
static void splice(registry *self, size_t place, size_t removed, registry_entry *added)
{
    size_t inserted = added ? 1 : 0;
    pthread_rwlock_wrlock(&self->lock);
    memmove((void *)&self->entries[place + inserted], (void *)&self->entries[place + removed],
            (self->count - place - removed) * sizeof(registry_entry *));
    if (added) {
        entry_retain(added);
        self->entries[place] = added;
    }
    self->count = self->count + inserted - removed;
    pthread_rwlock_unlock(&self->lock);
}

static change_outcome store(const registry *self, registry_entry *entry, bool is_removal,
                            error_info *failure)
{
    registry_change change = {self->kind, entry, is_removal};
    return registry_is_durable(self) ? self->host->store(self->host->storage, &change, failure)
                                     : CHANGE_UNSTORED;
}

change_outcome registry_put(registry *self, registry_entry *entry, bool *replaced,
                            error_info *failure)
{
    size_t place = 0;
    pthread_mutex_lock(&self->changing);
    registry_entry *old = search(self, entry->name, &place);
    bool allowed = old ? may_change(self, old, failure) : make_room(self, failure);
    change_outcome outcome = allowed ? store(self, entry, false, failure) : CHANGE_REFUSED;
    if (outcome != CHANGE_REFUSED) {
        splice(self, place, old ? 1 : 0, entry);
    }
    pthread_mutex_unlock(&self->changing);
    if (outcome != CHANGE_REFUSED) {
        *replaced = old != NULL;
        entry_release(old);
    }
    return outcome;
}

/* If `only` is given, no other entry with the name is removed. */
static change_outcome remove_named(registry *self, const char *name, const registry_entry *only,
                                   error_info *failure)
{
    size_t place = 0;
    pthread_mutex_lock(&self->changing);
    registry_entry *old = search(self, name, &place);
    bool allowed = old && (!only || old == only) ? may_change(self, old, failure)
                                                 : registry_refuse_absent(self, name, failure);
    change_outcome outcome = allowed ? store(self, old, true, failure) : CHANGE_REFUSED;
    if (outcome != CHANGE_REFUSED) {
        splice(self, place, 1, NULL);
    }
    pthread_mutex_unlock(&self->changing);
    if (outcome != CHANGE_REFUSED) {
        entry_release(old);
    }
    return outcome;
}

change_outcome registry_remove(registry *self, const char *name, error_info *failure)
{
    return remove_named(self, name, NULL, failure);
}

change_outcome registry_remove_entry(registry *self, const registry_entry *entry,
                                     error_info *failure)
{
    return remove_named(self, entry->name, entry, failure);
}

void registry_visit(registry *self, void (*visit)(registry_entry *entry, void *subject),
                    void *subject)
{
    pthread_rwlock_rdlock(&self->lock);
    for (size_t i = 0; i < self->count; i++) {
        visit(self->entries[i], subject);
    }
    pthread_rwlock_unlock(&self->lock);
}

void registry_try_visit(registry *self, void (*visit)(registry_entry *entry, void *subject),
                        void *subject)
{
    if (pthread_rwlock_tryrdlock(&self->lock) == 0) {
        for (size_t i = 0; i < self->count; i++) {
            visit(self->entries[i], subject);
        }
        pthread_rwlock_unlock(&self->lock);
    }
}

size_t registry_count(registry *self)
{
    pthread_rwlock_rdlock(&self->lock);
    size_t count = self->count;
    pthread_rwlock_unlock(&self->lock);
    return count;
}
