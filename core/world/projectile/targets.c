/* Chooses and indexes the targets of a tick's projectiles, and finds where each is at a time. */
#include "world/projectile/targets.h"

#include "index/entity_grid_build.h"
#include "world/projectile/roster.h"

/* With more distinct layers than this in the filters, every entity that has a layer is a target. */
enum { MAX_NAMED_LAYERS = 16 };

/* What the projectiles ask for among sensors and projectiles, which default filters leave out. */
typedef struct wanted {
    sl_id layers[MAX_NAMED_LAYERS];
    size_t layer_count;
    bool has_too_many_layers;
    sl_indices locked; /* sorted */
} wanted;

static bool names_layer(const wanted *names, sl_id layer)
{
    bool found = names->has_too_many_layers;
    for (size_t i = 0; !found && i < names->layer_count; i++) {
        found = sl_id_equal(names->layers[i], layer);
    }
    return found;
}

static void name_layers(wanted *names, sl_id_list layers)
{
    for (size_t i = 0; i < layers.count; i++) {
        if (names_layer(names, layers.items[i])) {
            continue;
        }
        names->has_too_many_layers = names->layer_count == MAX_NAMED_LAYERS;
        if (!names->has_too_many_layers) {
            names->layers[names->layer_count++] = layers.items[i];
        }
    }
}

static wanted find_wanted(const sl_update *update)
{
    const sl_world *world = update->world;
    wanted names = {0};
    if (world->table->totals.selective_projectiles == 0) {
        return names;
    }
    for (size_t i = 0; i < world->roster.count; i++) {
        const sl_roster_entry *entry = &world->roster.items[i];
        const sl_filter *filter = &world->table->rows[entry->index].projectile->filter;
        if (filter->has_layers && sl_spend(update->context, filter->layers.count)) {
            name_layers(&names, filter->layers);
        }
        if (entry->is_homing) {
            uint32_t target = sl_id_table_find(&world->table->ids, entry->state.target);
            SL_PUSH(update->context, &names.locked, target);
        }
    }
    sl_sort_indices(names.locked.items, names.locked.count);
    return names;
}

static bool is_wanted(const wanted *names, const sl_entity *entity, uint32_t index)
{
    bool found = !entity->sensor ||
                 (names->locked.count > 0 && sl_sorted_indices_have(names->locked, index));
    for (size_t i = 0; !found && names->layer_count > 0 && i < entity->layers.count; i++) {
        found = names_layer(names, entity->layers.items[i]);
    }
    return found;
}

/* This runs for every entity, so it is kept quick for the usual one: a disc that went straight. */
static inline bool is_out_of_reach(const sl_update *update, uint32_t index,
                                   const sl_occupancy *reached)
{
    const sl_shape *shape = &update->world->entities[index].shape;
    const sl_trajectory path = sl_trajectory_of(update, index);
    sl_bounds bounds = sl_trajectory_bounds(&path);
    double reach = sl_shape_is_disc(shape) ? shape->radius : sl_shape_reach(shape);
    reach += sl_safe_gap(sl_bounds_magnitude(bounds) + reach);
    return sl_is_vacant(reached, sl_bounds_grow(bounds, reach));
}

/* None of the entities from `first` up to `end` is a projectile. */
static void list_bodies(sl_targets *targets, const wanted *names, const sl_occupancy *reached,
                        uint32_t first, uint32_t end)
{
    const sl_update *update = targets->update;
    for (uint32_t i = first; i < end; i++) {
        if (!(reached && is_out_of_reach(update, i, reached)) &&
            is_wanted(names, &update->world->entities[i], i)) {
            SL_PUSH(update->context, &targets->list,
                    (sl_target){i, false, sl_trajectory_of(update, i)});
        }
    }
}

static void list_projectile(sl_targets *targets, uint32_t index)
{
    const sl_entity *entity = &targets->update->world->entities[index];
    sl_vec end = sl_advance(entity->position, entity->velocity, targets->duration);
    const sl_trajectory straight = {.start = entity->position, .end = {1, end}};
    SL_PUSH(targets->update->context, &targets->list, (sl_target){index, true, straight});
    targets->projectile_count++;
}

