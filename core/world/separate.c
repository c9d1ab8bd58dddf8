/*
 * Separation is position-based relaxation. One search finds the pairs that overlap or nearly do,
 * and a few passes over them push each pair apart in turn. What is left waits for the next tick.
 */
#include "world/separate.h"

#include "geometry/check.h"
#include "geometry/intersect.h"
#include "geometry/penetration.h"
#include "geometry/tolerance.h"
#include "geometry/width.h"
#include "index/entity_grid_build.h"
#include "scene/walls.h"
#include "world/trajectory.h"

enum {
    MAX_PASSES = 8,
    /* A pair is dropped once both bodies have this many, so that a pile costs linear time. */
    ENOUGH_PAIRS = 12,
    /*
     * Bodies with this many pairs each, which overlap by PILE_DEPTH of their size, are in a pile.
     */
    PILE_PAIRS = 4,
    /* An overlap within this many tolerances is the rounding that a slide leaves, so it stays. */
    TOUCHING_TOLERANCES = 64,
};

#define PILE_DEPTH 0.25

/* Bodies this share of their size apart are paired too, so a push runs through a packed crowd. */
#define PAIRING_MARGIN 0.125

/*
 * The first pass leaves a lone pair exactly touching. Later passes overshoot by a share of the
 * overlap, within two shares of the pair's size, or a pile would creep towards rest for ever.
 */
#define OVER_RELAXATION 0.6
#define LEAST_GAP 0x1p-11
#define GREATEST_GAP 0x1p-5

/* Successive multiples of this angle are spread as evenly round a circle as any can be. */
#define GOLDEN_ANGLE_DEGREES 137.50776405003785

typedef struct body {
    sl_vec start, position;
    double half_width; /* of a disc, its radius */
    double limit, mass;
    const sl_entity *entity;
    uint32_t index;
    uint32_t pair_count;
    bool is_disc, is_near_wall;
} body;

typedef struct pair {
    body *first, *second;
} pair;

typedef SL_LIST(uint64_t) pair_keys;

typedef struct separator {
    sl_context *context;
    const sl_update *update;
    SL_LIST(body) bodies; /* in the entities' order */
    SL_LIST(pair) pairs;
} separator;

static bool index_selected(const sl_update *update, sl_entity_grid *grid)
{
    sl_context *context = update->context;
    const sl_entity_set set = sl_unindexed_entities(update->world);
    sl_selector selector = sl_select(context, &set, &update->tick->separate->filter);
    sl_disc *discs = SL_SCRATCH(context, sl_disc, set.count);
    if (!discs || !sl_spend(context, 4 * (uint64_t)set.count)) {
        return false;
    }
    size_t count = 0;
    for (uint32_t i = 0; i < set.count; i++) {
        const sl_entity *entity = &set.entities[i];
        const sl_shape *shape = &entity->shape;
        double reach = sl_shape_is_disc(shape) ? shape->radius : sl_shape_reach(shape);
        discs[count] = (sl_disc){entity->position, reach * (1 + PAIRING_MARGIN), i,
                                 entity->sensor ? SL_IS_SENSOR : 0};
        count += sl_selects(context, &selector, &discs[count]);
    }
    return sl_entity_grid_build(context, &context->scratch, grid, discs, count);
}

static void confirm_pairs(sl_pair_batch batch, pair_keys *keys)
{
    for (size_t i = 0; i < batch.count; i++) {
        const sl_pair_mask *mask = &batch.items[i];
        const sl_disc *one = &batch.discs[mask->disc];
        for (unsigned lanes = mask->lanes; lanes; lanes &= lanes - 1) {
            const sl_disc *other = &batch.others[mask->window + (uint32_t)__builtin_ctz(lanes)];
            if (sl_distance(one->center, other->center) < one->radius + other->radius) {
                uint64_t low = one->number < other->number ? one->number : other->number;
                keys->items[keys->count++] = low << 32 | (one->number + other->number - low);
            }
        }
    }
}

/* A key is two entity indices. Sorting makes the result independent of the index's layout. */
static pair_keys find_pair_keys(const sl_update *update)
{
    sl_context *context = update->context;
    pair_keys keys = {0};
    sl_entity_grid grid;
    sl_disc_pairs near = {0};
    if (index_selected(update, &grid)) {
        sl_entity_grid_pairs(context, &grid, &near);
    }
    if (sl_spend(context, 8 * near.count) && near.count > 0 &&
        SL_RESERVE(context, &keys, near.count)) {
        for (size_t i = 0; i < near.batches.count; i++) {
            confirm_pairs(near.batches.items[i], &keys);
        }
        sl_sort_keys(keys.items, keys.count);
    }
    return keys;
}

