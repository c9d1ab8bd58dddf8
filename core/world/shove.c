/*
 * A shove moves an entity by what is left of the shover's move once the two touch. If a wall turns
 * the entity aside, further shoves take it along that wall until the shover's way is clear.
 */
#include "world/shove.h"

#include "geometry/tolerance.h"
#include "geometry/width.h"
#include "motion/depenetrate.h"
#include "motion/trace.h"

enum {
    MAX_TRIES = 8,  /* to get one entity out of one shover's way */
    MAX_PASSES = 4, /* over the entities in the pusher's way */
    /* These two bound the work in a crowd. An entity beyond either limit is a fixed obstacle. */
    MAX_CHAIN_LENGTH = 64,
    MAX_RELAYED_TRIES = 8, /* for each entity, on each leg of the pusher's path */
};

/* A wall that leads away from the shover by less than this sine jams the entity: 14.5 degrees. */
#define LEAST_ESCAPE_SINE 0.25

/* Such a wall makes an entity outrun the pusher, and nothing may make it faster than that. */
#define GREATEST_SPEED_RATIO (1 / LEAST_ESCAPE_SINE)

sl_push_record *sl_record_of(sl_pushing *pushing, uint32_t entity)
{
    sl_push_record *record = &pushing->records[entity];
    if (!record->is_listed) {
        record->is_listed = true;
        pushing->listed[pushing->listed_count++] = entity;
    }
    return record;
}

sl_move_query sl_pushed_move(const sl_pushing *pushing, uint32_t entity, sl_vec by)
{
    const sl_slide *pusher = pushing->slide;
    /* The walls that a lift ignores, such as the floor of its shaft, still stop its load. */
    const sl_slide borrowed = {.skin = pusher->skin,
                               .filter = pusher->filter,
                               .options = {.up = pusher->options.up,
                                           .has_max_slope = pusher->options.has_max_slope,
                                           .max_slope = pusher->options.max_slope}};
    const sl_slide *own = pushing->own_slides[entity];
    sl_move_query query = sl_query_for_slide(pushing->context, sl_pushed_entity(pushing, entity),
                                             own ? own : &borrowed);
    query.by = by;
    query.options.snap = 0;
    return query;
}

/* A move takes one filter, so the solids are copied into a set of their own with one layer. */
sl_movement sl_move_among(const sl_pushing *pushing, sl_move_query query, const sl_scene *walls,
                          sl_indices solids)
{
    static const sl_id solid_layer = {.kind = SL_ID_NUMBER};
    sl_context *context = pushing->context;
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    query.filter = (sl_filter){.has_layers = solids.count > 0, .layers = {&solid_layer, 1}};
    sl_entity *copies = SL_SCRATCH(context, sl_entity, solids.count);
    for (size_t i = 0; copies && i < solids.count; i++) {
        copies[i] = *sl_pushed_entity(pushing, solids.items[i]);
        copies[i].layers = query.filter.layers;
        copies[i].velocity = (sl_vec){0, 0};
    }
    sl_entity_set set = {0};
    sl_scene scene = *walls;
    scene.entities = &set;
    sl_movement movement;
    bool has_moved = sl_spend(context, 32 + 8 * solids.count) &&
                     sl_entity_set_index(context, &context->scratch, &set, copies, solids.count) &&
                     sl_nested(context, sl_move(context, &scene, &query, &movement));
    sl_arena_rewind(&context->scratch, mark);
    return has_moved ? movement : (sl_movement){.position = query.position};
}

static bool overlaps_pusher(const sl_pushing *pushing, const sl_move_query *query)
{
    sl_context *context = pushing->context;
    const sl_obstacles pusher = {.scene = &pushing->index->scene,
                                 .extra = sl_pushed_entity(pushing, pushing->pusher)};
    const sl_body body = {query->shape, query->skin};
    sl_edges edges = sl_body_edges(context, &body, query->position);
    return sl_overlaps_any(context, &pusher, edges, NULL, SL_BEYOND_ROUNDING) &&
           sl_depth_in(context, &pusher, &body, edges, SL_EXTRA_OWNER) >
               sl_body_slop(&body, query->position);
}

/* Whether the other entity stops this one's move, and cannot be shoved aside. */
static bool is_fixed(const sl_pushing *pushing, const sl_move_query *query, const sl_selector *own,
                     uint32_t other)
{
    if (other == pushing->pusher) {
        /* A body that the pusher has crushed must not pop out of it. */
        return !overlaps_pusher(pushing, query);
    }
    return pushing->records[other].is_shoving ||
           (query->filter.has_layers && sl_selects_index(pushing->context, own, other));
}

