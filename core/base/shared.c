/* Allocates reference-counted objects, and reports their memory to the meter. */
#include "base/shared.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void *sl_shared_create(sl_context *context, sl_meter meter, size_t size, size_t room,
                       sl_destructor *destructor)
{
    assert(size >= sizeof(sl_shared));
    size_t head = sl_room_for(1, size);
    if (room > context->memory_limit) {
        room = 0; /* the arena then applies the limit, if that much is really needed */
    }
    sl_shared *object = NULL;
    if (sl_meter_count(meter, (ptrdiff_t)(head + room))) {
        object = malloc(head + room);
        if (!object) {
            sl_meter_count(meter, -(ptrdiff_t)(head + room));
        }
    }
    if (!object) {
        sl_fail(context, SL_NO_MEMORY, "out of memory");
        return NULL;
    }
    memset(object, 0, size);
    atomic_init(&object->references, 1);
    object->size = head + room;
    object->destructor = destructor;
    object->arena.next = (char *)object + head;
    object->arena.end = object->arena.next + room;
    object->arena.meter = meter;
    return object;
}

void *sl_shared_retain(const void *object)
{
    sl_shared *head = (sl_shared *)object;
    if (head) {
        atomic_fetch_add_explicit(&head->references, 1, memory_order_relaxed);
    }
    return head;
}

void sl_shared_release(const void *object)
{
    sl_shared *head = (sl_shared *)object;
    if (!head || atomic_fetch_sub_explicit(&head->references, 1, memory_order_acq_rel) > 1) {
        return;
    }
    if (head->destructor) {
        head->destructor(head);
    }
    sl_arena_clear(&head->arena, 0);
    sl_meter_count(head->arena.meter, -(ptrdiff_t)head->size);
    free(head);
}

size_t sl_shared_bytes(const void *object)
{
    const sl_shared *head = object;
    return head ? head->size + head->arena.bytes : 0;
}
