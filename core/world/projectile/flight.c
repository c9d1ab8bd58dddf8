/* Tests a projectile's legs against moving targets, and records its hits, bounces and blast. */
#include "world/projectile/flight.h"

#include <sightline/sight.h>

#include "geometry/tolerance.h"
#include "motion/fuse.h"
#include "scene/wall_filter.h"

/* The two lists joined, with room for one more id at the end. */
static sl_id *extend_ids(sl_context *context, sl_id_list first, sl_id_list second)
{
    sl_id *ids = SL_SCRATCH(context, sl_id, first.count + second.count + 1);
    for (size_t i = 0; ids && i < first.count + second.count; i++) {
        ids[i] = i < first.count ? first.items[i] : second.items[i - first.count];
    }
    return sl_spend(context, first.count + second.count) ? ids : NULL;
}

static const sl_entity *entity_of(const sl_flier *flier, uint32_t index)
{
    return &flier->salvo->entities.entities[index];
}

const sl_selector *sl_flier_selector(sl_flier *flier)
{
    sl_context *context = flier->salvo->context;
    if (flier->has_selector) {
        return &flier->selector;
    }
    sl_filter *filter = &flier->filter;
    *filter = flier->settings->filter;
    filter->subject = flier->settings->owner;
    const sl_entity *own = entity_of(flier, flier->index);
    bool may_select_itself =
        filter->has_layers && own->layers.count > 0 && flier->salvo->targets.projectile_count > 0;
    if (may_select_itself || flier->state.pierced.count > 0) {
        size_t count = filter->exclude.count + flier->state.pierced.count;
        sl_id *ids = extend_ids(context, filter->exclude, flier->state.pierced);
        if (ids) {
            ids[count] = own->id;
            filter->exclude = (sl_id_list){ids, count + 1};
        }
    }
    flier->selector = sl_select(context, &flier->salvo->entities, filter);
    flier->has_selector = true;
    return &flier->selector;
}

static int compare_discs(const void *a, const void *b)
{
    return SL_COMPARE((*(const sl_disc *const *)a)->number, (*(const sl_disc *const *)b)->number);
}

/* Adds the target to the blast's victims, unless it is gone, out of reach or wholly shielded. */
static void expose(const sl_flier *flier, const sl_scene *walls, const sl_target *target,
                   sl_projectile_event *event, sl_blast_victim *victims)
{
    sl_context *context = flier->salvo->context;
    const sl_targets *targets = &flier->salvo->targets;
    sl_target_motion motion = sl_target_motion_at(targets, target, flier->time);
    sl_entity victim = sl_target_entity(targets, target, motion);
    victim.velocity = (sl_vec){0, 0};
    sl_entity observer = sl_entity_at(flier->position);
    observer.range = flier->settings->blast;
    sl_sighting sighting;
    if (motion.until >= flier->time &&
        sl_nested(context, sl_visible(context, walls, &observer, &victim, true, &sighting)) &&
        sighting.verdict == SL_SEEN) {
        victims[event->victim_count++] =
            (sl_blast_victim){victim.id, sighting.distance, sighting.exposure};
    }
}

static void add_blast(const sl_flier *flier, sl_projectile_event *event)
{
    const sl_salvo *salvo = flier->salvo;
    sl_context *context = salvo->context;
    const sl_projectile *settings = flier->settings;
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_discs near = {0};
    sl_entity_grid_around(context, &salvo->targets.grid, flier->position, settings->blast, &near);
    sl_sort((void *)near.items, near.count, sizeof *near.items, compare_discs);
    sl_filter filter = settings->filter;
    filter.subject = event->id;
    sl_selector selector = sl_select(context, &salvo->entities, &filter);
    sl_blast_victim *victims = sl_allocate(context, salvo->arena, near.count, sizeof *victims);
    const sl_wall_filter shields = {sl_projectile_channel(settings), settings->exclude_walls};
    const sl_scene *walls = &salvo->update->world->overlay->scene;
    if (!sl_failed(context)) {
        sl_nested(context, sl_scene_filter_walls(context, walls, &shields, &walls));
    }
    for (size_t i = 0; i < near.count && sl_spend(context, 8); i++) {
        const sl_target *target = &salvo->targets.list.items[near.items[i]->number];
        if (sl_selects_index(context, &selector, target->index)) {
            expose(flier, walls, target, event, victims);
        }
    }
    event->has_blast = true;
    event->victims = victims;
    sl_arena_rewind(&context->scratch, mark);
}