/* The entities within the radius that are solid to a move, with or without the pushable ones. */
static sl_indices find_solids(const sl_pushing *pushing, const sl_move_query *query, double radius,
                              bool with_pushables, bool *has_pushables)
{
    sl_context *context = pushing->context;
    sl_indices near = sl_slide_index_near(pushing->index, query->position, query->position, radius);
    const sl_selector own = sl_select(context, &pushing->index->set, &query->filter);
    size_t count = 0;
    for (size_t i = 0; i < near.count; i++) {
        uint32_t other = near.items[i];
        if (other == own.subject) {
            continue;
        }
        bool is_pushable = !pushing->records[other].is_shoving &&
                           sl_selects_index(context, &pushing->pushables, other);
        *has_pushables |= is_pushable;
        near.items[count] = other;
        count += is_pushable ? with_pushables : is_fixed(pushing, query, &own, other);
    }
    near.count = count;
    return near;
}

/* An overlap may push the body out by any distance, so a wider search may have to follow. */
static sl_movement try_move(const sl_pushing *pushing, const sl_move_query *query,
                            bool with_pushables, bool *has_pushables)
{
    double reach = sl_shape_reach(&query->shape) + query->skin;
    double travel = sl_length(query->by) + query->options.step;
    for (double allowed = travel + reach / 8;;) {
        sl_indices solids =
            find_solids(pushing, query, allowed + travel + reach, with_pushables, has_pushables);
        sl_movement movement = sl_move_among(pushing, *query, &pushing->index->scene, solids);
        double distance = sl_distance(query->position, movement.position);
        if (distance <= allowed) {
            return movement;
        }
        allowed = 2 * distance;
    }
}

static void relay_shove(sl_pushing *pushing, uint32_t shover, sl_vec to);

sl_movement sl_displace(sl_pushing *pushing, uint32_t entity, sl_vec by)
{
    sl_arena_mark mark = sl_arena_save(&pushing->context->scratch);
    const sl_move_query query = sl_pushed_move(pushing, entity, by);
    bool has_pushables = false;
    sl_movement movement = try_move(pushing, &query, false, &has_pushables);
    if (has_pushables) {
        if (pushing->chain_length < MAX_CHAIN_LENGTH) {
            relay_shove(pushing, entity, movement.position);
        }
        movement = try_move(pushing, &query, true, &has_pushables);
    }
    sl_arena_rewind(&pushing->context->scratch, mark);
    sl_record_of(pushing, entity)->has_moved |= !sl_vec_equal(query.position, movement.position);
    sl_slide_index_move(pushing->index, entity, &movement);
    return movement;
}

/* Where a shover that is on its way meets an entity. */
typedef struct meeting {
    sl_vec rest;   /* of the shover's move */
    sl_vec normal; /* from the shover to the entity */
    double slop;   /* a move no longer than this is rounding */
} meeting;

