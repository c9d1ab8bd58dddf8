/* The one mechanism behind sight, culling and sensors: sets, and how each tick changes them. */
#ifndef SL_WORLD_SET_DIFF_H
#define SL_WORLD_SET_DIFF_H

#include "world/state.h"

/*
 * Works out the indexed world's sets of one kind. For sensors, `crossings` gets for each member
 * what its path met in this tick, in scratch memory.
 */
bool sl_update_sets(const sl_update *update, sl_sense_kind kind, const sl_set **crossings);

/* Compares them with the sets before. `crossings` may be NULL. */
bool sl_diff_sets(const sl_update *update, sl_sense_kind kind, const sl_set *crossings,
                  sl_set_changes *changes);

/* The set that the member's id had before the tick, in the indices of that world. */
static inline sl_set sl_old_set(const sl_update *update, sl_sense_kind kind, uint32_t index)
{
    const sl_set *sets = update->before->storage->sets[kind].of_entities;
    uint32_t earlier = sl_old_index(update, index);
    return sets && earlier != SL_NOWHERE ? sets[earlier] : (sl_set){0};
}

/* Starts a visit in which just these have been met. */
bool sl_visit_set(sl_context *context, sl_set set, size_t member_count);

static inline bool sl_was_visited(const sl_context *context, uint32_t index)
{
    return context->stamps[index] == context->stamp;
}

/* Returns whether it was visited. */
static inline bool sl_forget_visit(sl_context *context, uint32_t index)
{
    bool was_visited = sl_was_visited(context, index);
    context->stamps[index] = context->stamp - 1;
    return was_visited;
}

#endif
