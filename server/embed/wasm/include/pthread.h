/* The WebAssembly engine has one thread, so the engine's locks need only know if they are held. */
#ifndef EMBED_WASM_PTHREAD_H
#define EMBED_WASM_PTHREAD_H

#include <errno.h>
#include <sys/types.h>

/* The C library may declare these two types, but has no functions for them. */
#define pthread_mutex_t wasm_lock
#define pthread_rwlock_t wasm_lock
#define PTHREAD_MUTEX_INITIALIZER                                                                  \
    {                                                                                              \
        0                                                                                          \
    }
#define PTHREAD_RWLOCK_INITIALIZER                                                                 \
    {                                                                                              \
        0                                                                                          \
    }

typedef struct wasm_lock {
    int holders;
} wasm_lock;

static inline int wasm_lock_take(wasm_lock *lock)
{
    lock->holders++;
    return 0;
}

static inline int wasm_lock_release(wasm_lock *lock)
{
    lock->holders--;
    return 0;
}

/* The memory budget relies on this to leave alone a world that is in the middle of its tick. */
static inline int wasm_lock_try(wasm_lock *lock)
{
    return lock->holders > 0 ? EBUSY : wasm_lock_take(lock);
}

#define pthread_mutex_lock wasm_lock_take
#define pthread_mutex_trylock wasm_lock_try
#define pthread_mutex_unlock wasm_lock_release
#define pthread_rwlock_rdlock wasm_lock_take
#define pthread_rwlock_tryrdlock wasm_lock_try
#define pthread_rwlock_wrlock wasm_lock_take
#define pthread_rwlock_unlock wasm_lock_release

#endif
