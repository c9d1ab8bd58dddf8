/*
 * The entity index that a tick's slides share. Each slide meets the entities where the slides
 * before it left them. Indexing them anew for each slide would be quadratic, so they are indexed
 * once, with room for the moves that are to come.
 */
#ifndef SL_WORLD_SLIDE_INDEX_H
#define SL_WORLD_SLIDE_INDEX_H

#include "world/state.h"

typedef struct sl_slide_index {
    const sl_update *update;
    const uint32_t *movers; /* for each slide, its entity */
    sl_entity_set set;
    sl_scene scene;     /* the new world's walls, and `set` */
    double *leeways;    /* for each entity, how much further it may stray; NULL until it is built */
    double overrun;     /* the furthest that any entity has strayed beyond its leeway */
    double room;        /* doubles with each rebuild, so that there are few */
    sl_arena_mark mark; /* scratch memory after this is the index's */
} sl_slide_index;

/* Builds nothing yet. From here on, the caller must keep nothing new in scratch memory. */
void sl_slide_index_begin(sl_slide_index *index, const sl_update *update, const uint32_t *movers);

/* Builds the index for the slides from this one on, unless it is built and still right. */
bool sl_slide_index_refresh(sl_slide_index *index, size_t first_slide);

/* Takes an entity along a movement. */
void sl_slide_index_move(sl_slide_index *index, uint32_t entity, const sl_movement *movement);

/*
 * The sorted indices of the entities that may be within `radius` of a segment, in scratch memory.
 * This allows for any overrun, which a query of `scene` does not.
 */
sl_indices sl_slide_index_near(const sl_slide_index *index, sl_vec from, sl_vec to, double radius);

/* The move that a slide asks of an entity. Its shape is in scratch memory. */
static inline sl_move_query sl_query_for_slide(sl_context *context, const sl_entity *entity,
                                               const sl_slide *slide)
{
    sl_move_query query = {
        .position = entity->position,
        .by = slide->by,
        .shape = sl_placed(context, &entity->shape, (sl_vec){0, 0}, entity->angle),
        .skin = slide->skin,
        .filter = slide->filter,
        .options = slide->options,
    };
    query.filter.subject = entity->id;
    return query;
}

#endif
