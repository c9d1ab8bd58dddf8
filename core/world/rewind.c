/*
 * Rewinding: builds a past scene from the two frames around a time. Rebuilding and indexing an
 * entity costs far more than testing its position, so only those in the given area are rebuilt.
 */
#include <assert.h>

#include "geometry/check.h"
#include "world/deferred_index.h"
#include "world/frame.h"

/* Widens an area by this share of the coordinates, far above any query's rounding. */
#define AREA_SLACK 0x1p-30

/* Two successive frames, and how far between them the time lies. */
typedef struct moment {
    const sl_frame *earlier, *later;
    double share;
    size_t later_page; /* where the next search resumes, since entities are asked for in order */
    uint32_t later_item;
} moment;

/* An area as a rectangle, which is quicker to test than a capsule. */
typedef struct area_box {
    sl_vec center;
    sl_vec along; /* a unit vector */
    double half_length, half_width;
} area_box;

/* Where an entity is stored in the earlier frame. */
typedef struct page_slot {
    const sl_page *page;
    uint32_t item;
} page_slot;

typedef SL_LIST(page_slot) page_slots;

static bool clamp_time(sl_context *context, const sl_world *world, double *time)
{
    const sl_history *history = &world->history;
    if (!sl_check_number(context, "at", *time)) {
        return false;
    }
    double oldest = history->count > 0 ? history->entries[0].frame->time : world->time;
    *time = sl_clamp(*time, sl_max(oldest, world->time - history->seconds), world->time);
    return true;
}

/* The time is within the history, and before the present. */
static moment moment_at(const sl_history *history, double time)
{
    size_t low = 0;
    for (size_t high = history->count - 1; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (history->entries[middle].frame->time <= time) {
            low = middle;
        } else {
            high = middle;
        }
    }
    const sl_frame *earlier = history->entries[low].frame;
    const sl_frame *later = history->entries[low + 1].frame;
    assert(earlier->time <= time && time < later->time);
    return (moment){.earlier = earlier,
                    .later = later,
                    .share = (time - earlier->time) / (later->time - earlier->time)};
}

/* The later frame's page that has the entity at `later_item`, or NULL if it was removed. */
static const sl_page *find_later(moment *when, uint64_t serial)
{
    for (; when->later_page < when->later->page_count; when->later_page++, when->later_item = 0) {
        const sl_page *page = when->later->pages[when->later_page];
        const sl_config_page *configs = page->configs;
        if (configs->items[configs->count - 1].serial >= serial) {
            while (configs->items[when->later_item].serial < serial) {
                when->later_item++;
            }
            return configs->items[when->later_item].serial == serial ? page : NULL;
        }
    }
    return NULL;
}

/* The earlier frame's entity, moved part of the way to its pose in the later frame. */
static sl_entity interpolate(moment *when, page_slot place)
{
    const sl_page_entry *entry = &place.page->configs->items[place.item];
    sl_entity entity = entry->config->member.entity;
    entity.position = place.page->positions[place.item];
    entity.velocity = place.page->poses[place.item].velocity;
    entity.angle = place.page->poses[place.item].angle;

    const sl_page *later = find_later(when, entry->serial);
    if (!later || later->poses[when->later_item].has_jumped) {
        return entity;
    }
    const sl_pose *pose = &later->poses[when->later_item];
    entity.position = sl_lerp(entity.position, later->positions[when->later_item], when->share);
    entity.velocity = sl_lerp(entity.velocity, pose->velocity, when->share);
    if (pose->angle != entity.angle) {
        entity.angle += remainder(pose->angle - entity.angle, 360) * when->share;
    }
    return entity;
}

static bool replay(const moment *when, const sl_logged_flight *flight, sl_entity *entity)
{
    return sl_replay_flight(flight, when->share, when->later->time - when->earlier->time, entity);
}

static uint64_t serial_at(page_slot place)
{
    return place.page->configs->items[place.item].serial;
}

static area_box box_around(const sl_area *area)
{
    double size = sl_max(sl_magnitude(area->from), sl_magnitude(area->to));
    double radius = area->radius + size * AREA_SLACK;
    bool is_disc = sl_vec_equal(area->from, area->to);
    return (area_box){
        .center = sl_lerp(area->from, area->to, 0.5),
        .along = is_disc ? (sl_vec){1, 0} : sl_unit(sl_sub(area->to, area->from)),
        .half_length = sl_distance(area->from, area->to) / 2 + radius,
        .half_width = radius,
    };
}

static bool is_within(area_box box, sl_vec position, double reach)
{
    sl_vec offset = sl_sub(position, box.center);
    return fabs(sl_cross(box.along, offset)) <= (box.half_width + reach) * (1 + AREA_SLACK) &&
           fabs(sl_dot(box.along, offset)) <= (box.half_length + reach) * (1 + AREA_SLACK);
}

/* Appends the page's entities that may reach the box by moving `max_move` along each axis. */
static void search_page(sl_context *context, const sl_page *page, double max_move, area_box box,
                        page_slots *found)
{
    uint32_t count = page->configs->count;
    double reach = page->configs->reach + max_move * (fabs(box.along.x) + fabs(box.along.y));
    if (!sl_spend(context, 1 + count / 8) || !SL_RESERVE(context, found, count)) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (is_within(box, page->positions[i], reach)) {
            found->items[found->count++] = (page_slot){page, i};
        }
    }
}

/*
 * Merges the entities found on pages with the logged projectiles. A projectile that is in both is
 * taken from the log.
 */
