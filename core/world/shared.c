#include "world/block.h"

#include <stdlib.h>
#include <string.h>

static bool count(sl_meter *meter, ptrdiff_t bytes)
{
    return !meter || meter(bytes);
}

void *sl_block_create(sl_context *context, sl_meter *meter, size_t size, size_t room,
                      sl_block_finish *finish)
{
    size_t head = sl_room_for(1, size);
    if (room > context->memory_limit) {
        room = 0; /* so the arena refuses, if that much is really needed */
    }
    sl_block *block = NULL;
    if (count(meter, (ptrdiff_t)(head + room))) {
        block = malloc(head + room);
        if (!block) {
            count(meter, -(ptrdiff_t)(head + room));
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

void *sl_block_retain(const void *block)
{
    sl_block *head = (sl_block *)block;
    if (head) {
        atomic_fetch_add_explicit(&head->references, 1, memory_order_relaxed);
    }
    return head;
}

void sl_block_release(const void *block)
{
    sl_block *head = (sl_block *)block;
    if (!head || atomic_fetch_sub_explicit(&head->references, 1, memory_order_acq_rel) > 1) {
        return;
    }
    if (head->finish) {
        head->finish(head);
    }
    sl_arena_clear(&head->arena, 0);
    count(head->arena.meter, -(ptrdiff_t)head->size);
    free(head);
}

size_t sl_block_bytes(const void *block)
{
    const sl_block *head = block;
    return head ? head->size + head->arena.bytes : 0;
}