void sl_record_event(sl_flier *flier, sl_projectile_event event)
{
    sl_salvo *salvo = flier->salvo;
    double now = salvo->update->world->time;
    event.id = entity_of(flier, flier->index)->id;
    event.time = flier->time < salvo->targets.duration
                     ? sl_min(salvo->update->before->time + flier->time, now)
                     : now;
    event.position = flier->position;
    event.velocity = flier->velocity;
    flier->has_ended = event.ended;
    if (event.ended && flier->settings->blast > 0 && !salvo->is_rehearsal) {
        add_blast(flier, &event);
    }
    SL_PUSH(salvo->context, &salvo->events, event);
}

sl_vec sl_rebound(const sl_flier *flier, const sl_contact *contact)
{
    const sl_projectile *settings = flier->settings;
    double restitution = settings->restitution * contact->wall->restitution;
    sl_vec velocity = sl_mirror(flier->velocity, contact->normal, restitution, settings->friction);
    double excess = sl_magnitude(velocity) / SL_MAX_MAGNITUDE; /* from a restitution above 1 */
    return excess > 1 ? sl_scale(velocity, (1 - SL_FORMULA_ERROR) / excess) : velocity;
}

void sl_meet_wall(sl_flier *flier, const sl_contact *contact, sl_vec rebound)
{
    sl_projectile_event event = {
        .kind = SL_EVENT_WALL, .ended = true, .wall = contact->wall, .normal = contact->normal};
    if (flier->state.bounces > 0) {
        flier->state.bounces--;
        flier->velocity = rebound;
        event.kind = SL_EVENT_BOUNCE;
        event.ended = false;
    }
    sl_record_event(flier, event);
}

/* What is added to a homing projectile's hit radius, so that one with none can hit a point. */
static double fuse_tolerance(const sl_flier *flier)
{
    return SL_HIT_SLACK + SL_HIT_ROUNDING * sl_magnitude(flier->position);
}

/* How near to its centre the projectile hits an entity. */
static double hit_reach(const sl_flier *flier)
{
    const sl_homing *homing = flier->settings->homing;
    return homing ? flier->radius + homing->hit_radius + fuse_tolerance(flier) : flier->radius;
}

/* The entity is at its position when the leg starts, and keeps its velocity. */
static bool touches(const sl_flier *flier, const sl_leg *leg, const sl_entity *entity,
                    sl_target_hit *hit)
{
    sl_context *context = flier->salvo->context;
    const sl_scene *walls = flier->walls;
    if (flier->settings->homing) {
        const sl_fuse fuse = {walls, sl_projectile_channel(flier->settings), hit_reach(flier),
                              fuse_tolerance(flier)};
        sl_toi toi;
        if (!sl_fuse_trips(context, &fuse, leg, entity, &toi)) {
            return false;
        }
        hit->fraction = toi.distance;
        hit->normal = toi.normal;
    } else {
        const sl_obstacles obstacles = {.scene = walls, .extra = entity};
        const sl_body body = {.shape = sl_circle((sl_vec){0, 0}, flier->radius)};
        sl_impact impact;
        if (!sl_trace(context, &obstacles, &body, leg, &impact)) {
            return false;
        }
        hit->fraction = impact.fraction;
        hit->normal = impact.inside ? (sl_vec){0, 0} : impact.contact.normal;
    }
    if (sl_is_zero(hit->normal)) { /* it started inside, or came out of a wall's shadow */
        hit->normal = sl_unit(sl_sub(entity->velocity, flier->velocity));
    }
    return true;
}