static size_t rebuild(moment *when, page_slots found, area_box box, sl_entity *entities)
{
    const sl_flight_log *log = &when->later->flights;
    size_t count = 0;
    size_t next = 0;
    for (size_t i = 0; i <= log->count; i++) {
        uint64_t serial = i < log->count ? log->items[i].serial : UINT64_MAX;
        for (; next < found.count && serial_at(found.items[next]) <= serial; next++) {
            if (serial_at(found.items[next]) < serial) {
                entities[count++] = interpolate(when, found.items[next]);
            }
        }
        sl_entity flown;
        if (i < log->count && replay(when, &log->items[i], &flown) &&
            is_within(box, flown.position, flown.shape.radius)) {
            entities[count++] = flown;
        }
    }
    return count;
}

static const sl_entity_set *entities_in(sl_context *context, moment when, const sl_area *area)
{
    area_box box = box_around(area);
    page_slots found = {0};
    for (size_t i = 0; i < when.earlier->page_count; i++) {
        search_page(context, when.earlier->pages[i], when.later->max_moves[i] * when.share, box,
                    &found);
    }
    sl_entity_set *set = SL_RESULT(context, sl_entity_set, 1);
    size_t most = found.count + when.later->flights.count;
    sl_entity *entities = SL_RESULT(context, sl_entity, most);
    if (!sl_spend(context, 16 + 8 * most)) {
        return NULL;
    }
    size_t count = rebuild(&when, found, box, entities);
    *set = (sl_entity_set){0};
    bool is_indexed = sl_id_table_build(context, &context->results, &set->ids, entities, count,
                                        sizeof *entities, "entities") &&
                      sl_entity_set_index(context, &context->results, set, entities, count);
    return is_indexed ? set : NULL;
}

static const sl_scene *scene_at(sl_context *context, moment when, const sl_area *area)
{
    const sl_scene *walls = &when.earlier->overlay->scene;
    if (!area) {
        return walls;
    }
    sl_scene *scene = sl_duplicate(context, &context->results, walls, 1, sizeof *walls);
    if (scene) {
        scene->entities = entities_in(context, when, area);
    }
    return sl_failed(context) ? NULL : scene;
}

static bool check_area(sl_context *context, const sl_area *area)
{
    return sl_check_vector(context, "from", area->from) &&
           sl_check_vector(context, "to", area->to) &&
           sl_check_between(context, "radius", area->radius, 0, INFINITY);
}

sl_status sl_world_rewind_area(sl_context *context, const sl_world *world, double *time,
                               const sl_area *area, const sl_scene **scene)
{
    sl_arena_mark mark = sl_begin(context);
    if ((!area || check_area(context, area)) && clamp_time(context, world, time)) {
        *scene = *time == world->time ? sl_indexed_scene(context, world)
                                      : scene_at(context, moment_at(&world->history, *time), area);
    }
    return sl_end(context, mark);
}

sl_status sl_world_rewind(sl_context *context, const sl_world *world, double *time,
                          const sl_scene **scene)
{
    return sl_world_rewind_area(context, world, time, &(sl_area){.radius = INFINITY}, scene);
}

static bool search_for_id(sl_context *context, const sl_page *page, sl_id id, page_slot *place)
{
    const sl_config_page *configs = page->configs;
    for (uint32_t i = 0; i < configs->count && sl_spend(context, 1); i++) {
        if (sl_id_equal(configs->items[i].config->member.entity.id, id)) {
            *place = (page_slot){page, i};
            return true;
        }
    }
    return false;
}

/* The page that has this serial number, if any page does. The frame has at least one. */
static const sl_page *page_of_serial(const sl_frame *frame, uint64_t serial)
{
    size_t low = 0;
    for (size_t high = frame->page_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (frame->pages[middle]->configs->items[0].serial <= serial) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return frame->pages[low];
}

/*
 * An entity that is still in the world has a serial number, which leads to its page. Any other
 * needs a search of every page.
 */
static bool find_in_frame(sl_context *context, const sl_entity_table *table, const sl_frame *frame,
                          sl_id id, page_slot *place)
{
    uint32_t index = sl_id_table_find(&table->ids, id);
    bool found =
        index != SL_NOWHERE && frame->page_count > 0 &&
        search_for_id(context, page_of_serial(frame, table->rows[index].serial), id, place);
    for (size_t i = 0; !found && i < frame->page_count; i++) {
        found = search_for_id(context, frame->pages[i], id, place);
    }
    return found;
}

static const sl_entity *entity_at(sl_context *context, const sl_world *world, double time, sl_id id)
{
    moment when = moment_at(&world->history, time);
    const sl_flight_log *log = &when.later->flights;
    const sl_logged_flight *flight = NULL;
    page_slot place;
    bool was_there = find_in_frame(context, world->table, when.earlier, id, &place);
    if (was_there) {
        flight = sl_find_logged_flight(log, serial_at(place));
    }
    for (size_t i = 0; !was_there && i < log->count && sl_spend(context, 1); i++) {
        flight = sl_id_equal(log->items[i].config->member.entity.id, id) ? &log->items[i] : flight;
    }
    sl_entity entity;
    if (flight ? !replay(&when, flight, &entity) : !was_there) {
        return NULL;
    }
    if (!flight) {
        entity = interpolate(&when, place);
    }
    return sl_duplicate(context, &context->results, &entity, 1, sizeof entity);
}

static const sl_entity *present_entity(sl_context *context, const sl_world *world, sl_id id)
{
    const sl_scene *scene = sl_indexed_scene(context, world);
    return scene ? sl_scene_entity(scene, id) : NULL;
}

sl_status sl_world_rewind_entity(sl_context *context, const sl_world *world, double time, sl_id id,
                                 const sl_entity **entity)
{
    sl_arena_mark mark = sl_begin(context);
    if (clamp_time(context, world, &time)) {
        *entity = time == world->time ? present_entity(context, world, id)
                                      : entity_at(context, world, time, id);
    }
    return sl_end(context, mark);
}
