/* An indexed set of entities, and selectors: filters that are prepared for one set. */
#ifndef SL_SCENE_ENTITY_SET_H
#define SL_SCENE_ENTITY_SET_H

#include <sightline/scene.h>

#include "base/id_table.h"
#include "geometry/edge.h"
#include "index/entity_search.h"
#include "scene/layer_table.h"
#include "scene/speed_class.h"

/* The flags of an entity's disc. With them, most searches need not read the entity itself. */
enum {
    SL_IS_DISC = 1,
    SL_IS_SENSOR = 2,
    SL_HAS_MOVED = 4, /* only on a disc around a trajectory */
    /* The flags hold the bits of all its layers, from SL_LAYER_SHIFT up, and SL_HAS_TEAM. */
    SL_HAS_LAYER_BITS = 1 << 14,
    SL_HAS_TEAM = 1 << 15,
};
enum { SL_LAYER_SHIFT = 32 - SL_MAX_LAYER_BITS };

/* Never changes once built. A zeroed set is empty. */
typedef struct sl_entity_set {
    const sl_entity *entities;
    uint32_t count;
    sl_id_table ids;
    sl_entity_grid grid; /* a disc around each entity, numbered by its index */
    double top_speed;    /* of the slowest class, which has most of the entities */
    const sl_speed_class *faster_classes;
    sl_layer_table *layers; /* or NULL */
} sl_entity_set;

/* The head of the list of the set's speed classes. */
static inline sl_speed_class sl_slowest_class(const sl_entity_set *set)
{
    return (sl_speed_class){&set->grid, set->top_speed, set->faster_classes};
}

bool sl_check_entity(sl_context *context, const sl_entity *entity);

/*
 * Indexes checked entities by position, borrowing them. The caller sets `ids`, and so can reuse a
 * table that is still valid. If many filters will be applied, it also sets `layers` to an empty
 * table, which this fills.
 */
bool sl_entity_set_index(sl_context *context, sl_arena *arena, sl_entity_set *set,
                         const sl_entity *entities, size_t count);

/* Checks the entities, gives any missing ids, and indexes them by id and by position. */
bool sl_entity_set_build(sl_context *context, sl_arena *arena, sl_entity_set *set,
                         const sl_entity *entities, size_t count);

static inline sl_id sl_entity_id(const sl_entity_set *set, uint32_t index)
{
    return set->ids.count > 0 ? sl_id_table_at(&set->ids, index) : set->entities[index].id;
}

/* The entity's shape where it stands, in scratch memory. */
sl_edges sl_entity_edges(sl_context *context, const sl_entity *entity);

/* The entity's point that is closest to another, with the entity where it stands. */
sl_closest sl_closest_on_entity(sl_context *context, const sl_entity *entity, sl_vec point);

/* A filter with its ids looked up. */
typedef struct sl_selector {
    const sl_entity_set *set;
    const sl_filter *filter;
    uint32_t subject;
    sl_indices excluded; /* sorted */
    bool is_default;     /* the filter passes all but sensors and the subject */
    /* These test a disc's flags. All are 0 unless the filter has layers, and the set a table. */
    uint32_t usable_flag, wanted_flags, doubtful_flags;
} sl_selector;

/* The sorted indices of those of the ids that the set has, in scratch memory. */
sl_indices sl_find_entities(sl_context *context, const sl_entity_set *set, sl_id_list ids);

/* For sl_select. */
void sl_select_by_flags(sl_context *context, sl_selector *selector);

/* The selector borrows the filter, and lives in scratch memory. */
static inline sl_selector sl_select(sl_context *context, const sl_entity_set *set,
                                    const sl_filter *filter)
{
    sl_indices excluded = {0};
    if (filter->exclude.count > 0) {
        excluded = sl_find_entities(context, set, filter->exclude);
    }
    bool has_subject = filter->subject.kind != SL_ID_NONE;
    sl_selector selector = {
        .set = set,
        .filter = filter,
        .subject = has_subject ? sl_id_table_find(&set->ids, filter->subject) : SL_NOWHERE,
        .excluded = {.items = excluded.items, .count = excluded.count},
        .is_default =
            !filter->has_layers && excluded.count == 0 && filter->exclude_teams.count == 0,
    };
    if (filter->has_layers && set->layers) {
        sl_select_by_flags(context, &selector);
    }
    return selector;
}

bool sl_selects_index(sl_context *context, const sl_selector *selector, uint32_t index);

static inline bool sl_default_selects(const sl_selector *selector, const sl_disc *disc)
{
    return !(disc->flags & SL_IS_SENSOR) & (disc->number != selector->subject);
}

static inline bool sl_selects(sl_context *context, const sl_selector *selector, const sl_disc *disc)
{
    if (selector->is_default) {
        return sl_default_selects(selector, disc);
    }
    if (disc->flags & selector->usable_flag) {
        bool is_wanted =
            (disc->flags & selector->wanted_flags) && disc->number != selector->subject;
        if (!is_wanted || !(disc->flags & selector->doubtful_flags)) {
            return is_wanted;
        }
    }
    return sl_selects_index(context, selector, disc->number);
}

/* Sorts the indices and returns their entities, in a list that outlives the call. */
sl_entity_list sl_list_entities(sl_context *context, const sl_entity_set *set, sl_indices indices);

#endif
