/*
 * Watchers, culling and sensors each keep a set of entities. A tick works out the new sets and
 * reports how they differ from the old ones.
 */
#ifndef SL_WORLD_SET_DIFF_H
#define SL_WORLD_SET_DIFF_H

#include "world/state.h"

/*
 * Works out the new world's sets of one kind, once that world is indexed. For sensors, `crossings`
 * gets what passed through each sensor during the tick, in scratch memory.
 */
bool sl_update_sets(const sl_update *update, sl_sense_kind kind, const sl_set **crossings);

/* Compares the new sets with the old. `crossings` may be NULL. */
bool sl_diff_sets(const sl_update *update, sl_sense_kind kind, const sl_set *crossings,
                  sl_set_changes *changes);

/* Returns the set that this entity's id had before the tick, in the old world's indices. */
static inline sl_set sl_old_set(const sl_update *update, sl_sense_kind kind, uint32_t index)
{
    const sl_set *sets = update->before->storage->sets[kind].of_entities;
    uint32_t earlier = sl_old_index(update, index);
    return sets && earlier != SL_NOWHERE ? sets[earlier] : (sl_set){0};
}

/* Starts a visit (see sl_begin_visit) with the set's entities already marked. */
bool sl_visit_set(sl_context *context, sl_set set, size_t entity_count);

static inline bool sl_was_visited(const sl_context *context, uint32_t index)
{
    return context->stamps[index] == context->stamp;
}

/* Unmarks the entity, and returns whether it was marked. */
static inline bool sl_forget_visit(sl_context *context, uint32_t index)
{
    bool was_visited = sl_was_visited(context, index);
    context->stamps[index] = context->stamp - 1;
    return was_visited;
}

#endif
