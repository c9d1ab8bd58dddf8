/* Checks and indexes a list of entities, and applies filters to them. */
#include "scene/entity_set.h"

#include <float.h>

#include "base/prefetch.h"
#include "base/simd_f64x2.h"
#include "geometry/check.h"
#include "geometry/intersect.h"
#include "index/entity_grid_build.h"

enum { ENTITIES_AHEAD = 12 };

sl_entity sl_entity_at(sl_vec position)
{
    return (sl_entity){.position = position, .facing = {1, 0}, .fov = 360, .range = INFINITY};
}

bool sl_check_entity(sl_context *context, const sl_entity *entity)
{
    if (sl_is_zero(entity->facing)) {
        return sl_fail(context, SL_INVALID, "facing must not be the zero vector");
    }
    return sl_check_vector(context, "position", entity->position) &&
           sl_check_vector(context, "velocity", entity->velocity) &&
           sl_check_vector(context, "facing", entity->facing) &&
           sl_check_shape(context, &entity->shape) &&
           sl_check_number(context, "angle", entity->angle) &&
           sl_check_between(context, "fov", entity->fov, 0, 360) &&
           sl_check_limit(context, "range", entity->range) &&
           sl_check_amount(context, "near", entity->near);
}

/* A fast check that passes the usual entity, using one sum that any huge number or NaN would push
 * out of range. It must pass nothing that sl_check_entity refuses. */
static inline bool is_clearly_valid(const sl_entity *entity)
{
    sl_f64x2 facing = sl_f64x2_abs_of(entity->facing);
    sl_f64x2 sum = (facing + sl_f64x2_abs_of(entity->position)) +
                   (sl_f64x2_abs_of(entity->velocity) +
                    (sl_f64x2_abs_of(entity->shape.a) + sl_f64x2_abs_of(entity->shape.b)));
    double total = sum[0] + sum[1] + (fabs(entity->angle) + entity->shape.radius + entity->near);
    double least =
        sl_min(sl_min(entity->shape.radius, entity->near), sl_min(entity->fov, entity->range));
    return total <= SL_MAX_MAGNITUDE && least >= 0 && facing[0] + facing[1] > 0 &&
           entity->fov <= 360 && (entity->range <= SL_MAX_MAGNITUDE || entity->range > DBL_MAX);
}

static inline uint32_t layer_flags(sl_layer_table *layers, const sl_entity *entity)
{
    uint32_t bits = 0;
    if (entity->layers.count > 0 && !sl_enter_layers(layers, entity->layers, &bits)) {
        return 0;
    }
    return SL_HAS_LAYER_BITS | bits << SL_LAYER_SHIFT |
           (entity->team.kind == SL_ID_NONE ? 0 : SL_HAS_TEAM);
}

static inline sl_disc disc_around(const sl_entity *entity, uint32_t index)
{
    sl_disc disc = {entity->position, entity->shape.radius, index, SL_IS_DISC};
    if (!sl_shape_is_disc(&entity->shape)) {
        /* Placing a shape rounds its points. */
        disc.radius =
            sl_shape_reach(&entity->shape) + sl_magnitude(entity->position) * SL_FORMULA_ERROR;
        disc.flags = 0;
    }
    disc.flags |= entity->sensor ? SL_IS_SENSOR : 0;
    return disc;
}

/* Entities are large, and the processor's own prefetching falls behind. */
SL_PREFETCHER prefetch_ahead(const sl_entity *entities, size_t index, size_t count)
{
    if (index + ENTITIES_AHEAD < count) {
        sl_prefetch_bytes(&entities[index + ENTITIES_AHEAD], sizeof *entities);
    }
}

static bool index_discs(sl_context *context, sl_arena *arena, sl_entity_set *set, sl_disc *discs,
                        sl_speed_split speeds)
{
    if (!sl_entity_grid_build(context, arena, &set->grid, discs, set->count)) {
        return false;
    }
    set->top_speed = speeds.top_speed;
    set->faster_classes = sl_index_faster_classes(context, arena, set->entities, speeds);
    return !sl_failed(context);
}

bool sl_entity_set_index(sl_context *context, sl_arena *arena, sl_entity_set *set,
                         const sl_entity *entities, size_t count)
{
    sl_disc *discs = SL_SCRATCH(context, sl_disc, count);
    if (!discs) {
        return false;
    }
    sl_speed_split speeds = sl_begin_speed_split(entities, count);
    for (uint32_t i = 0; i < count; i++) {
        prefetch_ahead(entities, i, count);
        discs[i] = disc_around(&entities[i], i);
        discs[i].flags |= set->layers ? layer_flags(set->layers, &entities[i]) : 0;
        sl_split_by_speed(context, &speeds, &entities[i], &discs[i]);
    }
    set->entities = entities;
    set->count = (uint32_t)count;
    return index_discs(context, arena, set, discs, speeds);
}

static const sl_entity *with_default_ids(sl_context *context, sl_arena *arena,
                                         const sl_entity *entities, size_t count)
{
    sl_entity *copies = sl_duplicate(context, arena, entities, count, sizeof *entities);
    for (size_t i = 0; copies && i < count; i++) {
        if (copies[i].id.kind == SL_ID_NONE) {
            copies[i].id = sl_id_number(i);
        }
    }
    return copies;
}