static body body_of(const sl_update *update, uint32_t index)
{
    sl_context *context = update->context;
    const sl_separation *separation = update->tick->separate;
    const sl_entity *entity = &update->world->entities[index];
    body made = {
        .start = entity->position,
        .position = entity->position,
        .half_width = sl_least_width(context, &entity->shape) / 2,
        .mass = update->world->table->rows[index].config->member.mass,
        .entity = entity,
        .index = index,
        .is_disc = sl_shape_is_disc(&entity->shape),
    };
    made.limit = separation->has_limit ? separation->limit : made.half_width;
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_swept_box area =
        sl_swept_box_along(made.start, made.start, sl_shape_reach(&entity->shape) + made.limit);
    made.is_near_wall =
        sl_walls_near(context, &update->world->overlay->scene, SL_MOTION, &area).count > 0;
    sl_arena_rewind(&context->scratch, mark);
    return made;
}

static bool make_pairs(separator *run, pair_keys keys)
{
    sl_context *context = run->context;
    uint32_t count = run->update->world->table->count;
    uint32_t *body_numbers = SL_SCRATCH(context, uint32_t, count);
    size_t most = 2 * keys.count < count ? 2 * keys.count : count;
    if (!body_numbers || !sl_begin_visit(context, count) ||
        !SL_RESERVE(context, &run->bodies, most)) {
        return false;
    }
    for (size_t i = 0; i < keys.count; i++) {
        sl_first_visit(context, (uint32_t)(keys.items[i] >> 32));
        sl_first_visit(context, (uint32_t)keys.items[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!sl_first_visit(context, i)) {
            body_numbers[i] = (uint32_t)run->bodies.count;
            run->bodies.items[run->bodies.count++].index = i;
        }
    }
    for (size_t i = 0; i < run->bodies.count && sl_spend(context, 16); i++) {
        run->bodies.items[i] = body_of(run->update, run->bodies.items[i].index);
    }
    for (size_t i = 0; i < keys.count && !sl_failed(context); i++) {
        body *first = &run->bodies.items[body_numbers[keys.items[i] >> 32]];
        body *second = &run->bodies.items[body_numbers[(uint32_t)keys.items[i]]];
        if (first->pair_count < ENOUGH_PAIRS || second->pair_count < ENOUGH_PAIRS) {
            first->pair_count++;
            second->pair_count++;
            SL_PUSH(context, &run->pairs, (pair){first, second});
        }
    }
    return !sl_failed(context);
}

static sl_edges edges_of(sl_context *context, const body *one)
{
    sl_shape placed = sl_placed(context, &one->entity->shape, one->position, one->entity->angle);
    return sl_shape_edges(context, &placed);
}

/*
 * The move of the first body that would part the two. Its depth is not above 0 if they are apart.
 */
static sl_translation penetration_of(sl_context *context, const body *first, const body *second)
{
    if (first->is_disc && second->is_disc) {
        sl_vec offset = sl_sub(first->position, second->position);
        double depth = first->half_width + second->half_width - sl_length(offset);
        return (sl_translation){depth, depth > 0 ? sl_unit(offset) : offset};
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_edges one = edges_of(context, first);
    sl_edges other = edges_of(context, second);
    sl_translation apart = {0};
    if (sl_spend(context, 32) && sl_intersect_shapes(context, one, other) == SL_OVERLAPPING) {
        bool are_convex =
            sl_shape_is_convex(&first->entity->shape) && sl_shape_is_convex(&second->entity->shape);
        apart = sl_penetration(context, one, other, are_convex);
    }
    sl_arena_rewind(&context->scratch, mark);
    return apart;
}

/* A direction for the first body to leave the second in, which depends only on their indices. */
static sl_vec fixed_direction(const body *first, const body *second)
{
    return sl_unit(sl_sub(sl_direction(first->index * GOLDEN_ANGLE_DEGREES),
                          sl_direction(second->index * GOLDEN_ANGLE_DEGREES)));
}

/*
 * Bodies on one point, or piled up against a wall, would only ever push each other along one line
 * and end as a long queue. These are turned to spread in every direction.
 */
static sl_translation fan_out(const body *first, const body *second, sl_translation apart,
                              bool is_first_pass)
{
    sl_vec offset = sl_sub(first->position, second->position);
    double size = first->half_width + second->half_width;
    if (is_first_pass && sl_vec_equal(first->start, second->start)) {
        sl_vec normal = fixed_direction(first, second);
        return (sl_translation){sl_max(size - sl_dot(offset, normal), 0), normal};
    }
    if (first->pair_count >= PILE_PAIRS && second->pair_count >= PILE_PAIRS &&
        apart.depth > size * PILE_DEPTH) {
        apart.normal = sl_unit(sl_advance(apart.normal, fixed_direction(first, second), 0.5));
    }
    return apart;
}

static sl_vec slide_along_walls(const separator *run, const body *one, sl_vec goal)
{
    sl_context *context = run->context;
    sl_arena_mark results = sl_arena_save(&context->results);
    sl_arena_mark scratch = sl_arena_save(&context->scratch);
    sl_move_query query = {
        .position = one->position,
        .by = sl_sub(goal, one->position),
        .shape = sl_placed(context, &one->entity->shape, (sl_vec){0, 0}, one->entity->angle),
    };
    sl_movement movement = {.position = one->position};
    if (!sl_failed(context)) {
        sl_nested(context,
                  sl_move(context, &run->update->world->overlay->scene, &query, &movement));
    }
    sl_arena_rewind(&context->scratch, scratch);
    sl_arena_rewind(&context->results, results);
    /* A slide round a corner, or a push out of a wall, can end beyond the limit. */
    double rounding = TOUCHING_TOLERANCES * sl_tolerance(sl_magnitude(goal) + one->limit);
    return sl_distance(one->start, movement.position) <= one->limit + rounding ? movement.position
                                                                               : one->position;
}

/* Moves the body as far as its limit allows. Returns how much of that walls have prevented. */
static double push(const separator *run, body *one, sl_vec direction, double distance)
{
    sl_vec goal = sl_advance(one->position, direction, distance);
    sl_vec total = sl_sub(goal, one->start);
    if (sl_dot(total, total) > one->limit * one->limit) {
        goal = sl_advance(one->start, sl_unit(total), one->limit);
    }
    one->position = one->is_near_wall ? slide_along_walls(run, one, goal) : goal;
    return sl_max(sl_dot(sl_sub(goal, one->position), direction), 0);
}

/* Returns whether the two overlapped. */
static bool part(const separator *run, body *first, body *second, bool is_first_pass)
{
    sl_translation apart = penetration_of(run->context, first, second);
    double size = first->half_width + second->half_width;
    double tolerance = sl_tolerance(sl_magnitude(first->position) + size);
    if (apart.depth <= TOUCHING_TOLERANCES * tolerance) {
        return false;
    }
    apart = fan_out(first, second, apart, is_first_pass);
    double gap = sl_min(apart.depth * OVER_RELAXATION + size * LEAST_GAP, size * GREATEST_GAP);
    double depth = apart.depth + (is_first_pass ? tolerance : gap);
    double share = depth * (second->mass / (first->mass + second->mass));
    /* A wall is immovable, so the other body takes over whatever a wall prevents. */
    double first_blocked = push(run, first, apart.normal, share);
    double second_blocked =
        push(run, second, sl_negate(apart.normal), depth - share + first_blocked);
    if (second_blocked > tolerance && first_blocked <= tolerance) {
        push(run, first, apart.normal, second_blocked);
    }
    return true;
}

static void relax(const separator *run)
{
    bool has_overlap = true;
    for (int pass = 0; pass < MAX_PASSES && has_overlap; pass++) {
        has_overlap = false;
        for (size_t i = 0; i < run->pairs.count && sl_spend(run->context, 2); i++) {
            pair both = run->pairs.items[i];
            has_overlap |= part(run, both.first, both.second, pass == 0);
        }
    }
}

static sl_displacements apply(const separator *run)
{
    sl_displacement *moved = SL_RESULT(run->context, sl_displacement, run->bodies.count);
    size_t count = 0;
    for (size_t i = 0; moved && i < run->bodies.count; i++) {
        const body *one = &run->bodies.items[i];
        if (!sl_vec_equal(one->start, one->position) &&
            sl_check_arrival(run->context, one->position)) {
            sl_move_entity(run->update, one->index, &(sl_movement){.position = one->position});
            moved[count++] = (sl_displacement){.id = one->entity->id, .position = one->position};
        }
    }
    return (sl_displacements){moved, count};
}

bool sl_separate(const sl_update *update, sl_displacements *separated)
{
    sl_context *context = update->context;
    const sl_separation *separation = update->tick->separate;
    if (!separation) {
        return true;
    }
    if (!sl_check_amount(context, "limit", separation->limit)) {
        return sl_blame(context, "separate", 0);
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    separator run = {.context = context, .update = update};
    pair_keys keys = find_pair_keys(update);
    if (keys.count > 0 && make_pairs(&run, keys)) {
        relax(&run);
        *separated = apply(&run);
    }
    sl_arena_rewind(&context->scratch, mark);
    return !sl_failed(context);
}
