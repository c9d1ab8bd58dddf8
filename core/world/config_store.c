/* Creates and frees stores of configurations, and decides when a chain of them should end. */
#include "world/config_store.h"

#include <assert.h>

enum {
    MAX_CHAIN_LENGTH = 128, /* freeing a chain recurses this deep */
    MAX_WASTE_PERCENT = 25,
    FREE_WASTE_BYTES = 1024, /* a store with nothing unused must never count as wasteful */
};

static void release_contents(void *object)
{
    const sl_config_store *store = object;
    for (size_t i = 0; i < store->count; i++) {
        sl_shared_release(store->configs[i]);
    }
    sl_shared_release(store->previous);
}

sl_config_store *sl_config_store_create(sl_context *context, sl_meter meter,
                                        const sl_config_store *previous, size_t capacity)
{
    size_t room = sl_room_for(capacity, sizeof(sl_entity_config *));
    sl_config_store *store =
        sl_shared_create(context, meter, sizeof *store, room, release_contents);
    if (!store) {
        return NULL;
    }
    store->configs = (const sl_entity_config **)sl_allocate(context, &store->shared.arena, capacity,
                                                            sizeof(sl_entity_config *));
    if (!store->configs) {
        sl_shared_release(store);
        return NULL;
    }
    store->capacity = capacity;
    store->previous = sl_shared_retain(previous);
    store->chain_length = 1 + (previous ? previous->chain_length : 0);
    store->bytes = sl_shared_bytes(store) + (previous ? previous->bytes : 0);
    return store;
}

void sl_config_store_add(sl_config_store *store, const sl_entity_config *config)
{
    assert(store->count < store->capacity);
    store->configs[store->count++] = config;
    store->bytes += sl_shared_bytes(config);
}

bool sl_config_store_is_wasteful(const sl_config_store *store, size_t used_bytes)
{
    return store->chain_length >= MAX_CHAIN_LENGTH ||
           store->bytes - used_bytes > FREE_WASTE_BYTES + used_bytes / 100 * MAX_WASTE_PERCENT;
}