bool sl_list_targets(sl_targets *targets, const sl_occupancy *reached)
{
    const sl_update *update = targets->update;
    const sl_world *world = update->world;
    const sl_entity_table *table = world->table;
    wanted names = find_wanted(update);
    size_t likely_count = reached ? 0 : table->count - world->roster.count;
    if (!sl_spend(update->context, 2 * (uint64_t)table->count) ||
        !SL_RESERVE(update->context, &targets->list, likely_count)) {
        return false;
    }
    bool may_want_projectiles = table->totals.selective_projectiles > 0;
    uint32_t next = 0;
    for (size_t place = 0; place < world->roster.count;) {
        uint32_t first = world->roster.items[place].index;
        uint32_t length = (uint32_t)sl_roster_run(&world->roster, place);
        list_bodies(targets, &names, reached, next, first);
        next = first + length;
        place += length;
        for (uint32_t i = first; may_want_projectiles && i < next; i++) {
            if (is_wanted(&names, &world->entities[i], i)) {
                list_projectile(targets, i);
            }
        }
    }
    list_bodies(targets, &names, reached, next, table->count);
    return !sl_failed(update->context);
}

bool sl_index_targets(sl_targets *targets)
{
    sl_context *context = targets->update->context;
    const sl_entity *entities = targets->update->world->entities;
    size_t count = targets->list.count;
    sl_disc *discs = SL_SCRATCH(context, sl_disc, count);
    sl_bounds *boxes = SL_SCRATCH(context, sl_bounds, count);
    if (!discs || !boxes) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const sl_target *target = &targets->list.items[i];
        discs[i] = sl_disc_around_trajectory(&target->trajectory, &entities[target->index], i);
        boxes[i] = sl_bounds_around(discs[i].center, discs[i].radius);
    }
    return sl_occupancy_build(context, &targets->occupancy, boxes, count) &&
           sl_entity_grid_build(context, &context->scratch, &targets->grid, discs, count);
}

const sl_target *sl_find_target(const sl_targets *targets, uint32_t index)
{
    size_t low = 0;
    for (size_t high = targets->list.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (targets->list.items[middle].index < index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool found = low < targets->list.count && targets->list.items[low].index == index;
    return found ? &targets->list.items[low] : NULL;
}

bool sl_straighten_targets(sl_targets *targets)
{
    sl_context *context = targets->update->context;
    const sl_world *world = targets->update->world;
    uint32_t count = world->table->count;
    sl_entity *entities =
        sl_duplicate(context, &context->scratch, world->entities, count, sizeof *entities);
    sl_entity_set *set = SL_SCRATCH(context, sl_entity_set, 1);
    sl_scene *scene = SL_SCRATCH(context, sl_scene, 1);
    if (!entities || !set || !scene) {
        return false;
    }
    for (size_t i = 0; i < targets->list.count; i++) {
        const sl_target *target = &targets->list.items[i];
        const sl_trajectory *path = &target->trajectory;
        entities[target->index].position = path->start;
        sl_stretch whole = {{0, path->start}, {1, path->end.position}};
        entities[target->index].velocity = sl_velocity_on(whole, targets->duration);
    }
    *set = sl_unindexed_entities(world);
    *scene = world->overlay->scene;
    scene->entities = set;
    targets->straight = scene;
    return sl_entity_set_index(context, &context->scratch, set, entities, count);
}

sl_target_motion sl_target_motion_at(const sl_targets *targets, const sl_target *target,
                                     double time)
{
    const sl_trajectory *trajectory = &target->trajectory;
    double phase = time / targets->duration;
    sl_stretch stretch = sl_stretch_at(trajectory, phase);
    /* The division can round down to just before a bend that `time` has already reached. */
    while (stretch.to.phase * targets->duration <= time &&
           stretch.to.phase < trajectory->end.phase) {
        phase = stretch.to.phase;
        stretch = sl_stretch_at(trajectory, phase);
    }
    return (sl_target_motion){
        .position = sl_position_on(stretch, phase),
        .velocity = sl_velocity_on(stretch, targets->duration),
        .until = stretch.to.phase * targets->duration,
    };
}
