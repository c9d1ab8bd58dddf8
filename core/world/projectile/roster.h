/*
 * A world's projectiles, in the order of its entities. Each entry holds all that a tick needs to
 * move a projectile that meets nothing, so that the tick reads memory in order.
 */
#ifndef SL_WORLD_PROJECTILE_ROSTER_H
#define SL_WORLD_PROJECTILE_ROSTER_H

#include "world/projectile/clearway.h"
#include "world/state.h"

struct sl_roster_entry {
    uint32_t index;  /* of its entity */
    uint8_t channel; /* this and the next three are copied from the config */
    bool is_homing;
    double radius, lifetime;
    sl_clearway clearway;
    sl_projectile_state state;
};

static inline sl_channel sl_projectile_channel(const sl_projectile *settings)
{
    return (sl_channel)sl_channel_or(settings->channel, SL_SHOTS);
}

/* Gives a new world's projectiles the states that they were set up with. */
bool sl_roster_create(sl_context *context, sl_world *world);

/*
 * Makes the new world's roster from the old one and the tick's upserts. Each state borrows its ids
 * from those, until sl_keep_state is called for it.
 */
bool sl_roster_carry(const sl_update *update);

/* The slow path of sl_keep_state. */
void sl_keep_state_ids(sl_context *context, sl_arena *arena, sl_projectile_state *state);

/* Makes the state own its ids. */
static inline void sl_keep_state(sl_context *context, sl_arena *arena, sl_projectile_state *state)
{
    if (state->target.kind == SL_ID_TEXT || state->pierced.count > 0) {
        sl_keep_state_ids(context, arena, state);
    }
}

/* Follows the removal of the projectiles at these sorted indices from the world's entities. */
void sl_roster_remove(sl_roster *roster, sl_indices removed);

/* How many entries from this one on are of consecutive entities. It is at least 1. */
size_t sl_roster_run(const sl_roster *roster, size_t first);

/* The entity must be a projectile. */
sl_roster_entry *sl_roster_find(const sl_roster *roster, uint32_t index);

#endif
