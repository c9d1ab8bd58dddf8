/*
 * The index has entities where they are at time 0, so a search at a later time must be widened by
 * as far as they may have moved. Entities that are much faster than most are therefore indexed a
 * second time, in classes of their own, and each class is searched only as widely as it needs.
 */
#ifndef SL_SCENE_SPEED_CLASS_H
#define SL_SCENE_SPEED_CLASS_H

#include <sightline/scene.h>

#include "index/entity_grid.h"

typedef struct sl_speed_class {
    const sl_entity_grid *grid; /* the slowest class uses the index of all entities */
    double top_speed;           /* along either axis */
    const struct sl_speed_class *faster;
} sl_speed_class;

/* Whether an entity that was found in the class's grid is left to a faster class. */
static inline bool sl_is_too_fast(const sl_speed_class *speed_class, const sl_entity *entity)
{
    return speed_class->faster && sl_magnitude(entity->velocity) > speed_class->top_speed;
}

/* Separates the entities of one class from the faster ones, an entity at a time. */
typedef struct sl_speed_split {
    double limit;     /* the greatest speed that the class takes */
    double top_speed; /* the greatest speed taken so far */
    SL_LIST(sl_disc) too_fast;
} sl_speed_split;

/* Chooses the limit of the slowest class. The entities need not have been checked yet. */
sl_speed_split sl_begin_speed_split(const sl_entity *entities, size_t count);

static inline void sl_split_by_speed(sl_context *context, sl_speed_split *split,
                                     const sl_entity *entity, const sl_disc *disc)
{
    double speed = sl_magnitude(entity->velocity);
    if (speed <= split->top_speed) {
        return;
    }
    if (speed <= split->limit) {
        split->top_speed = speed;
    } else {
        SL_PUSH(context, &split->too_fast, *disc);
    }
}

/* Indexes the entities that were too fast for the split. Returns their slowest class, or NULL if
 * there are none or the call fails. */
const sl_speed_class *sl_index_faster_classes(sl_context *context, sl_arena *arena,
                                              const sl_entity *entities, sl_speed_split split);

#endif