static bool index_ids(sl_context *context, sl_arena *arena, sl_entity_set *set)
{
    bool lacks_ids = false;
    for (size_t i = 0; i < set->count && !lacks_ids; i++) {
        lacks_ids = set->entities[i].id.kind == SL_ID_NONE;
    }
    if (lacks_ids) {
        set->entities = with_default_ids(context, arena, set->entities, set->count);
    }
    return set->entities && sl_id_table_build(context, arena, &set->ids, set->entities, set->count,
                                              sizeof *set->entities, "entities");
}

/* Entities are large, so one pass checks them, bounds them and looks at their ids. */
bool sl_entity_set_build(sl_context *context, sl_arena *arena, sl_entity_set *set,
                         const sl_entity *entities, size_t count)
{
    if (count > SL_MAX_IDS) {
        return sl_fail(context, SL_TOO_EXPENSIVE, "there are too many entities");
    }
    sl_disc *discs = SL_SCRATCH(context, sl_disc, count);
    if (!discs) {
        return false;
    }
    sl_speed_split speeds = sl_begin_speed_split(entities, count);
    const sl_id first_id = count > 0 ? entities->id : (sl_id){0};
    bool are_consecutive = true;
    for (uint32_t i = 0; i < count; i++) {
        const sl_entity *entity = &entities[i];
        prefetch_ahead(entities, i, count);
        if (!is_clearly_valid(entity) && !sl_check_entity(context, entity)) {
            return sl_blame(context, "entities", i);
        }
        discs[i] = disc_around(entity, i);
        sl_split_by_speed(context, &speeds, entity, &discs[i]);
        are_consecutive &= sl_id_follows(first_id, i, entity->id);
    }
    *set = (sl_entity_set){
        .entities = entities,
        .count = (uint32_t)count,
        .ids = sl_id_table_consecutive(entities, count, sizeof *entities),
    };
    return (are_consecutive || index_ids(context, arena, set)) &&
           index_discs(context, arena, set, discs, speeds);
}

sl_edges sl_entity_edges(sl_context *context, const sl_entity *entity)
{
    return sl_placed_edges(context, &entity->shape, entity->position, entity->angle);
}

sl_closest sl_closest_on_entity(sl_context *context, const sl_entity *entity, sl_vec point)
{
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_closest closest = sl_closest_on_edges(context, sl_entity_edges(context, entity), point);
    sl_arena_rewind(&context->scratch, mark);
    return closest;
}

sl_indices sl_find_entities(sl_context *context, const sl_entity_set *set, sl_id_list ids)
{
    sl_indices found = {0};
    for (size_t i = 0; i < ids.count && sl_spend(context, 4); i++) {
        uint32_t index = sl_id_table_find(&set->ids, ids.items[i]);
        if (index != SL_NOWHERE) {
            SL_PUSH(context, &found, index);
        }
    }
    sl_sort_indices(found.items, found.count);
    return found;
}

void sl_select_by_flags(sl_context *context, sl_selector *selector)
{
    const sl_filter *filter = selector->filter;
    const sl_layer_table *layers = selector->set->layers;
    if (!sl_spend(context, (uint64_t)filter->layers.count * layers->count)) {
        return;
    }
    selector->usable_flag = SL_HAS_LAYER_BITS;
    selector->wanted_flags = sl_layer_bits(layers, filter->layers) << SL_LAYER_SHIFT;
    /* Every usable disc has SL_HAS_LAYER_BITS, so that flag puts them all in doubt. */
    selector->doubtful_flags = (selector->excluded.count > 0 ? SL_HAS_LAYER_BITS : 0) |
                               (filter->exclude_teams.count > 0 ? SL_HAS_TEAM : 0);
}

static inline bool list_has(sl_id_list list, sl_id id)
{
    for (size_t i = 0; i < list.count; i++) {
        if (sl_is_same_name(id, list.items[i])) {
            return true;
        }
    }
    return false;
}

bool sl_selects_index(sl_context *context, const sl_selector *selector, uint32_t index)
{
    const sl_filter *filter = selector->filter;
    const sl_entity *entity = &selector->set->entities[index];
    uint64_t comparisons =
        filter->exclude_teams.count + (uint64_t)entity->layers.count * filter->layers.count;
    if (!sl_spend(context, comparisons)) {
        return false;
    }
    bool is_wanted = !filter->has_layers && !entity->sensor;
    for (size_t i = 0; filter->has_layers && !is_wanted && i < entity->layers.count; i++) {
        is_wanted = list_has(filter->layers, entity->layers.items[i]);
    }
    return is_wanted && index != selector->subject &&
           !sl_sorted_indices_have(selector->excluded, index) &&
           !list_has(filter->exclude_teams, entity->team);
}

sl_entity_list sl_list_entities(sl_context *context, const sl_entity_set *set, sl_indices indices)
{
    const sl_entity **items = SL_RESULT(context, const sl_entity *, indices.count);
    if (!items) {
        return (sl_entity_list){0};
    }
    sl_sort_indices(indices.items, indices.count);
    for (size_t i = 0; i < indices.count; i++) {
        items[i] = &set->entities[indices.items[i]];
    }
    return (sl_entity_list){items, indices.count};
}
