/* Adds a frame to a world's history, and drops those that are too old or do not fit. */
#include "world/history.h"

#include "world/frame.h"

/* Each world holds a reference to each frame, so this bounds what history adds to a tick. */
enum { MAX_FRAMES = 16384 };

void sl_history_release(sl_history *history)
{
    for (size_t i = 0; i < history->count; i++) {
        sl_shared_release(history->entries[i].frame);
    }
}

size_t sl_history_bytes(const sl_history *history)
{
    return history->count > 0 ? history->past_bytes + sl_latest_frame(history)->own_bytes : 0;
}

/* The memory freed by dropping `entries[0]`, once it is the oldest. */
static size_t bytes_freed(const sl_history_entry *entries)
{
    return entries[0].frame->total_bytes + entries[1].new_bytes - entries[1].frame->total_bytes;
}

/* Gives the world the newest entries that it needs and has room for, and always the last. */
static bool keep_newest(sl_context *context, sl_world *world, const sl_history_entry *entries,
                        size_t count, size_t max_bytes)
{
    sl_history *history = &world->history;
    size_t first = count - 1;
    size_t bytes = 0;
    while (first > 0 && count - first <= MAX_FRAMES &&
           entries[first].frame->time > world->time - history->seconds &&
           bytes_freed(&entries[first - 1]) <= max_bytes - bytes) {
        first--;
        bytes += bytes_freed(&entries[first]);
    }
    history->entries = sl_duplicate(context, &world->shared.arena, &entries[first], count - first,
                                    sizeof *entries);
    if (!history->entries || !sl_spend(context, 2 * (count - first))) {
        return false;
    }
    history->count = count - first;
    history->past_bytes = bytes;
    for (size_t i = 0; i < history->count; i++) {
        sl_shared_retain(history->entries[i].frame);
    }
    return true;
}

static bool append(sl_context *context, sl_world *world, const sl_history *past,
                   const sl_frame *present)
{
    sl_history_entry *entries = SL_SCRATCH(context, sl_history_entry, past->count + 1);
    if (!entries) {
        return false;
    }
    size_t count = 0;
    for (; count < past->count; count++) {
        entries[count] = past->entries[count];
    }
    size_t new_bytes = present->new_bytes;
    /* When several ticks have the same time, only the first and last are needed to interpolate. */
    if (count >= 2 && entries[count - 2].frame->time == present->time) {
        new_bytes += entries[--count].new_bytes;
        new_bytes = new_bytes < present->total_bytes ? new_bytes : present->total_bytes;
    }
    entries[count++] = (sl_history_entry){present, new_bytes};
    size_t max_bytes = world->history.max_bytes;
    max_bytes -= present->own_bytes < max_bytes ? present->own_bytes : max_bytes;
    return keep_newest(context, world, entries, count, max_bytes);
}

static bool record(const sl_update *update, const sl_history *past)
{
    sl_history *history = &update->world->history;
    history->seconds = past->seconds;
    history->max_bytes = past->max_bytes;
    if (history->seconds == 0) {
        return true;
    }
    const sl_frame *frame = sl_frame_create(update);
    bool recorded = frame && append(update->context, update->world, past, frame);
    sl_shared_release(frame);
    return recorded;
}

bool sl_history_begin(sl_context *context, sl_world *world, const sl_world_setup *setup)
{
    sl_history none = {.seconds = setup->history,
                       .max_bytes = setup->history_bytes > 0 ? setup->history_bytes : SIZE_MAX};
    return record(&(sl_update){.context = context, .world = world}, &none);
}

bool sl_history_continue(const sl_update *update)
{
    return record(update, &update->before->history);
}

bool sl_history_trim(sl_context *context, sl_world *copy, const sl_history *original, size_t bytes)
{
    copy->history = (sl_history){.seconds = original->seconds, .max_bytes = original->max_bytes};
    return original->count == 0 ||
           keep_newest(context, copy, original->entries, original->count, bytes);
}
