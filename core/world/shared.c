#include "world/shared.h"

#include <stdlib.h>
#include <string.h>

void *sl_shared_create(sl_context *context, sl_meter meter, size_t size, size_t room,
                       sl_destructor *finish)
{
    size_t head = sl_room_for(1, size);
    if (room > context->memory_limit) {
        room = 0; /* so the arena refuses, if that much is really needed */
    }
    sl_shared *block = NULL;
    if (sl_meter_count(meter, (ptrdiff_t)(head + room))) {
        block = malloc(head + room);
        if (!block) {
            sl_meter_count(meter, -(ptrdiff_t)(head + room));
        }
    }
    if (!block) {
        sl_fail(context, SL_NO_MEMORY, "out of memory");
        return NULL;
    }
    memset(block, 0, size);
    atomic_init(&block->references, 1);
    block->size = head + room;
    block->finish = finish;
    block->arena.next = (char *)block + head;
    block->arena.end = block->arena.next + room;
    block->arena.meter = meter;
    return block;
}

void *sl_shared_retain(const void *block)
{
    sl_shared *head = (sl_shared *)block;
    if (head) {
        atomic_fetch_add_explicit(&head->references, 1, memory_order_relaxed);
    }
    return head;
}

void sl_shared_release(const void *block)
{
    sl_shared *head = (sl_shared *)block;
    if (!head || atomic_fetch_sub_explicit(&head->references, 1, memory_order_acq_rel) > 1) {
        return;
    }
    if (head->finish) {
        head->finish(head);
    }
    sl_arena_clear(&head->arena, 0);
    sl_meter_count(head->arena.meter, -(ptrdiff_t)head->size);
    free(head);
}

size_t sl_shared_bytes(const void *block)
{
    const sl_shared *head = block;
    return head ? head->size + head->arena.bytes : 0;
}
