/*
 * Moves one entity that is being pushed, and whatever that entity pushes in turn. push.c uses this
 * for each leg of the pusher's path.
 */
#ifndef SL_WORLD_SHOVE_H
#define SL_WORLD_SHOVE_H

#include "world/push.h"

/* What the present slide has done to an entity. It is zeroed between slides. */
typedef struct sl_push_record {
    bool is_listed;
    bool is_shoving; /* it is further back in the chain, so it cannot be shoved */
    bool is_rider;
    bool has_moved, is_stuck;
    /* These two count from the start of the present leg. */
    unsigned relayed_tries; /* by other pushed entities to shove it */
    double travel;
} sl_push_record;

/* The arrays have room for every entity. */
struct sl_pushing {
    sl_context *context;
    const sl_slide **own_slides; /* each entity's first slide in the tick, or NULL */
    double widest_skin;          /* of all the tick's slides */
    sl_push_record *records;
    uint32_t *listed; /* the entities whose records are in use */
    size_t listed_count;

    /* These describe the present slide. */
    sl_slide_index *index;
    const sl_slide *slide;
    uint32_t pusher;
    sl_selector pushables;
    unsigned chain_length;
    double max_travel; /* of any entity that is shoved on this leg */
    bool has_relayed;  /* one pushed entity has moved another in this pass */
};

static inline const sl_entity *sl_pushed_entity(const sl_pushing *pushing, uint32_t entity)
{
    return &pushing->index->set.entities[entity];
}

/* The entity's record, which is listed from now on. */
sl_push_record *sl_record_of(sl_pushing *pushing, uint32_t entity);

/* How the entity moves when it is pushed: as in its own slide, or else much as the pusher does. */
sl_move_query sl_pushed_move(const sl_pushing *pushing, uint32_t entity, sl_vec by);

/* Makes the move among the walls of a scene, and just these entities. */
sl_movement sl_move_among(const sl_pushing *pushing, sl_move_query query, const sl_scene *walls,
                          sl_indices solids);

/* Slides the entity, and shoves the pushable entities in its way. */
sl_movement sl_displace(sl_pushing *pushing, uint32_t entity, sl_vec by);

/* Shoves the pushable entities out of the way of the pusher's next leg. The pusher stays put. */
void sl_clear_way(sl_pushing *pushing, sl_vec to);

#endif