/* Cuts the leg at the bends of the target's trajectory, and tests each part in turn. */
static bool meets_target(const sl_flier *flier, const sl_leg *leg, sl_target_hit *hit)
{
    const sl_targets *targets = &flier->salvo->targets;
    double done = 0;
    for (double time = leg->start_time; sl_spend(flier->salvo->context, 16);) {
        sl_target_motion motion = sl_target_motion_at(targets, hit->target, time);
        if (motion.until <= time && motion.until < targets->duration) {
            return false; /* the target is a projectile that has ended */
        }
        bool is_last = motion.until >= sl_min(leg->start_time + leg->duration, targets->duration);
        double next = is_last ? 1 : (motion.until - leg->start_time) / leg->duration;
        const sl_leg part = {.from = sl_lerp(leg->from, leg->to, done),
                             .to = sl_lerp(leg->from, leg->to, next),
                             .duration = leg->duration * (next - done),
                             .may_start_inside = true};
        sl_entity entity = sl_target_entity(targets, hit->target, motion);
        if (touches(flier, &part, &entity, hit)) {
            hit->fraction = done + (next - done) * hit->fraction;
            return true;
        }
        if (is_last) {
            break;
        }
        done = next;
        time = motion.until;
    }
    return false;
}

static bool may_hit(sl_flier *flier, const sl_target *target)
{
    if (target->is_projectile && flier->salvo->is_rehearsal) {
        return false;
    }
    return target == flier->lock ||
           sl_selects_index(flier->salvo->context, sl_flier_selector(flier), target->index);
}

static int compare_hits(const void *a, const void *b)
{
    const sl_target_hit *first = a;
    const sl_target_hit *second = b;
    int order = SL_COMPARE(first->fraction, second->fraction);
    return order ? order : SL_COMPARE(first->target->index, second->target->index);
}

/*
 * A target that is met only at a wall rests against the far side of that wall, so it is not hit. A
 * homing projectile's fuse makes this test itself.
 */
static bool is_behind_wall(const sl_flier *flier, const sl_leg *leg, double fraction,
                           bool ends_at_wall)
{
    if (flier->settings->homing) {
        return false;
    }
    sl_vec point = sl_lerp(leg->from, leg->to, fraction);
    double rounding = sl_tolerance(sl_magnitude(leg->from) + sl_magnitude(leg->to));
    return (ends_at_wall && sl_distance(point, leg->to) <= rounding) ||
           (flier->is_at_wall && sl_distance(point, leg->from) <= rounding);
}

/* Fills in the salvo's list of hits, soonest first. */
static void find_hits(sl_flier *flier, const sl_leg *leg, bool ends_at_wall)
{
    sl_salvo *salvo = flier->salvo;
    const sl_swept_box swept = sl_swept_box_along(leg->from, leg->to, hit_reach(flier));
    salvo->near.count = salvo->hits.count = 0;
    sl_entity_grid_gather(salvo->context, &salvo->targets.grid, &swept, &salvo->near);
    for (size_t i = 0; i < salvo->near.count && sl_spend(salvo->context, 4); i++) {
        sl_target_hit hit = {.target = &salvo->targets.list.items[salvo->near.items[i]->number]};
        if (may_hit(flier, hit.target) && meets_target(flier, leg, &hit) &&
            !is_behind_wall(flier, leg, hit.fraction, ends_at_wall)) {
            SL_PUSH(salvo->context, &salvo->hits, hit);
        }
    }
    if (salvo->hits.count > 1) {
        sl_sort(salvo->hits.items, salvo->hits.count, sizeof(sl_target_hit), compare_hits);
    }
}

/* Returns whether the projectile flies on along its leg. */
static bool take_hits(sl_flier *flier, const sl_leg *leg)
{
    sl_salvo *salvo = flier->salvo;
    sl_projectile_state *state = &flier->state;
    size_t count = state->pierced.count;
    sl_id *pierced = SL_SCRATCH(salvo->context, sl_id, count + salvo->hits.count);
    for (size_t i = 0; pierced && i < count; i++) {
        pierced[i] = state->pierced.items[i];
    }
    flier->has_selector = false;
    for (size_t i = 0; i < salvo->hits.count && sl_spend(salvo->context, 16); i++) {
        const sl_target_hit *hit = &salvo->hits.items[i];
        sl_id id = entity_of(flier, hit->target->index)->id;
        flier->position = sl_lerp(leg->from, leg->to, hit->fraction);
        flier->time = sl_min(leg->start_time + leg->duration * hit->fraction, flier->end_time);
        sl_record_event(flier, (sl_projectile_event){.kind = SL_EVENT_HIT,
                                                     .ended = state->pierce == 0,
                                                     .entity = id,
                                                     .normal = hit->normal});
        if (flier->has_ended || !pierced) {
            return false;
        }
        state->pierce--;
        pierced[count++] = id;
        state->pierced = (sl_id_list){pierced, count};
        if (hit->target == flier->lock) {
            flier->lock = NULL;
            return false;
        }
    }
    return !sl_failed(salvo->context);
}