/* Sweeps the entity backwards against the shover, which is the same as the shover coming on. */
static bool find_meeting(const sl_pushing *pushing, const sl_entity *shover, sl_vec to,
                         uint32_t entity, meeting *met)
{
    sl_context *context = pushing->context;
    sl_vec way = sl_sub(to, shover->position);
    if (sl_is_zero(way) || sl_failed(context)) {
        return false;
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    const sl_move_query query = sl_pushed_move(pushing, entity, sl_negate(way));
    sl_obstacles obstacles = {.scene = &pushing->index->scene, .extra = shover};
    sl_body body = {query.shape, query.skin};
    sl_vec start = sl_add(query.position, sl_take_point_offset(&body, query.position));
    double slop = sl_body_slop(&body, start) + sl_body_slop(&(sl_body){shover->shape, 0}, to);
    /* An entity that overlaps the shover counts as touching it on the nearest side. */
    sl_depenetration freed =
        sl_depenetrate(context, &obstacles, &body, start, query.by, SL_DEFAULT_PUSH);
    const sl_leg leg = {.from = freed.position, .to = sl_add(freed.position, query.by)};
    sl_impact impact = {.contact.normal = sl_unit(way)};
    bool meets = freed.stuck || sl_trace(context, &obstacles, &body, &leg, &impact);
    *met = (meeting){sl_scale(way, 1 - impact.fraction), impact.contact.normal, slop};
    bool is_thin = meets && query.skin == 0 && sl_least_width(context, &query.shape) == 0;
    sl_arena_rewind(&context->scratch, mark);
    if (is_thin) {
        /* A point or a line that merely touched the shover might be behind it by the next tick. */
        met->rest = sl_advance(met->rest, met->normal, 2 * slop);
    }
    return meets && sl_dot(met->rest, met->normal) > slop;
}

static sl_vec last_direction(sl_vec start, const sl_movement *movement)
{
    sl_vec from = movement->corner_count ? movement->corners[movement->corner_count - 1] : start;
    return sl_unit(sl_sub(movement->position, from));
}

/* Returns whether the entity got out of the way. */
static bool shove(sl_pushing *pushing, const sl_entity *shover, sl_vec to, uint32_t entity)
{
    sl_push_record *record = sl_record_of(pushing, entity);
    bool is_relayed = pushing->chain_length > 1;
    sl_vec escape = {0, 0}; /* the direction in which the last try ended */
    meeting met;
    for (int tries = 0; find_meeting(pushing, shover, to, entity, &met); tries++) {
        double travel_left = pushing->max_travel + 4 * met.slop - record->travel;
        if (tries == MAX_TRIES || travel_left <= met.slop ||
            (is_relayed && record->relayed_tries == MAX_RELAYED_TRIES)) {
            return false;
        }
        record->relayed_tries += is_relayed;
        double depth = sl_dot(met.rest, met.normal);
        bool has_escape = sl_dot(escape, met.normal) >= LEAST_ESCAPE_SINE;
        escape = has_escape ? escape : met.normal;
        sl_vec by = tries == 0 ? met.rest : sl_scale(escape, depth / sl_dot(escape, met.normal));
        by = sl_scale(by, sl_min(travel_left / sl_length(by), 1));
        sl_vec start = sl_pushed_entity(pushing, entity)->position;
        const sl_movement movement = sl_displace(pushing, entity, by);
        sl_vec moved = sl_sub(movement.position, start);
        record->travel += sl_length(moved);
        pushing->has_relayed |= is_relayed && !sl_is_zero(moved);
        if (sl_distance(moved, met.rest) <= met.slop) {
            break;
        }
        bool has_gained = sl_dot(moved, met.normal) > met.slop;
        if (!has_gained && tries > 0 && !has_escape) {
            return false;
        }
        escape = has_gained ? last_direction(start, &movement) : (sl_vec){0, 0};
    }
    return true;
}

/* The entities that a shover's straight move may meet, in scratch memory. */
static sl_indices pushables_near(const sl_pushing *pushing, const sl_entity *shover, sl_vec to)
{
    sl_indices near = sl_slide_index_near(pushing->index, shover->position, to,
                                          sl_shape_reach(&shover->shape) + pushing->widest_skin);
    size_t count = 0;
    for (size_t i = 0; i < near.count && sl_spend(pushing->context, 16); i++) {
        uint32_t entity = near.items[i];
        near.items[count] = entity;
        count += !pushing->records[entity].is_shoving &&
                 sl_selects_index(pushing->context, &pushing->pushables, entity);
    }
    near.count = count;
    return near;
}

/* Puts the entity at the end of the chain, and returns a copy of it that sweeps take as still. */
static sl_entity begin_shoving(sl_pushing *pushing, uint32_t shover)
{
    sl_record_of(pushing, shover)->is_shoving = true;
    pushing->chain_length++;
    sl_entity body = *sl_pushed_entity(pushing, shover);
    body.velocity = (sl_vec){0, 0};
    return body;
}

static void end_shoving(sl_pushing *pushing, uint32_t shover)
{
    pushing->records[shover].is_shoving = false;
    pushing->chain_length--;
}

/* A pushed entity passes the shove on. What does not give way is not stuck, but stops it. */
static void relay_shove(sl_pushing *pushing, uint32_t shover, sl_vec to)
{
    const sl_entity body = begin_shoving(pushing, shover);
    sl_indices near = pushables_near(pushing, &body, to);
    for (size_t i = 0; i < near.count; i++) {
        if (pushing->records[near.items[i]].relayed_tries < MAX_RELAYED_TRIES) {
            shove(pushing, &body, to, near.items[i]);
        }
    }
    end_shoving(pushing, shover);
}

/* A relayed shove can turn an entity back into the pusher's way, so another pass then follows. */
void sl_clear_way(sl_pushing *pushing, sl_vec to)
{
    sl_context *context = pushing->context;
    const sl_entity body = begin_shoving(pushing, pushing->pusher);
    for (size_t i = 0; i < pushing->listed_count; i++) {
        pushing->records[pushing->listed[i]].relayed_tries = 0;
        pushing->records[pushing->listed[i]].travel = 0;
    }
    pushing->max_travel = GREATEST_SPEED_RATIO * sl_distance(body.position, to);
    pushing->has_relayed = true;
    for (int pass = 0; pushing->has_relayed; pass++) {
        sl_arena_mark mark = sl_arena_save(&context->scratch);
        sl_indices near = pushables_near(pushing, &body, to);
        pushing->has_relayed = false;
        for (size_t i = 0; i < near.count; i++) {
            sl_push_record *record = sl_record_of(pushing, near.items[i]);
            record->is_stuck = record->is_stuck ||
                               (pass < MAX_PASSES ? !shove(pushing, &body, to, near.items[i])
                                                  : find_meeting(pushing, &body, to, near.items[i],
                                                                 &(meeting){0}));
        }
        sl_arena_rewind(&context->scratch, mark);
    }
    end_shoving(pushing, pushing->pusher);
}