/* The share of the leg that stays within the coordinates that a world allows. */
static double share_in_bounds(sl_vec from, sl_vec to)
{
    if (sl_magnitude(to) <= SL_MAX_MAGNITUDE) {
        return 1;
    }
    double room = SL_MAX_MAGNITUDE * (1 - SL_FORMULA_ERROR) - sl_magnitude(from);
    return sl_clamp(room / sl_magnitude(sl_sub(to, from)), 0, 1 - SL_FORMULA_ERROR);
}

void sl_start_from(sl_flier *flier, sl_vec position)
{
    if (!sl_vec_equal(flier->position, position)) {
        flier->position = position;
        SL_PUSH(flier->salvo->context, &flier->salvo->bends, (sl_timed_point){0, position});
    }
}

bool sl_fly_leg(sl_flier *flier, sl_vec to, double time, bool ends_at_wall)
{
    sl_salvo *salvo = flier->salvo;
    if (flier->time > 0) {
        SL_PUSH(salvo->context, &salvo->bends,
                (sl_timed_point){flier->time / salvo->targets.duration, flier->position});
    }
    double share = share_in_bounds(flier->position, to);
    const sl_leg leg = {.from = flier->position,
                        .to = sl_lerp(flier->position, to, share),
                        .start_time = flier->time,
                        .duration = (time - flier->time) * share};
    find_hits(flier, &leg, ends_at_wall);
    flier->is_at_wall = false;
    if (salvo->hits.count > 0 && !take_hits(flier, &leg)) {
        return false;
    }
    flier->position = leg.to;
    flier->time = share == 1 ? time : leg.start_time + leg.duration;
    flier->is_at_wall = ends_at_wall;
    if (share < 1) {
        sl_record_event(flier, (sl_projectile_event){.kind = SL_EVENT_EXPIRED, .ended = true});
    }
    return share == 1;
}

void sl_fly(sl_salvo *salvo, const sl_roster_entry *entry, sl_flier *flier)
{
    uint32_t index = entry->index;
    const sl_world *world = salvo->update->world;
    const sl_entity *entity = &world->entities[index];
    const sl_projectile *settings = world->table->rows[index].projectile;
    double duration = salvo->targets.duration;
    double life_left = settings->lifetime - entry->state.age;
    *flier = (sl_flier){
        .salvo = salvo,
        .index = index,
        .settings = settings,
        .state = entry->state,
        .walls = sl_without_walls(salvo->context, &world->overlay->scene, settings->exclude_walls),
        .radius = entity->shape.radius,
        .position = entity->position,
        .velocity = entity->velocity,
        .end_time = sl_clamp(life_left, 0, duration),
    };
    salvo->bends.count = 0;
    if (flier->end_time > 0 && sl_spend(salvo->context, 16)) {
        (settings->homing ? sl_fly_homing : sl_fly_ballistic)(flier);
    }
    flier->state.age = sl_min(flier->state.age + flier->time, SL_MAX_MAGNITUDE);
    if (!flier->has_ended && sl_expires(salvo, entry)) {
        sl_record_event(flier, (sl_projectile_event){.kind = SL_EVENT_EXPIRED, .ended = true});
    }
}

sl_trajectory sl_trajectory_flown(const sl_flier *flier)
{
    const sl_salvo *salvo = flier->salvo;
    const sl_timed_point *bends = sl_duplicate(salvo->context, salvo->arena, salvo->bends.items,
                                               salvo->bends.count, sizeof *bends);
    return (sl_trajectory){
        .start = salvo->entities.entities[flier->index].position,
        .bends = bends,
        .bend_count = bends ? salvo->bends.count : 0,
        .end = {flier->has_ended ? flier->time / salvo->targets.duration : 1, flier->position},
    };
}
